//! The arrays of an `.npz` that give the pose of a robot's base.

use super::archive::{Archive, Member};
use super::motion::Block;
use crate::figure::Figure;
use crate::file::Diagnostic;
use crate::format::log::{Layout, OrderRule};

const ROOT_POSITIONS: [&str; 3] = ["root_pos", "root_trans_offset", "base_pos"];
const ROOT_ROTATIONS: [&str; 3] = ["root_rot", "root_quat", "base_quat"];
pub(super) const BODY_POSITIONS: [&str; 2] = ["body_positions", "body_pos_w"];
const BODY_ROTATIONS: [&str; 2] = ["body_rotations", "body_quat_w"];

/// The arrays that give the base's pose apart from the joints.
#[derive(Default)]
pub(super) struct Base {
    positions: Option<Member>,
    rotations: Option<Member>,
    /// Whether the arrays hold every body.
    is_a_body: bool,
    /// Which of the bodies it is.
    index: usize,
}

impl Base {
    pub(super) fn of(
        archive: &mut Archive<'_>,
        rows: usize,
        figure: &Figure,
    ) -> Result<Self, Diagnostic> {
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
                bodies
                    .names()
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

    pub(super) fn blocks(&self, layout: &Layout<'_>) -> Vec<Block<'_>> {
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

    pub(super) fn order(&self) -> OrderRule {
        if self.is_a_body {
            OrderRule::WFirst
        } else {
            OrderRule::Guess
        }
    }
}
