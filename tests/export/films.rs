//! `manikin render`: stills, numbered PNGs, GIF and MP4.

use std::fs::{self, File};
use std::process::Command;

use image::RgbaImage;

use crate::figures::capture;
use crate::support::Scratch;

/// A bar that goes round once in 12 frames.
const WHEEL: &str = "[joint.hub]\nrz = 'free'\n\
    [part.bar]\nparent = 'hub'\nat = [0.5, 0, 0]\nshape = 'capsule'\nsize = [0.4, 1, 0.4]\ncolor = '#e07020'\n\
    [clip.spin]\nsweep.hub.rz = 30";

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("wheel.toml", WHEEL);
    scratch.write("waypoints.csv", "time,hub\n0,0\n1,90\n2,0");
    let turns: Vec<[f64; 3]> = (0..60).map(|frame| [f64::from(frame), 0.0, 0.0]).collect();
    scratch.write("fast.bvh", capture(120.0, &turns));
    scratch
}

fn render(scratch: &Scratch, args: &[&str]) -> String {
    scratch
        .ok(&[&["render", "--size=81x61"], args].concat())
        .stderr
}

fn picture(scratch: &Scratch, name: &str) -> RgbaImage {
    image::open(scratch.path(name)).unwrap().into_rgba8()
}

fn names(scratch: &Scratch, folder: &str) -> Vec<String> {
    let entries = scratch.path(folder).read_dir().into_iter().flatten();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

/// Each frame of a GIF as a player shows it, with its delay in hundredths of a second.
fn play(scratch: &Scratch, name: &str) -> Vec<(RgbaImage, u16)> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options
        .read_info(File::open(scratch.path(name)).unwrap())
        .unwrap();
    let mut screen = RgbaImage::new(decoder.width().into(), decoder.height().into());
    let show = |frame: Result<gif::Frame, _>| {
        let frame = frame.unwrap();
        assert!(frame.palette.is_none(), "one palette serves all frames");
        let patch = RgbaImage::from_raw(
            frame.width.into(),
            frame.height.into(),
            frame.buffer.to_vec(),
        );
        image::imageops::overlay(
            &mut screen,
            &patch.unwrap(),
            frame.left.into(),
            frame.top.into(),
        );
        (screen.clone(), frame.delay)
    };
    decoder.into_iter().map(show).collect()
}

#[test]
fn a_gif_lasts_as_long_as_its_clip_with_delays_that_players_honour() {
    let scratch = scratch();
    let cases: [(&[&str], usize, u16); 8] = [
        (&["wheel.toml", "waypoints.csv"], 49, 204),
        (&["wheel.toml", "waypoints.csv", "--fps=5"], 11, 220),
        (&["wheel.toml"], 12, 40),
        (&["wheel.toml", "--frames=0-11x3"], 4, 40),
        (&["wheel.toml", "--fps=20"], 8, 40),
        (&["fast.bvh"], 15, 50),
        (&["fast.bvh", "--fps=100"], 25, 50),
        (
            &["wheel.toml", "--turntable", "--frame=3", "--fps=2"],
            8,
            400,
        ),
    ];
    for (args, count, centiseconds) in cases {
        render(&scratch, &[args, &["-o", "film.gif"]].concat());
        let delays: Vec<u16> = play(&scratch, "film.gif")
            .iter()
            .map(|frame| frame.1)
            .collect();
        assert_eq!(
            (delays.len(), delays.iter().sum()),
            (count, centiseconds),
            "{args:?}"
        );
        assert!(
            delays.iter().all(|&delay| delay >= 2),
            "{args:?}: {delays:?}"
        );
    }
}

#[test]
fn a_gif_shows_the_frames_and_what_stands_still_does_not_flicker() {
    let scratch = scratch();
    render(&scratch, &["wheel.toml", "-o", "film.gif"]);
    render(&scratch, &["wheel.toml", "-o", "%d.png"]);
    let film = play(&scratch, "film.gif");
    let first = picture(&scratch, "0.png");
    for (frame, (shown, _)) in film.iter().enumerate() {
        let drawn = picture(&scratch, &format!("{frame}.png"));
        let error: u32 = shown
            .iter()
            .zip(drawn.iter())
            .map(|(a, b)| u32::from(a.abs_diff(*b)))
            .sum();
        assert!(
            error < shown.len() as u32,
            "frame {frame} is off by {error} in all"
        );
        assert_eq!(
            drawn == first,
            frame == 0,
            "a loop shows its first frame once"
        );
        for (x, y, pixel) in drawn.enumerate_pixels() {
            assert!(*pixel != first[(x, y)] || shown[(x, y)] == film[0].0[(x, y)]);
        }
    }
}

#[test]
fn shares_of_a_film_are_the_frames_of_a_single_run() {
    let scratch = scratch();
    let shoot = |frames, out| {
        render(
            &scratch,
            &[
                "fast.bvh",
                "--follow",
                "--turntable",
                "--frames",
                frames,
                "-o",
                out,
            ],
        )
    };
    shoot("8-12", "whole/f.png");
    for shard in ["8", "9-11x2", "10-12x2"] {
        shoot(shard, "shards/f_####.png");
    }
    let want = [
        "f_0008.png",
        "f_0009.png",
        "f_0010.png",
        "f_0011.png",
        "f_0012.png",
    ];
    assert_eq!(names(&scratch, "shards"), want);
    for name in want {
        let [whole, shard] =
            ["whole", "shards"].map(|folder| fs::read(scratch.path(folder).join(name)).unwrap());
        assert!(whole == shard, "{name}");
    }
}

#[test]
fn stills_can_be_transparent_and_a_strobe_holds_several_poses() {
    let scratch = scratch();
    // How many separate stretches of the picture's width have something in them.
    let islands = |flag: &str| {
        let args = [
            "render",
            "wheel.toml",
            "-o",
            "still.png",
            "--size=300x60",
            "--view=front",
        ];
        scratch.ok(&[&args[..], &["--transparent", "--no-shadows", flag]].concat());
        let still = picture(&scratch, "still.png");
        assert_eq!(still[(0, 0)][3], 0);
        let filled: Vec<bool> = (0..300)
            .map(|x| (0..60).any(|y| still[(x, y)][3] == 255))
            .collect();
        filled.windows(2).filter(|pair| !pair[0] && pair[1]).count()
    };
    assert_eq!(islands("--frame=2"), 1);
    assert!(islands("--strobe=5") >= 3);
}

#[test]
fn an_mp4_is_h264_with_even_sides_at_true_speed() {
    let scratch = scratch();
    for (file, want) in [
        ("wheel.toml", "h264,82,62,yuv420p,0.400000,12"),
        ("fast.bvh", "h264,82,62,yuv420p,0.500000,30"),
    ] {
        render(&scratch, &[file, "-o", "film.mp4"]);
        let entries = "stream=codec_name,width,height,pix_fmt,duration,nb_frames";
        let mut probe = Command::new("ffprobe");
        probe.args(["-v", "error", "-of", "csv=p=0", "-show_entries", entries]);
        let said = probe
            .arg(scratch.path("film.mp4"))
            .output()
            .expect("this test needs ffmpeg");
        assert_eq!(String::from_utf8_lossy(&said.stdout).trim(), want);
    }
}

#[test]
fn without_ffmpeg_the_message_says_so() {
    let scratch = scratch();
    let mut command = scratch.command(&["render", "wheel.toml", "-o", "film.mp4"]);
    let output = command.env("PATH", scratch.root()).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("install ffmpeg"));
    assert_eq!(
        names(&scratch, ""),
        ["fast.bvh", "waypoints.csv", "wheel.toml"]
    );
}

#[test]
fn a_loop_that_does_not_close_is_warned_of() {
    let scratch = scratch();
    scratch.write(
        "drift.toml",
        "fps = 4\n[joint.a]\ntx = 'free'\n[clip.go]\nsweep.a.tx = 1",
    );
    assert!(render(&scratch, &["drift.toml", "-o", "a.gif"]).contains("will not close"));
    assert_eq!(render(&scratch, &["wheel.toml", "-o", "a.gif"]), "");
}

#[test]
fn a_folder_is_rendered_once() {
    let scratch = scratch();
    let args = [".", "-o", "out", "--format=png", "--frames=0-1"];
    assert!(render(&scratch, &args).contains("2 written"));
    fs::remove_file(scratch.path("out/wheel_0000.png")).unwrap();
    assert!(render(&scratch, &args).contains("1 written, 1 skipped"));
    assert_eq!(names(&scratch, "out").len(), 4);
}

#[cfg(unix)]
#[test]
fn an_interrupted_film_leaves_the_old_file_and_nothing_else() {
    let scratch = scratch();
    for name in ["old.gif", "old.mp4"] {
        scratch.write(name, "old");
        let before = names(&scratch, "");
        let args = [
            "render",
            "wheel.toml",
            "-o",
            name,
            "--size=32x32",
            "--frames=0-99999999",
        ];
        let mut child = scratch
            .command(&args)
            .env("TMPDIR", scratch.root())
            .spawn()
            .unwrap();
        while names(&scratch, "") == before {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        let signal = format!("kill -INT {}", child.id());
        assert!(
            Command::new("sh")
                .args(["-c", &signal])
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert_eq!(
            (names(&scratch, ""), scratch.read(name).as_str()),
            (before, "old")
        );
    }
}
