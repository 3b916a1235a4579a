//! Which matrices are asked for: of which frames and nodes, and in which coordinates.

use manikin::glam::{DMat4, DQuat, DVec3, Mat4};
use manikin::{Figure, FrameRange, Frames, MatrixStack, NodeId, Pose, Scene, Space};

use crate::cli::failure::Failure;
use crate::cli::input::positive;
use crate::cli::posing::PoseArgs;

#[derive(clap::Args, Default)]
pub struct SelectionArgs {
    /// Several frames: 10-99, 0-99x5 (every fifth) or all
    #[arg(long, value_name = "RANGE", conflicts_with_all = ["frame", "time"])]
    pub frames: Option<Frames>,
    /// Print only this node; * is a wildcard; repeatable
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    pub node: Vec<String>,
    /// Give each matrix in the coordinates of this node, and not the world's
    #[arg(long, value_name = "NODE", allow_hyphen_values = true)]
    pub relative_to: Option<String>,
    /// Give each matrix in the coordinates of its node's parent
    #[arg(long, conflicts_with = "relative_to")]
    pub local: bool,
    /// Resample the frames at this rate, at the same playback speed [default frames: all]
    #[arg(long, value_parser = positive, conflicts_with_all = ["frame", "time"])]
    pub fps: Option<f64>,
    /// Multiply all positions: 0.01 converts centimetres to metres
    #[arg(long, value_name = "FACTOR", value_parser = positive)]
    pub scale: Option<f64>,
}

/// Frames, each with its number and its time.
pub type Moments = Box<dyn Iterator<Item = (u64, f64)> + Send>;

impl SelectionArgs {
    pub fn range(&self, scene: &Scene, posing: &PoseArgs) -> Result<FrameRange, Failure> {
        let usual = self.fps.map_or(Frames::from(0), |_| Frames::ALL);
        Ok(scene.select(self.frames.or(posing.frames()).unwrap_or(usual))?)
    }

    pub fn moments(&self, scene: &Scene, range: FrameRange) -> Result<Moments, Failure> {
        Ok(match self.fps {
            None => Box::new(range.iter().zip(range.times(scene.fps()))),
            Some(fps) => Box::new(
                (0..).zip(
                    scene
                        .resampled_times(range, fps)
                        .ok_or_else(too_many_frames)?,
                ),
            ),
        })
    }

    pub fn selection(&self, figure: &Figure) -> Result<Selection, Failure> {
        let space = match &self.relative_to {
            Some(name) => Space::Node(figure.find_node(name)?),
            None if self.local => Space::Parent,
            None => Space::World,
        };
        let mut nodes = Vec::new();
        for pattern in &self.node {
            nodes.extend(figure.find_nodes(pattern)?);
        }
        if nodes.is_empty() {
            (figure.rest_pose()).traverse(&mut MatrixStack::new(), |node, _| nodes.push(node.id()));
        }
        Ok(Selection {
            nodes,
            space,
            scale: self.scale,
        })
    }
}

/// Of the two quaternions of a matrix's rotation, the one with w from 0 up.
pub fn quaternion(matrix: Mat4) -> DQuat {
    let rotation = matrix
        .as_dmat4()
        .to_scale_rotation_translation()
        .1
        .normalize();
    rotation * rotation.w.signum()
}

pub fn too_many_frames() -> Failure {
    Failure::refused(
        "that exceeds the limit of 2^31 frames; choose fewer frames, or fewer a second",
    )
}

pub struct Selection {
    /// In the order asked for, or else all of them depth first.
    pub nodes: Vec<NodeId>,
    space: Space,
    scale: Option<f64>,
}

impl Selection {
    /// As [`Figure::traverse_many`], in the selection's coordinates. `visit` also gets the nodes'
    /// positions in `f64`, if `f32` would lose their digits.
    pub fn place_many<T>(
        &self,
        figure: &Figure,
        items: impl IntoIterator<Item = T>,
        pose_of: impl FnMut(&T, &mut Pose),
        mut visit: impl FnMut(T, &[Mat4], Option<Vec<DVec3>>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        figure.traverse_many(items, pose_of, |item, pose, world| {
            if self.space == Space::World && self.scale.is_none() {
                return visit(item, world, pose.far_positions());
            }
            let scaled = |exact: DMat4| {
                let position = exact.w_axis.truncate() * self.scale.unwrap_or(1.0);
                let w_axis = position.as_vec3().extend(1.0);
                (
                    Mat4 {
                        w_axis,
                        ..exact.as_mat4()
                    },
                    position,
                )
            };
            let (matrices, positions): (Vec<_>, Vec<_>) =
                pose.matrices_in(self.space).into_iter().map(scaled).unzip();
            visit(item, &matrices, pose.far_positions().map(|_| positions))
        })
    }
}
