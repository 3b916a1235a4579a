//! What the window needs from the desktop: a display, file dialogs, and word of changed files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use winit::event_loop::EventLoopProxy;

use super::prompt::Prompt;
use crate::render::NoEventLoop;

/// A dialog that answers sooner than this was never shown.
const TOO_QUICK: Duration = Duration::from_millis(600);

/// Says what is missing for a window, where winit would only panic or be cryptic.
#[cfg(not(any(windows, target_os = "macos")))]
pub(super) fn check_display() -> Result<(), String> {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let wayland = is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET");
    if !wayland && !is_set("DISPLAY") {
        return Err("there is no display, as DISPLAY and WAYLAND_DISPLAY are not set; draw to a file with: manikin render demo:robot -o robot.png".to_owned());
    }
    if xkbcommon_dl::xkbcommon_option().is_none()
        || (!wayland && xkbcommon_dl::x11::xkbcommon_x11_option().is_none())
    {
        return Err(with_cure("the keyboard library libxkbcommon is missing"));
    }
    Ok(())
}

#[cfg(any(windows, target_os = "macos"))]
pub(super) fn check_display() -> Result<(), String> {
    Ok(())
}

/// Says why the display could not be opened, and what to do.
pub(super) fn explain(error: &NoEventLoop) -> String {
    let message = error.to_string();
    // winit starts its messages with a place in its own source, and offers no way to leave it out.
    let reason = message
        .split_once(".rs:")
        .and_then(|(_, rest)| rest.split_once(": "))
        .map_or(message.as_str(), |(_, reason)| reason);
    match error {
        NoEventLoop::System(_) if cfg!(not(any(windows, target_os = "macos"))) => with_cure(reason),
        _ => reason.to_owned(),
    }
}

fn with_cure(reason: &str) -> String {
    format!(
        "{reason}; check that the display is running, and install its libraries, on Debian or Ubuntu with: sudo apt-get install libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2 libx11-xcb1 libwayland-client0 libwayland-egl1"
    )
}

pub(super) enum News {
    FileChanged(Vec<PathBuf>),
    /// The system's dialog for this prompt was answered; with no files, it was cancelled.
    Chosen(Prompt, Vec<PathBuf>),
}

/// Sends news from another thread, and wakes the window to read it.
#[derive(Clone)]
struct Post(Sender<News>, EventLoopProxy<()>);

impl Post {
    fn send(&self, news: News) {
        // Both fail only once the window has closed.
        let _ = (self.0.send(news), self.1.send_event(()));
    }
}

pub(super) struct Desktop {
    post: Post,
    inbox: Receiver<News>,
    watched: BTreeSet<PathBuf>,
    /// `None` if the system has no more watches to give; the window then does not reload.
    watcher: Option<RecommendedWatcher>,
}

impl Desktop {
    pub(super) fn new(waker: EventLoopProxy<()>) -> Self {
        let (sender, inbox) = channel();
        Self {
            post: Post(sender, waker),
            inbox,
            watched: BTreeSet::new(),
            watcher: None,
        }
    }

    pub(super) fn news(&self) -> Vec<News> {
        let matters = |news: &News| !matches!(news, News::FileChanged(paths) if !paths.iter().any(|path| self.watched.contains(path)));
        self.inbox.try_iter().filter(matters).collect()
    }

    /// Watches the folders of `files`, since editors save by putting a new file in the old one's place.
    pub(super) fn watch<'a>(&mut self, files: impl Iterator<Item = &'a PathBuf>) {
        let watched: BTreeSet<PathBuf> =
            files.filter_map(|file| file.canonicalize().ok()).collect();
        if watched == self.watched {
            return;
        }
        let post = self.post.clone();
        self.watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if let Some(event) = event.ok().filter(|event| !event.kind.is_access()) {
                post.send(News::FileChanged(event.paths));
            }
        })
        .ok();
        let folders: BTreeSet<&Path> = watched.iter().filter_map(|file| file.parent()).collect();
        for folder in folders {
            // A folder that cannot be watched costs only the reloading of its files.
            let _ = self
                .watcher
                .as_mut()
                .map(|watcher| watcher.watch(folder, RecursiveMode::NonRecursive));
        }
        self.watched = watched;
    }

    /// Shows the system's dialog for `prompt`, if there is one. The window's own field for a typed
    /// path is there all the while, so nothing is lost where no dialog answers.
    pub(super) fn offer_dialog(&self, prompt: Prompt) {
        let post = self.post.clone();
        std::thread::spawn(move || {
            let (dialog, asked) = (rfd::FileDialog::new(), Instant::now());
            let chosen = match &prompt {
                Prompt::SaveAs { path, .. } => {
                    let path = std::path::absolute(path).unwrap_or_default();
                    let dialog = dialog
                        .set_directory(path.parent().unwrap_or(&path))
                        .add_filter("Rig", &["toml"]);
                    dialog
                        .set_file_name(path.file_name().unwrap_or_default().to_string_lossy())
                        .save_file()
                        .map(|file| vec![file])
                }
                _ => dialog.pick_files(),
            };
            let chosen = chosen.unwrap_or_default();
            if !chosen.is_empty() || asked.elapsed() > TOO_QUICK {
                post.send(News::Chosen(prompt, chosen));
            }
        });
    }
}
