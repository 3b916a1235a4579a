//! A robot's motion in NumPy arrays, under the keys that learning and retargeting tools use.

use std::path::Path;

use super::archive::{Archive, Member};
use super::array::Array;
use super::base::{BODY_POSITIONS, Base};
use super::exported;
use super::joint_order::{Bodies, Trial, orders};
use super::motion::{Block, Motion};
use crate::figure::{ColumnOrder, Figure};
use crate::file::Diagnostic;
use crate::format::Loader;
use crate::format::log::{Column, Coordinate, Headings, Layout, OrderRule, Place, Take};

pub(super) const JOINTS: [&str; 6] = [
    "dof_pos",
    "dof_positions",
    "joint_pos",
    "joint_positions",
    "dof",
    "qpos",
];
const JOINT_NAMES: [&str; 2] = ["dof_names", "joint_names"];

pub(super) fn from_array(
    path: &Path,
    figure: &Figure,
    loader: &mut Loader,
) -> Result<Vec<Take>, Diagnostic> {
    let place = &|cause, cure| Diagnostic::new(path, cause, cure);
    let joints = Member {
        key: "the array",
        array: Array::parse(loader.store.bytes(path)?, place)?,
    };
    let (rows, width) = table_shape(&joints, place)?;
    let widths = Layout::of(figure).widths();
    let is_transposed = widths.contains(&rows) && !widths.contains(&width);
    let place_or_transpose = &|cause, cure| {
        place(
            cause,
            if is_transposed {
                "if each row is a joint, save its transpose, .T".to_owned()
            } else {
                cure
            },
        )
    };
    let (columns, order) = Headings::of(figure).given_or_bare(width, place_or_transpose, loader)?;
    let motion = Motion {
        path,
        figure,
        rows,
        blocks: vec![Block {
            member: &joints,
            start: 0,
            columns,
        }],
        order,
        rate: None,
    };
    Ok(vec![motion.take(0..rows, loader)?])
}

pub(super) fn from_archive(
    path: &Path,
    figure: &Figure,
    loader: &mut Loader,
) -> Result<Vec<Take>, Diagnostic> {
    let (mut archive, layout) = (Archive::open(path, &loader.store)?, Layout::of(figure));
    if archive.has(exported::ROTATIONS) && archive.has("dof_names") {
        return Ok(vec![exported::on_robot(&mut archive, figure, loader)?]);
    }
    let place = &|cause, cure| Diagnostic::new(path, cause, cure);
    let joints = archive.first_of(&JOINTS)?.ok_or_else(|| {
        archive.lacks(
            "array of joint values",
            format!("save them under one of: {}", JOINTS.join(", ")),
        )
    })?;
    let (rows, width) = table_shape(&joints, place)?;
    let rate = archive.rate_or(loader.options.source_fps)?;
    let named = named_columns(&mut archive, width, figure, &layout, loader)?;
    let holds_base = |columns: &[Column]| {
        columns
            .iter()
            .filter_map(|column| column.kind.coordinate())
            .any(|own| layout.base.contains(&own))
    };
    // Without names, a width other than that of the joints alone may hold a base.
    let needs_base = named
        .as_ref()
        .map_or(width < layout.joints.len() + 7, |(columns, _)| {
            !holds_base(columns)
        });
    let base = if needs_base && !layout.base.is_empty() {
        Base::of(&mut archive, rows, figure)?
    } else {
        Base::default()
    };

    let mut motion = Motion {
        path,
        figure,
        rows,
        blocks: base.blocks(&layout),
        order: base.order(),
        rate,
    };
    let is_named = named.is_some();
    let bodies = if is_named {
        None
    } else {
        archive.first_of(&BODY_POSITIONS)?
    };
    let bodies = bodies.and_then(|member| Bodies::of(&member.array, rows));
    let is_with_followers = bodies.is_some()
        && !layout.widths().contains(&width)
        && !orders(figure, &layout, width).is_empty();
    let (mut columns, order) = match named {
        Some(named) => named,
        None if width == layout.joints.len() => {
            (layout.of_channels(&layout.joints), OrderRule::Named)
        }
        None if is_with_followers => (
            layout.of_channels(&orders(figure, &layout, width)[0].channels),
            OrderRule::Named,
        ),
        None => layout.columns(width, place)?,
    };
    let quaternions = columns.iter().rposition(|column| {
        matches!(
            column.kind.coordinate(),
            Some(Coordinate::Quaternion { .. })
        )
    });
    if quaternions.is_some() {
        motion.order = if joints.key == "qpos" && order == OrderRule::Guess {
            OrderRule::WFirst
        } else {
            order
        };
    }
    // The order of a whole `qpos` is the model's own.
    if let Some(bodies) = bodies.filter(|_| order != OrderRule::Qpos) {
        let in_base = quaternions.map_or(0, |last| last + 1);
        let trial = Trial {
            motion: &motion,
            joints: &joints,
            base: &columns[..in_base],
            layout: &layout,
        };
        columns = trial
            .best_columns(&bodies, width, loader)?
            .unwrap_or(columns);
    }
    motion.blocks.push(Block {
        member: &joints,
        start: 0,
        columns,
    });
    warn_of_unread_keys(&archive, &motion, is_named, loader);
    Ok(vec![motion.take(0..rows, loader)?])
}

/// Warns about a key that seems to hold what the file otherwise lacks: its rate, its base or its names.
fn warn_of_unread_keys(
    archive: &Archive<'_>,
    motion: &Motion<'_>,
    is_named: bool,
    loader: &mut Loader,
) {
    let lacks_rate = motion.rate.or(loader.options.source_fps).is_none();
    let base = Layout::of(motion.figure).base;
    let lacks_base = motion
        .blocks
        .iter()
        .flat_map(|block| &block.columns)
        .filter(|column| {
            column
                .kind
                .coordinate()
                .is_some_and(|own| base.contains(&own))
        })
        .count()
        < base.len();
    for key in archive.keys() {
        let is_read = motion.blocks.iter().any(|block| block.member.key == key);
        let cure = match key.split('_').collect::<Vec<_>>()[..] {
            ["t" | "time" | "times" | "timestamp" | "timestamps"] if lacks_rate => {
                "give the rate with --source-fps"
            }
            [
                "root" | "base",
                "pos" | "position" | "trans" | "rot" | "quat" | "ori",
                ..,
            ] if lacks_base && !is_read => "save a base as root_pos and root_quat",
            ["names" | "joints" | "columns"] if !is_named => {
                "save the names of the joints as joint_names"
            }
            _ => continue,
        };
        loader.warn(|| Diagnostic::new(archive.path, format!("\"{key}\" is not read"), cure));
    }
}

/// The rows and the columns of an array of numbers that has a row for each frame.
fn table_shape(
    Member { key, array }: &Member,
    place: Place<'_>,
) -> Result<(usize, usize), Diagnostic> {
    match array.shape[..] {
        [rows, width] | [1, rows, width] | [rows, width, 1] if !array.is_text() => {
            Ok((rows, width))
        }
        [width] if !array.is_text() => Ok((1, width)),
        _ => Err(place(
            format!(
                "{key} has the shape {}{}",
                array.shape_text(),
                if array.is_text() {
                    ", and holds text"
                } else {
                    ""
                }
            ),
            "a robot's motion is numbers, with a row for each frame and a column for each joint"
                .to_owned(),
        )),
    }
}

/// The columns of the joints' array, if the user or the file names them.
fn named_columns(
    archive: &mut Archive<'_>,
    width: usize,
    figure: &Figure,
    layout: &Layout<'_>,
    loader: &mut Loader,
) -> Result<Option<(Vec<Column>, OrderRule)>, Diagnostic> {
    let (headings, path) = (Headings::of(figure), archive.path);
    if let Some(given) = headings.given(
        width,
        &|cause, cure| Diagnostic::new(path, cause, cure),
        loader,
    )? {
        return Ok(Some((given, OrderRule::Named)));
    }
    let Some(member) = archive.first_of(&JOINT_NAMES)? else {
        return Ok(None);
    };
    let (names, fault) = (member.names(), &|_: &str, cause, cure| {
        Diagnostic::new(path, cause, cure)
    });
    let mut columns = Vec::new();
    // MuJoCo's tools name a free or a ball joint once, for all of its numbers.
    let whole = |name: &String| {
        figure.node_named(name).filter(|&joint| {
            figure[joint].column_order() == Some(ColumnOrder::Qpos)
                && figure[joint].channels().len() > 1
        })
    };
    let mut scalars = headings
        .columns(
            names
                .iter()
                .filter(|name| whole(name).is_none())
                .map(String::as_str),
            fault,
            loader,
        )?
        .into_iter();
    for name in &names {
        columns.extend(whole(name).map_or_else(
            || Vec::from_iter(scalars.next()),
            |joint| layout.of_joint(joint),
        ));
    }
    let order = if layout.is_qpos() {
        OrderRule::Qpos
    } else {
        OrderRule::Guess
    };
    match width.checked_sub(columns.len()) {
        Some(0) if columns.len() == names.len() => Ok(Some((columns, OrderRule::Named))),
        Some(0) => Ok(Some((columns, order))),
        Some(7) if !layout.base.is_empty() => Ok(Some((
            [layout.named(&layout.base), columns].concat(),
            order,
        ))),
        _ => Err(fault(
            "",
            format!(
                "\"{}\" has {} names for {width} columns",
                member.key,
                names.len()
            ),
            layout.advice(width),
        )),
    }
}
