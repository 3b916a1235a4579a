//! Where `render` and `export` write: one file, or a folder with a file for each figure found.
//!
//! A batch skips what is already done, so running it again resumes where it stopped. One bad file
//! never stops the rest. It replaces no file among its inputs unless it is forced, since it
//! cannot tell its own earlier results there from the user's files.

mod jobs;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use manikin::Scene;
use manikin::format;

use crate::cli::console::Terminal;
use crate::cli::failure::{Failure, say};
use crate::cli::input::Request;
use crate::cli::posing::PoseArgs;
use jobs::{Inputs, is_among};

#[derive(clap::Args)]
#[command(next_help_heading = "Writing")]
pub struct OutputArgs {
    /// The file to write; or, for a folder of figures, the folder to fill
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The extension of the files in an output folder
    #[arg(long, value_name = "EXTENSION")]
    format: Option<String>,
    /// Replace an output folder's files: also those that are up to date, or among the inputs
    #[arg(long)]
    force: bool,
}

/// One figure, read and posed, and the file to write it to.
pub struct Task<'a> {
    pub scene: Scene,
    /// The files of the figure, and then those of the motion that it is given.
    pub files: Vec<PathBuf>,
    pub output: &'a Path,
    /// `None` if the user named the output file.
    pub batch: Option<&'a Batch>,
}

pub struct Batch {
    inputs: Inputs,
    force: bool,
}

impl Batch {
    /// Whether `output` can be skipped, as it is newer than the `files` that it is made from.
    fn is_done(&self, output: &Path, files: &[PathBuf]) -> bool {
        !self.force && is_newer(output, files) && !is_among(output, files)
    }

    fn check_may_write(&self, output: &Path) -> Result<(), Failure> {
        if self.force || !output.exists() || !self.inputs.contain(output) {
            return Ok(());
        }
        Err(Failure::refused(format!(
            "{} exists among the inputs, so it is left as it is; write to another folder, or add --force to replace it",
            output.display()
        )))
    }
}

pub enum Outcome {
    Written,
    Skipped,
}

impl<'a> Task<'a> {
    /// Reads and poses a figure that is to be written to `output`.
    fn read(
        request: &Request,
        posing: &PoseArgs,
        output: &'a Path,
        batch: Option<&'a Batch>,
    ) -> Result<Self, Failure> {
        let mut loaded = request.load()?;
        check_not_read(output, &loaded.files)?;
        posing.apply(&mut loaded.scene, &Terminal)?;
        Ok(Self {
            scene: loaded.scene,
            files: request.all_files(),
            output,
            batch,
        })
    }

    pub fn is_in_batch(&self) -> bool {
        self.batch.is_some()
    }

    /// Of these numbered `outputs`, the frames that a batch skips because they are up to date. It is an
    /// error if it may not write the others.
    pub fn frames_done(
        &self,
        outputs: impl Iterator<Item = (u64, PathBuf)>,
        may_skip: bool,
    ) -> Result<HashSet<u64>, Failure> {
        let mut done = HashSet::new();
        let Some(batch) = self.batch else {
            return Ok(done);
        };
        for (frame, output) in outputs {
            if may_skip && batch.is_done(&output, &self.files) {
                done.insert(frame);
            } else {
                batch.check_may_write(&output)?;
            }
        }
        Ok(done)
    }
}

impl OutputArgs {
    /// Calls `work` for each figure to write, read and posed. If `numbers_files` is set, `work` writes numbered
    /// files, and must itself ask whether they are done.
    pub fn run(
        &self,
        request: &Request,
        posing: &PoseArgs,
        extension: &str,
        numbers_files: bool,
        mut work: impl FnMut(&Task) -> Result<Outcome, Failure>,
    ) -> Result<(), Failure> {
        self.for_each_job(request, extension, numbers_files, |job, output, batch| {
            let task = Task::read(job, posing, output, batch)?;
            batch.map(|_| make_folder_for(output)).transpose()?;
            work(&task)
        })
    }

    /// The one figure to write, read and posed, unless the output is a folder.
    pub fn single_task<'a>(
        &'a self,
        request: &'a Request,
        posing: &PoseArgs,
    ) -> Result<Option<Task<'a>>, Failure> {
        if self.is_folder(request) {
            return Ok(None);
        }
        Task::read(request, posing, &self.output, None).map(Some)
    }

    /// As `run`, for `work` that reads the files of each figure itself.
    pub fn run_on_files(
        &self,
        request: &Request,
        extension: &str,
        mut work: impl FnMut(&[PathBuf], &Path) -> Result<Outcome, Failure>,
    ) -> Result<(), Failure> {
        self.for_each_job(request, extension, false, |job, output, batch| {
            batch.map(|_| make_folder_for(output)).transpose()?;
            work(&job.files, output)
        })
    }

    fn for_each_job(
        &self,
        input: &Request,
        extension: &str,
        numbers_files: bool,
        mut work: impl FnMut(&Request, &Path, Option<&Batch>) -> Result<Outcome, Failure>,
    ) -> Result<(), Failure> {
        if !self.is_folder(input) {
            return work(input, &self.output, None).map(drop);
        }
        let batch = Batch {
            inputs: Inputs::of(&input.all_files()),
            force: self.force,
        };
        let jobs = jobs::list(input, &self.output, extension)?;
        let (mut written, mut skipped, mut failed) = (0, 0, 0);
        for (job, output) in &jobs {
            let files = &job.all_files();
            let mut attempt = || {
                if !numbers_files {
                    if batch.is_done(output, files) {
                        return Ok(Outcome::Skipped);
                    }
                    // Replacing an input is refused later, even with `--force`.
                    if !is_among(output, files) {
                        batch.check_may_write(output)?;
                    }
                }
                work(job, output, Some(&batch))
            };
            match attempt() {
                Ok(Outcome::Written) => written += 1,
                Ok(Outcome::Skipped) => skipped += 1,
                Err(usage @ Failure::Usage(_)) => return Err(usage),
                Err(failure) => {
                    failed += 1;
                    report(failure, files);
                }
            }
        }
        say(format_args!(
            "{written} written, {skipped} skipped as already done, {failed} failed"
        ));
        if skipped > 0 {
            say("use --force to write those again, for example after changing flags");
        }
        if failed == 0 {
            Ok(())
        } else {
            Err(Failure::Reported)
        }
    }

    fn is_folder(&self, input: &Request) -> bool {
        self.output.is_dir()
            || self
                .output
                .to_string_lossy()
                .ends_with(std::path::is_separator)
            || !format::folders_to_search(&input.files).is_empty()
            || self.format.is_some() && self.output.extension().is_none()
            // A joined clip, or a glb, can hold a whole folder of takes.
            || !format::folders_to_search(&input.options.motion).is_empty()
                && !input.joins_clips()
                && !self.output.extension().is_some_and(|own| own.eq_ignore_ascii_case("glb"))
    }

    /// The output's extension, in lower case. The first `known` one is a folder's default.
    pub fn extension(&self, input: &Request, known: &[&str]) -> Result<String, Failure> {
        let output = self.output.display();
        let own = self
            .output
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let asked =
            (self.format.as_ref()).map(|format| format.trim_start_matches('.').to_lowercase());
        let usage = |message| Err(Failure::Usage(message));
        if self.output == Path::new("-") {
            return usage(
                "-o needs a file or a folder; it cannot write to standard output".to_owned(),
            );
        }
        let extension = match asked {
            _ if self.is_folder(input)
                && known.contains(&own.as_str())
                && !self.output.is_dir() =>
            {
                return usage(format!(
                    "a folder of figures or takes goes to a folder, not to {output}; write -o FOLDER --format {own}"
                ));
            }
            Some(asked) if asked != own && !self.is_folder(input) => {
                return usage(format!(
                    "{output} does not end in .{asked}; leave --format out"
                ));
            }
            Some(asked) => asked,
            None if self.is_folder(input) => known[0].to_owned(),
            None => own,
        };
        if !known.contains(&extension.as_str()) {
            let known = known.join(", ");
            return usage(format!(
                "cannot write {output} as \"{extension}\"; choose the extension from {known}"
            ));
        }
        Ok(extension)
    }
}

/// Refuses to replace one of the `files` that were read.
pub fn check_not_read(output: &Path, files: &[PathBuf]) -> Result<(), Failure> {
    if is_among(output, files) {
        let output = output.display();
        return Err(Failure::refused(format!(
            "{output} is one of the files that were read, so it is left as it is; choose another name"
        )));
    }
    Ok(())
}

/// Prints a failure, with the name of the figure that caused it.
fn report(failure: Failure, files: &[PathBuf]) {
    let failure = match (failure, files.last()) {
        (Failure::Refused(message), Some(file)) => {
            Failure::Refused(format!("{}: {message}", file.display()))
        }
        (failure, _) => failure,
    };
    let _ = failure.report();
}

fn make_folder_for(file: &Path) -> Result<(), Failure> {
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder).map_err(|error| {
        let folder = folder.display();
        Failure::refused(format!(
            "cannot make the folder {folder}: {error}; choose another place"
        ))
    })
}

/// Whether `output` exists, and no input has changed since it was written.
fn is_newer(output: &Path, inputs: &[PathBuf]) -> bool {
    let changed = |path: &Path| path.metadata().and_then(|about| about.modified()).ok();
    changed(output)
        .is_some_and(|written| inputs.iter().all(|input| changed(input) <= Some(written)))
}
