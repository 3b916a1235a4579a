//! Picks the motion of a robot's base from the transforms of a ROS log.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use glam::DVec3;

use super::quaternion::QuaternionOrder;
use super::track::{Stamp, Track};
use super::{base, listed};
use crate::figure::Figure;
use crate::file::{Diagnostic, number};
use crate::format::{Loader, recorded};

/// The most frames that are remembered for a warning.
const MAX_FRAMES: usize = 1000;

/// A position, and a quaternion with w last.
type Sample = (Stamp, [f64; 7]);

pub(crate) struct Transforms<'a> {
    figure: &'a Figure,
    path: &'a Path,
    /// The link that the base carries, as its file names it.
    root_link: Option<&'a str>,
    /// Its transforms, by their topic and their parent frame.
    samples: BTreeMap<(String, String), Vec<Sample>>,
    /// The other frames that move against a frame outside the robot.
    moving_frames: BTreeSet<String>,
    pub(super) has_gaps: bool,
}

impl<'a> Transforms<'a> {
    pub(super) fn new(figure: &'a Figure, path: &'a Path) -> Self {
        Self {
            figure,
            path,
            root_link: figure.root_link().map(unslashed),
            samples: BTreeMap::new(),
            moving_frames: BTreeSet::new(),
            has_gaps: false,
        }
    }

    pub(crate) fn is_root_link(&self, frame: &str) -> bool {
        self.root_link == Some(unslashed(frame))
    }

    /// Adds the transform from `child` to `parent`.
    pub(crate) fn add(
        &mut self,
        topic: &str,
        [parent, child]: [&str; 2],
        stamp: Stamp,
        pose: [f64; 7],
    ) -> Result<(), Diagnostic> {
        let (parent, child) = (unslashed(parent), unslashed(child));
        if !self.is_root_link(child) {
            let is_new =
                self.moving_frames.len() < MAX_FRAMES && !self.moving_frames.contains(child);
            if is_new && !is_static(topic) && self.figure.node_named(parent).is_none() {
                self.moving_frames.insert(child.to_owned());
            }
        } else if pose.iter().all(|&value| number::fits(value)) && pose[3..] != [0.0; 4] {
            let samples = self
                .samples
                .entry((topic.to_owned(), parent.to_owned()))
                .or_default();
            recorded::reserve(samples, 1, self.path)?;
            samples.push((stamp, pose));
        } else {
            self.has_gaps = true;
        }
        Ok(())
    }

    /// The motion of the base, or else the one pose that it holds. They come from `/tf`, `/tf_static`
    /// or those in a namespace, in that order. Of several parent frames, that with most samples counts.
    pub(super) fn tracks(&self, loader: &mut Loader) -> (Option<Track>, Option<Track>) {
        let is_tf = |topic: &str| matches!(topic.rsplit('/').next(), Some("tf" | "tf_static"));
        let candidates = self.samples.iter().filter(|((topic, _), _)| is_tf(topic));
        let best = candidates.min_by_key(|((topic, _), samples)| {
            (
                unslashed(topic).contains('/'),
                is_static(topic),
                topic,
                Reverse(samples.len()),
            )
        });
        match best {
            Some(((topic, _), samples)) if !is_static(topic) => (self.track(samples), None),
            _ => {
                self.warn_of_unused_motion(best.map(|((_, parent), _)| parent.as_str()), loader);
                (
                    None,
                    best.and_then(|(_, samples)| self.track(samples.last_chunk::<1>()?)),
                )
            }
        }
    }

    /// Warns if the base is still though the log moves the frame that it is `fixed_to`, another link
    /// of the robot, or a root link with a prefix.
    fn warn_of_unused_motion(&self, fixed_to: Option<&str>, loader: &mut Loader) {
        let Some(root) = self.root_link else { return };
        let carries_robot = |frame: &&String| {
            fixed_to == Some(frame)
                || self.figure.node_named(frame).is_some()
                || frame.rsplit('/').next() == Some(root)
        };
        let frames: Vec<&String> = self.moving_frames.iter().filter(carries_robot).collect();
        if !frames.is_empty() {
            let cause = format!(
                "the base stays still: the log moves {}, and not the root link \"{root}\"",
                listed(frames)
            );
            loader.warn(|| {
                Diagnostic::new(
                    self.path,
                    cause,
                    "name a description whose root link is the frame that moves",
                )
            });
        }
    }

    fn track(&self, samples: &[Sample]) -> Option<Track> {
        let mut columns = base::channels(self.figure)?.map(|id| (id, Vec::new()));
        let quaternions = samples.iter().map(|&(_, [_, _, _, xyzw @ ..])| xyzw);
        for (&(_, [x, y, z, ..]), angles) in samples
            .iter()
            .zip(QuaternionOrder::Xyzw.angles(quaternions, DVec3::ZERO))
        {
            for ((_, column), value) in columns
                .iter_mut()
                .zip([x, y, z, angles.x, angles.y, angles.z])
            {
                column.push(value);
            }
        }
        Some(Track {
            stamps: samples.iter().map(|&(stamp, _)| stamp).collect(),
            columns: columns.into(),
        })
    }
}

fn unslashed(name: &str) -> &str {
    name.trim_start_matches('/')
}

fn is_static(topic: &str) -> bool {
    topic.ends_with("tf_static")
}
