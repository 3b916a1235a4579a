//! Draws a solar system with no scene graph, using only push, rotate, translate, draw and pop.
//! Run it with `cargo run --release --example solar_system`.

use manikin::glam::Vec3;
use manikin::studio::{StudioError, sketch};
use manikin::{Color, Material, Shape};

fn main() -> Result<(), StudioError> {
    let ball =
        |size: f32, color: u32| Shape::sphere(Vec3::splat(size)).with_material(Color::hex(color));
    let glow = Material::from(Color::hex(0x805000)).with_emission(Color::hex(0xffb020));
    let sun = Shape::sphere(Vec3::splat(2.0)).with_material(glow);
    let (earth, moon, mars) = (
        ball(0.8, 0x3b82f6),
        ball(0.3, 0xcccccc),
        ball(0.6, 0xc2502e),
    );

    sketch(move |canvas, seconds| {
        let years = seconds as f32 / 6.0;
        canvas.draw(&sun);

        canvas.push();
        canvas.rotate(360.0 * years, Vec3::Y);
        canvas.translate(Vec3::X * 3.0);
        canvas.draw(&earth);

        // The top of the stack is now the earth's matrix, so the moon is placed relative to it.
        canvas.rotate(360.0 * 4.0 * years, Vec3::Y);
        canvas.translate(Vec3::X * 0.8);
        canvas.draw(&moon);
        canvas.pop()?;

        // The pop restored the sun's matrix. Without it, Mars would circle the moon.
        canvas.push();
        canvas.rotate(360.0 * years / 2.0, Vec3::Y);
        canvas.translate(Vec3::X * 4.6);
        canvas.draw(&mars);
        canvas.pop()
    })
}
