//! A tidy-tree layout in the manner of Reingold and Tilford, for boxes of any size.
//!
//! Each level of the tree has a row, and edges run in the gaps between rows, so none crosses a box.
//! Sibling subtrees are packed as close as their contours allow, and a parent is centred over its
//! first and last child. Nothing recurses, and the time is linear in the number of nodes.
//!
//! The code speaks of a tree that grows down. For one that grows to the right, x and y are swapped
//! on the way in and on the way out. Lengths are whole pixels.

use glam::{I64Vec2, Vec2Swizzles};

use crate::figure::{Figure, NodeId};

/// The least space between two boxes of one level.
const BOX_GAP: i64 = 14;
/// The space between two levels.
const LEVEL_GAP: i64 = 22;

/// The direction from a parent to its children.
#[derive(Clone, Copy)]
pub(super) enum Orientation {
    Down,
    Right,
}

impl Orientation {
    /// Converts between the page's axes and those of a tree that grows down, in either direction.
    fn convert(self, point: I64Vec2) -> I64Vec2 {
        match self {
            Self::Down => point,
            Self::Right => point.yx(),
        }
    }
}

/// Where the boxes and the edges of a tree are. Its top left corner is at the origin.
pub(super) struct Layout {
    pub(super) orientation: Orientation,
    places: Vec<Place>,
    size: I64Vec2,
}

/// A node's box, in a tree that grows down.
#[derive(Clone, Copy, Default)]
struct Place {
    center_x: i64,
    top: i64,
    size: I64Vec2,
}

impl Layout {
    /// Lays out `figure`, given the size of each node's box.
    pub(super) fn new(figure: &Figure, sizes: &[I64Vec2], orientation: Orientation) -> Self {
        let sizes: Vec<I64Vec2> = sizes
            .iter()
            .map(|&size| orientation.convert(size))
            .collect();
        let order: Vec<NodeId> = figure.depth_first().collect();
        let offsets = offsets_from_parents(figure, &order, &sizes);
        let tops = row_tops(figure, &order, &sizes);

        let mut places = vec![Place::default(); sizes.len()];
        for &node in &order {
            let parent = figure[node].parent();
            let parent_x = parent.map_or(0, |parent| places[parent.index()].center_x);
            places[node.index()] = Place {
                center_x: parent_x + offsets[node.index()],
                top: tops[node.index()],
                size: sizes[node.index()],
            };
        }

        let left = places.iter().map(|place| place.corner().x).min();
        let mut size = I64Vec2::ZERO;
        for place in &mut places {
            place.center_x -= left.unwrap_or(0);
            size = size.max(place.corner() + place.size);
        }
        Self {
            orientation,
            places,
            size,
        }
    }

    /// The size of the whole tree.
    pub(super) fn size(&self) -> I64Vec2 {
        self.orientation.convert(self.size)
    }

    /// The top left corner and the size of a node's box.
    pub(super) fn rectangle(&self, node: NodeId) -> (I64Vec2, I64Vec2) {
        let place = self.places[node.index()];
        [place.corner(), place.size]
            .map(|point| self.orientation.convert(point))
            .into()
    }

    /// The points of the line from `parent` to `child`. It bends in the gap above the child's row.
    pub(super) fn edge(&self, parent: NodeId, child: NodeId) -> Vec<I64Vec2> {
        let (from, to) = (self.places[parent.index()], self.places[child.index()]);
        let mut points = vec![(from.center_x, from.top + from.size.y)];
        if from.center_x != to.center_x {
            let bend = to.top - LEVEL_GAP / 2;
            points.extend([(from.center_x, bend), (to.center_x, bend)]);
        }
        points.push((to.center_x, to.top));
        let on_page = |point: (i64, i64)| self.orientation.convert(point.into());
        points.into_iter().map(on_page).collect()
    }
}

impl Place {
    fn corner(self) -> I64Vec2 {
        I64Vec2::new(self.center_x - self.size.x / 2, self.top)
    }
}

/// The top of each node's row. A row is as high as its highest box.
fn row_tops(figure: &Figure, parents_first: &[NodeId], sizes: &[I64Vec2]) -> Vec<i64> {
    let (mut levels, mut heights) = (vec![0; sizes.len()], Vec::new());
    for &node in parents_first {
        let parent = figure[node].parent();
        let level = parent.map_or(0, |parent| levels[parent.index()] + 1);
        levels[node.index()] = level;
        if level == heights.len() {
            heights.push(0);
        }
        heights[level] = sizes[node.index()].y.max(heights[level]);
    }
    let mut tops = vec![0];
    for (level, height) in heights.iter().enumerate() {
        tops.push(tops[level] + height + LEVEL_GAP);
    }
    levels.iter().map(|&level| tops[level]).collect()
}

/// How far each node's centre is to the right of its parent's. Roots are placed as siblings.
fn offsets_from_parents(figure: &Figure, parents_first: &[NodeId], sizes: &[I64Vec2]) -> Vec<i64> {
    let mut offsets = vec![0; sizes.len()];
    let mut contours = vec![Contour::default(); sizes.len()];
    let mut place_siblings = |siblings: &[NodeId], contours: &mut [Contour]| {
        let take = |node: &NodeId| std::mem::take(&mut contours[node.index()]);
        let subtrees: Vec<Contour> = siblings.iter().map(take).collect();
        let positions = spread(&subtrees);
        for (node, &position) in siblings.iter().zip(&positions) {
            offsets[node.index()] = position;
        }
        Contour::merge(subtrees, &positions)
    };
    for &node in parents_first.iter().rev() {
        let mut contour = place_siblings(figure[node].children(), &mut contours);
        contour.add_top(sizes[node.index()].x);
        contours[node.index()] = contour;
    }
    place_siblings(figure.roots(), &mut contours);
    offsets
}

/// The positions of sibling subtrees, with 0 halfway between the first and the last.
fn spread(subtrees: &[Contour]) -> Vec<i64> {
    // Below the second deepest subtree, the deepest has nothing to collide with.
    let mut depths: Vec<usize> = subtrees.iter().map(Contour::depth).collect();
    if depths.len() < 2 {
        return vec![0; depths.len()];
    }
    let (_, &mut shared, _) = depths.select_nth_unstable_by(1, |a, b| b.cmp(a));

    // Packing from one side pushes small subtrees to that side. The mean of both is symmetric.
    let from_left = pack(subtrees.iter().map(|own| own.spans().take(shared)));
    let mirror = |(left, right): Span| (-right, -left);
    let mirrored = subtrees.iter().rev();
    let from_right = pack(mirrored.map(|own| own.spans().take(shared).map(mirror)));
    let both = from_left.iter().zip(from_right.iter().rev());
    let means: Vec<i64> = both.map(|(a, b)| (a - b).div_euclid(2)).collect();

    let middle = means[0].midpoint(means[means.len() - 1]);
    means.iter().map(|mean| mean - middle).collect()
}

/// Puts each subtree, given by its spans, as far to the left as the earlier ones allow.
fn pack(subtrees: impl Iterator<Item = impl Iterator<Item = Span> + Clone>) -> Vec<i64> {
    let (mut positions, mut right_edges) = (Vec::new(), Vec::new());
    for spans in subtrees {
        let levels = spans.clone().zip(&right_edges);
        let needed = levels.map(|((left, _), edge)| edge + BOX_GAP - left);
        let position = needed.max().unwrap_or(0);
        for (level, (_, right)) in spans.enumerate() {
            match right_edges.get_mut(level) {
                Some(edge) => *edge = position + right,
                None => right_edges.push(position + right),
            }
        }
        positions.push(position);
    }
    positions
}

/// The left and the right edge of a subtree on one level.
type Span = (i64, i64);

/// The outline of a subtree, measured from the centre of its root.
#[derive(Clone, Default)]
struct Contour {
    /// The deepest level comes first, so that adding a parent is a push.
    levels: Vec<Span>,
    /// Applies to every level, so that moving a subtree takes constant time.
    shift: i64,
}

impl Contour {
    fn depth(&self) -> usize {
        self.levels.len()
    }

    /// The span of each level, from the top down.
    fn spans(&self) -> impl Iterator<Item = Span> + Clone {
        let shifted = |&(left, right): &Span| (left + self.shift, right + self.shift);
        self.levels.iter().rev().map(shifted)
    }

    /// Adds a level on top, with one centred box.
    fn add_top(&mut self, width: i64) {
        let half = width / 2;
        self.levels.push((-half - self.shift, half - self.shift));
    }

    /// The outline of all `subtrees` at their `positions`. It reuses the deepest, and only visits
    /// the levels of the others, which is what keeps the layout linear.
    fn merge(mut subtrees: Vec<Self>, positions: &[i64]) -> Self {
        for (subtree, position) in subtrees.iter_mut().zip(positions) {
            subtree.shift += position;
        }
        let Some(deepest) = (0..subtrees.len()).max_by_key(|&at| subtrees[at].depth()) else {
            return Self::default();
        };
        let mut merged = subtrees.swap_remove(deepest);
        for other in &subtrees {
            for (span, (left, right)) in merged.levels.iter_mut().rev().zip(other.spans()) {
                span.0 = span.0.min(left - merged.shift);
                span.1 = span.1.max(right - merged.shift);
            }
        }
        merged
    }
}
