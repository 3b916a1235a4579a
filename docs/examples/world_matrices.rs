//! Computes world matrices without OpenGL.
//! Run it with `cargo run --no-default-features --example world_matrices`.

use manikin::glam::Vec3;
use manikin::{Channel, Clip, Figure, MatrixStack, Node};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut leg = Figure::builder();
    leg.add(
        Node::joint("hip")
            .at(Vec3::Y * 2.0)
            .channel(Channel::rx().with_limits(-90.0, 30.0)),
    );
    leg.add(
        Node::joint("knee")
            .parent("hip")
            .at(Vec3::NEG_Y)
            .channel(Channel::rx().with_limits(0.0, 140.0)),
    );
    leg.add(Node::part("foot").parent("knee").at(Vec3::NEG_Y));
    let leg = leg.build()?;

    let march = Clip::builder("march")
        .keys(leg.find_channel("hip")?, [(0.0, 0.0), (1.0, -90.0)])
        .keys(leg.find_channel("knee")?, [(0.0, 0.0), (1.0, 90.0)])
        .build(&leg)?;

    let (mut pose, mut stack) = (leg.rest_pose(), MatrixStack::new());
    for frame in [0, 15, 30] {
        println!("frame {frame}");
        march.apply(frame, &mut pose);
        pose.traverse(&mut stack, |node, node_to_world| {
            println!("  {:4} {node_to_world:.2}", node.name());
        });
    }
    Ok(())
}
