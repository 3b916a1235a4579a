//! ASF and AMC. The femur's own X is the world's Y, so in frame 1 only its `rz` swings it, to +X.

use super::*;

/// Makes the edit in whichever of the two files holds `old`.
fn edited(old: &str, new: &str) -> Result<Loaded, Diagnostic> {
    assert!(ASF.contains(old) || AMC.contains(old), "{old}");
    open(&[
        ("skeleton.asf", &ASF.replace(old, new)),
        ("motion.amc", &AMC.replace(old, new)),
    ])
}

#[test]
fn dialects_read_like_the_plain_pair() {
    let cases = [
        ("\n", "\n", ""),
        ("\n", " # note\r\n", ""),
        ("dof rx rz", "DOF RX, RZ\nbodymass 3", ""),
        (":units", ":skin\nfoot.obj\n:units\nlength 0.45", ""),
        ("\n2\n", "\n77\n", ""),
        ("femur 90 90\ntibia 90", "tibia 90\nfemur 90 90", ""),
        ("(-inf inf)", "(-1 1)", ""),
        ("(-inf inf)", "(inf inf)", ""),
        ("(-100 100)", "(-1.#INF 1.#INF)", ""),
        (":FULLY-SPECIFIED", ":version 1.10\n:name take", ""),
        (
            "2\nroot 0 10 0 0 0 0\nfemur 90 90\ntibia 90",
            ":RADIANS\n2\nroot 0 10 0 0 0 0\nfemur 1.5707963 1.5707963\ntibia 1.5707963",
            "",
        ),
        ("tibia 0\n", "", "tibia"),
        ("femur 0 0", "femur -nan(ind) 1.#INF", "finite"),
        (
            "tibia 90\n",
            "tibia 90\n3\nroot 0 0 0 0 0 0\nfemur 1",
            "frame",
        ),
        ("tibia 90\n", "tibia 90\n3\nroot 0 0 0 0 0 0\nfem", "frame"),
        ("tibia 90\n", "tibia 90\n3", "frame"),
        (":hierarchy", "begin\nname tail\nend\n:hierarchy", "tail"),
    ];
    for (old, new, warning) in cases {
        let loaded = edited(old, new).unwrap();
        assert_eq!(
            (loaded.scene.frames(), loaded.scene.fps()),
            (2, 120.0),
            "{new:?}"
        );
        assert_eq!(names(&loaded), ["root", "femur", "tibia", "tibia_end"]);
        assert_at(&loaded, 0, "tibia_end", [1.0, -7.0, 0.0]);
        assert_at(&loaded, 1, "tibia_end", [5.0, 7.0, 0.0]);
        assert_warns(&loaded, warning);
    }
}

#[test]
fn dofs_apply_in_the_order_listed() {
    let cases = [
        ("dof rx rz", "dof rz rx", [1.0, 10.0, -4.0], ""),
        ("dof rx rz", "dof tx rz", [95.0, 10.0, 0.0], ""),
        ("dof rx rz", "dof rz rz", [1.0, 14.0, 0.0], ""),
        ("dof rx rz", "dof l rz", [5.0, 10.0, 0.0], "dof l"),
        ("axis 0 0 90 XYZ", "axis 90 0 90 ZYX", [1.0, 10.0, 4.0], ""),
    ];
    for (old, new, tibia, warning) in cases {
        let loaded = edited(old, new).unwrap();
        assert_at(&loaded, 1, "tibia", tibia);
        assert_warns(&loaded, warning);
    }
}

#[test]
fn the_roots_orientation_is_its_own_axes() {
    let skeleton = edit(ASF, "orientation 0 0 0", "orientation 0 90 0");
    let motion = edit(AMC, "root 0 0 0 0", "root 0 0 0 90");
    // Its own X is the world's -Z, about which a quarter turn takes -Y to -X.
    assert_at(
        &open(&[("a.asf", &skeleton), ("a.amc", &motion)]).unwrap(),
        0,
        "tibia",
        [-3.0, 0.0, 0.0],
    );
}

#[test]
fn a_skeleton_alone_rests() {
    let loaded = open(&[("skeleton.asf", ASF)]).unwrap();
    assert_eq!(loaded.scene.frames(), 0);
    assert_at(&loaded, 0, "tibia_end", [1.0, -7.0, 0.0]);
}

#[test]
fn faults_are_refused_with_the_bone() {
    let cases = [
        ("femur tibia", "femur shin", ":29: the bone \"shin\""),
        ("name tibia", "name femur", "\"femur\" is defined twice"),
        (
            "root femur",
            "root femur tibia",
            "\"tibia\" has two parents",
        ),
        ("root femur", "tibia femur", "cycle: femur, tibia"),
        ("femur 0 0", "femur 0", ":5: the bone \"femur\""),
        ("femur 0 0", "femur 0 zero", "\"femur\" has \"zero\""),
        ("tibia 0", "skull 0", "skull"),
    ];
    for (old, new, says) in cases {
        assert_refused(edited(old, new), says);
    }
}
