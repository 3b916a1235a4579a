//! Readers declare what kind of figure and clip they made, and the library goes by that.

use manikin::check::{Fault, inspect};
use manikin::{ClipKind, FigureKind, Scene};

use crate::{exported, load, try_load};

/// A robot with two feet, each of which turns by 1 radian either way.
const BIPED: &str = r#"<robot name="biped"><link name="body"/><link name="left_foot"/><link name="right_foot"/>
<joint name="left_ankle" type="revolute"><parent link="body"/><child link="left_foot"/><origin xyz="0 0.1 -1"/><limit lower="-1" upper="1"/></joint>
<joint name="right_ankle" type="revolute"><parent link="body"/><child link="right_foot"/><origin xyz="0 -0.1 -1"/><limit lower="-1" upper="1"/></joint>
</robot>"#;
const TAKE: &str = "HIERARCHY\nROOT hips\n{\nOFFSET 0 0 0\nCHANNELS 1 Yposition\n}\nMOTION\nFrames: 1\nFrame Time: 1\n1\n";
const WALKER: &str =
    "joint.hips.tx = 'free'\njoint.thigh = { parent = 'hips', channels = ['rz', 'rx', 'ry'] }";

fn open(rig: &str, named: &[&str]) -> Scene {
    let files = [
        ("rig.toml", rig),
        ("biped.urdf", BIPED),
        ("take.bvh", TAKE),
        ("take.asf", ":root\norder TX\n"),
        ("take.amc", ":DEGREES\n1\nroot 0\n"),
        // The ankle passes its limit by 6 degrees, which a performer's may.
        ("moves.csv", "time,left_ankle (rad)\n0,0\n1,1.1\n2,0\n"),
    ];
    try_load(&files, named).unwrap().scene
}

#[test]
fn each_reader_declares_its_kinds_and_a_saved_rig_keeps_the_figure_s() {
    use ClipKind::{Generated, Keyed, Recorded};
    use FigureKind::{Drawing, Machine, Performer};
    let stated = format!("kind = 'drawing'\n{WALKER}");
    let cases: [(&str, &[&str], _, _, _); 11] = [
        ("", &["take.bvh"], Performer, None, Some(Recorded)),
        ("", &["take.asf"], Performer, None, Some(Recorded)),
        ("", &["biped.urdf"], Machine, Some(1.0), Some(Generated)),
        (
            "",
            &["biped.urdf", "moves.csv"],
            Machine,
            Some(1.0),
            Some(Recorded),
        ),
        (
            "",
            &["biped.urdf", "biped.urdf"],
            Machine,
            Some(1.0),
            Some(Generated),
        ),
        ("", &["demo:arm"], Drawing, None, Some(Keyed)),
        (
            "",
            &["demo:arm", "demo:planets"],
            Drawing,
            None,
            Some(Keyed),
        ),
        (
            "use.r.file = 'biped.urdf'",
            &["rig.toml"],
            Machine,
            Some(1.0),
            Some(Generated),
        ),
        ("joint.cart.tx = 'free'", &["rig.toml"], Drawing, None, None),
        (WALKER, &["rig.toml"], Performer, None, None),
        (&stated, &["rig.toml"], Drawing, None, None),
    ];
    for (rig, named, kind, unit, clip) in cases {
        let scene = open(rig, named);
        assert_eq!(
            scene.clip().map(|clip| clip.kind()),
            clip,
            "{named:?} {rig}"
        );
        let saved = load(&[("saved.toml", &exported(&scene, "saved.toml").0)]);
        for figure in [scene.figure(), saved.figure()] {
            assert_eq!(
                (figure.kind(), figure.meters_per_unit()),
                (kind, unit),
                "{named:?} {rig}"
            );
        }
    }
}

#[test]
fn a_robot_s_limits_stay_exact_on_a_free_base_and_beside_a_performer() {
    let on_a_base = "joint.base.channels = ['tx', 'ty', 'tz']\nuse.r = { file = ['biped.urdf', 'moves.csv'], parent = 'base'";
    let cases: [(String, &[&str]); 4] = [
        (format!("{on_a_base}, prefix = '' }}"), &["rig.toml"]),
        (format!("{on_a_base} }}"), &["rig.toml"]),
        (format!("{WALKER}\n{on_a_base} }}"), &["rig.toml"]),
        (String::new(), &["take.bvh", "biped.urdf", "moves.csv"]),
    ];
    for (rig, named) in cases {
        let scene = open(&rig, named);
        let saved = load(&[("saved.toml", &exported(&scene, "saved.toml").0)]);
        assert_eq!(
            inspect(saved.figure(), saved.clip().unwrap()).len(),
            1,
            "{rig}"
        );
        let findings = inspect(scene.figure(), scene.clip().unwrap());
        let [finding] = &findings[..] else {
            panic!("{rig}: {findings:?}")
        };
        assert_eq!(
            (finding.fault, scene.figure().kind_at(finding.node)),
            (Fault::Limit, FigureKind::Machine),
            "{rig}"
        );
    }
}

#[test]
fn a_recorded_model_is_not_exported_as_if_it_were_a_capture() {
    let rig = "joint.wheel = { rz = 'free', shape = 'box' }\nclip.c.recording = { channels = ['wheel'], rows = [[0], [5]] }";
    let (text, warnings) = exported(&open(rig, &["rig.toml"]), "out.bvh");
    assert!(
        text.contains("CHANNELS 6") && warnings[0].cause().contains("shapes"),
        "{text}"
    );
}

#[test]
fn a_rig_says_that_it_cannot_store_several_kinds() {
    let (_, warnings) = exported(&open("", &["take.bvh", "biped.urdf"]), "out.toml");
    assert!(warnings[0].cause().contains("several kinds"));
}

#[test]
fn reaching_treats_an_elbow_as_a_hinge_except_on_a_machine() {
    let arm = "joint.shoulder.channels = ['rx', 'ry', 'rz']
joint.elbow = { parent = 'shoulder', at = [1, 0, 0], rx = 'free', ry = { rest = -40 }, rz = 'free' }
part.hand = { parent = 'elbow', at = [1, 0, 0] }";
    for (kind, is_hinge) in [("performer", true), ("drawing", true), ("machine", false)] {
        let mut pose = open(&format!("kind = '{kind}'\n{arm}"), &["rig.toml"]).pose(0);
        let figure = pose.figure().clone();
        assert!(
            pose.reach(figure.find_node("hand").unwrap(), [1.0, 1.0, 0.5].into()) < 1e-3,
            "{kind}"
        );
        assert_eq!(
            pose.get(figure.find_channel("elbow.rz").unwrap()) == 0.0,
            is_hinge,
            "{kind}"
        );
    }
}

#[test]
fn a_stated_kind_applies_to_the_nodes_of_used_files_too() {
    let scene = open(
        "kind = 'performer'\nuse.r.file = ['biped.urdf', 'moves.csv']",
        &["rig.toml"],
    );
    assert_eq!(inspect(scene.figure(), scene.clip().unwrap()), []);
}

#[test]
fn a_mesh_has_a_unit_if_its_format_has_one() {
    let cases = [
        (
            "part.dae",
            include_str!("../readers/files/part.dae"),
            Some(1.0),
        ),
        (
            "part.gltf",
            include_str!("../readers/files/part.gltf"),
            Some(1.0),
        ),
        ("part.stl", include_str!("../readers/files/part.stl"), None),
    ];
    for (name, text, unit) in cases {
        assert_eq!(
            load(&[(name, text)]).figure().meters_per_unit(),
            unit,
            "{name}"
        );
    }
}
