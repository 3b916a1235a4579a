//! A figure with its clips, as a `use` copies it.

use glam::Vec3;

use crate::clip::Clip;
use crate::figure::Figure;

/// A section that has been built, or a file that has been read: what a `use` copies.
#[derive(Clone, Debug)]
pub(super) struct Assembly {
    pub(super) figure: Figure,
    pub(super) clips: Vec<Clip>,
    /// Each node's position in the containing box, if any node is measured in the box.
    pub(super) box_positions: Option<Vec<Vec3>>,
}
