//! Each usual mistake is planted in the program, and `diff` must name its node and its cause.

use fastrand::Rng;
use manikin::glam::Vec3;

use crate::figures::{self, Figure};
use crate::legacy_gl::LegacyGl;
use crate::program::{Bug, Call, Matrix, Node, numbers, print, run};
use crate::support::Scratch;
use crate::{assert_says, causes, diff, report};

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
                // Another cause may come first only if it gives every matrix just as well.
                let is_tie = report["first_wrong"]["explanations"][0]["explains_all"] == true;
                let is_named = causes.first() == Some(&cause) || is_tie && causes.contains(&cause);
                if report["first_wrong"]["node"] != *nodes[wrong].name || !is_named {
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
