//! PlotJuggler's table, which has a column for each number of each topic, and mostly empty cells.

use std::collections::HashMap;

use super::cells::{self, Row};
use crate::file::Diagnostic;
use crate::format::log::{MessageLog, Stamp};

/// A heading beyond these is no name of ROS, and would be slow to split.
const MAX_HEADING_BYTES: usize = 512;
const MAX_SLASHES: usize = 24;
const POSE_FIELDS: [&str; 7] = [
    "translation/x",
    "translation/y",
    "translation/z",
    "rotation/x",
    "rotation/y",
    "rotation/z",
    "rotation/w",
];

/// The columns that move a robot, from left to right.
pub(super) struct Series<'a> {
    joints: Vec<Joint<'a>>,
    transforms: Vec<Transform<'a>>,
}

struct Joint<'a> {
    topic: &'a str,
    name: &'a str,
    column: usize,
}

struct Transform<'a> {
    topic: &'a str,
    /// The parent and the child.
    frames: [&'a str; 2],
    columns: [usize; 7],
}

impl<'a> Series<'a> {
    pub(super) fn of(header: &'a Row<'_>, log: &MessageLog<'_>) -> Self {
        let headings = || {
            header.cells.iter().zip(0..).filter(|(heading, _)| {
                heading.len() <= MAX_HEADING_BYTES && heading.matches('/').count() <= MAX_SLASHES
            })
        };
        let columns: HashMap<&str, usize> = headings().collect();
        let joint = |(heading, column): (&'a str, usize)| {
            let (topic, name) = split_joint(heading.strip_suffix("/position")?, log)?;
            Some(Joint {
                topic,
                name,
                column,
            })
        };
        let transform = |(heading, column): (&'a str, usize)| {
            let path = heading
                .strip_suffix("/translation/x")
                .filter(|_| columns[heading] == column)?;
            let (topic, frames) = split_transform(path, log)?;
            let found: Option<Vec<usize>> = POSE_FIELDS
                .iter()
                .map(|field| columns.get(&*format!("{path}/{field}")).copied())
                .collect();
            Some(Transform {
                topic,
                frames,
                columns: found?.try_into().ok()?,
            })
        };
        Self {
            joints: headings().filter_map(joint).collect(),
            transforms: headings().filter_map(transform).collect(),
        }
    }

    /// Adds one row as a message of each topic that has a sample in it.
    pub(super) fn add(
        &self,
        row: &Row<'_>,
        stamp: Stamp,
        log: &mut MessageLog<'_>,
    ) -> Result<(), Diagnostic> {
        let sample = |column: usize| {
            Some(row.cell(column))
                .filter(|cell| !cell.is_empty())
                .and_then(cells::value)
        };
        let joints = self
            .joints
            .iter()
            .take_while(|joint| joint.column < row.cells.len());
        let mut samples: Vec<(&Joint<'_>, f64)> = joints
            .filter_map(|joint| Some((joint, sample(joint.column)?)))
            .collect();
        samples.sort_by_key(|(joint, _)| joint.topic);
        for message in samples.chunk_by(|(a, _), (b, _)| a.topic == b.topic) {
            log.add_joints(
                message[0].0.topic,
                stamp,
                message
                    .iter()
                    .map(|&(joint, position)| (joint.name, position)),
            )?;
        }
        for Transform {
            topic,
            frames,
            columns,
        } in self
            .transforms
            .iter()
            .take_while(|own| own.columns[0] < row.cells.len())
        {
            let pose = columns.map(sample);
            if !pose.contains(&None) {
                log.transforms
                    .add(topic, *frames, stamp, pose.map(Option::unwrap_or_default))?;
            }
        }
        Ok(())
    }
}

/// Splits `/TOPIC/JOINT`, in which both may hold slashes. The longest name of a joint wins.
fn split_joint<'a>(path: &'a str, log: &MessageLog<'_>) -> Option<(&'a str, &'a str)> {
    let mut splits = path
        .match_indices('/')
        .flat_map(|(at, _)| [(&path[..at], &path[at..]), (&path[..at], &path[at + 1..])]);
    splits
        .find(|(_, joint)| log.is_joint(joint))
        .or_else(|| path.rsplit_once('/'))
}

/// Splits `/tf/PARENT/CHILD`, in which all may hold slashes, so that the child is the root link if it
/// can be.
fn split_transform<'a>(path: &'a str, log: &MessageLog<'_>) -> Option<(&'a str, [&'a str; 2])> {
    let end = ["/tf/", "/tf_static/"]
        .iter()
        .find_map(|topic| Some(path.find(topic)? + topic.len()))?;
    let frames = &path[end..];
    let mut seams = frames
        .match_indices('/')
        .map(|(at, _)| at)
        .filter(|&at| at > 0);
    let seam = seams
        .clone()
        .find(|&at| log.transforms.is_root_link(&frames[at..]))
        .or(seams.next_back())?;
    Some((&path[..end - 1], frames.split_at(seam).into()))
}
