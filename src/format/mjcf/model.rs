//! One model's compiler settings, classes and assets, which its bodies refer to.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::classes::{Classes, Styled};
use super::document::{Document, candidates};
use super::placement::Angles;
use crate::file::xml::Tag;
use crate::file::{Diagnostic, Finder};
use crate::format::Loader;

pub(super) struct Model<'a> {
    pub(super) root: &'a Tag,
    pub(super) angles: Angles<'a>,
    pub(super) classes: Classes<'a>,
    /// The meshes, materials and textures, by their kind and their name.
    assets: HashMap<(&'a str, &'a str), Styled<'a>>,
    /// Whether a soft surface covers its bodies.
    pub(super) has_skin: bool,
    /// The models that it may attach.
    pub(super) models: Vec<(&'a str, Model<'a>)>,
    /// The last `compiler` that gives each attribute.
    compiler: HashMap<&'a str, &'a Tag>,
}

impl<'a> Model<'a> {
    pub(super) fn of(document: &'a Document, loader: &mut Loader) -> Result<Self, Diagnostic> {
        let root = &document.root;
        let settings = root
            .all("compiler")
            .flat_map(|tag| tag.attributes.iter().map(move |own| (&*own.name, tag)));
        let mut model = Self {
            root,
            angles: Angles {
                are_radians: false,
                euler_sequence: "xyz",
            },
            classes: Classes::of(root)?,
            assets: HashMap::new(),
            models: Vec::new(),
            has_skin: false,
            compiler: settings.collect(),
        };
        model.read_compiler(loader)?;
        let assets = root.all("asset").flat_map(Tag::children);
        for tag in assets.filter(|tag| matches!(tag.name(), "mesh" | "material" | "texture")) {
            let from_file = || {
                Path::new(last_part(tag.attribute("file")?))
                    .file_stem()?
                    .to_str()
            };
            let name = tag.attribute("name").or_else(from_file).unwrap_or_default();
            model.assets.insert(
                (tag.name(), name),
                model.classes.styled(tag, &model.classes.top())?,
            );
        }
        let sections = root
            .all("asset")
            .chain(root.all("deformable"))
            .flat_map(Tag::children);
        for soft in sections.filter(|tag| matches!(tag.name(), "skin" | "flex")) {
            model.has_skin |= soft.name() == "skin";
            let cure = if soft.name() == "skin" {
                "the geoms that collide are drawn in its place"
            } else {
                "the bodies at its vertices are read"
            };
            loader.warn(|| soft.fault(format!("a <{}> is not drawn", soft.name), cure));
        }
        for (name, inner) in &document.models {
            model.models.push((name, Self::of(inner, loader)?));
        }
        Ok(model)
    }

    fn read_compiler(&mut self, loader: &mut Loader) -> Result<(), Diagnostic> {
        let tag_of = |attribute: &str| self.compiler.get(attribute).copied().unwrap_or(self.root);
        self.angles.are_radians =
            Styled::plain(tag_of("angle")).choice("angle", &["degree", "radian"])? == "radian";
        let sequence = self.setting("eulerseq").unwrap_or("xyz");
        if sequence.len() != 3 || !sequence.chars().all(|letter| "xyzXYZ".contains(letter)) {
            let cause = format!("\"{sequence}\" is not a sequence of Euler angles");
            return Err(tag_of("eulerseq").fault_in(
                "eulerseq",
                cause,
                "write three of x, y, z, X, Y and Z",
            ));
        }
        if self.setting("coordinate") == Some("global") {
            let cure = "load the model in MuJoCo 2.3.3 or older, and save it again";
            return Err(tag_of("coordinate").fault_in(
                "coordinate",
                "global coordinates are not read",
                cure,
            ));
        }
        if self.setting("alignfree") == Some("true") {
            let cure = "free bodies keep the frames that the file gives them, and MuJoCo's qpos will not fit them";
            loader.warn(|| tag_of("alignfree").fault_in("alignfree", "alignfree is ignored", cure));
        }
        self.angles.euler_sequence = sequence;
        Ok(())
    }

    /// An attribute of `compiler`.
    pub(super) fn setting(&self, attribute: &str) -> Option<&'a str> {
        self.compiler.get(attribute)?.attribute(attribute)
    }

    pub(super) fn asset(&self, kind: &'a str, name: &'a str) -> Option<&Styled<'a>> {
        self.assets.get(&(kind, name))
    }

    pub(super) fn asset_names(&self, kind: &str) -> impl Iterator<Item = &'a str> {
        self.assets
            .keys()
            .filter(move |(own, _)| *own == kind)
            .map(|&(_, name)| name)
    }

    /// Finds the file `written` of a mesh or a texture.
    pub(super) fn find_file(
        &self,
        asset: &Tag,
        written: &str,
        finder: &mut Finder,
        loader: &Loader,
    ) -> Result<PathBuf, Diagnostic> {
        let folder = self.setting(if asset.name() == "mesh" {
            "meshdir"
        } else {
            "texturedir"
        });
        let name = if self.setting("strippath") == Some("true") {
            last_part(written)
        } else {
            written
        };
        let places = candidates(
            name,
            asset,
            self.root,
            folder.or(self.setting("assetdir")).unwrap_or_default(),
        );
        finder.find(&places, &loader.store).ok_or_else(|| {
            asset.fault_in(
                "file",
                format!("the {} \"{written}\" is missing", asset.name),
                format!("looked for {}", places[0].display()),
            )
        })
    }
}

fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
