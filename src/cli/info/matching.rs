//! The part of `info` that shows how a retargeted clip's joints were matched.

use std::io::{self, Write};

use manikin::Retargeting;
use serde::Serialize;

use crate::cli::text::escaped;

#[derive(Serialize)]
pub struct MatchInfo<'a> {
    mean_degrees: f64,
    worst_degrees: f64,
    worst_bone: &'a str,
    worst_frame: u64,
    notes: &'a [String],
    pairs: Vec<PairInfo<'a>>,
}

#[derive(Serialize)]
struct PairInfo<'a> {
    target: &'a str,
    source: &'a str,
    role: &'a str,
}

impl<'a> MatchInfo<'a> {
    pub fn of(report: &'a Retargeting) -> Self {
        let pairs = report.pairs.iter().map(|pair| PairInfo {
            target: &pair.target,
            source: &pair.source,
            role: &pair.role,
        });
        Self {
            mean_degrees: report.mean_degrees,
            worst_degrees: report.worst_degrees,
            worst_bone: &report.worst_bone,
            worst_frame: report.worst_frame,
            notes: &report.notes,
            pairs: pairs.collect(),
        }
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "matched joints; --match TARGET=SOURCE corrects one:")?;
        for pair in &self.pairs {
            let (target, source) = (escaped(pair.target), escaped(pair.source));
            writeln!(out, "  {:16}{target} = {source}", pair.role)?;
        }
        writeln!(out)
    }
}
