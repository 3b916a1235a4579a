//! Lights, cameras, the floor and the background.

use std::io::{self, Write};

use super::syntax::{TableText, color, number, numbers, text};
use crate::scene::{Floor, Lens, LightSource, Stage};

/// Adds the stage's top-level keys.
pub(super) fn add_settings(top: &mut TableText, stage: &Stage) {
    top.add_some("background", stage.background.map(color));
    top.add_some("ambient", stage.ambient.map(color));
    let view = stage.opening_camera.map(|index| &stage.cameras[index]);
    top.add_some("view", view.map(|camera| text(&camera.name)));
}

pub(super) fn write_tables(out: &mut dyn Write, stage: &Stage) -> io::Result<()> {
    for light in &stage.lights {
        let mut table = TableText::default();
        table.add_some("parent", light.parent.as_deref().map(text));
        match light.source {
            LightSource::From(direction) => table.add("from", numbers(direction.to_array())),
            LightSource::At(point) => table.add("at", numbers(point.to_array())),
        }
        if let Some(cone) = light.cone {
            table.add("target", numbers(cone.target.to_array()));
            table.add("cone", number(cone.degrees));
        }
        table.add("color", color(light.color));
        table.add("intensity", number(light.intensity));
        table.write_as(out, "light", &light.name)?;
    }
    for camera in &stage.cameras {
        let mut table = TableText::default();
        table.add_some("parent", camera.parent.as_deref().map(text));
        table.add("at", numbers(camera.eye.to_array()));
        table.add("target", numbers(camera.target.to_array()));
        match camera.lens {
            Lens::Vertical(degrees) => table.add("fov", number(degrees)),
            Lens::Horizontal(degrees) => table.add("horizontal_fov", number(degrees)),
            Lens::Orthographic(height) => table.add("orthographic", number(height)),
        }
        table.write_as(out, "camera", &camera.name)?;
    }
    write_floor(out, &stage.floor)
}

fn write_floor(out: &mut dyn Write, floor: &Floor) -> io::Result<()> {
    if *floor == Floor::default() {
        return Ok(());
    }
    let mut table = TableText::default();
    table.add_if(!floor.visible, "hidden", true);
    table.add_some("color", floor.color.map(color));
    table.add_some("height", floor.height.map(number));
    table.add_some("size", floor.size.map(number));
    table.add_if(floor.thickness != 0.0, "thickness", number(floor.thickness));
    table.add_some("grid", floor.grid.map(number));
    writeln!(out, "\n[floor]")?;
    table.write_lines(out)
}
