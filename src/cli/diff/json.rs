//! The report of `manikin diff` as JSON. A number that is not finite becomes `null`.

use manikin::check::diff::{ErrorStatistics, Report, WrongNode};
use manikin::{Call, Figure, NodeId};
use serde_json::{Value, json};

pub fn report(report: &Report, figure: &Figure, trace: &str) -> Value {
    let nodes = report.nodes.iter().map(|errors| {
        json!({
            "name": figure[errors.node].name(),
            "frames": errors.frames,
            "wrong_frames": errors.wrong_frames,
            "position": statistics(errors.position),
            "angle": statistics(errors.angle),
        })
    });
    let unknown = report.unknown_nodes.iter().map(|unknown| {
        let suggestion = unknown.suggestion.map(|node| figure[node].name());
        json!({"name": unknown.name, "suggestion": suggestion})
    });
    json!({
        "agree": report.agrees,
        "frames": report.frames,
        "tolerance": report.tolerance,
        "angle_tolerance": report.angle_tolerance,
        "first_wrong": report.first_wrong.as_ref().map(|wrong| wrong_node(wrong, figure, trace)),
        "missing_nodes": names(&report.missing_nodes, figure),
        "missing_frames": report.missing_frames,
        "unknown_nodes": Value::from_iter(unknown),
        "notes": report.notes,
        "nodes": Value::from_iter(nodes),
    })
}

fn wrong_node(wrong: &WrongNode, figure: &Figure, trace: &str) -> Value {
    let explanations = wrong.explanations.iter().map(|explanation| {
        json!({
            "cause": explanation.cause.name(),
            "culprit": figure[explanation.culprit].name(),
            "everywhere": explanation.everywhere,
            "explains_all": explanation.explains_all,
            "description": explanation.description,
            "cure": explanation.cure,
        })
    });
    let calls = wrong.calls.iter().map(|&(transform, channel)| {
        let call = Call::Transform(transform);
        // A `Value` would widen 0.1 to 0.10000000149.
        let arguments = call.arguments().into_iter();
        let arguments = arguments.map(|number| number.to_string().parse::<f64>().ok());
        json!({
            "call": call.name(),
            "args": Value::from_iter(arguments),
            "channel": channel.map(|id| figure.channel_name(id)),
        })
    });
    json!({
        "node": figure[wrong.node].name(),
        "parent": wrong.parent.map(|parent| figure[parent].name()),
        "frame": wrong.frame,
        "time": wrong.time,
        "distance": wrong.distance,
        "degrees": wrong.degrees,
        "cause": wrong.explanations.first().map(|first| first.cause.name()),
        "explanations": Value::from_iter(explanations),
        "hint": wrong.hint,
        "expected_local": wrong.expected_local.to_cols_array(),
        "found_local": wrong.found_local.to_cols_array(),
        "calls": Value::from_iter(calls),
        "others": names(&wrong.others, figure),
        "trace": trace,
    })
}

fn statistics(errors: ErrorStatistics) -> Value {
    json!({"mean": errors.mean, "max": errors.max, "frame": errors.frame, "time": errors.time})
}

fn names(nodes: &[NodeId], figure: &Figure) -> Value {
    nodes.iter().map(|&node| figure[node].name()).collect()
}
