//! The legend of a comparison, at the bottom left: each figure's colour and name.

use glam::{Vec2, vec2};

use super::{DrawList, Label, Side, Stroke};
use crate::shape::Color;

/// The legend takes up to this much of the picture's height, and then starts another column.
const MAX_HEIGHT: f32 = 0.34;

/// Entries that do not fit across the picture are counted in a last one. `indent` pixels at the left stay free.
pub(super) fn add(list: &mut DrawList, entries: &[(String, Color)], indent: f32) {
    let (size, height) = (list.eye.size, 15.0 * list.pen_scale());
    let letters = entries
        .iter()
        .map(|(name, _)| name.chars().count())
        .max()
        .unwrap_or(0);
    let cell = vec2(2.2 + 0.55 * letters as f32, 1.25) * height;
    let rows = ((MAX_HEIGHT * size.y / cell.y) as usize).clamp(1, entries.len().max(1));
    let room = rows * (((size.x - indent) / cell.x) as usize).max(1);
    let shown = if entries.len() > room {
        room - 1
    } else {
        entries.len()
    };
    let place = |index: usize| {
        vec2(height + indent, size.y - height)
            + cell
                * vec2(
                    (index / rows) as f32,
                    (index % rows + 1) as f32 - rows as f32,
                )
    };
    let mut label = |index: usize, text: String| {
        list.labels.push(Label {
            text,
            anchor: place(index) + Vec2::X * 0.4 * height,
            side: Side::Right,
            height,
        });
    };
    for (index, (name, color)) in entries[..shown].iter().enumerate() {
        label(index, name.clone());
        list.strokes.push(Stroke {
            ends: [place(index); 2],
            color: color.to_linear().extend(1.0).to_array(),
            width: 0.85 * height,
        });
    }
    if shown < entries.len() {
        label(shown, format!("and {} more", entries.len() - shown));
    }
}
