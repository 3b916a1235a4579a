//! `manikin check`: reads files and whole folders in parallel, and lists their problems.

pub mod report;

use std::collections::HashSet;
use std::path::PathBuf;

use indicatif::ProgressBar;
use manikin::format::{LoadOptions, find_figures};
use rayon::prelude::*;
use serde::Serialize;

use crate::cli::failure::{Failure, print_if_read, say};
use crate::cli::input::{LoadArgs, Request};
use crate::cli::json;
use crate::cli::text::counted;
use crate::cli::threads::STACK_BYTES;
use report::{Problem, Severity, examine};

/// Results are printed in order, after each batch of this many figures per core.
const BATCH: usize = 32;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  manikin check takes
  manikin check robot.urdf moves.csv --strict
  manikin check takes --json")]
pub struct Arguments {
    /// Files, folders to search to any depth, or demo:NAME; name:=value is an argument for xacro
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Exit with 1 on warnings and findings too, not only on errors
    #[arg(long)]
    strict: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    loading: LoadArgs,
}

#[derive(Serialize)]
struct Report {
    figures: usize,
    findings: Vec<Problem>,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let (figures, options) = arguments.figures()?;
    let progress = ProgressBar::new(figures.len() as u64);
    let mut print_lines = |entries: &[Problem]| {
        let mut lines = entries.iter().filter(|_| !arguments.json);
        progress.suspend(|| {
            print_if_read(|out| lines.try_for_each(|entry| Ok(writeln!(out, "{entry}")?)))
        })
    };
    let report = Report {
        figures: figures.len(),
        findings: examine_all(&figures, &options, &progress, &mut print_lines)?,
    };
    if arguments.json {
        print_if_read(|out| json::write_line(out, &report))?;
    }
    let count = |severity| {
        report
            .findings
            .iter()
            .filter(|entry| entry.severity == severity)
            .count()
    };
    say(format_args!(
        "checked {}: {}, {}, {}",
        counted(figures.len(), "figure"),
        counted(count(Severity::Error), "error"),
        counted(count(Severity::Warning), "warning"),
        counted(count(Severity::Finding), "finding"),
    ));
    if count(Severity::Error) > 0 || (arguments.strict && !report.findings.is_empty()) {
        return Err(Failure::Reported);
    }
    Ok(())
}

impl Arguments {
    /// The files of each figure to check, and how to read them.
    pub fn figures(&self) -> Result<(Vec<Vec<PathBuf>>, LoadOptions), Failure> {
        let Request { files, mut options } = self.loading.request(&self.paths);
        options.find_defects = true;
        let figures = find_figures(&files);
        if figures.is_empty() {
            return Err(Failure::refused(
                "there is no figure to check there; name rigs, captures, characters, robots or NumPy takes, or folders that hold some",
            ));
        }
        Ok((figures, options))
    }
}

/// Returns the problems, and gives them to `on_batch` as they come.
pub fn examine_all(
    figures: &[Vec<PathBuf>],
    options: &LoadOptions,
    progress: &ProgressBar,
    on_batch: &mut dyn FnMut(&[Problem]) -> Result<(), Failure>,
) -> Result<Vec<Problem>, Failure> {
    let pool = rayon::ThreadPoolBuilder::new()
        .stack_size(STACK_BYTES)
        .build()
        .map_err(Failure::refused)?;
    let (mut all, mut reported) = (Vec::new(), HashSet::new());
    for batch in figures.chunks(BATCH * pool.current_num_threads()) {
        let each = batch
            .par_iter()
            .with_max_len(1)
            .map(|files| examine(files, options));
        let mut entries: Vec<Problem> =
            pool.install(|| each.inspect(|_| progress.inc(1)).flatten_iter().collect());
        // Many motions may share one skeleton, whose warnings should be listed only once.
        entries.retain(|entry| reported.insert(entry.summary()));
        on_batch(&entries)?;
        all.extend(entries);
    }
    progress.finish_and_clear();
    Ok(all)
}
