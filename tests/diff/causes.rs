//! How a cause is chosen and told, where that is not simple.

use serde_json::Value;

use crate::figures::{self, Figure};
use crate::program::{Bug, Call, Node, identity, matrix, multiply, print, run};
use crate::support::Scratch;
use crate::{assert_says, causes, diff, report};

/// The report on a figure that is drawn with `bug` at one node.
fn planted(scratch: &Scratch, figure: &Figure, bug: Bug, node: &str) -> Value {
    let world = run(&figure.nodes, &|own| {
        (figure.nodes[own].name == node).then_some(bug)
    });
    scratch.write("out.txt", print(&figure.nodes, &world, 6));
    report(scratch, &format!("{} --against out.txt", figure.arguments))
}

#[test]
fn the_node_whose_pop_is_missing_is_named_and_the_trace_line_runs() {
    let scratch = Scratch::new();
    figures::write_capture(&scratch);
    let take = figures::traced(&scratch, "take.bvh --frame 2 --set Left1.rx=10");
    let wrong = &planted(&scratch, &take, Bug::SkipsPop, "Left1")["first_wrong"];
    assert_eq!(
        [&wrong["node"], &wrong["explanations"][0]["culprit"]],
        ["Right1", "Left1"]
    );

    let line = "manikin trace take.bvh --set Left1.rx=10 --frame 2 --node Right1";
    let text = diff(&scratch, &format!("{} --against out.txt", take.arguments));
    assert_says(
        &text,
        1,
        &["a missing pop", "The pop of \"Left1\"", "Cure:", line],
    );
    scratch.ok(&Vec::from_iter(line.split(' ').skip(1)));
}

#[test]
fn causes_that_give_the_same_matrices_are_all_named_unless_another_frame_decides() {
    let scratch = Scratch::new();
    scratch.write(
        "lid.toml",
        "[joint.lid]\nat = [1, 0, 0]\nrx = 'free'\nry = 'free'\n[clip.c.sweep]\nlid.rx = 20\n",
    );
    let hinge = figures::traced(&scratch, "lid.toml --frame 1");
    let report_of_one = planted(&scratch, &hinge, Bug::TransposesRotation, "lid");
    assert_eq!(causes(&report_of_one)[..2], ["sign", "transposed"]);

    let rig = "[joint.lid]\nrx = 'free'\nry = 'free'\n[clip.c]\nfps = 1\nkeys.lid.rx = [[0, 20], [1, 40]]\nkeys.lid.ry = [[0, 0], [1, 30]]";
    scratch.write("lid.toml", rig);
    let frame = |frame: u64| {
        let nodes = figures::traced(&scratch, &format!("lid.toml --frame {frame}")).nodes;
        print(&nodes, &run(&nodes, &|_| Some(Bug::TransposesRotation)), 6)
    };
    scratch.write("out.txt", frame(0) + &frame(1));
    assert_eq!(
        causes(&report(&scratch, "lid.toml --against out.txt")),
        ["transposed"]
    );
}

#[test]
fn a_mistake_in_a_node_that_is_not_given_is_found_through_the_next_one() {
    let scratch = Scratch::new();
    let mut arm = figures::arm(&scratch, 17);
    let mut world = run(&arm.nodes, &|node| {
        (node == 2).then_some(Bug::NegatesAngles)
    });
    arm.nodes.remove(2);
    world.remove(2);
    scratch.write("out.txt", print(&arm.nodes, &world, 6));
    let wrong = &report(&scratch, "demo:arm --frame 17 --against out.txt")["first_wrong"];
    let found = [
        &wrong["node"],
        &wrong["parent"],
        &wrong["cause"],
        &wrong["explanations"][0]["culprit"],
    ];
    assert_eq!(found, ["wrist", "shoulder", "sign", "elbow"]);
}

#[test]
fn of_two_mistakes_the_first_is_named_and_the_other_is_pointed_to() {
    let scratch = Scratch::new();
    figures::write_capture(&scratch);
    let nodes = figures::traced(&scratch, "take.bvh").nodes;
    let bug_at = |node: usize| match &*nodes[node].name {
        "Left2" => Some(Bug::RadiansAsDegrees),
        "Back1" => Some(Bug::OffsetLast),
        _ => None,
    };
    scratch.write("out.txt", print(&nodes, &run(&nodes, &bug_at), 6));
    let phrases = [
        "is \"Left2\"",
        "Cause: radians for degrees",
        "does not explain every",
        "right parent: Back1.",
    ];
    assert_says(&diff(&scratch, "take.bvh --against out.txt"), 1, &phrases);
}

#[test]
fn a_missing_pop_is_named_although_it_spoils_the_root_of_the_next_frame() {
    let scratch = Scratch::new();
    figures::write_capture(&scratch);
    let (mut text, mut left_over) = (String::new(), identity());
    for frame in 0..3 {
        let nodes = figures::traced(&scratch, &format!("take.bvh --frame {frame}")).nodes;
        let world = run(&nodes, &|node| (node == 1).then_some(Bug::SkipsPop));
        let world = Vec::from_iter(world.into_iter().map(|own| multiply(left_over, own)));
        text += &print(&nodes, &world, 6);
        left_over = world[0];
    }
    scratch.write("out.txt", text);
    let wrong = &report(&scratch, "take.bvh --against out.txt")["first_wrong"];
    assert_eq!([&wrong["node"], &wrong["cause"]], ["Right1", "pop"]);
}

#[test]
fn no_cause_is_made_up_for_a_wrong_number() {
    let scratch = Scratch::new();
    for Figure {
        arguments,
        mut nodes,
    } in figures::all(&scratch)
    {
        let node = nodes.len() / 2;
        let extra = [
            Call::Translate([0.13, 0.0, 0.07]),
            Call::Rotate(7.0, [1.0, 2.0, 3.0]),
        ];
        nodes[node].calls.extend(extra.map(|call| (call, false)));
        scratch.write("out.txt", print(&nodes, &run(&nodes, &|_| None), 6));
        let name = format!("is \"{}\"", nodes[node].name);
        let phrases = [
            &name,
            "None of the usual causes",
            "off by 0.148, and turned by 7 degrees",
            "expected",
            "The calls",
        ];
        assert_says(
            &diff(&scratch, &format!("{arguments} --against out.txt")),
            1,
            &phrases,
        );
    }
}

#[test]
fn other_common_faults_have_their_own_causes() {
    let scratch = Scratch::new();
    let nodes = figures::arm(&scratch, 17).nodes;
    let right = run(&nodes, &|_| None);
    let view = multiply(
        matrix(Call::Translate([0.0, 1.0, -9.0])),
        matrix(Call::Rotate(20.0, [1.0, 1.0, 0.0])),
    );
    let viewed = Vec::from_iter(right.iter().map(|&own| multiply(view, own)));
    let loose = Vec::from_iter(nodes.iter().map(|own| Node {
        parent: None,
        ..own.clone()
    }));
    let mut skipping = nodes.clone();
    skipping[2].calls.pop();
    let mut in_centimetres = right.clone();
    for row in in_centimetres.iter_mut().flat_map(|own| &mut own[..3]) {
        row[3] *= 100.0;
    }
    let mut broken = right.clone();
    broken[2][0][0] = f64::NAN;
    let cases = [
        (viewed, 6, "body", "view"),
        (run(&loose, &|_| None), 6, "elbow", "parent"),
        (run(&skipping, &|_| None), 6, "elbow", "call"),
        (in_centimetres, 6, "shoulder", "unit"),
        (broken, 6, "elbow", "nan"),
        (right, 2, "shoulder", "rounding"),
        (
            run(&nodes, &|node| (node == 3).then_some(Bug::OffsetLast)),
            2,
            "wrist",
            "order",
        ),
    ];
    for (world, decimals, node, cause) in cases {
        scratch.write("out.txt", print(&nodes, &world, decimals));
        let wrong = &report(&scratch, "demo:arm --frame 17 --against out.txt")["first_wrong"];
        assert_eq!([&wrong["node"], &wrong["cause"]], [node, cause]);
    }
}

#[test]
fn a_hint_says_how_a_matrix_differs_when_no_cause_fits() {
    let scratch = Scratch::new();
    scratch.write(
        "lid.toml",
        "joint.lid = { pivot = [0, 2, 0], rx = [0, 90] }",
    );
    // The lid is open by 60 degrees, whose cosine is 0.5 and whose sine is 0.866.
    let cases = [
        (
            "0 0.866 0.5 0  0 -0.5 0.866 0  0 2 0 1",
            "rotate(30, 1, 0, 0) in place of lid.rx",
        ),
        (
            "0 0.5 0.866 0  0 -0.866 0.5 0  0 2.5 0 1",
            "translate(0, 2.5, 0) in place of translate(0, 2, 0)",
        ),
        (
            "0 0.5 0.866 0  0 -0.866 0.5 0  0 1 -1.732 1",
            "an extra translate(0, -2, 0)",
        ),
        ("0 0.5 0.866 0  0 0.866 0.5 0  0 2 0 1", "is not a rotation"),
    ];
    for (numbers, hint) in cases {
        scratch.write("out.txt", format!("lid 1 0 0 0  {numbers}"));
        let run = diff(&scratch, "lid.toml --set lid.rx=60 --against out.txt");
        assert_says(&run, 1, &["None of the usual causes", hint]);
    }
}
