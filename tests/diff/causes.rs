//! Each usual mistake is planted in the program, and `diff` must name its node and its cause.

use fastrand::Rng;
use manikin::glam::Vec3;
use serde_json::Value;

use crate::figures::{self, Figure};
use crate::legacy_gl::LegacyGl;
use crate::program::{Bug, Call, Matrix, Node, matrix, multiply, numbers, print, run};
use crate::support::Scratch;
use crate::{assert_says, diff, report};

/// The first node that is clearly wrong, unless there is none or an earlier one is borderline.
fn first_wrong(right: &[Matrix], planted: &[Matrix]) -> Option<usize> {
    let difference = |index: usize| {
        let pairs = numbers(&right[index])
            .into_iter()
            .zip(numbers(&planted[index]));
        pairs.map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
    };
    let first = (0..right.len()).find(|&index| difference(index) > 1e-5);
    first.filter(|&index| difference(index) > 0.02)
}

fn causes(report: &Value) -> Vec<&str> {
    let explanations = report["first_wrong"]["explanations"].as_array().unwrap();
    explanations
        .iter()
        .map(|own| own["cause"].as_str().unwrap())
        .collect()
}

/// The report on a figure that is drawn with `bug` at one node.
fn planted(scratch: &Scratch, figure: &Figure, bug: Bug, node: &str) -> Value {
    let world = run(&figure.nodes, &|own| {
        (figure.nodes[own].name == node).then_some(bug)
    });
    scratch.write("out.txt", print(&figure.nodes, &world, 6));
    report(scratch, &format!("{} --against out.txt", figure.arguments))
}

/// Plants each bug in each figure: everywhere, and at two random nodes at which it shows.
fn assert_named(cause: &str, bugs: &[Bug]) {
    let (scratch, rng) = (Scratch::new(), &mut Rng::with_seed(7));
    let (mut cases, mut named_first, mut failures) = (0, 0, Vec::new());
    for Figure { arguments, nodes } in &figures::all(&scratch) {
        let right = run(nodes, &|_| None);
        for &bug in bugs {
            let plant = |place: Option<usize>| {
                let world = run(nodes, &|node| {
                    place.is_none_or(|own| own == node).then_some(bug)
                });
                Some((place, first_wrong(&right, &world)?, world))
            };
            let mut places = Vec::from_iter((0..nodes.len()).map(Some));
            rng.shuffle(&mut places);
            // `diff` cannot know the shapes that the program made up, and so cannot see their pushes.
            let knows_shapes = arguments.starts_with("rig") || arguments.starts_with("demo:arm");
            let plants = places
                .into_iter()
                .filter_map(plant)
                .take(2)
                .chain(plant(None));
            for (place, wrong, world) in
                plants.filter(|_| knows_shapes || bug != Bug::SkipsShapePop)
            {
                scratch.write("out.txt", print(nodes, &world, [6, 4][cases % 2]));
                let report = report(&scratch, &format!("{arguments} --against out.txt"));
                let causes = causes(&report);
                cases += 1;
                named_first += usize::from(causes.first() == Some(&cause));
                if report["first_wrong"]["node"] != *nodes[wrong].name || !causes.contains(&cause) {
                    let (place, found) = (
                        place.map(|own| &nodes[own].name),
                        &report["first_wrong"]["node"],
                    );
                    failures.push(format!(
                        "{arguments:.20}: {bug:?} at {place:?} gave {found} {causes:?}"
                    ));
                }
            }
        }
    }
    println!(
        "{cause}: {cases} cases, {named_first} named first, {} failed",
        failures.len()
    );
    assert!(failures.is_empty(), "{failures:#?}");
    assert!(cases >= 10 * bugs.len() && 10 * named_first >= 7 * cases);
}

#[test]
fn calls_in_the_wrong_order_are_named() {
    assert_named(
        "order",
        &[Bug::SwapsFirstAndLast, Bug::OffsetLast, Bug::ReversesCalls],
    );
}

#[test]
fn another_euler_order_is_named() {
    assert_named(
        "euler",
        &[
            Bug::ReversesRotations,
            Bug::CyclesRotations,
            Bug::SwapsFirstRotations,
        ],
    );
}

#[test]
fn radians_for_degrees_are_named() {
    use Bug::*;
    assert_named(
        "radians",
        &[
            DegreesAsRadians,
            ChannelDegreesAsRadians,
            RadiansAsDegrees,
            ChannelRadiansAsDegrees,
        ],
    );
}

#[test]
fn a_sign_is_named() {
    use Bug::*;
    assert_named(
        "sign",
        &[
            NegatesLastAngle,
            NegatesAngles,
            NegatesAnglesAboutY,
            NegatesFirstTranslation,
            NegatesTranslations,
        ],
    );
}

#[test]
fn a_transposed_matrix_is_named() {
    use Bug::*;
    assert_named(
        "transposed",
        &[
            PrintsRowMajor,
            TransposesWorld,
            TransposesLocal,
            TransposesRotation,
        ],
    );
}

#[test]
fn multiplying_on_the_left_is_named() {
    assert_named("left", &[Bug::LocalTimesParent, Bug::PremultipliesCalls]);
}

#[test]
fn a_missing_pop_is_named() {
    use Bug::*;
    assert_named(
        "pop",
        &[
            SkipsPop,
            SkipsPushAndPop,
            StartsFromPreviousNode,
            SkipsShapePop,
        ],
    );
}

#[test]
fn a_scale_that_leaks_is_named() {
    use Bug::*;
    assert_named(
        "scale",
        &[
            LeaksSize,
            LeaksOffsetAndSize,
            BakesSize,
            LeaksSizeToSiblings,
        ],
    );
}

#[test]
fn a_correct_program_passes_even_with_three_decimals() {
    let scratch = Scratch::new();
    for Figure { arguments, nodes } in figures::all(&scratch) {
        for decimals in [3, 6, 12] {
            scratch.write("out.txt", print(&nodes, &run(&nodes, &|_| None), decimals));
            let run = diff(&scratch, &format!("{arguments} --against out.txt"));
            assert_says(&run, 0, &[&format!("They agree: {} nodes", nodes.len())]);
        }
    }
}

fn draw_children(gl: &LegacyGl, nodes: &[Node], parent: Option<usize>, out: &mut String) {
    let single = |vector: [f64; 3]| Vec3::from(vector.map(|own| own as f32));
    for (index, node) in nodes
        .iter()
        .enumerate()
        .filter(|(_, own)| own.parent == parent)
    {
        gl.push();
        for (call, _) in &node.calls {
            match *call {
                Call::Translate(offset) => gl.translate(single(offset)),
                Call::Rotate(degrees, axis) => gl.rotate(degrees as f32, single(axis)),
                Call::Scale(factors) => gl.scale(single(factors)),
            }
        }
        *out += &format!("{} {:?}\n", node.name, gl.top().to_cols_array());
        draw_children(gl, nodes, Some(index), out);
        gl.pop();
    }
}

#[test]
fn legacy_opengl_passes() {
    let (scratch, gl) = (Scratch::new(), LegacyGl::new());
    for Figure { arguments, nodes } in figures::all(&scratch) {
        let mut out = String::new();
        draw_children(&gl, &nodes, None, &mut out);
        assert_eq!(gl.error(), None);
        scratch.write("gl.txt", out);
        assert_says(
            &diff(&scratch, &format!("{arguments} --against gl.txt")),
            0,
            &["They agree"],
        );
    }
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
    let mut broken = right.clone();
    broken[2][0][0] = f64::NAN;
    let cases = [
        (viewed, 6, "body", "view"),
        (run(&loose, &|_| None), 6, "elbow", "parent"),
        (run(&skipping, &|_| None), 6, "elbow", "call"),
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
