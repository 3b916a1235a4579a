//! The results of checking one figure, as lines of text or JSON objects.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use manikin::check::{MOST_FRAMES, inspect};
use manikin::format::{self, DefectKind, Diagnostic, LoadOptions};
use manikin::{Clip, Scene};
use serde::Serialize;

use crate::cli::shell::{self, quoted};
use crate::cli::text::escaped;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The files cannot be read.
    Error,
    /// They have a problem that the reader repaired or ignored.
    Warning,
    /// The motion or the robot's description has a fault.
    Finding,
}

#[derive(Serialize)]
pub struct Problem {
    pub severity: Severity,
    kind: String,
    file: String,
    line: Option<usize>,
    clip: Option<String>,
    node: Option<String>,
    frame: Option<u64>,
    last_frame: Option<u64>,
    message: String,
    /// A command that opens the window at the problem.
    command: Option<String>,
    #[serde(skip)]
    names_clip: bool,
}

/// Reads one figure and inspects all its clips. A panic is caught, so that the other figures go on.
pub fn examine(files: &[PathBuf], options: &LoadOptions) -> Vec<Problem> {
    let examine = || match format::load(files, options) {
        Err(error) => vec![Problem::about(Severity::Error, &error)],
        Ok(loaded) => {
            let command = shell::command("manikin", files, options);
            let warning = |warning| Problem {
                command: Some(command.clone()),
                ..Problem::about(Severity::Warning, warning)
            };
            let mut entries: Vec<Problem> = loaded.warnings.iter().map(warning).collect();
            entries.extend(loaded.defects.iter().map(|defect| Problem {
                kind: defect.kind.to_string(),
                command: Some(
                    command.clone()
                        + match defect.kind {
                            DefectKind::Collision => " --collision",
                            DefectKind::Mass | DefectKind::Inertia => " --inertia",
                            _ => "",
                        },
                ),
                ..Problem::about(Severity::Finding, &defect.diagnostic)
            }));
            let (scene, file) = (&loaded.scene, &files[files.len() - 1]);
            entries.extend(
                scene
                    .clips()
                    .flat_map(|(_, clip)| findings(scene, clip, file, Some(&command))),
            );
            entries
        }
    };
    catch_unwind(AssertUnwindSafe(examine)).unwrap_or_else(|_| {
        let message = "manikin itself failed on it; please report this, with the file";
        vec![Problem::new(
            Severity::Error,
            &files[files.len() - 1],
            message.to_owned(),
        )]
    })
}

/// The faults of one of the scene's clips. `command` opens the scene in the window.
pub fn findings(scene: &Scene, clip: &Clip, file: &Path, command: Option<&str>) -> Vec<Problem> {
    let (mut entries, names_clip) = (Vec::new(), scene.clips().len() > 1);
    if clip.frames() > MOST_FRAMES {
        let message = format!(
            "only the first {MOST_FRAMES} frames of \"{}\" were checked; split it",
            clip.name()
        );
        entries.push(Problem::new(Severity::Warning, file, message));
    }
    let choice = if names_clip {
        format!(" --clip={}", quoted(clip.name()))
    } else {
        String::new()
    };
    entries.extend(inspect(scene.figure(), clip).into_iter().map(|finding| {
        let node = scene.figure()[finding.node].name();
        let moment = finding
            .time
            .map_or(format!("--frame {}", finding.frame), |time| {
                format!("--time {}", time.as_secs_f64())
            });
        Problem {
            kind: finding.fault.to_string(),
            clip: Some(clip.name().to_owned()),
            node: Some(node.to_owned()),
            frame: Some(finding.frame),
            last_frame: Some(finding.last_frame),
            command: command.map(|command| format!("{command}{choice} {moment}")),
            names_clip,
            ..Problem::new(
                Severity::Finding,
                file,
                format!("{node} {}", finding.description),
            )
        }
    }));
    entries
}

impl Problem {
    fn new(severity: Severity, file: &Path, message: String) -> Self {
        Self {
            severity,
            kind: if severity == Severity::Error {
                "error"
            } else {
                "warning"
            }
            .to_owned(),
            file: file.display().to_string(),
            line: None,
            clip: None,
            node: None,
            frame: None,
            last_frame: None,
            message,
            command: None,
            names_clip: false,
        }
    }

    fn about(severity: Severity, diagnostic: &Diagnostic) -> Self {
        let message = format!("{}; {}", diagnostic.cause(), diagnostic.cure());
        Self {
            line: diagnostic.line(),
            ..Self::new(severity, diagnostic.path(), message)
        }
    }

    /// The line of text without its command. Control characters are escaped to keep it on one line.
    pub fn summary(&self) -> String {
        let mut text = self.file.clone();
        text.extend(self.line.map(|line| format!(":{line}")));
        text.extend(
            self.clip
                .iter()
                .filter(|_| self.names_clip)
                .map(|clip| format!(": clip {clip}")),
        );
        text.extend(self.frame.map(|frame| format!(": frame {frame}")));
        text += &format!(": {}: {}", self.kind, self.message);
        escaped(&text)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.summary())?;
        self.command
            .iter()
            .try_for_each(|command| write!(out, "; see: {command}"))
    }
}
