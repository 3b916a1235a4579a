//! Reads the triangles and base colours of the default scene, rotated from Y-up to Z-up.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine2, DVec2, DVec3, Mat4, Quat, Vec3, Vec4};

use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::texture::{Info, WrappingMode};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{self, Index, Root};
use serde_json::{Map, Value, json};

use super::data::{self, Data};
use crate::file::Diagnostic;
use crate::format::material::color;
use crate::format::mesh::MeshFile;
use crate::format::scene_graph::{self, Branch, MAX_TRIANGLES};
use crate::format::texture;
use crate::shape::{AlphaMode, Color, Corners, Face, Material, Sampling, Surface, Texture, Wrap};

pub(super) const Y_UP_TO_Z_UP: Mat4 = Mat4::from_cols(Vec4::X, Vec4::Z, Vec4::NEG_Y, Vec4::W);

/// The extensions that are understood.
const EXTENSIONS: [&str; 3] = [
    "KHR_texture_transform",
    "KHR_mesh_quantization",
    "EXT_texture_webp",
];

pub(super) fn surfaces(bytes: &[u8], file: &mut MeshFile<'_>) -> Result<Vec<Surface>, Diagnostic> {
    let (text, binary) = data::split(bytes).ok_or_else(|| file.broken("the GLB is cut short"))?;
    let root =
        parse(text).map_err(|error| file.broken(format!("the glTF does not parse: {error}")))?;
    if let Some(needed) = root
        .extensions_required
        .iter()
        .find(|name| name.ends_with("_compression"))
    {
        return Err(Diagnostic::new(
            file.path,
            format!("it needs {needed}"),
            "export it without compression",
        ));
    }
    for needed in root
        .extensions_required
        .iter()
        .filter(|name| !EXTENSIONS.contains(&name.as_str()))
    {
        file.warn(
            &format!("it needs {needed}, which manikin does not read"),
            "it is drawn without that",
        );
    }
    const GLOSSY: &str = "KHR_materials_pbrSpecularGlossiness";
    let lists_glossy = |names: &[String]| names.iter().any(|name| name == GLOSSY);
    if lists_glossy(&root.extensions_used) && !lists_glossy(&root.extensions_required) {
        file.warn(
            &format!("the colours and textures of {GLOSSY} are not read"),
            "export it with metallic-roughness materials",
        );
    }
    if !root.animations.is_empty() {
        let cause = "glTF is read as a still mesh, so its animation is ignored";
        file.warn(cause, "to play it, open the file that it was made from");
    }
    let scene = root
        .scene
        .and_then(|scene| root.get(scene))
        .or(root.scenes.first());
    let roots: Vec<usize> = scene
        .iter()
        .flat_map(|scene| &scene.nodes)
        .map(Index::value)
        .collect();
    let (path, data) = (file.path, Data::read(&root, binary, file)?);
    let mut reader = SceneReader {
        root: &root,
        data,
        file,
        meshes: HashMap::new(),
        materials: HashMap::new(),
        images: HashMap::new(),
        corners: 0,
    };
    scene_graph::flatten(path, &roots, Y_UP_TO_Z_UP, |node| reader.branch(node))
}

/// Parses the JSON, after rewriting what is valid but unknown to the `gltf` crate.
fn parse(text: &[u8]) -> serde_json::Result<Root> {
    fn each<'a>(
        root: &'a mut Value,
        list: &str,
    ) -> impl Iterator<Item = &'a mut Map<String, Value>> + use<'a> {
        let items = root.get_mut(list).and_then(Value::as_array_mut);
        items.into_iter().flatten().filter_map(Value::as_object_mut)
    }
    let mut root: Value = serde_json::from_slice(text)?;
    for scene in each(&mut root, "scenes") {
        scene.entry("nodes").or_insert(json!([]));
    }
    for texture in each(&mut root, "textures") {
        let webp = texture
            .get("extensions")
            .and_then(|all| all.pointer("/EXT_texture_webp/source"));
        if let Some(source) = webp.cloned() {
            texture.entry("source").or_insert(source);
        }
    }
    serde_json::from_value(root)
}

struct SceneReader<'a, 'p> {
    root: &'a Root,
    data: Data<'a>,
    file: &'a mut MeshFile<'p>,
    meshes: HashMap<usize, Vec<Surface>>,
    materials: HashMap<usize, Arc<Material>>,
    images: HashMap<usize, Option<Arc<Texture>>>,
    /// Triangle corners read so far. This needs a limit, as many primitives can share an accessor.
    corners: usize,
}

impl SceneReader<'_, '_> {
    fn branch(&mut self, index: usize) -> Result<Branch<usize>, Diagnostic> {
        let node = self
            .root
            .nodes
            .get(index)
            .ok_or_else(|| self.file.broken("it names a node that does not exist"))?;
        let rotation = node
            .rotation
            .and_then(|rotation| Vec4::from(rotation.0).try_normalize())
            .map_or(Quat::IDENTITY, Quat::from_vec4);
        let parts = Mat4::from_scale_rotation_translation(
            node.scale.map_or(Vec3::ONE, Vec3::from),
            rotation,
            node.translation.unwrap_or_default().into(),
        );
        Ok(Branch {
            node_to_parent: node.matrix.as_ref().map_or(parts, Mat4::from_cols_array),
            surfaces: node
                .mesh
                .map(|mesh| self.mesh(mesh))
                .transpose()?
                .unwrap_or_default(),
            children: node.children.iter().flatten().map(Index::value).collect(),
        })
    }

    fn mesh(&mut self, index: Index<json::Mesh>) -> Result<Vec<Surface>, Diagnostic> {
        if let Some(known) = self.meshes.get(&index.value()) {
            return Ok(known.clone());
        }
        let mut surfaces = Vec::new();
        for primitive in self
            .root
            .get(index)
            .iter()
            .flat_map(|mesh| &mesh.primitives)
        {
            let face = match primitive.mode {
                Valid(Mode::Triangles) => Face::Triangles,
                Valid(Mode::TriangleFan) => Face::Fan,
                Valid(Mode::TriangleStrip) => Face::Strip,
                _ => continue,
            };
            // A primitive may have no positions. There is then nothing to draw.
            if !primitive
                .attributes
                .contains_key(&Valid(Semantic::Positions))
            {
                continue;
            }
            let corners = self
                .corners(primitive, face)
                .ok_or_else(|| self.file.broken("its vertices are missing or out of range"))?;
            self.corners += corners.positions.len();
            if self.corners > 3 * MAX_TRIANGLES {
                return Err(self
                    .file
                    .broken("it exceeds the limit of 50,000,000 triangles"));
            }
            let material = primitive
                .material
                .and_then(|material| self.material(material));
            let material = self.tinted(material, primitive);
            surfaces.push(Surface::new(self.file.mesh(corners)?, material));
        }
        self.meshes.insert(index.value(), surfaces.clone());
        Ok(surfaces)
    }

    fn corners(&self, primitive: &Primitive, face: Face) -> Option<Corners> {
        let attribute = |semantic| primitive.attributes.get(&Valid(semantic)).copied();
        let positions = self.data.items(attribute(Semantic::Positions)?)?;
        let paint = primitive.material.and_then(|material| {
            self.root
                .get(material)?
                .pbr_metallic_roughness
                .base_color_texture
                .as_ref()
        });
        let (set, uv_transform) = paint.map_or((0, Affine2::IDENTITY), uv_set_and_transform);
        let uvs = attribute(Semantic::TexCoords(set));
        let uvs = uvs
            .and_then(|uvs| self.data.items(uvs))
            .filter(|uvs| uvs.len() == positions.len());
        let indices: Vec<usize> = match primitive.indices {
            Some(indices) => self
                .data
                .items(indices)?
                .into_iter()
                .map(|[index]| index as usize)
                .collect(),
            None => (0..positions.len()).collect(),
        };
        let mut corners = Corners::default();
        for vertex in face.corners(indices.len()).map(|corner| indices[corner]) {
            corners
                .positions
                .push(DVec3::from(*positions.get(vertex)?).as_vec3());
            corners.uvs.extend(
                uvs.as_ref()
                    .map(|uvs| uv_transform.transform_point2(DVec2::from(uvs[vertex]).as_vec2())),
            );
        }
        Some(corners)
    }

    /// `material` times the mean of the primitive's vertex colours, since a mesh has one colour.
    fn tinted(
        &self,
        material: Option<Arc<Material>>,
        primitive: &Primitive,
    ) -> Option<Arc<Material>> {
        let colors = primitive.attributes.get(&Valid(Semantic::Colors(0)));
        let Some(colors) = colors.and_then(|&colors| self.data.items(colors)) else {
            return material;
        };
        let mean = colors.iter().copied().map(DVec3::from).sum::<DVec3>() / colors.len() as f64;
        let material = material.map_or(Color::WHITE.into(), Arc::unwrap_or_clone);
        Some(Arc::new(Material {
            color: linear_color(material.color.to_linear() * mean.as_vec3()),
            ..material
        }))
    }

    fn material(&mut self, index: Index<json::Material>) -> Option<Arc<Material>> {
        if let Some(known) = self.materials.get(&index.value()) {
            return Some(Arc::clone(known));
        }
        let own = self.root.get(index)?;
        let base = Vec4::from(own.pbr_metallic_roughness.base_color_factor.0);
        let paint = own.pbr_metallic_roughness.base_color_texture.as_ref();
        let source = paint.and_then(|paint| self.root.get(paint.index));
        let texture = source.and_then(|source| self.image(source.source));
        let wrap = source
            .and_then(|source| self.root.get(source.sampler?))
            .map(|sampler| [sampler.wrap_s, sampler.wrap_t].map(wrap));
        let cutoff = own.alpha_cutoff.unwrap_or_default().0;
        let (alpha, opacity) = match own.alpha_mode {
            Valid(json::material::AlphaMode::Blend) => (AlphaMode::Blend, base.w),
            // The cutoff applies to the texture's alpha times the colour's.
            Valid(json::material::AlphaMode::Mask) if base.w >= cutoff => {
                (AlphaMode::Mask(cutoff / base.w.max(f32::MIN_POSITIVE)), 1.0)
            }
            Valid(json::material::AlphaMode::Mask) => (AlphaMode::Opaque, 0.0),
            _ => (AlphaMode::Opaque, 1.0),
        };
        let sampling = Sampling {
            alpha,
            wrap: wrap.unwrap_or_default(),
        };
        let material = Material {
            texture,
            sampling,
            ..linear_color(base.truncate()).into()
        }
        .with_opacity(opacity);
        Some(Arc::clone(
            self.materials
                .entry(index.value())
                .or_insert(Arc::new(material)),
        ))
    }

    fn image(&mut self, index: Index<json::Image>) -> Option<Arc<Texture>> {
        let (image, file) = (self.root.get(index)?, &mut *self.file);
        let read = || {
            let decoded = match &image.uri {
                None => texture::decode(self.data.view(image.buffer_view?)?, file.path),
                Some(uri) => match data::embedded(uri, file) {
                    Some(bytes) => bytes.and_then(|bytes| texture::decode(&bytes, file.path)),
                    None => return file.texture(uri),
                },
            };
            file.optional(decoded)
        };
        self.images
            .entry(index.value())
            .or_insert_with(read)
            .clone()
    }
}

fn linear_color(rgb: Vec3) -> Color {
    color(Color::from_linear(rgb).to_array().into())
}

/// Which set of coordinates a texture uses, and its `KHR_texture_transform`.
fn uv_set_and_transform(paint: &Info) -> (u32, Affine2) {
    let Some(own) = paint
        .extensions
        .as_ref()
        .and_then(|all| all.texture_transform.as_ref())
    else {
        return (paint.tex_coord, Affine2::IDENTITY);
    };
    // The angle is counter-clockwise in the picture, where V points down.
    let matrix = Affine2::from_scale_angle_translation(
        own.scale.0.into(),
        -own.rotation.0,
        own.offset.0.into(),
    );
    (own.tex_coord.unwrap_or(paint.tex_coord), matrix)
}

fn wrap(mode: Checked<WrappingMode>) -> Wrap {
    match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}
