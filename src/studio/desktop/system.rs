//! What the window needs from the desktop: a display, file dialogs, and file change notifications.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use winit::event_loop::EventLoopProxy;

use super::watcher::FileWatcher;
use crate::render::NoEventLoop;
use crate::studio::prompt::Prompt;

/// A dialog that answers sooner than this was never shown.
const TOO_QUICK: Duration = Duration::from_millis(600);

/// Reports what is missing for a window, where winit would panic or give a cryptic error.
#[cfg(not(any(windows, target_os = "macos")))]
pub(super) fn check_display() -> Result<(), String> {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let wayland = is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET");
    if !wayland && !is_set("DISPLAY") {
        return Err("there is no display, as DISPLAY and WAYLAND_DISPLAY are not set".to_owned());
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
    // winit prefixes its messages with its own source location, which has to be cut off here.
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

/// The user's folder for drafts, such as `~/.local/state/manikin/drafts`.
pub(super) fn drafts_folder() -> PathBuf {
    let state = dirs::state_dir().or_else(dirs::data_local_dir);
    state
        .unwrap_or_else(std::env::temp_dir)
        .join("manikin")
        .join("drafts")
}

pub(super) enum DesktopEvent {
    FileChanged,
    /// The system's dialog for this prompt was answered; with no files, it was cancelled.
    Chosen(Prompt, Vec<PathBuf>),
}

/// Sends an event from another thread, and wakes the event loop to read it.
#[derive(Clone)]
struct EventSender(Sender<DesktopEvent>, EventLoopProxy<()>);

impl EventSender {
    fn send(&self, event: DesktopEvent) {
        // Both fail only once the window has closed.
        let _ = (self.0.send(event), self.1.send_event(()));
    }
}

pub(super) struct Desktop {
    sender: EventSender,
    receiver: Receiver<DesktopEvent>,
    watcher: FileWatcher,
}

impl Desktop {
    pub(super) fn new(waker: EventLoopProxy<()>) -> Self {
        let (sender, receiver) = channel();
        Self {
            sender: EventSender(sender, waker),
            receiver,
            watcher: FileWatcher::default(),
        }
    }

    pub(super) fn events(&self) -> Vec<DesktopEvent> {
        self.receiver.try_iter().collect()
    }

    pub(super) fn watch<'a>(&mut self, files: impl Iterator<Item = &'a PathBuf>) {
        let sender = self.sender.clone();
        self.watcher
            .watch(files, move || sender.send(DesktopEvent::FileChanged));
    }

    /// Shows the system's file dialog for `prompt`, if there is one. The window's own path field
    /// stays open meanwhile, so the prompt still works on a system without dialogs.
    pub(super) fn offer_dialog(&self, prompt: Prompt) {
        let sender = self.sender.clone();
        std::thread::spawn(move || {
            let (dialog, asked) = (rfd::FileDialog::new(), Instant::now());
            let chosen = match &prompt {
                Prompt::SaveAs { path, .. } => {
                    ask_for_name(dialog.add_filter("Rig", &["toml"]), path)
                }
                Prompt::Output { output, path } => {
                    let kinds = output.extensions();
                    ask_for_name(dialog.add_filter(kinds.join(", "), kinds), path)
                }
                _ => dialog.pick_files(),
            };
            let chosen = chosen.unwrap_or_default();
            if !chosen.is_empty() || asked.elapsed() > TOO_QUICK {
                sender.send(DesktopEvent::Chosen(prompt, chosen));
            }
        });
    }
}

/// Lets the user choose a file to write, starting from the `suggested` path.
fn ask_for_name(dialog: rfd::FileDialog, suggested: &str) -> Option<Vec<PathBuf>> {
    let path = std::path::absolute(suggested).unwrap_or_default();
    let dialog = dialog
        .set_directory(path.parent().unwrap_or(&path))
        .set_file_name(path.file_name().unwrap_or_default().to_string_lossy());
    dialog.save_file().map(|file| vec![file])
}
