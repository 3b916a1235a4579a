//! The joints, parts, uses and clips of a rig or of one composite, as they stand in the file.

use super::assembly::Assembly;
use super::catalog::{Catalog, Original};
use super::expansion::Expansion;
use super::field::{Field, Table};
use super::order::{Needs, innermost_first};
use super::uses::Use;
use super::vocabulary::{BODY, FORM, JOINT, LOOK, NODE, PLACEMENT, SHAPE};
use super::{Context, Result};
use crate::figure::{Channel, NodeKind};
use crate::format::Loader;
use crate::scene::Scene;

pub(super) enum Member<'a> {
    Node(NodeKind, Table<'a>),
    Use(Use<'a>),
}

impl<'a> Member<'a> {
    pub(super) fn table(&self) -> Table<'a> {
        match self {
            Self::Node(_, table) => *table,
            Self::Use(placed) => placed.table,
        }
    }
}

pub(super) struct Body<'a> {
    pub(super) field: Field<'a>,
    /// In file order, whatever their kind.
    pub(super) members: Vec<Member<'a>>,
    pub(super) clips: Vec<Field<'a>>,
}

impl<'a> Body<'a> {
    fn read(table: Table<'a>, catalog: &mut Catalog) -> Result<Self> {
        let mut members = Vec::new();
        for field in table.named("joint")? {
            let keys = [
                NODE,
                PLACEMENT,
                &Channel::STANDARD,
                JOINT,
                SHAPE,
                FORM,
                LOOK,
            ];
            members.push(Member::Node(NodeKind::Joint, field.table_of(&keys)?));
        }
        for field in table.named("part")? {
            members.push(Member::Node(NodeKind::Part, part(field)?));
        }
        for field in table.named("use")? {
            members.push(Member::Use(Use::read(field, catalog)?));
        }
        members.sort_by_cached_key(|member| member.table().field.position());
        Ok(Self {
            field: table.field,
            members,
            clips: table.named("clip")?,
        })
    }

    pub(super) fn is_composite(&self) -> bool {
        !self.field.key.is_empty()
    }

    fn uses(&self) -> impl Iterator<Item = &Use<'a>> {
        self.members.iter().filter_map(|member| match member {
            Member::Use(placed) => Some(placed),
            Member::Node(..) => None,
        })
    }

    /// The file that this body carries on from: the first that it uses with an empty prefix.
    pub(super) fn continued(&self) -> Option<&Scene> {
        self.uses()
            .filter(|placed| placed.prefix.is_empty())
            .find_map(Use::scene)
    }

    /// The file that lends its axes and rate: the one that is continued, or, for a body with no
    /// nodes of its own, the first that it uses.
    pub(super) fn inherited(&self) -> Option<&Scene> {
        let only_uses = self.uses().count() == self.members.len();
        self.continued()
            .or(self.uses().find_map(Use::scene).filter(|_| only_uses))
    }

    /// For a body with no clips of its own, the name here of the clip that a used file plays.
    pub(super) fn borrowed_clip(&self) -> Option<String> {
        let played = |placed: &Use| Some(placed.prefix.clone() + placed.scene()?.clip()?.name());
        self.uses()
            .find_map(played)
            .filter(|_| self.clips.is_empty())
    }

    fn needs(&self) -> Needs<'a> {
        let composite = |placed: &Use<'a>| match placed.original {
            Original::Composite(index) => Some((index, placed.table.get("composite")?)),
            Original::File(_) => None,
        };
        self.uses().filter_map(composite).collect()
    }

    /// `composites` has the expansion of each that this body uses.
    fn expansion(&self, composites: &[Expansion], built: Expansion) -> Result<Expansion> {
        let clips = self.clips.iter().map(|&clip| Expansion::clip(clip));
        let mut total = clips.fold(Expansion::default(), |total, clip| total + clip);
        for member in &self.members {
            total = total
                + match member {
                    Member::Node(_, table) => Expansion::node(*table),
                    Member::Use(placed) => placed.expansion(composites),
                };
            total.check(built, member.table().field)?;
        }
        Ok(total)
    }
}

fn part(field: Field<'_>) -> Result<Table<'_>> {
    let table = field.table()?;
    if let Some(channel) = table.any_of(&Channel::STANDARD).or(table.any_of(JOINT)) {
        let cure = format!(
            "make it [joint.{}], or turn it with rotate = [x, y, z]",
            field.key
        );
        return Err(channel.fault("is for channels, and a part has none", cure));
    }
    field.table_of(&[NODE, PLACEMENT, SHAPE, FORM, LOOK])
}

/// Every composite of a file, and last the file's own body.
pub(super) struct Bodies<'a>(Vec<Body<'a>>);

impl<'a> Bodies<'a> {
    pub(super) fn read(top: Table<'a>, loader: &mut Loader) -> Result<Self> {
        let fields = top.named("composite")?;
        let mut catalog = Catalog::new(&fields, loader);
        let tables = fields
            .iter()
            .map(|field| field.table_of(&[BODY]))
            .chain([Ok(top)]);
        let bodies = tables.map(|table| Body::read(table?, &mut catalog));
        bodies.collect::<Result<_>>().map(Self)
    }

    pub(super) fn main(&self) -> &Body<'a> {
        &self.0[self.0.len() - 1]
    }

    /// Builds each composite once, and from them the file's own body.
    pub(super) fn assemble(&self, context: &mut Context<'a>) -> Result<Assembly> {
        let Self(bodies) = self;
        let needs: Vec<Needs> = bodies.iter().map(Body::needs).collect();
        let order = innermost_first("composite", &needs, |index| bodies[index].field.key)?;

        let mut expansions = vec![Expansion::default(); bodies.len()];
        let mut built = Expansion::default();
        for &index in &order {
            expansions[index] = bodies[index].expansion(&expansions, built)?;
            built = built + expansions[index];
        }

        let mut assemblies: Vec<Option<Assembly>> = vec![None; bodies.len()];
        for index in order {
            assemblies[index] = Some(Assembly::build(&bodies[index], &assemblies, context)?);
        }
        Ok(assemblies
            .pop()
            .flatten()
            .expect("the order holds every body"))
    }
}
