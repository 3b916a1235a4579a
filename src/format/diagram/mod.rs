//! Draws a figure's tree as a diagram: as SVG that is laid out here, or as DOT for Graphviz.
//!
//! [`label`] words each node's box, [`layout`] places the boxes, and [`page`] picks the direction
//! that suits a slide. A diagram shows no pose, and is never read back.

mod dot;
mod label;
mod layout;
mod page;
mod style;
mod svg;

use super::detect::Confidence;
use super::{Format, Reader, Writer};

pub(super) static SVG: Format = Format {
    name: "SVG",
    extensions: &["svg"],
    recognise: |head| Confidence::Certain.when(head.xml_root() == Some("svg")),
    reader: Reader::None,
    writer: Some(Writer {
        extension: "svg",
        holds_every_clip: false,
        can_scale: false,
        up_axes: &[],
        write: svg::write,
    }),
};

pub(super) static DOT: Format = Format {
    name: "DOT",
    extensions: &["dot"],
    recognise: |head| Confidence::Likely.when(head.line(0).starts_with("digraph ")),
    reader: Reader::None,
    writer: Some(Writer {
        extension: "dot",
        holds_every_clip: false,
        can_scale: false,
        up_axes: &[],
        write: dot::write,
    }),
};
