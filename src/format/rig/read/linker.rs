//! Builds a section into a figure and its clips.
//!
//! A node that is placed in the containing box needs its parent's position in that box, and the
//! parent may come later in the file. So a section with such nodes is linked twice: once to learn
//! the tree, and again with every node's position in the box known.

use glam::{Vec3, vec3};

use super::context::Context;
use super::field::{Field, Table};
use super::placement::{Placement, is_in_box};
use super::section::{Member, Section, Sections};
use super::uses::Use;
use super::{Result, channels, clips, shapes, warnings};

use super::assembly::Assembly;
use super::expansion::Expansion;
use super::order::{Dependencies, innermost_first};
use crate::figure::{
    BuildError, Figure, FigureBuilder, Graft, Node, NodeBuilder, NodeKind, Parent,
};
use crate::file::Diagnostic;
use crate::shape::Shape;

/// Builds each composite once, and from them the file's own section.
pub(super) fn assemble<'a>(sections: &Sections<'a>, context: &mut Context<'a>) -> Result<Assembly> {
    let Sections(sections) = sections;
    let dependencies: Vec<Dependencies> = sections.iter().map(Section::dependencies).collect();
    let order = innermost_first("composite", &dependencies, |index| {
        sections[index].field.key
    })?;

    let mut expansions = vec![Expansion::default(); sections.len()];
    let mut built = Expansion::default();
    for &index in &order {
        expansions[index] = sections[index].expansion(&expansions, built)?;
        built = built + expansions[index];
    }

    let mut assemblies: Vec<Option<Assembly>> = vec![None; sections.len()];
    for index in order {
        assemblies[index] = Some(build(&sections[index], &assemblies, context)?);
    }
    Ok(assemblies
        .pop()
        .flatten()
        .expect("the order holds every section"))
}

/// `composites` must already contain every composite that `section` uses.
fn build<'a>(
    section: &Section<'a>,
    composites: &[Option<Assembly>],
    context: &mut Context<'a>,
) -> Result<Assembly> {
    let (mut assembly, mut grafts) = Linker::new(composites, None).link(section, context)?;
    if assembly.box_positions.is_some() {
        (assembly, grafts) = Linker::new(composites, Some(&assembly)).link(section, context)?;
    }
    let mut imported = Vec::new();
    for (placed, firsts) in grafts {
        for clip in &placed.assembly(composites).clips {
            imported.push((
                placed.import_clip(clip, &firsts, &assembly.figure)?,
                placed.table.field,
            ));
        }
    }
    assembly.clips = clips::read(&section.clips, imported, &assembly.figure, context)?;
    Ok(assembly)
}

/// Each use, with the index of the first channel of each of its copies.
type Grafts<'a, 'b> = Vec<(&'b Use<'a>, Vec<usize>)>;

struct Linker<'a, 'c> {
    composites: &'c [Option<Assembly>],
    /// The result of the first pass.
    draft: Option<&'c Assembly>,
    builder: FigureBuilder,
    /// For each node, its table and its position in the box (`None` if that is its parent's).
    nodes: Vec<(Table<'a>, Option<Vec3>)>,
    uses_box: bool,
}

impl<'a, 'c> Linker<'a, 'c> {
    fn new(composites: &'c [Option<Assembly>], draft: Option<&'c Assembly>) -> Self {
        Self {
            composites,
            draft,
            builder: Figure::builder(),
            nodes: Vec::new(),
            uses_box: false,
        }
    }

    fn link<'b>(
        mut self,
        section: &'b Section<'a>,
        context: &mut Context<'a>,
    ) -> Result<(Assembly, Grafts<'a, 'b>)> {
        let mut grafts = Vec::new();
        for member in &section.members {
            warnings::of_matrix(member.table(), context.loader);
            match member {
                Member::Node(kind, table) => self.add_node(*kind, *table, context)?,
                Member::Use(placed) => grafts.push((placed, self.add_use(placed, context)?)),
            }
        }
        warnings::of_mirrored_uses(
            grafts.iter().map(|(placed, _)| placed.table),
            context.loader,
        );
        let figure = self.builder.build().map_err(|mut error| {
            let (table, _) = self.nodes[error.node.index()];
            let parent = table.get("parent").and_then(Field::as_text);
            let is_outside = |name: &str| self.nodes.iter().all(|(own, _)| own.field.key != name);
            let is_about_parent = error.key.as_deref() == Some("parent");
            if section.is_composite() && is_about_parent && parent.is_some_and(is_outside) {
                error.cure = "name a node of this composite; to attach all of it to \
                    another, put parent on its use"
                    .to_owned();
            }
            located(error, table)
        })?;
        let figure = figure.with_angle_unit(context.angle_unit);
        let box_positions = self.uses_box.then(|| {
            let mut box_positions = vec![Vec3::ZERO; self.nodes.len()];
            for node in figure.depth_first() {
                let above = figure[node]
                    .parent()
                    .map(|parent| box_positions[parent.index()]);
                box_positions[node.index()] =
                    self.nodes[node.index()].1.or(above).unwrap_or_default();
            }
            box_positions
        });
        Ok((
            Assembly {
                figure,
                clips: Vec::new(),
                box_positions,
            },
            grafts,
        ))
    }

    /// The parent that `table` names, and its position in the box.
    fn parent(&self, table: Table) -> Result<(Option<Parent>, Vec3)> {
        let name = table.read("parent", Field::text)?;
        let box_position = self.draft.and_then(|draft| {
            Some(draft.box_positions.as_ref()?[draft.figure.node_named(name?)?.index()])
        });
        Ok((name.map(Parent::from), box_position.unwrap_or_default()))
    }

    fn add(
        &mut self,
        node: NodeBuilder,
        parent: Option<Parent>,
        origin: (Table<'a>, Option<Vec3>),
    ) -> Parent {
        self.nodes.push(origin);
        self.builder
            .add(parent.into_iter().fold(node, NodeBuilder::parent))
            .into()
    }

    fn add_node(
        &mut self,
        kind: NodeKind,
        table: Table<'a>,
        context: &mut Context<'a>,
    ) -> Result<()> {
        let (parent, origin) = self.parent(table)?;
        let placement = Placement::read(table, context.containing_box.as_ref(), origin)?;
        let mut node = placement.place(match kind {
            NodeKind::Joint => Node::joint(table.field.key),
            NodeKind::Part => Node::part(table.field.key),
        });
        let channels = channels::read(table)?;
        warnings::of_rest_values(table, &channels, context.loader);
        node = channels.into_iter().fold(node, NodeBuilder::channel);
        let shapes = shapes::read(table, placement.box_position.unwrap_or(origin), context)?;
        node = shapes.into_iter().fold(node, NodeBuilder::shape);
        if table.flag("hidden")? {
            node = node.hidden();
        }
        self.uses_box |= context.containing_box.is_some() && stands_in_box(table);
        self.add(node, parent, (table, placement.box_position));
        Ok(())
    }

    /// Returns the index of the first channel of each copy.
    fn add_use(&mut self, placed: &Use<'a>, context: &Context) -> Result<Vec<usize>> {
        let (table, original) = (placed.table, placed.assembly(self.composites));
        let (parent, origin) = self.parent(table)?;
        let mut placement = Placement::read(table, context.containing_box.as_ref(), origin)?;
        // The original is measured from the box's origin, so an extra part must undo the parent's
        // offset.
        let undoes_offset =
            original.box_positions.is_some() && !placed.is_placed() && origin != Vec3::ZERO;
        if undoes_offset {
            (placement.offset, placement.box_position) = (-origin.as_dvec3(), Some(Vec3::ZERO));
        }
        self.uses_box |= original.box_positions.is_some() || placement.box_position.is_some();

        let (mirrored, look) = (table.flag("mirror")?, context.materials.look(table, None)?);
        let restyle = |shape: Shape| look.iter().cloned().fold(shape, Shape::dressed_in);
        let flip = vec3(if mirrored { -1.0 } else { 1.0 }, 1.0, 1.0);
        let mut firsts = Vec::new();
        for instance in placed.instances() {
            let mut parent = parent.clone();
            if placed.is_placed() || undoes_offset {
                let mut placement = placement.clone();
                placement.offset += instance.offset.as_dvec3();
                let carrier = placement.place(Node::part(&instance.name));
                parent = Some(self.add(carrier, parent, (table, placement.box_position)));
            }
            let graft = Graft::new(&original.figure, &instance.prefix).mirrored(mirrored);
            let grafted = self
                .builder
                .graft_restyled(parent.into_iter().fold(graft, Graft::parent), restyle);
            firsts.push(grafted.map_err(|error| located(error, table))?);
            let box_position = |index: usize| Some(original.box_positions.as_ref()?[index] * flip);
            self.nodes.extend(
                (0..original.figure.nodes().len()).map(|index| (table, box_position(index))),
            );
        }
        Ok(firsts)
    }
}

/// Whether the node, or one of its shapes, is a wedge or is placed in the containing box.
fn stands_in_box(node: Table) -> bool {
    let listed = node
        .get("shapes")
        .and_then(Field::as_list)
        .unwrap_or_default();
    listed
        .into_iter()
        .filter_map(Field::as_table)
        .chain([node])
        .any(|table| {
            let mut points = ["at", "pivot"].into_iter().filter_map(|key| table.get(key));
            table.get("wedge").is_some() || points.any(is_in_box)
        })
}

/// Locates `error` at the key of `table` that caused it.
fn located(error: BuildError, table: Table) -> Diagnostic {
    let key = error.key.as_deref();
    let field = key.and_then(|key| channels::field_of(table, key).or(table.get(key)));
    field.unwrap_or(table.field).error(error.cause, error.cure)
}
