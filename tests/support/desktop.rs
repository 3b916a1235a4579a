//! A virtual X screen with manikin's window on it, worked with real key and mouse events.
#![allow(dead_code, reason = "each test program uses only some of it")]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::Scratch;

/// How long a wait may take before it counts as never. It is no measure of speed.
const PATIENCE: Duration = Duration::from_secs(120);

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

pub struct Desktop {
    manikin: Process,
    server: Process,
    display: String,
    window: String,
    pub scratch: Scratch,
}

/// The whole screen, as red, green and blue.
#[derive(PartialEq)]
pub struct Screenshot {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Screenshot {
    /// Where the pixels are that pass `test`.
    pub fn find(&self, test: impl Fn([u8; 3]) -> bool) -> Vec<(usize, usize)> {
        let passing = self
            .pixels
            .iter()
            .enumerate()
            .filter(|&(_, &pixel)| test(pixel));
        passing
            .map(|(index, _)| (index % self.width, index / self.width))
            .collect()
    }

    /// How many pixels differ in the middle of the screen, where only the figure is.
    pub fn differences_in_view(&self, other: &Self) -> usize {
        let in_view = |index: &usize| {
            (250..940).contains(&(index % self.width)) && (90..580).contains(&(index / self.width))
        };
        (0..self.pixels.len())
            .filter(in_view)
            .filter(|&index| self.pixels[index] != other.pixels[index])
            .count()
    }
}

#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

impl Desktop {
    pub fn open(scratch: Scratch, args: &[&str], environment: &[(&str, &str)]) -> Self {
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-noreset",
            "-nolisten",
            "tcp",
            "-nocursor",
            "-screen",
            "0",
            "1280x720x24",
            "-fbdir",
        ]);
        let server = server
            .arg(scratch.root())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let (mut server, mut number) = (
            Process(server.expect("Xvfb is missing; tests/run.sh installs it")),
            String::new(),
        );
        BufReader::new(server.0.stdout.take().unwrap())
            .read_line(&mut number)
            .unwrap();
        let display = format!(":{}", number.trim());

        let mut manikin = scratch.command(args);
        // With no session bus and no PATH, no system dialog answers, as on a bare machine.
        manikin
            .env("DISPLAY", &display)
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .env("DBUS_SESSION_BUS_ADDRESS", "disabled:")
            .env("PATH", "");
        let manikin = Process(manikin.envs(environment.iter().copied()).spawn().unwrap());
        let mut desktop = Self {
            manikin,
            server,
            display,
            window: String::new(),
            scratch,
        };
        desktop.window = eventually("the window", || {
            assert!(
                !desktop.has_closed(),
                "manikin ended before its window opened"
            );
            Some(desktop.xdotool("search --onlyvisible --name frame")).filter(|id| !id.is_empty())
        });
        desktop.xdotool("windowfocus --sync WINDOW");
        eventually("the first picture", || {
            (desktop.screenshot().find(|pixel| pixel != [0; 3]).len() > 100_000).then_some(())
        });
        desktop
    }

    /// Runs xdotool with these words, of which `WINDOW` stands for the window.
    pub fn xdotool(&self, words: &str) -> String {
        let words = words
            .split(' ')
            .map(|word| if word == "WINDOW" { &self.window } else { word });
        let output = Command::new("xdotool")
            .args(words)
            .env("DISPLAY", &self.display)
            .output();
        String::from_utf8(
            output
                .expect("xdotool is missing; tests/run.sh installs it")
                .stdout,
        )
        .unwrap()
        .trim()
        .to_owned()
    }

    pub fn click(&self, (x, y): (usize, usize)) {
        self.xdotool(&format!("mousemove {x} {y}"));
        self.settled();
        self.xdotool("click 1");
        self.settled();
    }

    pub fn title(&self) -> String {
        self.xdotool("getwindowname WINDOW")
    }

    #[track_caller]
    pub fn wait_for_title(&self, part: &str) {
        eventually(&format!("a title with {part:?}"), || {
            self.title().contains(part).then_some(())
        });
    }

    /// Sends `signal` to manikin, or to the X server, and waits until manikin has ended.
    pub fn end_by(mut self, signal: &str, of_server: bool) -> Scratch {
        let process = if of_server {
            &self.server
        } else {
            &self.manikin
        };
        let kill = format!("kill -{signal} {}", process.0.id());
        assert!(
            Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
        eventually("manikin to end", || self.manikin.0.try_wait().unwrap());
        self.scratch
    }

    pub fn has_closed(&mut self) -> bool {
        self.manikin
            .0
            .try_wait()
            .unwrap()
            .inspect(|status| assert!(status.success(), "{status}"))
            .is_some()
    }

    /// How often the window's threads have run so far, and whether all of them are asleep.
    pub fn activity(&self) -> (u64, bool) {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.manikin.0.id())).unwrap();
        let status: String = threads
            .filter_map(|thread| std::fs::read_to_string(thread.ok()?.path().join("status")).ok())
            .collect();
        let switches = status.lines().filter_map(|line| {
            line.split_once("ctxt_switches:")?
                .1
                .trim()
                .parse::<u64>()
                .ok()
        });
        (
            switches.sum(),
            status
                .lines()
                .filter(|line| line.starts_with("State:"))
                .all(|line| line.contains("sleeping")),
        )
    }

    /// The screen, once the window has gone to sleep.
    pub fn settled(&self) -> Screenshot {
        eventually("the window to sleep", || {
            let before = self.activity();
            // The server answers this only after it has passed on all earlier events.
            self.title();
            std::thread::sleep(Duration::from_millis(250));
            (before.1 && self.activity() == before).then(|| self.screenshot())
        })
    }

    /// Reads the XWD file in which Xvfb keeps the screen.
    pub fn screenshot(&self) -> Screenshot {
        let bytes = std::fs::read(self.scratch.path("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(bytes.as_chunks().0[index]) as usize;
        let (header, width, colors) = (field(0), field(4), field(19));
        let pixels = bytes[header + 12 * colors..]
            .as_chunks::<4>()
            .0
            .iter()
            .map(|&[blue, green, red, _]| [red, green, blue]);
        Screenshot {
            width,
            pixels: pixels.collect(),
        }
    }
}
