//! Writes the arrays that training needs. `docs/export.md` lists them.
//!
//! They describe rigid bones: any scale is baked into the offsets and the positions.

use std::collections::HashMap;
use std::io::Write;

use glam::{DAffine3, DQuat, DVec3};

use super::exported::ROTATIONS;
use super::packing::Npz;
use crate::anatomy::foot_contacts;
use crate::figure::{AngleUnit, ChannelId, Figure, FigureKind, Motion, NodeId, Pose, Segment};
use crate::file::{MAX_BYTES, Progress, WriteError};
use crate::format::Losses;
use crate::format::log::Layout;
use crate::format::writing::{Export, ROWS_BETWEEN_FRAMES, each_measured, has_own_meshes};

pub(super) fn write(
    out: &mut dyn Write,
    export: &Export,
    progress: &mut Progress,
) -> Result<Losses, WriteError> {
    /// A rotation, a position and a velocity, and at most six channels.
    const BYTES_PER_NODE: u64 = 16 * 8;
    let (sampler, scale) = (&export.clips[0], export.scale());
    let figure = sampler.scene.figure();
    let (bones, robot) = (Bones::of(figure, scale), Robot::of(figure, export));
    let (rows, count) = (sampler.count as usize, bones.order.len());
    if count == 0 || sampler.count.saturating_mul(count as u64 * BYTES_PER_NODE) > MAX_BYTES {
        return Err(WriteError::refused(
            "it would be empty, or exceed the limit of 2 GiB for a file",
            "export fewer frames, or fewer a second",
        ));
    }
    progress.add_total(sampler.count);
    let (mut positions, mut rotations, mut robot_rows) =
        (Vec::new(), Vec::<DQuat>::new(), Vec::new());
    let place = |pose: &Pose| bones.place(pose);
    each_measured(sampler, progress, place, |pose, placed| {
        for bone in &placed {
            // q and -q are one rotation, but a network should see no jump between them.
            let before = rotations
                .len()
                .checked_sub(count)
                .map_or(DQuat::IDENTITY, |index| rotations[index]);
            rotations.push(if before.dot(bone.rotation) < 0.0 {
                -bone.rotation
            } else {
                bone.rotation
            });
            positions.push(bone.position);
        }
        let base = figure
            .base_joint()
            .map(|joint| &placed[bones.places[joint.index()]]);
        robot_rows.extend(robot.as_ref().map(|robot| robot.row(pose, base)));
    })?;
    let velocity = |index: usize| {
        let (row, bone) = (index / count, index % count);
        let (before, after) = (row.saturating_sub(1), (row + 1).min(rows - 1));
        (positions[after * count + bone] - positions[before * count + bone]) * sampler.fps
            / (after - before).max(1) as f64
    };
    let contacts = foot_contacts(figure, rows, |row, node| {
        let index = row * count + bones.places[node.index()];
        [positions[index] / scale, velocity(index) / scale]
    });

    let (mut npz, rest) = (Npz::new(), bones.place(&figure.rest_pose()));
    let parents = bones.order.iter().map(|&node| {
        figure[node]
            .parent()
            .map_or(-1, |parent| bones.places[parent.index()] as i64)
    });
    npz.texts(
        "names",
        &[count],
        bones.order.iter().map(|&node| figure[node].name()),
    )?;
    npz.array(
        "parents",
        "<i8",
        &[count],
        parents.flat_map(i64::to_le_bytes),
    )?;
    npz.floats(
        "offsets",
        &[count, 3],
        rest.iter().flat_map(|bone| bone.offset.to_array()),
    )?;
    npz.floats(
        "rest_rotations",
        &[count, 4],
        rest.iter().flat_map(|bone| bone.rotation.to_array()),
    )?;
    npz.floats("fps", &[], [sampler.fps])?;
    npz.texts("up", &[], [figure.up().to_string().as_str()])?;
    if let Some(unit) = figure.meters_per_unit() {
        npz.floats("meters_per_unit", &[], [unit / scale])?;
    }
    npz.floats(
        ROTATIONS,
        &[rows, count, 4],
        rotations.iter().flat_map(|rotation| rotation.to_array()),
    )?;
    npz.floats(
        "positions",
        &[rows, count, 3],
        positions.iter().flat_map(|position| position.to_array()),
    )?;
    npz.floats(
        "velocities",
        &[rows, count, 3],
        (0..positions.len()).flat_map(|index| velocity(index).to_array()),
    )?;
    npz.texts(
        "foot_names",
        &[contacts.len()],
        contacts.iter().map(|&(foot, _)| figure[foot].name()),
    )?;
    let planted = (0..rows).flat_map(|row| {
        contacts
            .iter()
            .map(move |(_, planted)| u8::from(planted[row]))
    });
    npz.array("foot_contacts", "|b1", &[rows, contacts.len()], planted)?;
    if let Some(robot) = robot {
        npz.floats("scale", &[], [scale])?;
        npz.texts(
            "dof_names",
            &[robot.names.len()],
            robot.names.iter().map(String::as_str),
        )?;
        npz.floats(
            "dof_pos",
            &[rows, robot.names.len()],
            robot_rows.iter().flat_map(|row| row.dofs.iter().copied()),
        )?;
        npz.floats(
            "root_pos",
            &[rows, 3],
            robot_rows.iter().flat_map(|row| row.position.to_array()),
        )?;
        npz.floats(
            "root_rot",
            &[rows, 4],
            robot_rows.iter().flat_map(|row| row.rotation.to_array()),
        )?;
    }
    out.write_all(&npz.into_bytes()?)?;

    let losses = [
        (has_own_meshes(figure), "meshes, skins and morph targets"),
        (sampler.scene.has_other_clips(), "the other clips"),
        (sampler.skips_rows(), ROWS_BETWEEN_FRAMES),
    ];
    Ok(losses
        .into_iter()
        .filter(|&(is_lost, _)| is_lost)
        .map(|(_, what)| what.to_owned())
        .collect())
}

/// The nodes of a figure, each parent before its children.
struct Bones<'a> {
    figure: &'a Figure,
    order: Vec<NodeId>,
    /// Where each node is in that order.
    places: Vec<usize>,
    segments: Vec<Vec<Segment>>,
    scale: f64,
}

struct PlacedBone {
    /// In the world, as is the orientation.
    position: DVec3,
    orientation: DQuat,
    /// In its parent's axes, as is the rotation.
    offset: DVec3,
    rotation: DQuat,
}

impl<'a> Bones<'a> {
    fn of(figure: &'a Figure, scale: f64) -> Self {
        // An SMPL skeleton keeps its usual numbering, which is not depth first.
        let is_ordered = figure
            .nodes()
            .iter()
            .all(|node| node.parent() < Some(node.id()));
        let order: Vec<NodeId> = if is_ordered {
            (0..figure.nodes().len()).map(NodeId::at).collect()
        } else {
            figure.depth_first().collect()
        };
        let mut places = vec![0; order.len()];
        order
            .iter()
            .enumerate()
            .for_each(|(place, node)| places[node.index()] = place);
        let segments = order
            .iter()
            .map(|&node| Segment::all_of(&figure[node], figure))
            .collect();
        Self {
            figure,
            order,
            places,
            segments,
            scale,
        }
    }

    fn place(&self, pose: &Pose) -> Vec<PlacedBone> {
        let (local_matrices, mut world) = (pose.local_matrices(), Vec::<(DAffine3, DQuat)>::new());
        let place = |(&node, segments): (&NodeId, &Vec<Segment>)| {
            let top = (
                DAffine3::from_scale(DVec3::splat(self.scale)),
                DQuat::IDENTITY,
            );
            let (above, turned) = self.figure[node]
                .parent()
                .map_or(top, |parent| world[self.places[parent.index()]]);
            let (mut matrix, mut rotation) = (above, DQuat::IDENTITY);
            for parts in segments
                .iter()
                .map(|segment| segment.in_pose(pose, |node| local_matrices[node.index()]))
            {
                (matrix, rotation) = (matrix * parts.matrix(), rotation * parts.rotation);
            }
            world.push((matrix, turned * rotation));
            PlacedBone {
                position: matrix.translation,
                orientation: turned * rotation,
                offset: turned.inverse() * (matrix.translation - above.translation),
                rotation,
            }
        };
        self.order.iter().zip(&self.segments).map(place).collect()
    }
}

/// The joint values and the base of any figure but a performer, whose joints are not degrees of freedom.
struct Robot {
    names: Vec<String>,
    /// Each channel, with the factor from its value to the file's.
    dofs: Vec<(ChannelId, f64)>,
    /// The rotation of a robot that has no free base.
    turn: DQuat,
}

struct RobotRow {
    dofs: Vec<f64>,
    position: DVec3,
    rotation: DQuat,
}

impl Robot {
    fn of(figure: &Figure, export: &Export) -> Option<Self> {
        let (layout, base) = (Layout::of(figure), figure.base_joint());
        let mut channels: Vec<ChannelId> = figure
            .independent_channels()
            .filter(|&id| Some(figure.joint_of(id)) != base)
            .collect();
        let ranks: HashMap<ChannelId, usize> = layout.joints.iter().copied().zip(0..).collect();
        channels.sort_by_key(|id| ranks.get(id).unwrap_or(&usize::MAX));
        let factor = |id: ChannelId| match figure[id].motion() {
            Motion::Rotate if figure.angle_unit() == AngleUnit::Radians => 1f64.to_radians(),
            Motion::Translate => export.scale(),
            _ => 1.0,
        };
        (figure.kind() != FigureKind::Performer).then(|| Self {
            names: channels.iter().map(|&id| layout.heading(id)).collect(),
            dofs: channels.iter().map(|&id| (id, factor(id))).collect(),
            turn: export.turn,
        })
    }

    fn row(&self, pose: &Pose, base: Option<&PlacedBone>) -> RobotRow {
        RobotRow {
            dofs: self
                .dofs
                .iter()
                .map(|&(id, factor)| factor * pose.get(id))
                .collect(),
            position: base.map_or(DVec3::ZERO, |base| base.position),
            rotation: base.map_or(self.turn, |base| base.orientation),
        }
    }
}
