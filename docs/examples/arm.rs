//! Builds an arm's skeleton and geometry in code, and poses it with a closure on every frame.
//! It is the figure of `demo:arm`. Run it with `cargo run --release --example arm`.

use manikin::glam::{Mat4, Vec3, vec3};
use manikin::{Channel, Color, Figure, Node, Scene, Shape, studio::Studio};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arm = Figure::builder();
    let trunk = Shape::capsule(vec3(0.7, 3.3, 0.5)).at(vec3(0.0, 1.65, 0.0));
    let mut parent = arm.add(Node::part("body").shape(trunk.with_material(Color::hex(0x3a7ca5))));

    // A node's fixed transform may be any matrix. Here it is the offset from the parent joint.
    let mut placement = Mat4::from_translation(vec3(0.5, 3.0, 0.0));
    for (name, length, thickness) in [
        ("shoulder", 1.2, 0.34),
        ("elbow", 1.0, 0.28),
        ("wrist", 0.4, 0.22),
    ] {
        // The skeleton: translate along the parent's bone, rotate forwards, then outwards.
        let joint = Node::joint(name)
            .parent(parent)
            .multiply(placement)
            .channel(Channel::rx().with_limits(-120.0, 45.0))
            .channel(Channel::rz().with_limits(-20.0, 90.0));

        // The geometry: an ellipsoid that hangs from the joint. Children do not inherit its size.
        let globe = Shape::globe(vec3(thickness, length, thickness), 16, 8);
        let limb = globe
            .at(Vec3::NEG_Y * length / 2.0)
            .with_material(Color::hex(0xf2994a));
        parent = arm.add(joint.shape(limb));
        placement = Mat4::from_translation(Vec3::NEG_Y * length);
    }
    let arm = arm.build()?;

    let lift = arm.find_channel("shoulder.rz")?;
    let bend = arm.find_channel("elbow.rx")?;
    let wave = arm.find_channel("wrist.rz")?;
    let studio = Studio::new(Scene::new(arm)).posed_by(move |pose, seconds| {
        pose.set(lift, 35.0 + 25.0 * seconds.sin());
        pose.set(bend, -50.0 + 40.0 * (2.0 * seconds).cos());
        pose.set(wave, 20.0 * (6.0 * seconds).sin());
    });
    Ok(studio.run()?)
}
