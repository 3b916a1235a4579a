//! A `use`: which composite or file it places, how many times, and under which names.

use glam::{UVec3, Vec3};

use super::Result;
use super::assembly::Assembly;
use super::catalog::{Catalog, Original};
use super::expansion::Expansion;
use super::field::{Field, Table};
use super::vocabulary::{LOOK, PLACEMENT, READING, USE};
use crate::clip::Clip;
use crate::figure::{Figure, MAX_NODES};
use crate::scene::Scene;

pub(super) struct Use<'a> {
    pub(super) table: Table<'a>,
    pub(super) original: Original,
    pub(super) prefix: String,
    crowd: Option<Crowd>,
}

/// Copies on a grid that is centred on the use's position.
struct Crowd {
    count: UVec3,
    spacing: Vec3,
    /// Seconds from the start of one copy's clip to the start of the next one's.
    stagger: f64,
}

/// One copy of the original.
pub(super) struct PlacedCopy {
    /// The name of the part that carries it, if it needs one.
    pub(super) name: String,
    pub(super) prefix: String,
    pub(super) offset: Vec3,
}

impl<'a> Use<'a> {
    /// `own_names` are those of the nodes and clips of its section, sorted.
    pub(super) fn read(
        field: Field<'a>,
        own_names: &[&str],
        catalog: &mut Catalog,
    ) -> Result<Self> {
        let table = field.table_of(&[USE, READING, PLACEMENT, LOOK])?;
        table.only_with("file", READING)?;

        let prefix = table.read("prefix", Field::text)?;
        let prefix = prefix.map_or_else(|| format!("{}_", field.key), str::to_owned);
        let prefixed =
            own_names[own_names.partition_point(|&name| name < prefix.as_str())..].iter();
        let original = catalog.find(
            table,
            prefixed
                .map_while(|name| Some(name.strip_prefix(&prefix)?.to_owned()))
                .collect(),
        )?;
        table.only_with("count", &["spacing", "stagger"])?;
        let crowd = table.read("count", |count| Crowd::read(count, table))?;
        Ok(Self {
            table,
            original,
            prefix,
            crowd,
        })
    }

    /// The file that it uses, if it uses one.
    pub(super) fn scene(&self) -> Option<&Scene> {
        match &self.original {
            Original::File(file) => Some(&file.scene),
            Original::Composite(_) => None,
        }
    }

    pub(super) fn assembly<'b>(&'b self, composites: &'b [Option<Assembly>]) -> &'b Assembly {
        match &self.original {
            Original::File(file) => &file.assembly,
            Original::Composite(index) => {
                composites[*index].as_ref().expect("inner ones come first")
            }
        }
    }

    /// Whether each copy needs a part of its own, to carry its placement.
    pub(super) fn is_placed(&self) -> bool {
        self.crowd.is_some() || self.table.any_of(PLACEMENT).is_some()
    }

    fn copies(&self) -> usize {
        let counts = self.crowd.iter().flat_map(|crowd| crowd.count.to_array());
        counts.fold(1, |copies, count| copies.saturating_mul(count as usize))
    }

    pub(super) fn expansion(&self, composites: &[Expansion]) -> Expansion {
        let mut each = match &self.original {
            Original::File(file) => file.expansion,
            Original::Composite(index) => composites[*index],
        };
        each = each.prefixed(self.prefix.len());
        if self.is_placed() {
            each = each + Expansion::bare_node(self.table.field.key.len());
        }
        each * self.copies()
    }

    /// In a crowd, copy 3 of `use.row` is `row_3`, and its knee is `row_3_knee`.
    pub(super) fn instances(&self) -> impl Iterator<Item = PlacedCopy> {
        let (name, prefix) = (self.table.field.key, &self.prefix);
        (0..self.copies()).map(move |index| match &self.crowd {
            None => PlacedCopy {
                name: name.to_owned(),
                prefix: prefix.clone(),
                offset: Vec3::ZERO,
            },
            Some(crowd) => PlacedCopy {
                name: format!("{name}_{}", index + 1),
                prefix: format!("{prefix}{}_", index + 1),
                offset: crowd.offset(index as u32),
            },
        })
    }

    /// Retargets `clip` from the original to its copies in `figure`, whose channels begin at
    /// `firsts`.
    pub(super) fn import_clip(
        &self,
        clip: &Clip,
        firsts: &[usize],
        figure: &Figure,
    ) -> Result<Clip> {
        let Some(crowd) = &self.crowd else {
            return Ok(clip.shifted(figure, &self.prefix, firsts[0]));
        };
        let copies = self
            .instances()
            .zip(firsts)
            .zip(0..)
            .map(|((instance, &first), index)| {
                (
                    clip.shifted(figure, &instance.prefix, first),
                    crowd.stagger * f64::from(index),
                )
            });
        Clip::builder(&format!("{}{}", self.prefix, clip.name()))
            .fps(clip.fps())
            .all_together(copies.collect())
            .build(figure)
            .map_err(|error| self.table.field.error(error.cause, error.cure))
    }
}

impl Crowd {
    fn read(count: Field, table: Table) -> Result<Self> {
        let along = |field: Field| field.whole(1..=MAX_NODES as u32);
        Ok(Self {
            count: match count.as_list() {
                Some(_) => count.spread("[along x, along y, along z]", along)?.into(),
                None => UVec3::new(along(count)?, 1, 1),
            },
            spacing: table.require("spacing")?.factors()?,
            stagger: table.read("stagger", Field::not_negative)?.unwrap_or(0.0),
        })
    }

    /// Copies run along X first, then Y, then Z.
    fn offset(&self, index: u32) -> Vec3 {
        let UVec3 { x, y, .. } = self.count;
        let cell = UVec3::new(index % x, index / x % y, index / x / y);
        (cell.as_vec3() - (self.count - 1).as_vec3() / 2.0) * self.spacing
    }
}
