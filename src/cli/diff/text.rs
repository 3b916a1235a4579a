//! The report of `manikin diff` as text. The verdict comes first, and the longest part last.

use manikin::check::diff::{Cause, ErrorStatistics, Report, WrongNode};
use manikin::glam::DMat4;
use manikin::{Call, Figure, NodeId, Scene};

use crate::cli::text::{counted, decimals_for, escaped, rounded};

/// The most names in one list. JSON has them all.
const MOST_LISTED: usize = 8;

/// The lines, with their control characters still to be escaped.
pub fn lines(report: &Report, scene: &Scene, trace: &str, is_partial: bool) -> Vec<String> {
    let figure = scene.figure();
    let mut lines = vec![verdict(report)];
    let (label, cure) = if is_partial {
        ("note", "")
    } else {
        ("incomplete", "; --partial allows that")
    };
    if !report.missing_nodes.is_empty() {
        let is_sometimes = (report.nodes.iter()).any(|errors| errors.frames < report.frames);
        lines.push(format!(
            "{label}: {} missing{}: {}{cure}",
            counted(report.missing_nodes.len(), "node"),
            if is_sometimes {
                " from some frames or all"
            } else {
                ""
            },
            listed_nodes(&report.missing_nodes, figure),
        ));
    }
    lines.extend((report.missing_frames.iter()).map(|why| format!("{label}: {why}{cure}")));
    lines.extend(unknown_names(report, figure));
    lines.extend(report.notes.iter().map(|note| format!("note: {note}")));
    if let Some(wrong) = &report.first_wrong {
        lines.push(String::new());
        lines.extend(diagnosis(wrong, report, scene));
        lines.push(format!("See every step with: {trace}"));
    }
    if report.frames > 1 {
        lines.push(String::new());
        lines.extend(table(report, figure));
    }
    lines
}

fn verdict(report: &Report) -> String {
    let wrong = report.nodes.iter().filter(|own| own.wrong_frames > 0);
    let nodes = counted(report.nodes.len(), "node");
    let frames = counted(report.frames as usize, "frame");
    let (distance, degrees) = (amount(report.tolerance), amount(report.angle_tolerance));
    let limits = |word| format!("a distance of {distance} {word} an angle of {degrees} degrees");
    match wrong.count() {
        0 if report.agrees => format!("They agree: {nodes} in {frames}, within {}.", limits("and")),
        0 => format!(
            "They differ: the other side is incomplete. What it has is right: {nodes} in {frames}."
        ),
        count => format!(
            "They differ: {count} of {nodes} in {frames}, beyond {}.",
            limits("or")
        ),
    }
}

fn unknown_names(report: &Report, figure: &Figure) -> Vec<String> {
    let (mut lines, mut others) = (Vec::new(), Vec::new());
    for unknown in &report.unknown_nodes {
        match unknown.suggestion.filter(|_| lines.len() < MOST_LISTED) {
            Some(node) => lines.push(format!(
                "note: the figure has no node \"{}\"; did you mean \"{}\"?",
                unknown.name,
                figure[node].name()
            )),
            None => others.push(unknown.name.as_str()),
        }
    }
    if !others.is_empty() {
        let names = listed(&others);
        lines.push(format!(
            "note: not in the figure, and so not compared: {names}"
        ));
    }
    lines
}

pub fn is_between_frames(wrong: &WrongNode, scene: &Scene) -> bool {
    wrong.time * scene.fps() - wrong.frame as f64 > 1e-6
}

fn diagnosis(wrong: &WrongNode, report: &Report, scene: &Scene) -> Vec<String> {
    let figure = scene.figure();
    let name = |node: NodeId| format!("\"{}\"", figure[node].name());
    let when = if is_between_frames(wrong, scene) {
        format!("{} s, after frame {}", rounded(wrong.time, 6), wrong.frame)
    } else {
        format!("frame {}", wrong.frame)
    };
    let parent = match wrong.parent {
        None => String::new(),
        Some(own) if wrong.parent == figure[wrong.node].parent() => {
            format!(" Its parent {} is right.", name(own))
        }
        Some(own) => format!(
            " The nearest node above it that is given, {}, is right.",
            name(own)
        ),
    };
    let mut lines = vec![format!(
        "The first wrong node is {}, at {when}.{parent}",
        name(wrong.node)
    )];
    if wrong.distance.is_finite() {
        // An error that is far within the tolerance is noise.
        let shown =
            |error: f64, limit: f64| amount(if error < limit / 100.0 { 0.0 } else { error });
        let distance = shown(wrong.distance, report.tolerance);
        let degrees = shown(wrong.degrees, report.angle_tolerance);
        lines.push(format!(
            "It is off by {distance}, and turned by {degrees} degrees."
        ));
    }
    lines.push(String::new());
    match wrong.explanations.split_first() {
        None => {
            lines.push("None of the usual causes fits.".to_owned());
            lines.extend(wrong.hint.clone());
        }
        Some((best, others)) => {
            lines.push(format!("Cause: {}. {}", best.cause, best.description));
            lines.push(format!("Cure: {}", best.cure));
            for other in others {
                lines.push(format!("Also fits: {}. {}", other.cause, other.description));
            }
            if !best.explains_all && best.cause != Cause::NotFinite {
                lines.push(
                    "That does not explain every difference. Fix it, and compare again.".to_owned(),
                );
            }
        }
    }
    let is_explained = wrong
        .explanations
        .first()
        .is_some_and(|own| own.explains_all);
    if !is_explained && !wrong.others.is_empty() {
        let others = listed_nodes(&wrong.others, figure);
        lines.push(format!("Also wrong below a right parent: {others}."));
    }
    lines.push(String::new());
    if wrong.explanations.is_empty() {
        let space = wrong.parent.map_or("the world".to_owned(), name);
        lines.push(format!("Its local matrix, relative to {space}:"));
        lines.extend(side_by_side(wrong.expected_local, wrong.found_local));
    }
    lines.push(format!("The calls that place {}:", name(wrong.node)));
    for &(call, channel) in &wrong.calls {
        let channel = channel.map(|id| format!("  {}", figure.channel_name(id)));
        lines.push(format!(
            "  {:.4}{}",
            Call::Transform(call),
            channel.unwrap_or_default()
        ));
    }
    if wrong.calls.is_empty() {
        lines.push("  none".to_owned());
    }
    lines
}

/// Two matrices as a textbook prints them, with the position in the last column.
fn side_by_side(expected: DMat4, found: DMat4) -> Vec<String> {
    let row = |matrix: DMat4, row: usize| {
        let cells = matrix.row(row).to_array();
        cells
            .map(|cell| format!(" {:>9}", rounded(cell, 4)))
            .concat()
    };
    let rows = (0..4).map(|index| format!("{}   |{}", row(expected, index), row(found, index)));
    [format!("  {:<41}|  found", "expected")]
        .into_iter()
        .chain(rows)
        .collect()
}

fn table(report: &Report, figure: &Figure) -> Vec<String> {
    let names = Vec::from_iter(
        report
            .nodes
            .iter()
            .map(|own| escaped(figure[own.node].name())),
    );
    let width = names.iter().map(|name| name.chars().count()).max();
    let width = width.unwrap_or(0).clamp(4, 40);
    let columns = |errors: ErrorStatistics| {
        format!(
            "{:>10} {:>10} {:>7}",
            amount(errors.mean),
            amount(errors.max),
            errors.frame
        )
    };
    let heading = format!("{:>10} {:>10} {:>7}", "mean", "largest", "frame");
    let mut lines = vec![
        format!(
            "{:width$} {:>29}   {:>29}",
            "", "position error", "angle error in degrees"
        ),
        format!("{:width$} {heading}   {heading}   wrong frames", "node"),
    ];
    for (name, errors) in names.iter().zip(&report.nodes) {
        let (position, angle) = (columns(errors.position), columns(errors.angle));
        lines.push(format!(
            "{name:width$} {position}   {angle}   {:>12}",
            errors.wrong_frames
        ));
    }
    lines
}

/// An error or a tolerance, with about three significant digits.
fn amount(value: f64) -> String {
    if value < 1e-12 {
        "0".to_owned()
    } else if !(1e-4..1e9).contains(&value) {
        format!("{value:.1e}")
    } else {
        rounded(value, decimals_for(value))
    }
}

fn listed_nodes(nodes: &[NodeId], figure: &Figure) -> String {
    listed(&Vec::from_iter(nodes.iter().map(|&own| figure[own].name())))
}

fn listed(names: &[&str]) -> String {
    match names.split_at(names.len().min(MOST_LISTED)) {
        (all, []) => all.join(", "),
        (first, rest) => format!("{} and {} more", first.join(", "), rest.len()),
    }
}
