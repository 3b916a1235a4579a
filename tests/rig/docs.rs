//! Every example in the rig's reference and tutorial loads without a warning.

use crate::{load_beside, rig, text_of, value};

fn examples(page: &str) -> Vec<String> {
    let text = text_of(page);
    let blocks = text.split("```toml\n").skip(1);
    let examples: Vec<String> = blocks
        .map(|block| block.split("```").next().unwrap().to_owned())
        .collect();
    assert!(examples.len() >= 4, "{page}");
    examples
}

#[test]
fn every_example_loads() {
    let take = text_of("tests/fixtures/format-1/guest.bvh");
    let mesh = text_of("tests/fixtures/format-1/tile.obj");
    let table = "time,wheel.rz\n0,0\n1,90\n";
    let others = [
        ("take.bvh", &*take),
        ("hat.obj", &mesh),
        ("moves.csv", table),
    ];
    for example in ["docs/rig-format.md", "docs/tutorial.md"]
        .into_iter()
        .flat_map(examples)
    {
        let loaded =
            load_beside(&example, &others).unwrap_or_else(|error| panic!("{error}\n{example}"));
        assert_eq!(loaded.warnings, [], "{example}");
    }
}

#[test]
fn the_tutorials_walk_loops() {
    let scene = rig(&examples("docs/tutorial.md")[3]);
    for frame in 0..scene.frames() {
        let right = value(&scene, frame, "right_leg_middle");
        let left = value(&scene, frame + scene.frames() / 2, "left_leg_middle");
        assert!((left - right).abs() < 1e-9, "{frame}: {left} != {right}");
    }
}
