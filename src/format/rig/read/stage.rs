//! A rig's lights, cameras, floor and background.

use glam::Vec3;

use super::field::{Field, Table};
use super::materials::color;
use super::{Result, vocabulary};
use crate::figure::UnknownName;
use crate::scene::{Camera, Floor, Lens, Light, LightSource, MAX_LIGHTS, Stage};
use crate::shape::Color;

/// The default vertical field of view, in degrees.
const FOV: f32 = 40.0;

/// Whatever `top` does not set comes from the `inherited` stage.
pub(super) fn read(top: Table, inherited: Option<&Stage>) -> Result<Stage> {
    let mut stage = inherited.cloned().unwrap_or_default();
    stage.ambient = top.read("ambient", color)?.or(stage.ambient);
    stage.background = top.read("background", color)?.or(stage.background);
    stage.floor = top.read("floor", floor)?.unwrap_or(stage.floor);

    let lights = top.named("light")?;
    if let Some(extra) = lights.get(MAX_LIGHTS) {
        let fault = format!("exceeds the limit of {MAX_LIGHTS} lights");
        return Err(extra.fault(&fault, "remove a light"));
    }
    if !lights.is_empty() {
        stage.lights = lights.into_iter().map(light).collect::<Result<_>>()?;
    }
    let cameras = top.named("camera")?;
    if !cameras.is_empty() {
        stage.cameras = cameras.into_iter().map(camera).collect::<Result<_>>()?;
        stage.opening_camera = None;
    }
    if let Some(field) = top.get("view") {
        let (name, names) = (field.text()?, || {
            stage.cameras.iter().map(|camera| &camera.name)
        });
        let unknown = || field.unknown(UnknownName::among("camera", name, names()));
        stage.opening_camera = Some(
            names()
                .position(|known| known == name)
                .ok_or_else(unknown)?,
        );
    }
    Ok(stage)
}

fn light(field: Field) -> Result<Light> {
    let table = field.table_of(&[vocabulary::LIGHT])?;
    let source = match table.one_of(&["from", "at"])? {
        Some(at) if at.key == "at" => LightSource::At(at.vector()?),
        Some(from) => LightSource::From(from.direction()?),
        None => {
            let cure =
                "add from = [x, y, z] for a directional light, or at = [x, y, z] for a point light";
            return Err(field.fault("has no position or direction", cure));
        }
    };
    Ok(Light {
        name: field.key.to_owned(),
        source,
        color: table.read("color", color)?.unwrap_or(Color::WHITE),
        intensity: table.read("intensity", Field::not_negative)?.unwrap_or(1.0) as f32,
    })
}

fn camera(field: Field) -> Result<Camera> {
    let table = field.table_of(&[vocabulary::CAMERA])?;
    let eye = table.require("at")?.vector()?;
    let target = table.read("target", Field::vector)?.unwrap_or(Vec3::ZERO);
    if (target - eye).try_normalize().is_none() {
        return Err(field.fault(
            "has no direction to look in",
            "move it away from its target",
        ));
    }
    let degrees = |field: Field| field.within(Lens::DEGREES);
    let lens = match table.one_of(&["fov", "horizontal_fov", "orthographic"])? {
        None => Lens::Vertical(FOV),
        Some(fov) if fov.key == "fov" => Lens::Vertical(degrees(fov)?),
        Some(fov) if fov.key == "horizontal_fov" => Lens::Horizontal(degrees(fov)?),
        Some(height) => Lens::Orthographic(height.positive()?),
    };
    Ok(Camera {
        name: field.key.to_owned(),
        eye,
        target,
        lens,
    })
}

fn floor(field: Field) -> Result<Floor> {
    let table = field.table_of(&[vocabulary::FLOOR])?;
    let length = |key| table.read(key, |field| Ok(field.not_negative()? as f32));
    Ok(Floor {
        visible: !table.flag("hidden")?,
        color: table.read("color", color)?,
        height: table.read("height", Field::float)?,
        size: table.read("size", Field::positive)?,
        thickness: length("thickness")?.unwrap_or(0.0),
        grid: length("grid")?,
    })
}
