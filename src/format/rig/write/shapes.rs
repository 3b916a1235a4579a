//! Writes shapes as their parameters, and the materials that they share.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::PathBuf;

use glam::{Mat4, Vec3};

use super::syntax::{TableText, color, column, list, number, numbers, text};
use crate::figure::Transform;
use crate::file::WriteError;
use crate::format::rig::paths::reference;
use crate::shape::{Form, Material, Ring, Shading, Shape};

pub(in crate::format) const LOOSE_TEXTURE: &str = "a texture that is not a mesh file's own";

pub(super) struct Shapes {
    /// The rig's folder, which mesh paths are relative to.
    folder: PathBuf,
    /// The materials that are more than a colour. `known` maps the text of each to its index.
    materials: Vec<TableText>,
    known: HashMap<String, usize>,
    has_loose_texture: bool,
    has_loose_mesh: bool,
}

impl Shapes {
    pub(super) fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            materials: Vec::new(),
            known: HashMap::new(),
            has_loose_texture: false,
            has_loose_mesh: false,
        }
    }

    /// Adds a node's shapes to its table.
    pub(super) fn add(
        &mut self,
        table: &mut TableText,
        shapes: &[Shape],
    ) -> Result<(), WriteError> {
        let (loose, shapes): (Vec<&Shape>, Vec<&Shape>) = shapes
            .iter()
            .partition(|shape| *shape.form == Form::Triangles);
        self.has_loose_mesh |= !loose.is_empty();
        let placed = |shape: &Shape| {
            let (mut entries, matrix) = (TableText::default(), shape.shape_to_node);
            self.add_one(&mut entries, shape)?;
            entries.add_placement(&[Transform::Multiply(matrix)], matrix);
            Ok(entries.inline())
        };
        match shapes[..] {
            [] => {}
            [only] if only.shape_to_node == Mat4::IDENTITY => self.add_one(table, only)?,
            _ => {
                let items: Result<Vec<String>, WriteError> =
                    shapes.into_iter().map(placed).collect();
                table.add("shapes", column(items?));
            }
        }
        Ok(())
    }

    fn add_one(&mut self, entries: &mut TableText, shape: &Shape) -> Result<(), WriteError> {
        self.add_form(entries, &shape.form)?;
        entries.add_if(
            shape.size != Vec3::ONE,
            "size",
            numbers(shape.size.to_array()),
        );
        let shading = match shape.shading {
            Shading::Natural => None,
            Shading::Flat => Some("flat"),
            Shading::Smooth => Some("smooth"),
        };
        entries.add_some("shading", shading.map(text));
        self.add_material(entries, &shape.material);
        if let Some(bone) = &shape.bone {
            let mut table = TableText::default();
            table.add("child", text(&bone.child));
            table.add("at", numbers(bone.tip.to_array()));
            entries.add("bone", table.inline());
        }
        Ok(())
    }

    fn add_form(&self, entries: &mut TableText, form: &Form) -> Result<(), WriteError> {
        let sides = |sides: &u32| ("sides", sides.to_string());
        let details = match form {
            Form::File(path) => {
                entries.add("mesh", text(&reference(path, &self.folder)?));
                return Ok(());
            }
            Form::Triangles => unreachable!("`add` leaves these out"),
            Form::Box { radius: 0.0 } => vec![],
            Form::Box { radius } => vec![("radius", number(*radius))],
            Form::Sphere { slices, stacks } => vec![sides(slices), ("stacks", stacks.to_string())],
            Form::Cylinder { sides: count } => vec![sides(count)],
            Form::Cone { sides: count } => vec![sides(count)],
            Form::Capsule { sides: count } => vec![sides(count)],
            Form::Ellipse { sides: count } => vec![sides(count)],
            Form::Torus {
                sides: count,
                tube_sides,
            } => vec![sides(count), ("tube_sides", tube_sides.to_string())],
            Form::Polygon {
                outline, thickness, ..
            } => {
                let outline = list(outline.iter().map(|corner| numbers(corner.to_array())));
                vec![("outline", outline), ("thickness", number(*thickness))]
            }
            Form::Wedge { top, bottom } => {
                vec![("rings", list([top, bottom].map(ring)))]
            }
            Form::Tube {
                rings,
                sides: count,
                closed,
            } => {
                let rings = ("rings", list(rings.iter().map(ring)));
                vec![rings, sides(count), ("closed", format!("{closed:?}"))]
            }
        };
        entries.add("shape", text(form.name()));
        for (key, value) in details {
            entries.add(key, value);
        }
        Ok(())
    }

    fn add_material(&mut self, entries: &mut TableText, material: &Material) {
        self.has_loose_texture |= material.texture.is_some();
        let plain = Material::from(material.color);
        if *material == plain {
            return entries.add_if(plain != Material::default(), "color", color(plain.color));
        }
        let mut table = TableText::default();
        table.add("color", color(material.color));
        table.add_some("back_color", material.back_color.map(color));
        table.add("shininess", number(material.shininess));
        table.add_if(
            material.emission != plain.emission,
            "emission",
            color(material.emission),
        );
        table.add_if(
            material.opacity != plain.opacity,
            "opacity",
            number(material.opacity),
        );
        let index = self.known.entry(table.inline()).or_insert_with(|| {
            self.materials.push(table);
            self.materials.len() - 1
        });
        entries.add("material", text(&material_name(*index)));
    }

    pub(super) fn write_materials(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut materials = self.materials.iter().enumerate();
        materials
            .try_for_each(|(index, table)| table.write_as(out, "material", &material_name(index)))
    }

    pub(super) fn losses(&self) -> Vec<String> {
        let losses = [
            (
                self.has_loose_mesh,
                "a mesh that is not in a file of its own, such as a character's",
            ),
            (self.has_loose_texture, LOOSE_TEXTURE),
        ];
        losses
            .into_iter()
            .filter(|&(is_lost, _)| is_lost)
            .map(|(_, what)| what.to_owned())
            .collect()
    }
}

fn material_name(index: usize) -> String {
    format!("material_{}", index + 1)
}

fn ring(ring: &Ring) -> String {
    let mut entries = TableText::default();
    entries.add("at", numbers(ring.center.to_array()));
    entries.add("size", numbers([ring.width, ring.depth]));
    entries.inline()
}
