//! The whole picture: the tree, in the orientation that best suits a slide, above a legend.

use glam::I64Vec2;

use super::label::Label;
use super::layout::{Layout, Orientation};
use super::style::box_size;
use crate::figure::Figure;

const SLIDE_ASPECT: f64 = 16.0 / 9.0;
const MARGIN: i64 = 20;
pub(super) const LEGEND_SIZE: I64Vec2 = I64Vec2::new(160, 16);

pub(super) struct Page {
    /// One for each node.
    pub(super) labels: Vec<Label>,
    pub(super) layout: Layout,
}

impl Page {
    pub(super) fn of(figure: &Figure) -> Self {
        let nodes = figure.nodes().iter();
        let labels: Vec<Label> = nodes.map(|node| Label::of(node, figure)).collect();
        let sizes: Vec<I64Vec2> = labels.iter().map(box_size).collect();
        let [down, right] = [Orientation::Down, Orientation::Right]
            .map(|orientation| Layout::new(figure, &sizes, orientation));
        let layout = if aspect_error(&right) < aspect_error(&down) {
            right
        } else {
            down
        };
        Self { labels, layout }
    }

    pub(super) fn size(&self) -> I64Vec2 {
        page_size(&self.layout)
    }

    /// The top left corner of the tree, which is centred if the legend is wider.
    pub(super) fn tree_corner(&self) -> I64Vec2 {
        I64Vec2::new((self.size().x - self.layout.size().x) / 2, MARGIN)
    }

    pub(super) fn legend_corner(&self) -> I64Vec2 {
        I64Vec2::new(MARGIN, self.size().y - MARGIN - LEGEND_SIZE.y)
    }
}

fn page_size(layout: &Layout) -> I64Vec2 {
    let tree = layout.size();
    I64Vec2::new(tree.x.max(LEGEND_SIZE.x), tree.y + MARGIN + LEGEND_SIZE.y) + 2 * MARGIN
}

/// The factor by which the page is too wide, or too high, for a slide.
fn aspect_error(layout: &Layout) -> f64 {
    let size = page_size(layout).as_dvec2();
    let ratio = size.x / size.y / SLIDE_ASPECT;
    ratio.max(ratio.recip())
}
