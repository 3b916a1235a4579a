//! Nothing that the user has is replaced by mistake, or by something broken.

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::time::{Duration, SystemTime};

use crate::{Scratch, assert_says, text};

#[test]
fn a_batch_replaces_no_file_in_a_folder_that_it_searches() {
    for (format, output) in [
        ("bvh", "d"),
        ("toml", "d"),
        ("csv", "./d/../d"),
        ("glb", "link"),
        ("csv", "d/old"),
    ] {
        let scratch = Scratch::new();
        scratch.write("d/a.asf", text("captures/amc-rate/a.asf"));
        scratch.write("d/a_1.amc", text("captures/amc-rate/a_1.amc"));
        symlink("d", scratch.path("link")).unwrap();
        let mine = format!("{output}/a_1.{format}");
        let make_old = |name: &str| {
            let file = File::options()
                .append(true)
                .open(scratch.write(name, "mine"))
                .unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(3600))
                .unwrap();
        };
        make_old(&mine);
        let run = scratch.line(&format!("export d -o {output} --format {format}"));
        assert_eq!(
            (run.code, scratch.read(&mine)),
            (Some(1), "mine".to_owned()),
            "{mine}"
        );
        assert_says(&run.stderr, &[&format!("a_1.{format}"), "--force"]);
        scratch.line_ok(&format!("export d -o {output} --format {format} --force"));
        assert_ne!(fs::read(scratch.path(&mine)).unwrap(), b"mine");

        fs::remove_file(scratch.path(&mine)).unwrap();
        make_old(&format!("out/a_1.{format}"));
        assert_says(
            &scratch
                .line_ok(&format!("export d -o d/../out --format {format}"))
                .stderr,
            &["1 written"],
        );
    }
}

#[test]
fn a_batch_replaces_no_numbered_picture_among_its_inputs() {
    let scratch = Scratch::new();
    scratch.write("d/take.bvh", text("captures/no-head.bvh"));
    scratch.write("d/take_0001.png", "mine");
    let run = scratch.line("render d -o d --format png --frames 0-2 --size 20x20");
    assert_eq!(
        (run.code, scratch.read("d/take_0001.png")),
        (Some(1), "mine".to_owned())
    );
}

#[test]
fn in_a_batch_a_name_is_never_a_pattern() {
    let scratch = Scratch::new();
    for name in ["take#", "take%d", "take1"] {
        let figure = if name == "take1" { "dog" } else { "no-head" };
        scratch.write(
            &format!("d/{name}.bvh"),
            text(&format!("captures/{figure}.bvh")),
        );
    }
    scratch.line_ok("render d -o o --format png --size 200x200");
    assert_eq!(fs::read_dir(scratch.path("o")).unwrap().count(), 3);
    for name in ["take#", "take%d", "take1"] {
        let written = image::open(scratch.path(&format!("o/{name}.png")))
            .unwrap()
            .to_rgba8();
        assert!(
            written == scratch.picture(&format!("d/{name}.bvh")),
            "{name}"
        );
    }
}

/// A folder with an old film, and with `script` in place of `ffmpeg`.
fn with_ffmpeg(script: &str) -> Scratch {
    let scratch = Scratch::new();
    let path = scratch.write(
        "bin/ffmpeg",
        format!("#!/bin/bash\n[ \"$1\" = -version ] && exit\n{script}\n"),
    );
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    scratch.write("film.mp4", "old");
    scratch
}

#[test]
fn a_film_that_ffmpeg_cannot_finish_leaves_the_old_one() {
    // With no room, ffmpeg writes the start of the file and still exits with 0.
    for script in [
        r#"PATH=${PATH#*:} ffmpeg "$@"; truncate -s -100 "${@: -1}""#,
        r#"cat >/dev/null; : >"${@: -1}"; echo "Error writing trailer: No space left on device" >&2"#,
    ] {
        let scratch = with_ffmpeg(script);
        let run = scratch
            .bash("PATH=$PWD/bin:$PATH $M render demo:cube -o film.mp4 --frames 0-5 --size 64x64");
        assert_eq!(
            (run.code, scratch.read("film.mp4")),
            (Some(1), "old".to_owned())
        );
        assert_says(&run.stderr, &["TMPDIR"]);
    }
}

#[test]
fn a_signal_does_not_wait_for_a_stalled_ffmpeg() {
    // It stalls before it has read the pictures, also behind a script that stays, or after.
    for script in [
        "touch started; sleep 130",
        "touch started; exec sleep 1000",
        "cat >/dev/null; touch started; exec sleep 1000",
    ] {
        let scratch = with_ffmpeg(script);
        let run = scratch.bash(
            "PATH=$PWD/bin:$PATH timeout -s KILL 120 $M render demo:cube -o film.mp4 --frames 0-9 --size 320x240 &
            until [ -e started ]; do sleep 0.05; done; sleep 0.5; kill $!; wait $!; echo $?; ls -A",
        );
        assert_eq!(
            (&*run.stdout, &*scratch.read("film.mp4")),
            ("130\nbin\nfilm.mp4\nstarted\n", "old")
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn under_nohup_a_hang_up_is_ignored() {
    let scratch = with_ffmpeg(
        r#"touch started; until [ -e sent ]; do sleep 0.05; done; PATH=${PATH#*:} exec ffmpeg "$@""#,
    );
    let run = scratch.bash(
        "PATH=$PWD/bin:$PATH nohup $M render demo:cube -o film.mp4 --frames 0-9 --size 320x240 &
        until [ -e started ]; do sleep 0.05; done; kill -HUP $!; touch sent; wait $!",
    );
    assert_eq!(run.code, Some(0), "{}", run.stderr);
    assert_eq!(&fs::read(scratch.path("film.mp4")).unwrap()[4..8], b"ftyp");
}

#[test]
fn a_private_file_is_private_while_it_is_written() {
    let scratch = Scratch::new();
    let path = scratch.write("arm.csv", "old");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    let scene = manikin::format::load(&["demo:arm"], &Default::default())
        .unwrap()
        .scene;
    let modes = || -> Vec<u32> {
        let entries = fs::read_dir(scratch.root()).unwrap().flatten();
        entries
            .map(|entry| entry.metadata().unwrap().permissions().mode() & 0o777)
            .collect()
    };
    let mut meanwhile = Vec::new();
    let watch = |_, _| {
        meanwhile = modes();
        std::ops::ControlFlow::Continue(())
    };
    manikin::format::export::save(&scene, &path, &Default::default(), watch).unwrap();
    assert_eq!((meanwhile, modes()), (vec![0o600; 2], vec![0o600]));
}

#[test]
fn a_dangling_link_stays_a_link() {
    let scratch = Scratch::new();
    scratch.write("store/.keep", "");
    symlink("arm.csv", scratch.path("store/next.csv")).unwrap();
    symlink("store/next.csv", scratch.path("link.csv")).unwrap();
    scratch.line_ok("export demo:arm -o link.csv");
    assert!(
        scratch.path("link.csv").is_symlink() && scratch.read("store/arm.csv").starts_with("time,")
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_path_that_a_rig_cannot_hold_is_an_error() {
    let scratch = Scratch::of("robots/glb-z-up");
    scratch.write("part.toml", "part.a.mesh = 'cone.stl'");
    scratch.bash(r"mkdir $'caf\xe9' && mv *.stl *.urdf *.toml caf*");
    for name in ["stl.urdf", "part.toml"] {
        let run = scratch.bash(&format!("$M export caf*/{name} -o out.toml"));
        assert_eq!(
            (run.code, scratch.path("out.toml").exists()),
            (Some(1), false)
        );
        assert_says(&run.stderr, &["not UTF-8"]);
        let inside = scratch.bash(&format!(
            "cd caf* && $M export {name} -o out.toml && $M check out.toml --strict"
        ));
        assert_eq!(inside.code, Some(0), "{}", inside.stderr);
    }
}

#[test]
fn files_named_one_by_one_are_as_safe_as_their_folder() {
    let scratch = Scratch::new();
    scratch.write("d/take.bvh", crate::text("window/long-take.bvh"));
    scratch.write("d/take.toml", "mine");
    scratch.bash("touch -d 2000-01-01 d/take.toml");
    let run = scratch.line("export d/take.bvh -o d/ --format toml");
    assert_says(&run.stderr, &["--force"]);
    assert_eq!((run.code, &*scratch.read("d/take.toml")), (Some(1), "mine"));
}
