//! A comparison as a grid of equal panels, each with one figure and a caption.

use glam::{UVec2, Vec2, Vec3, dvec2, uvec2, vec2};

use super::{DrawList, Label, Shot, Side, survey_for};
use crate::figure::NodeId;
use crate::shape::{Bounds, Color};

/// The height of a caption, as a fraction of its panel's.
const CAPTION_HEIGHT: f32 = 0.046;
/// The room above the figures for a caption, as a fraction of their size.
pub(super) const HEADROOM: f32 = 2.0 * CAPTION_HEIGHT;

/// Why a shot cannot be [put in panels](Shot::in_panels).
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there are more captions ({0}) than figures ({1}); give at most one for each figure")]
pub struct TooManyCaptions(usize, usize);

#[derive(Clone, Debug)]
pub(super) struct Panel {
    /// Its top left corner in the picture.
    corner: UVec2,
    caption: String,
    pub(super) shot: Shot,
}

impl Shot {
    /// Gives each figure of a [comparison](crate::Scene::compare) a panel of its own. The panels have
    /// one size, and show their figures at one scale. Any other scene makes one panel.
    ///
    /// The `captions` go to the panels in order, and the rest get their figures' names.
    ///
    /// # Errors
    /// If there are more captions than panels.
    pub fn in_panels(mut self, captions: &[String]) -> Result<Self, TooManyCaptions> {
        self.panels.clear();
        let names = self.scene.legend.iter().map(|(name, _)| name.clone());
        let shots = (self.scene.figure().roots().iter()).map(|&root| self.of_only(root));
        let mut named: Vec<(String, Self)> = names.zip(shots).collect();
        if named.is_empty() {
            named.push((String::new(), self.clone()));
        }
        if captions.len() > named.len() {
            return Err(TooManyCaptions(captions.len(), named.len()));
        }
        let panel = |(index, (name, shot)): (usize, (String, Self))| Panel {
            corner: UVec2::ZERO,
            caption: captions.get(index).cloned().unwrap_or(name),
            shot,
        };
        self.panels = named.into_iter().enumerate().map(panel).collect();
        let size = frame_alike(&mut self.panels).size();
        Ok(self.arranged(vec2(size.x.max(size.z), size.y)))
    }

    /// Lays out the panels for a figure of this width and height.
    pub(super) fn arranged(mut self, figure: Vec2) -> Self {
        let grid = Grid::new(self.size.as_uvec2(), self.panels.len() as u32, figure);
        for (index, panel) in (0..).zip(&mut self.panels) {
            (panel.corner, panel.shot.size) = (grid.corner(index), grid.panel.as_vec2());
        }
        self
    }

    /// The shot of the figure that hangs from `root`, without the others of its comparison.
    fn of_only(&self, root: NodeId) -> Self {
        let mut shot = self.clone();
        let figure = self.scene.figure();
        let others = figure.roots().iter().filter(|&&own| own != root);
        for node in others.flat_map(|&other| figure.subtree(other)) {
            shot.scene.set_own_hidden(node, true);
        }
        shot.scene.legend.clear();
        shot.view.overlays.skeleton |= figure
            .subtree(root)
            .all(|node| figure[node].shapes().is_empty());
        (shot.only, shot.survey) = (Some(root), survey_for(&shot.scene, &shot.view));
        shot
    }

    /// Whether `node` gets overlays. In a panel, only the nodes of its own figure do.
    pub(super) fn marks(&self, node: NodeId) -> bool {
        (self.only).is_none_or(|root| self.scene.figure().path_to_root(node).last() == Some(root))
    }

    /// One picture of `lists`, which has one for each panel.
    pub(super) fn joined(&self, lists: impl Iterator<Item = DrawList>) -> DrawList {
        let captioned = |(panel, mut list): (&Panel, DrawList)| {
            list.labels.extend(caption(&panel.caption, list.eye.size));
            (panel.corner, list)
        };
        let panels: Vec<(UVec2, DrawList)> = self.panels.iter().zip(lists).map(captioned).collect();
        let mut whole = panels[0].1.emptied(self.size);
        // What shows between the panels is the background, a little nearer to grey.
        whole.background = (whole.background)
            .map(|own| Color::from_linear(own.to_linear().lerp(Vec3::splat(0.2), 0.4)));
        DrawList { panels, ..whole }
    }
}

/// Fits every panel's camera to what any of them must show, and returns the box that holds that.
fn frame_alike(panels: &mut [Panel]) -> Bounds {
    let travels = panels.iter().any(|own| own.shot.survey.travels());
    let size = panels
        .iter()
        .map(|own| own.shot.survey.size)
        .fold(0.0, f32::max);
    // Each figure is measured from the floor under its middle.
    let (mut places, mut boxes, mut outline) = (Vec::new(), Vec::new(), Vec::new());
    for Panel { shot, .. } in &mut *panels {
        (shot.follows, shot.survey.size) = (shot.view.follow.unwrap_or(travels), size);
        let (own_boxes, mut own_outline) = shot.survey.to_frame(&shot.scene, shot.follows);
        if own_outline.is_empty() {
            own_outline.extend(own_boxes.iter().flat_map(|own| own.corners()));
        }
        let whole = own_boxes.iter().copied().fold(own_boxes[0], Bounds::union);
        let place = whole.center().with_y(shot.survey.ground);
        boxes.extend(own_boxes.iter().map(|own| own.moved(-place)));
        outline.extend(own_outline.iter().map(|point| point - place));
        places.push(place);
    }
    let whole = boxes.iter().copied().fold(boxes[0], Bounds::union);
    let top = Vec3::Y * (whole.max().y + HEADROOM * whole.size().max_element());
    boxes.push(Bounds::point(top));
    outline.push(top);
    for (Panel { shot, .. }, place) in panels.iter_mut().zip(places) {
        shot.framed = boxes.iter().map(|own| own.moved(place)).collect();
        shot.outline = outline.iter().map(|point| point + place).collect();
    }
    whole
}

/// The lines of a caption, at the top of a panel of `size`.
fn caption(text: &str, size: Vec2) -> impl Iterator<Item = Label> + use<> {
    let height = (CAPTION_HEIGHT * size.y).max(14.0).floor();
    // A letter is at most about half as wide as it is high.
    let letters = ((size.x / (0.48 * height)) as usize).clamp(1, 72);
    let mut lines: Vec<String> = Vec::new();
    for paragraph in text.lines() {
        let first = lines.len();
        for word in paragraph.split_whitespace() {
            match lines[first..].last_mut() {
                Some(line) if line.chars().chain(word.chars()).count() < letters => {
                    *line += &format!(" {word}")
                }
                _ => lines.push(word.to_owned()),
            }
        }
    }
    (1..).zip(lines).map(move |(number, text)| Label {
        text,
        anchor: vec2(size.x / 2.0, number as f32 * height),
        side: Side::Center,
        height,
    })
}

/// Rows of panels that reach the picture's edges, with gaps between them. The last row may be shorter,
/// and is centred.
struct Grid {
    picture: UVec2,
    count: u32,
    /// Columns and rows.
    cells: UVec2,
    panel: UVec2,
}

impl Grid {
    /// The grid of `count` panels in which a `figure` of this width and height appears largest.
    fn new(picture: UVec2, count: u32, figure: Vec2) -> Self {
        let gap = picture.min_element() / 180;
        let with_columns = |columns: u32| {
            let cells = uvec2(columns, count.div_ceil(columns));
            let gaps = (cells - 1).saturating_mul(UVec2::splat(gap));
            let panel = (picture.saturating_sub(gaps) / cells).max(UVec2::ONE);
            Self {
                picture,
                count,
                cells,
                panel,
            }
        };
        let scale = |grid: &Self| (grid.panel.as_vec2() / figure).min_element();
        (2..=count)
            .map(with_columns)
            .fold(with_columns(1), |best, next| {
                if scale(&next) > scale(&best) {
                    next
                } else {
                    best
                }
            })
    }

    fn corner(&self, index: u32) -> UVec2 {
        let (column, row) = (index % self.cells.x, index / self.cells.x);
        let empty = (self.cells.x * (row + 1)).saturating_sub(self.count);
        let cell = dvec2(f64::from(column) + f64::from(empty) / 2.0, row.into());
        let last_corner = (self.picture - self.panel).as_dvec2();
        (last_corner * cell / (self.cells - 1).max(UVec2::ONE).as_dvec2()).as_uvec2()
    }
}
