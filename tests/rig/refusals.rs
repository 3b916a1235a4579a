//! Each fault is refused with its line, its cause and a cure.

use crate::{load_beside, open};

/// A rig, the line at fault, and words that the message must hold.
type Case<'a> = (&'a str, usize, &'a [&'a str]);

/// Each case is read after `preamble`, whose lines do not count.
fn check(preamble: &str, cases: &[Case]) {
    for &(text, line, words) in cases {
        let Err(error) = load_beside(&format!("{preamble}{text}"), &[]) else {
            panic!("accepted: {text}");
        };
        assert_eq!(
            error.line(),
            Some(preamble.lines().count() + line),
            "{error}"
        );
        for word in words {
            assert!(error.to_string().contains(word), "no {word} in: {error}");
        }
    }
}

#[test]
fn faults_of_the_file() {
    check(
        "",
        &[
            ("new = 1\nformat = 2", 2, &["format 2", "format 1"]),
            ("[joint.a]\nat = [1 2 3]", 2, &["not TOML"]),
            ("fsp = 30", 1, &["fsp", "\"fps\""]),
            ("fps = 0\n[joint.a]", 1, &["fps", "above 0"]),
            (
                "up = 'y'\nfront = '-y'\n[joint.a]",
                2,
                &["front", "up axis"],
            ),
            (
                "play = 'wlak'\n[joint.a]\n[clip.walk]",
                1,
                &["wlak", "\"walk\""],
            ),
            (
                "view = 'sid'\n[joint.a]\n[camera.side]\nat = [1, 0, 0]",
                1,
                &["\"side\""],
            ),
            (
                "[joint.a]\n[camera.c]\nat = [0, 0, 0]",
                2,
                &["camera.c", "target"],
            ),
            ("[joint.a]\n[light.l]", 2, &["light.l", "from"]),
            ("[[joint]]\nname = 'a'", 1, &["[joint.NAME]"]),
        ],
    );
    assert!(
        load_beside("# Nothing.", &[])
            .unwrap_err()
            .cause()
            .contains("no nodes")
    );
}

#[test]
fn first_slips_get_their_own_cures() {
    check(
        "material.fur.color = 'tan'\n[joint.a]\n",
        &[
            ("shape = 'cube'", 1, &["\"box\""]),
            ("position = [0, 1, 0]", 1, &["\"at\""]),
            ("play = 'walk'", 1, &["above the first"]),
            ("[clip.c.keys]\nview = 'side'", 2, &["above the first"]),
            ("[part]\nfront = { sahpe = 'box' }", 2, &["\"shape\""]),
            ("color = 'fur'", 1, &["material = \"fur\""]),
            ("color = 'brown'", 1, &["\"#", "tan"]),
            ("at = [0, .25, 0]", 1, &["0.25"]),
            (
                "[composite.leg.joint.hip]\nparent = 'a'",
                2,
                &["on its use"],
            ),
            ("[clip.c]\nspeed = 2", 2, &["another clip plays"]),
            ("[clip.c]\nphase = 1", 2, &["phase = ..."]),
            ("shape = 'capsule'\nsize = [1, 2]", 2, &["[x, y, z]"]),
        ],
    );
}

#[test]
fn faults_of_nodes() {
    check(
        "",
        &[
            ("[joint.a]\nparnet = 'b'", 2, &["parnet", "\"parent\""]),
            ("[joint.arm.L]", 1, &["\"arm.L\""]),
            (
                "[part.thigh]\n[joint.knee]\nparent = 'thihg'",
                3,
                &["thihg", "\"thigh\""],
            ),
            (
                "[joint.a]\nparent = 'b'\n[joint.b]\nparent = 'a'",
                2,
                &["cycle", "a, b"],
            ),
            ("[joint.a]\n[part.a]", 2, &["\"a\" is used twice"]),
            ("[joint.a]\n[joint.a]", 2, &["\"a\" is used twice"]),
            ("[part.a]\nrx = 'free'", 2, &["a.rx", "[joint.a]"]),
            ("[joint.a]\nrx = [45, -30]", 2, &["a.rx", "[-30, 45]"]),
            ("[joint.a]\nrx = 30", 2, &["a.rx", "\"free\""]),
            ("[joint.a]\nrx = [-inf, 3]", 2, &["not finite"]),
            ("[joint.a]\nat = [0, nan, 0]", 2, &["a.at", "not finite"]),
            ("[joint.a]\nat = [1e39, 0, 0]", 2, &["not finite"]),
            ("[joint.a]\nat = [1, 2]", 2, &["[x, y, z]"]),
            ("[joint.a]\norder = 'xxy'", 2, &["xxy"]),
            (
                "[joint.a]\nchannels = [\n'rx',\n'rx']",
                4,
                &["a.rx", "twice"],
            ),
            (
                "[joint.a]\nchannels = [{ name = 'n', rotate = [0, 0, 0] }]",
                2,
                &["not zero"],
            ),
            ("[joint.a]\nrx.follow = 'a.rx'", 2, &["cycle"]),
            ("[joint.a]\nrx.offset = 1", 2, &["without \"follow\""]),
        ],
    );
}

#[test]
fn faults_of_shapes() {
    check(
        "material.steel = {}\n[part.p]\n",
        &[
            ("shape = 'spere'", 1, &["\"sphere\""]),
            ("shape = 'sphere'\nradius = 2", 2, &["radius", "size"]),
            ("shape = 'cone'\nsides = 100000", 2, &["limit of 512"]),
            ("shape = 'box'\nmesh = 'a.obj'", 2, &["cannot go with"]),
            (
                "shape = 'polygon'\noutline = [[0, 0], [1, 1], [2, 2]]",
                2,
                &["no area"],
            ),
            (
                "shapes = [{ shape = 'tube', rings = [{ size = 1 }] }]",
                1,
                &["two rings"],
            ),
            ("shapes = [{ size = 1 }]", 1, &["has no \"shape\""]),
            ("shape = 'tube'\nwedge = 'w'", 2, &["[box]"]),
            ("material = 'stele'", 1, &["\"steel\""]),
            ("color = [255, 0, 0]", 1, &["from 0 to 1"]),
            ("color = '#12é4'", 1, &["#ff8800"]),
        ],
    );
}

#[test]
fn faults_of_clips() {
    check(
        "joint.knee.rx = 'free'\n[clip.kick]\n",
        &[
            ("keys.kne.rx = [[0, 0]]", 1, &["kne", "\"knee\""]),
            ("sweep.knee.rz = 1", 1, &["knee.rz", "knee.rx"]),
            ("keys.'left*'.rx = [[0, 0]]", 1, &["left*"]),
            (
                "sweep.knee.rx = 1\nkeys.knee.rx = [[1, 0], [0.5, 1]]",
                2,
                &["fall"],
            ),
            ("keys.knee.rx = [0, 1]", 1, &["[seconds, value]"]),
            ("keys.knee.rx = []", 1, &["empty"]),
            (
                "sweep.knee.rx = { step = 1, min = 5, max = 2 }",
                1,
                &["min 5 above max 2"],
            ),
            ("repeat = 'lop'", 1, &["\"loop\""]),
            ("sequence = ['kik']", 1, &["kik", "\"kick\""]),
            (
                "sequence = ['b']\n[clip.b]\ntogether = ['kick']",
                3,
                &["cycle", "kick > b > kick"],
            ),
            ("together = [{ start = -1 }]", 1, &["0 or more"]),
            (
                "slot.knee = { seconds = 1, position = [0, 1, 0] }",
                1,
                &["knee.ty"],
            ),
            (
                "recording = { channels = ['knee'], rows = [[1],\n[1, 2]] }",
                2,
                &["2 values for 1"],
            ),
            ("recording.file = 'gone.csv'", 1, &["gone.csv"]),
        ],
    );
}

#[test]
fn faults_of_uses() {
    check(
        "composite.leg = { joint.hip = {}, clip.go = {} }\n",
        &[
            ("use.u.composite = 'lge'", 1, &["lge", "\"leg\""]),
            ("[use.u]", 1, &["what to use"]),
            (
                "[use.u]\ncomposite = 'leg'\nparent = 'nothing'",
                3,
                &["nothing"],
            ),
            (
                "joint.u_hip = {}\nuse.u.composite = 'leg'",
                2,
                &["\"u_hip\" is used twice"],
            ),
            (
                "clip.u_go = {}\nuse.u.composite = 'leg'",
                2,
                &["\"u_go\" is used twice"],
            ),
            (
                "composite.c.use.u.composite = 'c'",
                1,
                &["\"c\" holds itself"],
            ),
            ("use.u.file = 'rig.toml'", 1, &["itself"]),
            ("use.u.file = 'gone.bvh'", 1, &["gone.bvh"]),
            (
                "use.u = { composite = 'leg', count = [999, 999, 999], spacing = 1 }",
                1,
                &["1,000,000 nodes"],
            ),
        ],
    );
}

#[test]
fn what_doubles_forty_times_is_refused_by_its_limit() {
    let composite = |n| {
        format!(
            "composite.c{}.use = {{ a.composite = 'c{n}', b.composite = 'c{n}' }}\n",
            n + 1
        )
    };
    let clip = |n| format!("clip.c{}.together = ['c{n}', 'c{n}']\n", n + 1);
    let composites: String = (0..40).map(composite).collect();
    let clips: String = (0..40).map(clip).collect();
    // 2^20 is the first power of two past a million.
    check(
        "composite.c0.part.p = {}\n",
        &[(&composites, 20, &["1,000,000 nodes"])],
    );
    check(
        "joint.j = {}\nclip.c0 = {}\n",
        &[(&clips, 20, &["1,000,000 steps"])],
    );
}

#[test]
fn other_limits_are_named() {
    let lights: String = (0..9)
        .map(|n| format!("light.l{n}.at = [0, 0, 0]\n"))
        .collect();
    let pattern = format!("clip.c.keys.'*'.rx = [{}]", "[0, 0], ".repeat(10_000));
    let outline = format!(
        "part.p = {{ shape = 'polygon', outline = [{}] }}",
        "[0, 0], ".repeat(10_001)
    );
    check(
        "composite.one.joint.j.rx = 'free'\nuse.u = { composite = 'one', count = 5000, spacing = 1 }\n",
        &[
            (&lights, 9, &["8 lights"]),
            (&pattern, 1, &["50,000,000"]),
            (&outline, 1, &["10,000 items"]),
        ],
    );
}

#[test]
fn an_unknown_demo_lists_the_six() {
    for name in ["demo:", "demo:nothing"] {
        let message = open(name).unwrap_err().to_string();
        assert!(
            crate::demos::NAMES
                .iter()
                .all(|demo| message.contains(demo)),
            "{message}"
        );
    }
}
