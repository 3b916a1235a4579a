//! Which reader a file gets, which files belong together, and what the options override.

use manikin::Direction;
use manikin::format::find_figures;

use super::*;

#[test]
fn content_outranks_a_missing_or_wrong_extension() {
    for (text, root) in [(BVH, "hip"), (ASF, "root"), (URDF, "base"), (RIG, "hip")] {
        for name in ["a", "a.txt", "a.BVH", "a.urdf", "a.csv", "a.toml"] {
            assert_eq!(names(&open(&[(name, text)]).unwrap())[0], root, "{name}");
        }
    }
    assert_eq!(
        open(&[("a", ASF), ("b.bvh", AMC)]).unwrap().scene.frames(),
        2
    );
    assert_eq!(
        open(&[("a", URDF), ("b.txt", CSV)]).unwrap().scene.frames(),
        3
    );
    let bare = "1\ntibia 0\nfemur 0 0\nroot 0 0 0 0 0 0";
    assert_eq!(open(&[("a", ASF), ("b", bare)]).unwrap().scene.frames(), 1);
    assert_refused(open(&[("notes", "Dear reader")]), "no format");
}

#[test]
fn half_of_a_pair_finds_the_other() {
    let named = format!("#!OML:ASF F:\\takes\\Jo.ASF\n{AMC}");
    let other = edit(ASF, "femur", "thigh");
    let files = [
        ("01.asf", ASF),
        ("01_02.amc", AMC),
        ("0.asf", &other),
        ("jo.ASF", ASF),
        ("run.amc", &named),
        ("lost.amc", AMC),
    ];
    let folder = Folder::with(&files);
    let cases: [(&[&str], &[&str]); 6] = [
        (&["01_02.amc"], &["01_02"]),
        (&["01.asf"], &["01_02"]),
        (&["run.amc"], &["run"]),
        (&["0.asf"], &[]),
        (&["lost.amc", "01.asf"], &["lost"]),
        (&["01.asf", "run.amc", "lost.amc"], &["run", "lost"]),
    ];
    for (given, clips) in cases {
        let scene = folder.load(given).unwrap().scene;
        assert_eq!(
            scene
                .clips()
                .map(|(_, clip)| clip.name())
                .collect::<Vec<_>>(),
            clips
        );
        assert_eq!(scene.clip().map(|clip| clip.name()), clips.first().copied());
    }
    assert_refused(folder.load(&["lost.amc"]), "needs its ASF");
}

#[test]
fn options_override_the_rate_and_the_up_axis() {
    let folder = Folder::with(&[
        ("a.bvh", BVH),
        ("b.asf", ASF),
        ("b.amc", AMC),
        ("c.urdf", URDF),
        ("c.csv", CSV),
    ]);
    for (files, frames) in [
        (&["a.bvh"][..], 2),
        (&["b.amc"], 2),
        (&["c.urdf", "c.csv"], 3),
    ] {
        let choose = |options: &mut LoadOptions| {
            (options.source_fps, options.up) = (Some(60.0), Some(Direction::X))
        };
        let scene = folder.load_with(files, choose).unwrap().scene;
        assert_eq!(
            (scene.fps(), scene.frames(), scene.figure().up()),
            (60.0, frames, Direction::X)
        );
    }
}

#[test]
fn a_folder_gives_its_figures_in_order_and_no_strangers() {
    let folder = Folder::with(&[
        ("b/01.asf", ASF),
        ("b/01_01.amc", AMC),
        ("b/01_02.amc", AMC),
        ("b/02.asf", ASF),
        ("a.BVH", BVH),
        ("._a.BVH", "\0"),
        ("c/robot.urdf", URDF),
        ("c/package.xml", "<package/>"),
        ("c/part.stl", STL),
        ("c/moves.csv", CSV),
        ("Cargo.toml", "[package]"),
        ("rig.toml", RIG),
    ]);
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path(""), folder.path("c/loop")).unwrap();
    let want: [&[&str]; 6] = [
        &["a.BVH"],
        &["b/01.asf", "b/01_01.amc"],
        &["b/01.asf", "b/01_02.amc"],
        &["b/02.asf"],
        &["c/robot.urdf"],
        &["rig.toml"],
    ];
    let want = want.map(|files| {
        files
            .iter()
            .map(|name| folder.path(name))
            .collect::<Vec<_>>()
    });
    assert_eq!(find_figures(&[folder.path("")]), want);
}

#[test]
fn an_included_file_is_read_once_and_cannot_include_itself() {
    let uses =
        |file: &str| format!("[use.one]\nfile = \"{file}\"\n[use.two]\nfile = \"./{file}\"\n");
    let flawed = edit(BVH, "Frames: 2", "Frames: 3");
    let folder = Folder::with(&[
        ("a.toml", &uses("a.bvh")),
        ("a.bvh", &flawed),
        ("b.toml", &uses("b.toml")),
    ]);
    assert_warns(&folder.load(&["a.toml"]).unwrap(), "frames");
    assert_refused(folder.load(&["b.toml"]), "includes itself");
}
