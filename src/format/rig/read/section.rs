//! The joints, parts, uses and clips of a rig or of one composite, as they are written in the file.

use super::Result;
use super::catalog::{Catalog, Original};
use super::expansion::Expansion;
use super::field::{Field, Table};
use super::order::Dependencies;
use super::uses::Use;
use super::vocabulary::{FORM, JOINT, LOOK, NODE, PLACEMENT, SECTION, SHAPE};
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

pub(super) struct Section<'a> {
    pub(super) field: Field<'a>,
    /// In file order, whatever their kind.
    pub(super) members: Vec<Member<'a>>,
    pub(super) clips: Vec<Field<'a>>,
}

impl<'a> Section<'a> {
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
        let (uses, clips) = (table.named("use")?, table.named("clip")?);
        let nodes = members.iter().map(|member| member.table().field);
        let mut own_names: Vec<&str> = nodes
            .chain(clips.iter().copied())
            .map(|field| field.key)
            .collect();
        own_names.sort_unstable();
        for field in uses {
            members.push(Member::Use(Use::read(field, &own_names, catalog)?));
        }
        members.sort_by_cached_key(|member| member.table().field.position());
        Ok(Self {
            field: table.field,
            members,
            clips,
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

    /// The file that this section extends: the first that it uses with an empty prefix.
    pub(super) fn extended(&self) -> Option<&Scene> {
        self.uses()
            .filter(|placed| placed.prefix.is_empty())
            .find_map(Use::scene)
    }

    /// The file whose axes and frame rate are inherited: the one that is extended or, for a section
    /// with no nodes of its own, the first that it uses.
    pub(super) fn inherited(&self) -> Option<&Scene> {
        let only_uses = self.uses().count() == self.members.len();
        self.extended()
            .or(self.uses().find_map(Use::scene).filter(|_| only_uses))
    }

    /// For a section with no clips of its own, the prefixed name of a used file's default clip.
    pub(super) fn borrowed_clip(&self) -> Option<String> {
        let played = |placed: &Use| Some(placed.prefix.clone() + placed.scene()?.clip()?.name());
        self.uses()
            .find_map(played)
            .filter(|_| self.clips.is_empty())
    }

    pub(super) fn dependencies(&self) -> Dependencies<'a> {
        let composite = |placed: &Use<'a>| match placed.original {
            Original::Composite(index) => Some((index, placed.table.get("composite")?)),
            Original::File(_) => None,
        };
        self.uses().filter_map(composite).collect()
    }

    /// The expanded size. `composites` has that of each composite that this section uses.
    pub(super) fn expansion(
        &self,
        composites: &[Expansion],
        built: Expansion,
    ) -> Result<Expansion> {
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
            "make it [joint.{}], or orient it with rotate = [x, y, z]",
            field.key
        );
        return Err(channel.fault("is for channels, and a part has none", cure));
    }
    field.table_of(&[NODE, PLACEMENT, SHAPE, FORM, LOOK])
}

/// Every composite of a file, followed by the file's top level.
pub(super) struct Sections<'a>(pub(super) Vec<Section<'a>>);

impl<'a> Sections<'a> {
    pub(super) fn read(top: Table<'a>, loader: &mut Loader) -> Result<Self> {
        let fields = top.named("composite")?;
        let mut catalog = Catalog::new(&fields, loader);
        let tables = fields
            .iter()
            .map(|field| field.table_of(&[SECTION]))
            .chain([Ok(top)]);
        let sections = tables.map(|table| Section::read(table?, &mut catalog));
        sections.collect::<Result<_>>().map(Self)
    }

    pub(super) fn main(&self) -> &Section<'a> {
        &self.0[self.0.len() - 1]
    }
}
