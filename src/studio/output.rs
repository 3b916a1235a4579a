//! Exporting and rendering from the window.

use std::path::{Path, PathBuf};

use super::document::Document;
use super::job::Job;
use super::prompt::{Output, Prompt};
use super::work::{Drawn, Outcome, Work};
use super::workspace::{Notice, Workspace};
use crate::file::extension;
use crate::film;
use crate::format::{export, html};
use crate::shot::DrawList;

impl Output {
    /// The extensions that it can write, the usual one first.
    pub(super) fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Export => export::EXTENSIONS,
            Self::Render => film::EXTENSIONS,
        }
    }
}

impl Workspace {
    pub(super) fn ask_where_to_write(&mut self, output: Output) {
        self.playback.pause();
        let rig = self.document.as_ref().map(Document::suggested_path);
        let path = rig
            .unwrap_or("figure".into())
            .with_extension(output.extensions()[0]);
        let path = path.display().to_string();
        self.prompt = Some(Prompt::Output { output, path });
    }

    /// Starts writing `path`, after asking if that would replace a file.
    pub(super) fn request_output(&mut self, output: Output, mut path: PathBuf) {
        if path.extension().is_none() {
            path.add_extension(output.extensions()[0]);
        }
        if path.exists() && !self.is_read_from(&path) {
            self.prompt = Some(Prompt::ReplaceOutput { output, path });
        } else {
            self.start_job(output, path);
        }
    }

    fn is_read_from(&self, path: &Path) -> bool {
        self.document
            .as_ref()
            .is_some_and(|document| document.is_read_from(path))
    }

    pub(super) fn start_job(&mut self, output: Output, path: PathBuf) {
        self.prompt = None;
        let refusal = if self.job.is_some() {
            Some("another file is still being written; wait for it, or cancel it")
        } else if self.is_read_from(&path) {
            Some("the figure is read from that file; choose another name")
        } else if self.callback.is_some() && extension(&path) != "png" {
            Some("a program moves this figure, so only a PNG of one frame can be written")
        } else {
            None
        };
        let started = match refusal {
            Some(why) => Err(why.to_owned()),
            None => Job::start(path.clone(), self.work(output, &path))
                .map_err(|error| error.to_string()),
        };
        self.notice = started
            .as_ref()
            .err()
            .map(|why| Notice::Failed(format!("Not written: {why}.")));
        self.job = started.ok().or(self.job.take());
    }

    fn work(&mut self, output: Output, path: &Path) -> Work {
        let scene = self.scene().clone();
        let rig = self.document.as_ref().and_then(Document::standalone_rig);
        match output {
            Output::Export if let Some(rig) = rig.filter(|_| html::is_page(path)) => {
                // A page plays, unless it is an exercise in the debugger.
                let link = self.view_link(self.debugger.is_some()).to_string();
                Work::Page { rig, link, scene }
            }
            Output::Export => Work::Export(scene),
            Output::Render if extension(path) != "png" => Work::Film(self.shot.clone()),
            // A picture shows the debugger's marks, for a slide, but no selection.
            Output::Render if self.debugger.is_some() => {
                Work::Still(self.draw_list(self.shot.size))
            }
            Output::Render => Work::Still(self.shot.draw_pose(&self.pose, self.playback.seconds())),
        }
    }

    /// Lets `draw` make the job's pictures for a short while, and reports the job once it is over.
    pub(super) fn serve_job(&mut self, draw: impl FnMut(&DrawList) -> Drawn) {
        if let Some(job) = self.job.take_if(|job| job.serve(draw)) {
            self.notice = Some(report(&job.path.clone(), job.end()));
        }
    }

    pub(super) fn cancel_job(&mut self) {
        if let Some(job) = self.job.take() {
            let path = job.path.clone();
            self.notice = Some(match job.end() {
                Err(_) => {
                    Notice::Done(format!("Cancelled, so {} was not written.", path.display()))
                }
                finished => report(&path, finished),
            });
        }
    }
}

fn report(path: &Path, outcome: Outcome) -> Notice {
    match outcome {
        Ok(warnings) => {
            let causes = warnings
                .iter()
                .map(|warning| format!("\nWarning: {}.", warning.cause()));
            Notice::Done(format!(
                "Wrote {}.{}",
                path.display(),
                causes.collect::<String>()
            ))
        }
        Err(error) => Notice::Failed(format!("Not written: {error}")),
    }
}
