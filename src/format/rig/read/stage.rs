//! A rig's lights, cameras, floor and background.

use glam::Vec3;

use super::field::{Field, Table};
use super::materials::color;
use super::{Result, vocabulary};
use crate::figure::{Figure, UnknownName};
use crate::scene::{Camera, Cone, Floor, Lens, Light, LightSource, MAX_LIGHTS, Stage};
use crate::shape::Color;

/// The default vertical field of view, in degrees.
const FOV: f32 = 40.0;
/// The default width of a spot light's cone, in degrees.
const CONE: f32 = 60.0;

/// Whatever `top` does not set comes from the `inherited` stage.
pub(super) fn read(top: Table, figure: &Figure, inherited: Option<&Stage>) -> Result<Stage> {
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
        stage.lights = lights
            .into_iter()
            .map(|field| light(field, figure))
            .collect::<Result<_>>()?;
    }
    let cameras = top.named("camera")?;
    if !cameras.is_empty() {
        stage.cameras = cameras
            .into_iter()
            .map(|field| camera(field, figure))
            .collect::<Result<_>>()?;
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

/// The name of the node that a light or a camera hangs from, and the pivot that its points are
/// measured from.
fn parent(table: Table, figure: &Figure) -> Result<(Option<String>, Vec3)> {
    let node = table.read("parent", |field| {
        let found = figure.find_node(field.text()?);
        Ok(&figure[found.map_err(|unknown| field.unknown(unknown))?])
    })?;
    Ok(node.map_or((None, Vec3::ZERO), |node| {
        (Some(node.name().to_owned()), node.pivot)
    }))
}

/// `target`, unless the light or the camera of `field` is `at` that very point.
fn aimed(field: Field, at: Vec3, target: Vec3) -> Result<Vec3> {
    match (target - at).try_normalize() {
        Some(_) => Ok(target),
        None => Err(field.fault(
            "has no direction to look in",
            "move it away from its target",
        )),
    }
}

fn light(field: Field, figure: &Figure) -> Result<Light> {
    let table = field.table_of(&[vocabulary::LIGHT])?;
    table.only_with("at", &["target"])?;
    table.only_with("target", &["cone"])?;
    let (parent, pivot) = parent(table, figure)?;
    let source = match table.one_of(&["from", "at"])? {
        Some(at) if at.key == "at" => LightSource::At(at.vector()? - pivot),
        Some(from) => LightSource::From(from.direction()?),
        None => {
            let cure =
                "add from = [x, y, z] for a directional light, or at = [x, y, z] for a point light";
            return Err(field.fault("has no position or direction", cure));
        }
    };
    let cone = table.read("target", |target| {
        let degrees = table.read("cone", |cone| cone.within(Lens::DEGREES))?;
        Ok(Cone {
            target: aimed(field, table.require("at")?.vector()?, target.vector()?)? - pivot,
            degrees: degrees.unwrap_or(CONE),
        })
    })?;
    Ok(Light {
        name: field.key.to_owned(),
        parent,
        source,
        cone,
        color: table.read("color", color)?.unwrap_or(Color::WHITE),
        intensity: table.read("intensity", Field::not_negative)?.unwrap_or(1.0) as f32,
    })
}

fn camera(field: Field, figure: &Figure) -> Result<Camera> {
    let table = field.table_of(&[vocabulary::CAMERA])?;
    let eye = table.require("at")?.vector()?;
    let target = table.read("target", Field::vector)?.unwrap_or(Vec3::ZERO);
    let (parent, pivot) = parent(table, figure)?;
    let degrees = |field: Field| field.within(Lens::DEGREES);
    let lens = match table.one_of(&["fov", "horizontal_fov", "orthographic"])? {
        None => Lens::Vertical(FOV),
        Some(fov) if fov.key == "fov" => Lens::Vertical(degrees(fov)?),
        Some(fov) if fov.key == "horizontal_fov" => Lens::Horizontal(degrees(fov)?),
        Some(height) => Lens::Orthographic(height.positive()?),
    };
    Ok(Camera {
        name: field.key.to_owned(),
        parent,
        eye: eye - pivot,
        target: aimed(field, eye, target)? - pivot,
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
