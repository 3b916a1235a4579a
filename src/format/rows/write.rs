//! From a pose to a row, in a form that is read back as the same pose.

use glam::{DQuat, DVec3, EulerRot};

use super::{Naming, known_column, not_a_channel};
use crate::figure::{Figure, Pose};
use crate::file::Diagnostic;
use crate::format::log::{Column, ColumnKind, Coordinate, Headings, Layout, qpos};
use crate::format::{LoadOptions, QuaternionOrder};

/// For each column, what it holds, and the factor from its unit to the pose's.
pub(crate) struct RowWriter(Vec<(Coordinate, f64)>);

impl RowWriter {
    pub(crate) fn new(
        figure: &Figure,
        naming: &Naming,
        options: &LoadOptions,
    ) -> Result<Self, Diagnostic> {
        let columns = match naming {
            Naming::Channels => unnamed(figure.independent_channels().map(Coordinate::Channel)),
            Naming::Bare => unnamed(bare(figure, options.quaternion)),
            Naming::Names(names) => {
                let headings = Headings::of(figure);
                (names.iter().map(|name| known_column(&headings, name)))
                    .collect::<Result<_, _>>()?
            }
        };
        let with_factor = |column: &Column| match column.kind.coordinate() {
            Some(own @ Coordinate::Channel(id)) => {
                Ok((own, column.converted(1.0, figure, id, options.angles)))
            }
            Some(own) => Ok((own, 1.0)),
            None => Err(not_a_channel(&column.heading)),
        };
        columns
            .iter()
            .map(with_factor)
            .collect::<Result<_, _>>()
            .map(Self)
    }

    pub(crate) fn width(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn row(&self, pose: &Pose) -> impl Iterator<Item = f64> {
        self.0.iter().map(|&(coordinate, factor)| match coordinate {
            Coordinate::Channel(id) => pose.get(id) / factor,
            Coordinate::Quaternion { yaw, component } => {
                let angles = DVec3::from_slice(&pose.values()[yaw.index()..]).map(f64::to_radians);
                DQuat::from_euler(EulerRot::ZYX, angles.x, angles.y, angles.z).to_array()[component]
            }
        })
    }
}

fn unnamed(coordinates: impl IntoIterator<Item = Coordinate>) -> Vec<Column> {
    let column = |own| Column {
        heading: String::new(),
        kind: ColumnKind::Value(own),
        unit: None,
    };
    coordinates.into_iter().map(column).collect()
}

/// MuJoCo's `qpos`, with w first; or else any base, with w last, and then the joints.
fn bare(figure: &Figure, order: Option<QuaternionOrder>) -> Vec<Coordinate> {
    let layout = Layout::of(figure);
    let (mut coordinates, usual) = if layout.is_qpos() {
        (qpos(figure), QuaternionOrder::Wxyz)
    } else {
        let joints = layout.joints.iter().copied().map(Coordinate::Channel);
        (
            layout.base.iter().copied().chain(joints).collect(),
            QuaternionOrder::Xyzw,
        )
    };
    for coordinate in &mut coordinates {
        if let (Coordinate::Quaternion { component, .. }, QuaternionOrder::Wxyz) =
            (coordinate, order.unwrap_or(usual))
        {
            *component = [3, 0, 1, 2][*component];
        }
    }
    coordinates
}
