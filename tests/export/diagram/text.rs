//! What the boxes say, in both formats.

use manikin::{Channel, Figure, Node};

use super::{ROBOT, drawn, drawn_from, exported, fan};
use crate::figures::{AWKWARD, capture};
use crate::support::Scratch;

#[test]
fn channels_show_their_limits_units_and_leaders() {
    let scratch = Scratch::new();
    scratch.write("robot.urdf", ROBOT);
    scratch.write("awkward.toml", AWKWARD);
    scratch.write("take.bvh", capture(30.0, &[[0.0; 3]]));
    let cases: [(&str, &str, &[&str]); 7] = [
        // In radians, the file has limits of ±2, a multiplier of 2 and an offset of 0.5.
        ("robot.urdf", "shoulder", &["angle -114.6..114.6°"]),
        ("robot.urdf", "lift", &["slide 0..0.5 m"]),
        (
            "robot.urdf",
            "grip",
            &["angle follows", "lift.slide × 114.6 + 28.65°"],
        ),
        ("robot.urdf", "hand", &[]),
        ("take.bvh", "hip", &["tx ty tz rz rx ry"]),
        ("awkward.toml", "base", &["tx -5..5", "rz"]),
        ("awkward.toml", "=arm, \"левая\" {", &["rz ≥ -90°", "rx sy"]),
    ];
    for (file, node, lines) in cases {
        assert_eq!(drawn_from(&scratch, file).node(node).channels, lines);
        scratch.ok(&["export", file, "-o", "tree.dot"]);
        assert!(
            scratch
                .read("tree.dot")
                .contains(&(lines.join(r"\n") + "\"];"))
        );
    }
}

#[test]
fn a_dot_file_has_each_node_and_edge() {
    let mut figure = Figure::builder();
    figure.add(Node::joint("elbow").channel(Channel::rz().with_limits(0.0, 140.0)));
    figure.add(Node::part("hand").parent("elbow"));
    let dot = exported(&figure.build().unwrap(), "tree.dot");
    let lines: Vec<&str> = dot
        .lines()
        .filter(|line| line.starts_with("  \""))
        .collect();
    let [elbow, hand, edge] = lines[..] else {
        panic!("{dot}");
    };
    assert!(elbow.contains("rounded") && elbow.ends_with(r#"label="elbow\nrz 0..140°"];"#));
    assert!(!hand.contains("rounded") && hand.ends_with(r#"label="hand"];"#));
    assert_eq!(edge, r#"  "elbow" -> "hand";"#);
}

#[test]
fn any_name_stays_text() {
    // The name, the text that an XML parser gives, and the identifier and the label in DOT.
    let cases = [
        [
            r#"<a>&"b""#,
            r#"<a>&"b""#,
            r#"<a>&\"b\""#,
            r#"<a>&amp;\"b\""#,
        ],
        ["<!-- ]]> --"; 4],
        ["subgraph"; 4],
        ["左腕  🦾"; 4],
        [r"\N\", r"\N\", r"\\N\\", r"\\N\\"],
        ["a\nb", r"a\nb", r"a\nb", r"a\\nb"],
        [r"a\nb", r"a\nb", r"a\\nb", r"a\\nb"],
        [
            "\0\u{ffff}",
            r"\u{0}\u{ffff}",
            r"\u{0}\u{ffff}",
            r"\\u{0}\\u{ffff}",
        ],
    ];
    let figure = fan(&cases.map(|[name, ..]| name));
    let (picture, dot) = (drawn(&figure), exported(&figure, "tree.dot"));
    for ([_, text, identifier, label], node) in cases.iter().zip(&picture.nodes[1..]) {
        assert_eq!(node.name, *text);
        assert!(
            dot.contains(&format!("\"root\" -> \"{identifier}\";")),
            "{dot}"
        );
        assert!(dot.contains(&format!("label=\"{label}\"]")), "{dot}");
    }
}

#[test]
fn a_long_name_is_split_for_graphviz_but_never_inside_an_escape() {
    let dot = exported(&fan(&[&format!("a{}", "\\".repeat(20_000))]), "tree.dot");
    for piece in dot.split('"') {
        assert!(piece.len() < 16_384);
        assert_eq!((piece.len() - piece.trim_end_matches('\\').len()) % 2, 0);
    }
}

#[test]
fn boxes_leave_room_for_wide_letters() {
    // Ems a letter in DejaVu Sans Mono, Noto Sans CJK and Noto Color Emoji.
    for (letter, ems) in [("W", 0.602), ("腕", 1.0), ("🦾", 1.245)] {
        let name = letter.repeat(40);
        let picture = drawn(&fan(&[&name]));
        let node = picture.node(&name);
        assert!(
            node.max.x - node.min.x > 40.0 * ems * node.font_size,
            "{letter}"
        );
    }
}
