//! Plays a sequence of slots (timed moves), and reacts when each one completes.
//! Run it with `cargo run --release --example slots`.

use manikin::glam::{Vec3, vec3};
use manikin::{Channel, Clip, Color, Figure, Node, Scene, Shape, Slot, studio::Studio};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut figure = Figure::builder();
    let shape = Shape::cuboid(Vec3::ONE).with_material(Color::hex(0xe4572e));
    let cube = figure.add(
        Node::joint("cube")
            .channel(Channel::ty())
            .channel(Channel::ry())
            .shape(shape),
    );
    let figure = figure.build()?;

    let (ground, air) = (Vec3::ZERO, vec3(0.0, 2.0, 0.0));
    let clip = |name, slot| Clip::builder(name).slot(slot).build(&figure);
    let rise = clip("rise", Slot::new(cube, 1.5).position(ground, air))?;
    let turn = clip(
        "turn",
        Slot::new(cube, 1.5).rotation(Vec3::ZERO, Vec3::Y * 360.0),
    )?;
    let fall = clip("fall", Slot::new(cube, 0.5).position(air, ground))?;

    let mut scene = Scene::new(figure.clone());
    let show = scene.add_clip(
        Clip::builder("show")
            .sequence([rise, turn])
            .build(&figure)?,
    );
    let fall = scene.add_clip(fall);

    // Each completion event arrives exactly once, even if the window skipped its frame.
    let studio = Studio::new(scene).on_complete(move |completion, scene| {
        println!(
            "{} completed at {} s",
            completion.name(),
            completion.seconds()
        );
        match completion.name() {
            "show" => scene.play(fall),
            "fall" => scene.play(show),
            _ => {}
        }
    });
    Ok(studio.run()?)
}
