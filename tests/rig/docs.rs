//! Every example in the rig's reference loads without a warning.

use crate::{load_beside, text_of};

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
    for example in examples("docs/rig-format.md") {
        let loaded =
            load_beside(&example, &others).unwrap_or_else(|error| panic!("{error}\n{example}"));
        assert_eq!(loaded.warnings, [], "{example}");
    }
}
