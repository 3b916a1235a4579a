//! Makes joints and a recording from what arrays give: for each bone, an offset and a rotation.

use std::path::Path;

use glam::{DQuat, DVec3};

use crate::clip::{Clip, Recording};
use crate::figure::{Channel, EulerAxes, Figure, FigureBuilder, Node, NodeBuilder, NodeId, Trs};
use crate::file::Diagnostic;
use crate::format::{Loader, capture, recorded};

/// A node, and where it is on its parent at rest.
#[derive(Clone)]
pub(super) struct Bone {
    pub(super) name: String,
    /// The index of an earlier bone.
    pub(super) parent: Option<usize>,
    pub(super) offset: DVec3,
    pub(super) rotation: DQuat,
    pub(super) translates: bool,
    pub(super) rotates: bool,
}

/// Where a bone is on its parent in one frame.
pub(super) type Local = (DVec3, DQuat);

impl Bone {
    /// A ball joint that has its parent's axes at rest. A root translates too.
    pub(super) fn new(name: impl Into<String>, parent: Option<usize>, offset: DVec3) -> Self {
        Self {
            name: name.into(),
            parent,
            offset,
            rotation: DQuat::IDENTITY,
            translates: parent.is_none(),
            rotates: true,
        }
    }

    pub(super) fn node(&self) -> NodeBuilder {
        let node = if self.translates || self.rotates {
            Node::joint(&self.name)
        } else {
            Node::part(&self.name)
        };
        let node = self
            .parent
            .map(NodeId::at)
            .into_iter()
            .fold(node, NodeBuilder::parent);
        let placement = Trs {
            translation: self.offset,
            rotation: self.rotation,
            ..Trs::IDENTITY
        };
        let channels = [
            self.translates
                .then(|| [Channel::tx(), Channel::ty(), Channel::tz()]),
            self.rotates.then(Channel::ball),
        ];
        channels.into_iter().flatten().flatten().fold(
            placement.calls().fold(node, NodeBuilder::place),
            NodeBuilder::channel,
        )
    }
}

/// Bones, and the figure that they make.
pub(super) struct Skeleton<'a> {
    path: &'a Path,
    bones: Vec<Bone>,
    figure: Figure,
}

impl<'a> Skeleton<'a> {
    pub(super) fn new(bones: Vec<Bone>, path: &'a Path) -> Result<Self, Diagnostic> {
        let figure = FigureBuilder::of(bones.iter().map(Bone::node)).build();
        Ok(Self {
            path,
            figure: figure.map_err(|error| Diagnostic::new(path, error.cause, error.cure))?,
            bones,
        })
    }

    pub(super) fn bones(&self) -> &[Bone] {
        &self.bones
    }

    /// The clip in which `local` places each bone in each row. Its arguments are the row and the bone's
    /// index. What is not finite holds its previous value.
    pub(super) fn clip(
        &self,
        (file, name): (&Path, &str),
        rows: usize,
        fps: f64,
        local: impl Fn(usize, usize) -> Local,
        loader: &mut Loader,
    ) -> Result<Clip, Diagnostic> {
        let (channels, mut values): (Vec<_>, _) = (self.figure.channels().collect(), Vec::new());
        recorded::reserve(&mut values, rows.saturating_mul(channels.len()), file)?;
        let mut angles = vec![DVec3::ZERO; self.bones.len()];
        for row in 0..rows {
            for (index, bone) in self
                .bones
                .iter()
                .enumerate()
                .filter(|(_, bone)| bone.translates || bone.rotates)
            {
                let ((offset, rotation), from_rest) = (local(row, index), bone.rotation.inverse());
                if bone.translates {
                    let moved = from_rest * (offset - bone.offset);
                    values.extend(
                        if moved.as_vec3().is_finite() {
                            moved
                        } else {
                            DVec3::NAN
                        }
                        .to_array(),
                    );
                }
                if bone.rotates && rotation.is_finite() {
                    angles[index] =
                        EulerAxes::YAW_PITCH_ROLL.angles(from_rest * rotation, angles[index]);
                    values.extend(angles[index].to_array());
                } else if bone.rotates {
                    values.extend(DVec3::NAN.to_array());
                }
            }
        }
        if let Some(first) = values.iter().position(|value| value.is_nan()) {
            let cause = format!(
                "row {} has a number that is not finite",
                first / channels.len()
            );
            loader.warn(|| Diagnostic::new(file, cause, recorded::HELD));
            recorded::fill_gaps(&mut values, &channels, &self.figure);
        }
        let clip = Clip::builder(name)
            .fps(fps)
            .recording(Recording::from_checked(channels, rows, values));
        clip.build(&self.figure)
            .map_err(|error| Diagnostic::new(file, error.cause, error.cure))
    }

    /// The figure with a capture's body, and the up axis that suits `clips`.
    pub(super) fn with_body(&self, clips: &[Clip]) -> Result<Figure, Diagnostic> {
        capture::with_body(
            self.bones.iter().map(Bone::node).collect(),
            &self.figure,
            clips,
            self.path,
        )
    }
}

/// Lets each bone translate whose `offset` in any of the `rows` is not its own, by more than rounding
/// explains. `extent` is the largest coordinate that the offsets were worked out from.
pub(super) fn free_those_that_stretch(
    bones: &mut [Bone],
    rows: usize,
    extent: f64,
    offset: impl Fn(usize, usize) -> DVec3,
) {
    for (index, bone) in bones.iter_mut().enumerate() {
        bone.translates |=
            (0..rows).any(|row| offset(row, index).distance(bone.offset) > 4e-6 * extent);
    }
}
