//! Writes the diagram in Graphviz's DOT language, with each node's name as its identifier.

use std::io::Write;

use super::label::{Label, printable};
use super::layout::Orientation;
use super::page::Page;
use super::style::{BoxStyle, CHANNEL_FONT, EDGE_COLOR, TEXT_COLOR};
use crate::figure::Node;
use crate::file::{Progress, WriteError};
use crate::format::{Export, Losses};

pub(super) fn write(
    out: &mut dyn Write,
    export: &Export,
    progress: &mut Progress,
) -> Result<Losses, WriteError> {
    let figure = export.clips[0].scene.figure();
    let page = Page::of(figure);
    let direction = match page.layout.orientation {
        Orientation::Down => "TB",
        Orientation::Right => "LR",
    };
    let font = format!(
        r#"fontname="monospace", fontsize={}, fontcolor="{TEXT_COLOR}""#,
        CHANNEL_FONT.size
    );
    // The legend is a caption, so that the graph has only the figure's nodes.
    writeln!(
        out,
        r#"digraph figure {{
  graph [rankdir={direction}, ordering=out, nodesep=0.2, ranksep=0.3, pad=0.2, {font}];
  graph [label="\nrounded: joint   square: part", labeljust=l];
  node [shape=box, height=0.35, margin="0.14,0.07", {font}];
  edge [arrowhead=none, color="{EDGE_COLOR}"];"#
    )?;
    for node in figure.depth_first().map(|id| &figure[id]) {
        let style = BoxStyle::of(node.kind());
        let corners = if style.corner_radius > 0 {
            ",rounded"
        } else {
            ""
        };
        writeln!(
            out,
            r#"  {} [class={}, style="filled{corners}", fillcolor="{}", color="{}", label={}];"#,
            identifier(node),
            style.name,
            style.fill,
            style.stroke,
            label(&page.labels[node.id().index()])
        )?;
        progress.poll()?;
    }
    for parent in figure.depth_first().map(|id| &figure[id]) {
        for &child in parent.children() {
            let [from, to] = [parent, &figure[child]].map(identifier);
            writeln!(out, "  {from} -> {to};")?;
        }
    }
    writeln!(out, "}}")?;
    Ok(Losses::new())
}

/// Backslashes are doubled first, so that a line break and a written `\n` stay different names.
fn identifier(node: &Node) -> String {
    quoted(&printable(&node.name().replace('\\', r"\\")))
}

/// In a label, Graphviz expands escapes such as `\N` and entities such as `&lt;`.
fn label(label: &Label) -> String {
    let lines = std::iter::once(&label.name).chain(&label.channels);
    let literal = |line: &String| line.replace('\\', r"\\").replace('&', "&amp;");
    quoted(&lines.map(literal).collect::<Vec<_>>().join(r"\n"))
}

/// `text`, whose backslashes are already escapes, as a DOT string.
fn quoted(text: &str) -> String {
    // Graphviz reads no string of over 16 KiB, but it joins shorter ones that have a `+` between them.
    const PIECE_BYTES: usize = 8 << 10;
    let (mut quoted, mut piece_start, mut is_in_escape) = (String::from('"'), 0, false);
    for letter in text.chars() {
        if quoted.len() - piece_start > PIECE_BYTES && !is_in_escape {
            quoted.push_str(r#"" + ""#);
            piece_start = quoted.len();
        }
        if letter == '"' {
            quoted.push('\\');
        }
        quoted.push(letter);
        is_in_escape = letter == '\\' && !is_in_escape;
    }
    quoted + "\""
}
