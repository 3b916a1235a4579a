//! Composites, other files and crowds.

use manikin::Direction;
use manikin::glam::{Mat4, vec3};

use crate::{
    assert_near, bounds, clip_names, load_beside, node_names, place, playing, rig, text_of, value,
    world,
};

const LIMB: &str = "[composite.limb]
    joint.top = { at = [1, 2, 3], rotate = [10, 20, 30], tx = 'free', ry = 'free', rz = 'free' }
    part.end = { parent = 'top', at = [2, 0, 0], shapes = [{ shape = 'cone', at = [1, 0, 0] }] }
    clip.move.slot.top = { seconds = 1, position = [1, 0, 0], rotation = [0, 40, 70] }\n";

#[test]
fn the_same_clip_moves_a_mirrored_copy_as_a_mirror_would() {
    let scene = rig(&format!(
        "{LIMB}[use]\nl.composite = 'limb'\nr = {{ composite = 'limb', mirror = true }}
        [clip.both]\ntogether = ['l_move', 'r_move']"
    ));
    assert_eq!(clip_names(&scene), ["both", "l_move", "r_move"]);
    let flip = Mat4::from_scale(vec3(-1.0, 1.0, 1.0));
    for frame in [0, 11, 30] {
        let (left, right) = (world(&scene, frame, "l_end"), world(&scene, frame, "r_end"));
        assert!(right.abs_diff_eq(flip * left * flip, 1e-5), "frame {frame}");
        let both = bounds(&scene, frame);
        assert!((both.min().x + both.max().x).abs() < 1e-5, "frame {frame}");
    }
}

#[test]
fn composites_nest_and_other_nodes_hang_from_them() {
    let scene = rig("part.ring = { parent = 'arm_hand_tip', at = [0, 0, 1] }
        use.arm = { composite = 'arm', at = [0, 5, 0], mirror = true }
        composite.arm.joint.elbow.at = [1, 0, 0]
        composite.arm.use.hand = { composite = 'hand', parent = 'elbow' }
        composite.hand.part.tip.at = [2, 0, 0]");
    assert_eq!(
        node_names(&scene),
        ["ring", "arm", "arm_elbow", "arm_hand_tip"]
    );
    assert_near(place(&scene, 0, "ring"), [-3.0, 5.0, 1.0], "the ring");
}

#[test]
fn a_crowd_stands_on_a_grid_and_shares_one_clip() {
    let scene = rig(
        "composite.one = { joint.j.rx = 'free', clip.go.keys.j = [[0, 0], [2, 20]] }
        use.all = { composite = 'one', count = [3, 1, 2], spacing = [2, 0, 10], stagger = 0.5 }",
    );
    assert_near(place(&scene, 0, "all_1_j"), [-2.0, 0.0, -5.0], "the first");
    assert_near(place(&scene, 0, "all_6_j"), [2.0, 0.0, 5.0], "the last");
    assert_eq!(clip_names(&scene), ["all_go"]);
    let turns = ["all_1_j", "all_2_j", "all_4_j"].map(|joint| value(&scene, 30, joint));
    assert_eq!(turns, [10.0, 5.0, 0.0]);
}

#[test]
fn keys_can_be_laid_over_a_capture() {
    let text = "[use.figure]\nfile = 'take.bvh'\nprefix = ''
        [clip.edit]\ntogether = ['take', { keys.'hips'.rx = [[0, 10]] }]";
    let take = text_of("tests/fixtures/format-1/guest.bvh");
    let scene = load_beside(text, &[("take.bvh", &take)]).unwrap().scene;
    assert_eq!(node_names(&scene), ["hips", "hips_end"]);
    assert_eq!((scene.fps(), scene.frames()), (1.0, 2));
    assert_eq!(
        (value(&scene, 1, "hips.rx"), value(&scene, 1, "hips.tx")),
        (10.0, 4.0)
    );
    assert_eq!(value(&playing(scene, "take"), 1, "hips.rx"), 0.0);
}

#[test]
fn a_rig_that_continues_a_file_keeps_its_axes_cameras_and_clip() {
    let base = "up = 'z'\nplay = 'b'\ncamera.eye.at = [1, 1, 1]\n[joint.j]\n[clip.a]\n[clip.b]";
    let text = "use.base = { file = 'base.toml', prefix = '' }\npart.hat.parent = 'j'";
    let scene = load_beside(text, &[("base.toml", base)]).unwrap().scene;
    assert_eq!(scene.figure().up(), Direction::Z);
    assert_eq!(scene.cameras().collect::<Vec<_>>(), ["eye"]);
    assert_eq!(scene.clip().unwrap().name(), "b");
}

#[test]
fn composites_nest_a_thousand_deep() {
    let inner = |n| {
        format!(
            "composite.c{n}.use.u = {{ composite = 'c{}', prefix = '' }}\n",
            n + 1
        )
    };
    let chain: String = (1..1024).map(inner).collect();
    let scene = rig(&format!(
        "use.top.composite = 'c1'\n{chain}composite.c1024.part.core = {{}}"
    ));
    assert_eq!(node_names(&scene), ["top_core"]);
}
