//! A robot's motion in NumPy arrays, under the keys that learning and retargeting tools use.

use std::path::Path;

use glam::DVec3;

use super::archive::{Archive, Member};
use super::array::Array;
use super::joint_order;
use crate::figure::{Figure, Listing};
use crate::file::Diagnostic;
use crate::format::Loader;
use crate::format::log::{
    Cells, Column, Coordinate, Headings, Layout, OrderRule, Place, Sheet, Take, listed,
};

const JOINTS: [&str; 6] = [
    "dof_pos",
    "dof_positions",
    "joint_pos",
    "joint_positions",
    "dof",
    "qpos",
];
const JOINT_NAMES: [&str; 2] = ["dof_names", "joint_names"];
const ROOT_POSITIONS: [&str; 3] = ["root_pos", "root_trans_offset", "base_pos"];
const ROOT_ROTATIONS: [&str; 3] = ["root_rot", "root_quat", "base_quat"];
const BODY_POSITIONS: [&str; 2] = ["body_positions", "body_pos_w"];
const BODY_ROTATIONS: [&str; 2] = ["body_rotations", "body_quat_w"];

/// The most names of joints or bodies, and the most bodies that an order is measured against.
const MAX_NAMES: usize = 10_000;
/// How many rows an order is measured on.
const MEASURED_ROWS: usize = 32;
/// In metres. On real takes the right order stays under half of it, and wrong ones are far over.
const MAX_MISFIT: f32 = 0.03;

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
    let (columns, order) = Headings::of(figure).given_or_bare(width, place, loader)?;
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
    let (mut archive, layout) = (Archive::open(path, loader)?, Layout::of(figure));
    let place = &|cause, cure| Diagnostic::new(path, cause, cure);
    let joints = archive.first_of(&JOINTS)?.ok_or_else(|| {
        place(
            format!(
                "it has no array of joint values; its keys are: {}",
                listed(archive.keys())
            ),
            format!("save them under one of: {}", JOINTS.join(", ")),
        )
    })?;
    let (rows, width) = table_shape(&joints, place)?;
    let rate = if loader.options.source_fps.is_some() {
        None
    } else {
        archive.rate()?
    };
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
    let orders = joint_order::candidates(figure, &layout, width);
    let (columns, order) = match (named, &base.positions) {
        (Some(named), _) => named,
        (None, Some(bodies)) if base.is_a_body && !orders.is_empty() => (
            motion.measured_order(&joints, bodies, orders, &layout, loader)?,
            OrderRule::Named,
        ),
        (None, _) if width == layout.joints.len() => {
            (layout.of_channels(&layout.joints), OrderRule::Named)
        }
        (None, _) => layout.columns(width, place)?,
    };
    if columns.iter().any(|column| {
        matches!(
            column.kind.coordinate(),
            Some(Coordinate::Quaternion { .. })
        )
    }) {
        motion.order = if joints.key == "qpos" && order == OrderRule::Guess {
            OrderRule::WFirst
        } else {
            order
        };
    }
    motion.blocks.push(Block {
        member: &joints,
        start: 0,
        columns,
    });
    Ok(vec![motion.take(0..rows, loader)?])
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

fn names(member: &Member) -> Vec<String> {
    (0..member.array.len().min(MAX_NAMES))
        .map(|index| member.array.text(index))
        .collect()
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
    let (names, fault) = (names(&member), &|_: &str, cause, cure| {
        Diagnostic::new(path, cause, cure)
    });
    let mut columns = Vec::new();
    // MuJoCo's tools name a free or a ball joint once, for all of its numbers.
    let whole = |name: &String| {
        figure.node_named(name).filter(|&joint| {
            figure[joint].listing() == Some(Listing::Qpos) && figure[joint].channels().len() > 1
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

/// The arrays that give the base's pose apart from the joints.
#[derive(Default)]
struct Base {
    positions: Option<Member>,
    rotations: Option<Member>,
    /// Whether the arrays hold every body.
    is_a_body: bool,
    /// Which of the bodies it is.
    index: usize,
}

impl Base {
    fn of(archive: &mut Archive<'_>, rows: usize, figure: &Figure) -> Result<Self, Diagnostic> {
        let mut base = Self {
            positions: archive.first_of(&ROOT_POSITIONS)?,
            rotations: archive.first_of(&ROOT_ROTATIONS)?,
            ..Self::default()
        };
        if base.positions.is_none() && base.rotations.is_none() {
            let (positions, rotations) = (
                archive.first_of(&BODY_POSITIONS)?,
                archive.first_of(&BODY_ROTATIONS)?,
            );
            let bodies = positions
                .as_ref()
                .map(|_| archive.first_of(&["body_names"]))
                .transpose()?
                .flatten();
            let index = bodies.and_then(|bodies| {
                names(&bodies)
                    .iter()
                    .position(|name| Some(name.as_str()) == figure.root_link())
            });
            base = Self {
                positions,
                rotations,
                is_a_body: true,
                index: index.unwrap_or(0),
            };
        }
        for (Member { key, array }, size) in base.members() {
            let fits = match array.shape[..] {
                [own_rows, own] => !base.is_a_body && (own_rows, own) == (rows, size),
                [own_rows, bodies, own] => (own_rows, own) == (rows, size) && base.index < bodies,
                _ => false,
            };
            if !fits || array.is_text() {
                let wanted = format!(
                    "({rows}, {}{size})",
                    if base.is_a_body { "bodies, " } else { "" }
                );
                return Err(Diagnostic::new(
                    archive.path,
                    format!("\"{key}\" has the shape {}", array.shape_text()),
                    format!("give it numbers of the shape {wanted}"),
                ));
            }
        }
        Ok(base)
    }

    /// Each array that is there, with how many numbers the base has in a row of it.
    fn members(&self) -> impl Iterator<Item = (&Member, usize)> {
        [(&self.positions, 3), (&self.rotations, 4)]
            .into_iter()
            .filter_map(|(member, size)| Some((member.as_ref()?, size)))
    }

    fn blocks(&self, layout: &Layout<'_>) -> Vec<Block<'_>> {
        let coordinates = |size: usize| {
            if size == 3 {
                &layout.base[..3]
            } else {
                &layout.base[3..]
            }
        };
        self.members()
            .map(|(member, size)| Block {
                member,
                start: self.index * size,
                columns: layout.named(coordinates(size)),
            })
            .collect()
    }

    fn order(&self) -> OrderRule {
        if self.is_a_body {
            OrderRule::WFirst
        } else {
            OrderRule::Guess
        }
    }
}

/// Some columns of an array that has a row for each frame.
#[derive(Clone)]
struct Block<'a> {
    member: &'a Member,
    /// The index of the first of them in a row.
    start: usize,
    columns: Vec<Column>,
}

#[derive(Clone)]
struct Motion<'a> {
    path: &'a Path,
    figure: &'a Figure,
    rows: usize,
    blocks: Vec<Block<'a>>,
    order: OrderRule,
    rate: Option<f64>,
}

impl<'a> Motion<'a> {
    fn take(
        &self,
        rows: impl Iterator<Item = usize>,
        loader: &mut Loader,
    ) -> Result<Take, Diagnostic> {
        let columns: Vec<Column> = self
            .blocks
            .iter()
            .flat_map(|block| block.columns.clone())
            .collect();
        let mut sheet = Sheet::new(self.figure, self.path, &columns);
        let mut row = Row {
            path: self.path,
            index: 0,
            numbers: Vec::new(),
        };
        for index in rows {
            row.index = index;
            row.numbers.clear();
            for Block {
                member: Member { array, .. },
                start,
                columns,
            } in &self.blocks
            {
                let first = index * (array.len() / self.rows) + start;
                row.numbers
                    .extend((first..first + columns.len()).map(|item| array.number(item)));
            }
            sheet.add(&row.numbers, &row, loader)?;
        }
        sheet.into_take(
            self.order,
            self.rate,
            &|cause, cure| Diagnostic::new(self.path, cause, cure),
            loader,
        )
    }

    /// The columns of `joints` in the one of `orders` that puts the links nearest to the `bodies`.
    fn measured_order(
        &self,
        joints: &'a Member,
        bodies: &Member,
        orders: Vec<joint_order::Order>,
        layout: &Layout<'_>,
        loader: &mut Loader,
    ) -> Result<Vec<Column>, Diagnostic> {
        let rows: Vec<usize> = (0..self.rows)
            .step_by(self.rows.div_ceil(MEASURED_ROWS))
            .collect();
        let count = bodies.array.shape[1];
        let positions = |row: usize| -> Vec<_> {
            let body = |body: usize| {
                DVec3::from(
                    [0, 1, 2].map(|axis| bodies.array.number(3 * (row * count + body) + axis)),
                )
                .as_vec3()
            };
            (0..count.min(MAX_NAMES))
                .map(body)
                .filter(|position| position.is_finite())
                .collect()
        };
        let mut best = (f32::INFINITY, String::new(), Vec::new());
        for order in orders {
            let (mut trial, columns) = (self.clone(), layout.of_channels(&order.channels));
            trial.blocks.push(Block {
                member: joints,
                start: 0,
                columns: columns.clone(),
            });
            // A wrong order must raise no warnings.
            let clip = trial
                .take(
                    rows.iter().copied(),
                    &mut Loader::new(loader.options.clone()),
                )?
                .into_clip(self.path, self.figure)?;
            let mut pose = self.figure.rest_pose();
            let misfits = rows.iter().zip(0..).map(|(&row, frame)| {
                clip.apply(frame, &mut pose);
                joint_order::misfit(&pose, &positions(row))
            });
            let misfit = misfits.sum::<f32>() / rows.len() as f32;
            if misfit < best.0 {
                best = (misfit, order.name, columns);
            }
        }
        let (misfit, name, columns) = best;
        let centimeters = 100.0 * misfit;
        if misfit > MAX_MISFIT {
            let cause = format!(
                "it names no joints, and in the best of the usual orders the links are {centimeters:.1} cm from its bodies"
            );
            return Err(Diagnostic::new(
                self.path,
                cause,
                format!(
                    "check that this is its robot, or {}",
                    layout.advice(joints.array.len() / self.rows)
                ),
            ));
        }
        let cause = format!(
            "it names no joints, so their order is measured to be {name}: the links are then {centimeters:.1} cm from its bodies"
        );
        loader.warn(|| {
            Diagnostic::new(
                self.path,
                cause,
                "to give the order yourself, use --columns",
            )
        });
        Ok(columns)
    }
}

struct Row<'a> {
    path: &'a Path,
    index: usize,
    numbers: Vec<f64>,
}

impl Cells for Row<'_> {
    fn text(&self, column: usize) -> String {
        (self.numbers[column] as f32).to_string()
    }

    fn fault(&self, _: usize, cause: String, cure: &str) -> Diagnostic {
        Diagnostic::new(self.path, format!("in row {}, {cause}", self.index), cure)
    }
}
