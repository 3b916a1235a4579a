//! From a row to a pose.

use std::collections::BTreeMap;

use glam::DVec3;

use super::{Header, Rows, fault, still_held, with_all_optional_channels};
use crate::figure::{ChannelId, EulerAxes, Figure, Pose};
use crate::file::Diagnostic;
use crate::format::log::Coordinate;
use crate::format::{LoadOptions, Loader, QuaternionOrder};
use crate::scene::Scene;

/// The order of a quaternion is guessed from this many rows.
const ROWS_TO_GUESS_FROM: usize = 1000;

pub(crate) struct RowReader {
    /// The figure that it poses. It has gained a base if the rows need one.
    pub(crate) figure: Figure,
    pub(crate) warnings: Vec<Diagnostic>,
    /// A column, its channel, and the factor from the column's unit to the pose's.
    channels: Vec<(usize, ChannelId, f64)>,
    /// For the first of three angles, the four columns of the quaternion that gives them.
    quaternions: BTreeMap<ChannelId, [usize; 4]>,
    order: QuaternionOrder,
    held: Vec<(ChannelId, f64)>,
}

impl RowReader {
    pub(crate) fn new(
        scene: &Scene,
        header: &Header,
        rows: Rows,
        options: &LoadOptions,
    ) -> Result<Self, Diagnostic> {
        // Building the figure again takes longer than many poses do, so it is the second choice.
        Self::on(scene, scene.figure().clone(), header, rows, options).or_else(|_| {
            Self::on(
                scene,
                with_all_optional_channels(scene.figure())?,
                header,
                rows,
                options,
            )
        })
    }

    fn on(
        scene: &Scene,
        full: Figure,
        header: &Header,
        rows: Rows,
        options: &LoadOptions,
    ) -> Result<Self, Diagnostic> {
        let mut loader = Loader::new(options.clone());
        let (columns, rule) = header.columns(scene.figure(), &full, rows, &mut loader)?;
        let (mut channels, mut quaternions) = (Vec::new(), BTreeMap::new());
        for (index, column) in columns.iter().enumerate() {
            match column.kind.coordinate() {
                Some(Coordinate::Channel(id)) => {
                    channels.push((index, id, column.converted(1.0, &full, id, options.angles)));
                }
                Some(Coordinate::Quaternion { yaw, component }) => {
                    quaternions.entry(yaw).or_insert([0; 4])[component] = index;
                }
                None => {}
            }
        }
        let mut order = QuaternionOrder::Xyzw;
        if !quaternions.is_empty() {
            let is_base = |yaw: &ChannelId| Some(full.joint_of(*yaw)) == full.base_joint();
            let base =
                (quaternions.iter().filter(|(yaw, _)| is_base(yaw))).flat_map(|(_, columns)| {
                    (0..rows.count.min(ROWS_TO_GUESS_FROM))
                        .map(|row| columns.map(|at| rows.row(row)[at]))
                });
            order = rule.order(&Vec::from_iter(base), &fault, &mut loader);
        }
        Ok(Self {
            held: still_held(scene, &full, &columns),
            figure: full,
            warnings: loader.warnings,
            channels,
            quaternions,
            order,
        })
    }

    /// Makes `pose` that of `row`. As in a recording, no value is clamped, and a channel that has no
    /// column is at rest, or where the scene holds it.
    pub(crate) fn read(&self, row: &[f64], pose: &mut Pose) {
        pose.change_from_rest(|channels, values| {
            for &(id, value) in &self.held {
                values[id.index()] = channels[id.index()].clamp(value);
            }
            for &(column, channel, factor) in &self.channels {
                values[channel.index()] = row[column] * factor;
            }
            for (yaw, columns) in &self.quaternions {
                if let Some(rotation) = self.order.rotation(columns.map(|at| row[at])) {
                    let angles = EulerAxes::YAW_PITCH_ROLL.angles(rotation, DVec3::ZERO);
                    angles.write_to_slice(&mut values[yaw.index()..]);
                }
            }
        });
    }
}
