//! Writes the diagram as SVG.
//!
//! Each node is a group of one `<rect>` and its `<text>`s, and each edge is a `<polyline>`. There are
//! no transforms and no style sheet, which some slide programs ignore. The background and the legend
//! are paths, so that every `<rect>` is a node.

use std::io::{self, Write};

use glam::I64Vec2;

use super::page::{LEGEND_SIZE, Page};
use super::style::{
    BoxStyle, CHANNEL_FONT, EDGE_COLOR, FONT_FAMILY, NAME_FONT, PADDING, TEXT_COLOR, channels_width,
};
use crate::figure::{Figure, Node, NodeKind};
use crate::file::{Progress, WriteError, xml};
use crate::format::{Export, Losses};

pub(super) fn write(
    out: &mut dyn Write,
    export: &Export,
    progress: &mut Progress,
) -> Result<Losses, WriteError> {
    let figure = export.clips[0].scene.figure();
    let page = Page::of(figure);
    let [width, height] = page.size().to_array();
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="{FONT_FAMILY}" font-size="{}" fill="{TEXT_COLOR}" stroke-width="1.5" xml:space="preserve">"#,
        CHANNEL_FONT.size
    )?;
    writeln!(
        out,
        r#"<path class="background" d="M0 0H{width}V{height}H0Z" fill="white"/>"#
    )?;
    write_edges(out, figure, &page)?;
    for node in figure.depth_first() {
        write_node(out, &figure[node], &page)?;
        progress.poll()?;
    }
    write_legend(out, page.legend_corner())?;
    writeln!(out, "</svg>")?;
    Ok(Losses::new())
}

fn write_edges(out: &mut dyn Write, figure: &Figure, page: &Page) -> io::Result<()> {
    writeln!(
        out,
        r#"<g class="edges" fill="none" stroke="{EDGE_COLOR}" stroke-width="2" stroke-linejoin="round">"#
    )?;
    for parent in figure.depth_first() {
        for &child in figure[parent].children() {
            let points = page.layout.edge(parent, child).into_iter();
            let points: Vec<String> = points
                .map(|point| point + page.tree_corner())
                .map(|I64Vec2 { x, y }| format!("{x},{y}"))
                .collect();
            writeln!(out, r#"  <polyline points="{}"/>"#, points.join(" "))?;
        }
    }
    writeln!(out, "</g>")
}

fn write_node(out: &mut dyn Write, node: &Node, page: &Page) -> io::Result<()> {
    let (label, style) = (&page.labels[node.id().index()], BoxStyle::of(node.kind()));
    let (corner, size) = page.layout.rectangle(node.id());
    let I64Vec2 { x, y } = corner + page.tree_corner();
    writeln!(out, r#"<g class="{}">"#, style.name)?;
    writeln!(
        out,
        r#"  <rect x="{x}" y="{y}" width="{}" height="{}" rx="{}" fill="{}" stroke="{}"/>"#,
        size.x, size.y, style.corner_radius, style.fill, style.stroke
    )?;

    let (center, mut top) = (x + size.x / 2, y + PADDING.y);
    writeln!(
        out,
        r#"  <text x="{center}" y="{}" text-anchor="middle" font-size="{}" font-weight="bold">{}</text>"#,
        top + NAME_FONT.baseline(),
        NAME_FONT.size,
        xml::escaped_text(&label.name)
    )?;
    top += NAME_FONT.line_height;

    // The lines start under each other, and are centred as a block.
    let left = center - channels_width(label) / 2;
    for line in &label.channels {
        let (baseline, line) = (top + CHANNEL_FONT.baseline(), xml::escaped_text(line));
        writeln!(out, r#"  <text x="{left}" y="{baseline}">{line}</text>"#)?;
        top += CHANNEL_FONT.line_height;
    }
    writeln!(out, "</g>")
}

fn write_legend(out: &mut dyn Write, corner: I64Vec2) -> io::Result<()> {
    const SWATCH: I64Vec2 = I64Vec2::new(28, LEGEND_SIZE.y);
    writeln!(out, r#"<g class="legend">"#)?;
    let mut corner = corner;
    for style in [NodeKind::Joint, NodeKind::Part].map(BoxStyle::of) {
        writeln!(
            out,
            r#"  <path d="{}" fill="{}" stroke="{}"/>"#,
            rounded_outline(corner, SWATCH, style.corner_radius.min(SWATCH.y / 2)),
            style.fill,
            style.stroke
        )?;
        let I64Vec2 { x, y } = corner + I64Vec2::new(SWATCH.x + 6, CHANNEL_FONT.baseline());
        writeln!(out, r#"  <text x="{x}" y="{y}">{}</text>"#, style.name)?;
        corner.x = x + CHANNEL_FONT.width(style.name) + 16;
    }
    writeln!(out, "</g>")
}

/// The path data of a rectangle whose corners have the given `radius`, which may be 0.
fn rounded_outline(corner: I64Vec2, size: I64Vec2, radius: i64) -> String {
    let ([left, top], [right, bottom]) = (corner.to_array(), (corner + size).to_array());
    let arc_to = |x, y| format!("A{radius} {radius} 0 0 1 {x} {y}");
    [
        format!("M{} {top}H{}", left + radius, right - radius),
        arc_to(right, top + radius),
        format!("V{}", bottom - radius),
        arc_to(right - radius, bottom),
        format!("H{}", left + radius),
        arc_to(left, bottom - radius),
        format!("V{}", top + radius),
        arc_to(left + radius, top) + "Z",
    ]
    .concat()
}
