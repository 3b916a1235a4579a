//! The MTL files of an OBJ: the diffuse colour or texture of each material, and its opacity.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::file::number;
use crate::format::material::diffuse;
use crate::format::mesh::MeshFile;
use crate::shape::{AlphaMode, Material, Sampling, Wrap};

#[derive(Default)]
pub(super) struct MtlMaterial {
    pub(super) name: String,
    color: Option<Vec3>,
    opacity: Option<f32>,
    map: Option<TextureMap>,
    /// The file of `map_d`.
    opacity_map: Option<String>,
}

/// A `map_` statement.
struct TextureMap {
    file: String,
    scale: Vec2,
    offset: Vec2,
    wrap: Wrap,
}

/// Reads the files that one `mtllib` names: one whose name has spaces in it, or several.
pub(super) fn read(names: &str, file: &mut MeshFile<'_>) -> Vec<MtlMaterial> {
    let words = || names.split_ascii_whitespace();
    let is_a_list = file.find(names).is_err() && words().any(|name| file.find(name).is_ok());
    let names: Vec<&str> = if is_a_list {
        words().collect()
    } else {
        vec![names]
    };
    // A renamed OBJ still refers to the old MTL name, so fall back on the OBJ's own name.
    let same_name = Some(file.path.with_extension("mtl")).filter(|path| file.store.is_file(path));
    let mut materials = Vec::new();
    for name in names {
        let path = file
            .find(name)
            .or_else(|error| same_name.clone().ok_or(error));
        if let Some(source) = file.optional(path.and_then(|path| file.store.text(&path))) {
            parse(&source.text, &mut materials);
        }
    }
    materials
}

/// Skips any invalid line.
fn parse(text: &str, materials: &mut Vec<MtlMaterial>) {
    for line in text.lines() {
        let (mut words, argument) = (line.split_ascii_whitespace(), argument(line));
        let keyword = words.next().unwrap_or_default().to_ascii_lowercase();
        let numbers: Vec<f32> = words
            .map_while(number::recorded)
            .map(|number| number as f32)
            .collect();
        match (keyword.as_str(), materials.last_mut(), &numbers[..]) {
            ("newmtl", ..) => materials.push(MtlMaterial {
                name: argument.to_owned(),
                ..Default::default()
            }),
            ("kd", Some(material), &[red, green, blue, ..]) => {
                material.color = Some(Vec3::new(red, green, blue))
            }
            ("kd", Some(material), &[grey]) => material.color = Some(Vec3::splat(grey)),
            ("d", Some(material), &[opacity]) => material.opacity = Some(opacity),
            ("tr", Some(material), &[transparency]) => {
                material.opacity = material.opacity.or(Some(1.0 - transparency))
            }
            ("map_kd", Some(material), _) => material.map = TextureMap::parse(argument),
            ("map_d", Some(material), _) => {
                material.opacity_map = TextureMap::parse(argument).map(|map| map.file)
            }
            _ => {}
        }
    }
}

/// All of a line but its first word.
pub(super) fn argument(line: &str) -> &str {
    first_word(line.trim_ascii()).1
}

/// The first word of `text`, and the rest.
fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
    (word, rest.trim_ascii())
}

impl TextureMap {
    /// Options such as `-s 4 4 1` come first. The rest is the file's name, which may have spaces.
    fn parse(mut text: &str) -> Option<Self> {
        let (mut scale, mut offset, mut wrap) = (Vec2::ONE, Vec2::ZERO, Wrap::Repeat);
        while let (option, rest) = first_word(text)
            && option.starts_with('-')
            && !rest.is_empty()
        {
            // Every option has one value, and some have further numbers.
            let (first, mut rest) = first_word(rest);
            let mut numbers = Vec::from_iter(number::finite(first));
            while let (word, later) = first_word(rest)
                && let Some(number) = number::finite(word)
            {
                numbers.push(number);
                rest = later;
            }
            let pair = |default: f32| {
                Vec2::from(
                    [0, 1].map(|index| numbers.get(index).map_or(default, |&number| number as f32)),
                )
            };
            match option {
                "-s" => scale = pair(1.0),
                "-o" => offset = pair(0.0),
                "-clamp" if first == "on" => wrap = Wrap::Clamp,
                _ => {}
            }
            text = rest;
        }
        (!text.is_empty()).then(|| Self {
            file: text.to_owned(),
            scale,
            offset,
            wrap,
        })
    }
}

impl MtlMaterial {
    /// A texture coordinate of the OBJ, scaled and shifted as the texture asks.
    pub(super) fn transformed(&self, uv: Vec2) -> Vec2 {
        self.map
            .as_ref()
            .map_or(uv, |map| uv * map.scale + map.offset)
    }

    pub(super) fn material(&self, has_uvs: bool, file: &mut MeshFile<'_>) -> Option<Arc<Material>> {
        if self.is_placeholder() {
            return None;
        }
        let map = self.map.as_ref().filter(|_| has_uvs);
        // The texture's alpha counts only if `map_d` names the same picture.
        let blends = map.is_some_and(|map| self.opacity_map.as_ref() == Some(&map.file));
        if self.opacity_map.is_some() && !blends {
            let cause = format!(
                "the material \"{}\" has a separate picture for its opacity",
                self.name
            );
            file.warn(&cause, "it is drawn without that");
        }
        let sampling = Sampling {
            is_pixelated: false,
            alpha: if blends {
                AlphaMode::Blend
            } else {
                AlphaMode::Opaque
            },
            wrap: [map.map_or(Wrap::Repeat, |map| map.wrap); 2],
        };
        diffuse(
            self.color,
            map.and_then(|map| file.texture(&map.file)),
            sampling,
            self.opacity.unwrap_or(1.0),
        )
    }

    /// Whether it is the grey that Blender writes for a mesh with no material.
    fn is_placeholder(&self) -> bool {
        let is_grey = |color: Vec3| color == Vec3::splat(color.x);
        matches!(self.name.as_str(), "None" | "(null)")
            && self.map.is_none()
            && self.color.is_none_or(is_grey)
    }
}
