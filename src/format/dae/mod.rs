//! COLLADA, as ROS reads it: lengths are scaled by its `unit`, and its `up_axis` is ignored.

mod effect;
mod geometry;

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Mat4, Vec3};

use crate::format::mesh::MeshFile;
use crate::format::scene_graph::{self, Branch};

use crate::file::xml::{self, Element};
use crate::file::{Diagnostic, number};
use crate::format::detect::Confidence;
use crate::format::{Format, Reader};
use crate::shape::{Material, Surface};
use geometry::{TriangleGroup, UvSets};

pub(super) static DAE: Format = Format {
    name: "COLLADA",
    extensions: &["dae"],
    recognise: |head| Confidence::Certain.when(head.xml_root() == Some("collada")),
    reader: Reader::Mesh {
        recognise: |head, _| Confidence::Likely.when(head.text.trim_ascii_start().starts_with('<')),
        read,
        is_in_meters: true,
    },
    writer: None,
};

fn read(bytes: Vec<u8>, file: &mut MeshFile<'_>) -> Result<Vec<Surface>, Diagnostic> {
    xml::parse(file.text(bytes), |root| {
        let library = Library::of(root);
        let named = root.child("scene").and_then(|scene| {
            library.target("visual_scene", scene.child("instance_visual_scene")?, "url")
        });
        let scene = named.or_else(|| root.find("visual_scene"));
        let meter = root
            .child("asset")
            .and_then(|asset| asset.child("unit")?.attribute("meter"));
        let meter = meter
            .and_then(|meter| number::recorded(meter.trim_ascii()))
            .filter(|&meter| meter > 0.0);
        let (path, to_meters) = (
            file.path,
            Mat4::from_scale(Vec3::splat(meter.unwrap_or(1.0) as f32)),
        );
        let mut reader = SceneReader {
            library,
            file,
            geometries: HashMap::new(),
            materials: HashMap::new(),
        };
        scene_graph::flatten(path, scene.as_slice(), to_meters, |node| {
            reader.branch(node)
        })
    })
}

/// Elements by their kind and id. Real files repeat ids, and then the first wins.
struct Library<'a>(HashMap<(&'a str, &'a str), Element<'a>>);

impl<'a> Library<'a> {
    fn of(scope: Element<'a>) -> Self {
        let mut by_id = HashMap::new();
        for element in scope.descendants() {
            if let Some(id) = element.attribute("id") {
                by_id.entry((element.local_name(), id)).or_insert(element);
            }
        }
        Self(by_id)
    }

    fn get(&self, kind: &'a str, url: &'a str) -> Option<Element<'a>> {
        self.0
            .get(&(kind, url.strip_prefix('#').unwrap_or(url)))
            .copied()
    }

    /// The element of `kind` that an attribute of `from` points to.
    fn target(&self, kind: &'a str, from: Element<'a>, attribute: &str) -> Option<Element<'a>> {
        self.get(kind, from.attribute(attribute)?)
    }
}

struct SceneReader<'a, 'r, 'p> {
    library: Library<'a>,
    file: &'r mut MeshFile<'p>,
    /// Keyed by the mesh, and by the sets of texture coordinates that its instance binds.
    geometries: HashMap<(Element<'a>, UvSets<'a>), Vec<TriangleGroup<'a>>>,
    materials: HashMap<Element<'a>, Option<Arc<Material>>>,
}

impl<'a> SceneReader<'a, '_, '_> {
    fn branch(&mut self, node: Element<'a>) -> Result<Branch<Element<'a>>, Diagnostic> {
        let mut branch = Branch {
            node_to_parent: Mat4::IDENTITY,
            surfaces: Vec::new(),
            children: Vec::new(),
        };
        for child in node.children() {
            let library = &self.library;
            let geometry = match child.local_name() {
                "instance_geometry" => library.target("geometry", child, "url"),
                // A skinned mesh is drawn in its bind pose.
                "instance_controller" => library
                    .target("controller", child, "url")
                    .and_then(|own| library.target("geometry", own.child("skin")?, "source")),
                _ => None,
            };
            match child.local_name() {
                "node" => branch.children.push(child),
                "instance_node" => branch.children.extend(library.target("node", child, "url")),
                "matrix" | "translate" | "rotate" | "scale" => {
                    branch.node_to_parent *= transform(child)?
                }
                _ => {}
            }
            if let Some(mesh) = geometry.and_then(|geometry| geometry.child("mesh"))
                && branch.surfaces.len() <= crate::figure::MAX_MESHES
            {
                self.place(mesh, child, &mut branch.surfaces)?;
            }
        }
        Ok(branch)
    }

    /// For an `instance_material`, its symbol and the set of coordinates that its texture uses.
    fn uv_set(&self, binding: Element<'a>) -> Option<(&'a str, &'a str)> {
        let symbol = binding.attribute("symbol")?;
        let name = effect::uv_name(
            self.library.target("material", binding, "target")?,
            &self.library,
        );
        let input = binding
            .all("bind_vertex_input")
            .find(|input| input.attribute("semantic") == name)?;
        Some((symbol, input.attribute("input_set")?))
    }

    /// Adds the groups of `mesh`, with the materials that `instance` binds to them.
    fn place(
        &mut self,
        mesh: Element<'a>,
        instance: Element<'a>,
        surfaces: &mut Vec<Surface>,
    ) -> Result<(), Diagnostic> {
        let key = (
            mesh,
            instance
                .descendants()
                .filter_map(|binding| self.uv_set(binding))
                .collect(),
        );
        if !self.geometries.contains_key(&key) {
            self.geometries
                .insert(key.clone(), geometry::groups(mesh, &key.1, self.file)?);
        }
        let bindings = instance
            .descendants()
            .filter_map(|bind| bind.attribute("symbol").zip(bind.attribute("target")));
        let bindings: HashMap<&str, &str> = bindings.collect();
        for group in &self.geometries[&key] {
            let target = group
                .symbol
                .map(|symbol| bindings.get(symbol).copied().unwrap_or(symbol));
            let material = target
                .and_then(|target| self.library.get("material", target))
                .and_then(|element| {
                    let read = || effect::material(element, &self.library, self.file);
                    self.materials.entry(element).or_insert_with(read).clone()
                });
            let fits =
                |material: &Arc<Material>| material.texture.is_none() || !group.mesh.uvs.is_empty();
            surfaces.push(Surface::new(Arc::clone(&group.mesh), material.filter(fits)));
        }
        Ok(())
    }
}

fn transform(element: Element<'_>) -> Result<Mat4, Diagnostic> {
    let numbers = floats(element)?;
    Ok(match (element.local_name(), &numbers[..]) {
        ("matrix", rows) if rows.len() == 16 => {
            let mut columns = Mat4::from_cols_slice(rows);
            columns.w_axis = glam::Vec4::W;
            columns.transpose()
        }
        ("translate", &[x, y, z]) => Mat4::from_translation(Vec3::new(x, y, z)),
        ("scale", &[x, y, z]) => Mat4::from_diagonal(Vec3::new(x, y, z).extend(1.0)),
        ("rotate", &[x, y, z, degrees]) => {
            let axis = Vec3::new(x, y, z).try_normalize();
            axis.map_or(Mat4::IDENTITY, |axis| {
                Mat4::from_axis_angle(axis, degrees.to_radians())
            })
        }
        (name, _) => {
            return Err(element.fault(
                format!("this <{name}> has {} numbers", numbers.len()),
                "export the mesh again",
            ));
        }
    })
}

fn floats(element: Element<'_>) -> Result<Vec<f32>, Diagnostic> {
    list(element, |word| {
        number::recorded(word).map(|value| value as f32)
    })
}

fn list<T>(element: Element<'_>, parse: impl Fn(&str) -> Option<T>) -> Result<Vec<T>, Diagnostic> {
    let fault = |word| {
        element.fault(
            format!("\"{word}\" is not a number that belongs here"),
            "export the mesh again",
        )
    };
    element
        .words()
        .map(|word| parse(word).ok_or_else(|| fault(word)))
        .collect()
}
