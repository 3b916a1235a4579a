//! Where the key marks are on the screen. A clip can have far more keys than the timeline has
//! pixels, so they are found by bisection.

use std::collections::BTreeSet;
use std::ops::Range;

use egui::{Pos2, Rangef, Rect, pos2};

use super::ruler::Ruler;
use crate::figure::ChannelId;
use crate::studio::workspace::Mark;

/// How near the pointer must be to a mark or a grip.
pub(super) const REACH: f32 = 7.0;
/// Marks that are nearer to each other than this look like one.
pub(super) const CROWDED: f32 = 3.0;

/// A key, and where it is drawn.
#[derive(Clone, Copy)]
pub(super) struct Dot {
    pub(super) place: Pos2,
    pub(super) mark: Mark,
}

/// A row of the sheet, or a curve.
pub(super) struct Lane<'a> {
    /// In order of time.
    pub(super) marks: &'a [Mark],
    /// The y coordinate of the mark at an index.
    pub(super) y: Box<dyn Fn(usize) -> f32 + 'a>,
}

/// The area that marks are drawn in.
pub(super) struct Lanes<'a> {
    /// The part of it that is in sight.
    pub(super) area: Rect,
    pub(super) ruler: Ruler,
    pub(super) lanes: Vec<Lane<'a>>,
    /// For a curve: its channel, and how much its value grows for each point upwards.
    pub(super) values: Option<(ChannelId, f64)>,
}

impl Lane<'_> {
    fn dot(&self, ruler: Ruler, index: usize) -> Dot {
        let mark = self.marks[index];
        let place = pos2(ruler.x(mark.0 as f64), (self.y)(index));
        Dot { place, mark }
    }

    /// The index of the first mark that is not to the left of `x`.
    fn first_from(&self, ruler: Ruler, x: f32) -> usize {
        self.marks
            .partition_point(|mark| ruler.x(mark.0 as f64) < x)
    }

    fn indices(&self, ruler: Ruler, across: Rangef) -> Range<usize> {
        self.first_from(ruler, across.min)..self.first_from(ruler, across.max)
    }
}

impl Lanes<'_> {
    pub(super) fn is_empty(&self) -> bool {
        self.lanes.iter().all(|lane| lane.marks.is_empty())
    }

    /// The dots whose x is in `across`, or within a point of it.
    pub(super) fn dots(&self, across: Rangef) -> impl Iterator<Item = Dot> {
        self.lanes.iter().flat_map(move |lane| {
            let indices = lane.indices(self.ruler, across.expand(1.0));
            indices.map(|index| lane.dot(self.ruler, index))
        })
    }

    /// The places of the dots in sight that are `wanted`. In a row, one stands for each crowd of
    /// them. A curve keeps them all, since a sample of its keys would show a false shape.
    pub(super) fn places(&self, wanted: impl Fn(&Dot) -> bool) -> Vec<Pos2> {
        let (in_sight, mut places) = (self.area.x_range().expand(REACH), Vec::new());
        if self.values.is_some() {
            return self
                .dots(in_sight)
                .filter(wanted)
                .map(|dot| dot.place)
                .collect();
        }
        for lane in &self.lanes {
            let Range { mut start, end } = lane.indices(self.ruler, in_sight);
            while start < end {
                let left = lane.dot(self.ruler, start).place.x;
                let next = lane.first_from(self.ruler, left + CROWDED).max(start + 1);
                let mut crowd = (start..next).map(|index| lane.dot(self.ruler, index));
                places.extend(crowd.find(&wanted).map(|dot| dot.place));
                start = next;
            }
        }
        places
    }

    pub(super) fn marks_in(&self, area: Rect) -> BTreeSet<Mark> {
        let dots = self.dots(area.x_range());
        dots.filter(|dot| area.contains(dot.place))
            .map(|dot| dot.mark)
            .collect()
    }

    /// The marks of the diamond that is nearest to `place`. One diamond may stand for several channels.
    pub(super) fn marks_at(&self, place: Pos2) -> BTreeSet<Mark> {
        let near = self
            .dots(Rangef::point(place.x).expand(REACH))
            .map(|dot| dot.place)
            .filter(|own| own.distance(place) <= REACH);
        let nearest = near.min_by(|a, b| a.distance(place).total_cmp(&b.distance(place)));
        nearest
            .map(|own| self.marks_in(Rect::from_pos(own)))
            .unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::figure::{Channel, Figure, Node};

    fn marks(frames: impl IntoIterator<Item = u64>) -> Vec<Mark> {
        let mut figure = Figure::builder();
        figure.add(Node::joint("lid").channel(Channel::rx()));
        let id = figure.build().unwrap().find_channel("lid.rx").unwrap();
        frames.into_iter().map(|frame| (frame, id)).collect()
    }

    /// One lane, 1,000 points wide, with a hundred frames to a point.
    fn lanes<'a>(marks: &'a [Mark], y: impl Fn(usize) -> f32 + 'a) -> Lanes<'a> {
        let (across, y) = (Rangef::new(0.0, 1000.0), Box::new(y));
        Lanes {
            area: Rect::from_x_y_ranges(across, 0.0..=100.0),
            ruler: Ruler {
                across,
                first: 0.0,
                last: 100_000.0,
            },
            lanes: vec![Lane { marks, y }],
            values: None,
        }
    }

    #[test]
    fn a_crowded_row_is_drawn_without_gaps_from_a_few_of_its_keys() {
        let (marks, visited) = (marks(0..100_000), Cell::new(0));
        let row = lanes(&marks, |_| {
            visited.set(visited.get() + 1);
            10.0
        });
        let places = row.places(|_| true);
        assert!(visited.get() < 1000, "{}", visited.get());
        assert!(places[0].x == 0.0 && places.last().unwrap().x > 996.0);
        assert!(places.windows(2).all(|pair| pair[1].x - pair[0].x < 3.1));

        assert_eq!(row.places(|dot| dot.mark.0 == 50_007).len(), 1);
        assert_eq!(row.marks_at(pos2(500.07, 12.0)), [marks[50_007]].into());
        let boxed = Rect::from_x_y_ranges(99.995..=199.995, 0.0..=20.0);
        assert!(row.marks_in(boxed).iter().eq(&marks[10_000..20_000]));
    }

    #[test]
    fn both_keys_of_a_steep_step_in_a_curve_are_drawn() {
        let marks = marks([500, 501, 200_000]);
        let mut curve = lanes(&marks, |index| 10.0 + 40.0 * index as f32);
        curve.values = Some((marks[0].1, 1.0));
        let heights = curve.places(|_| true).into_iter().map(|place| place.y);
        assert!(heights.eq([10.0, 50.0]));
    }
}
