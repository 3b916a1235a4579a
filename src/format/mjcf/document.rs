//! Parses a model's file with all that it includes, and the models that it names as assets.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::file::xml::{Content, MAX_DEPTH, Tag};
use crate::file::{self, Diagnostic, Finder};
use crate::format::Loader;

/// The limit on the tags of all files, counted again for each time that a file is included.
const MAX_TAGS: usize = 2_000_000;
/// The limit on files that include one another.
const MAX_NESTING: usize = 32;

pub(super) struct Document {
    /// It has the content of each included file in place of the `include`.
    pub(super) root: Tag,
    /// Each `asset/model`, with its name.
    pub(super) models: Vec<(String, Document)>,
}

impl Document {
    pub(super) fn read(path: &Path, loader: &mut Loader) -> Result<Self, Diagnostic> {
        let root = Tag::parse(loader.text(path)?)?;
        let open = vec![loader.store.identity(path)];
        Reader {
            loader,
            open,
            parsed: HashMap::new(),
            finder: Finder::default(),
            tags: 0,
        }
        .document(&root)
    }
}

/// The places that the file `name` in `tag` may mean: in `folder` below that of the `main` file, or
/// else beside the file that `tag` stands in.
pub(super) fn candidates(name: &str, tag: &Tag, main: &Tag, folder: &str) -> [PathBuf; 2] {
    let (name, folder) = (name.replace('\\', "/"), folder.replace('\\', "/"));
    [
        file::folder_of(&main.source.path).join(folder).join(&name),
        file::folder_of(&tag.source.path).join(name),
    ]
}

struct Reader<'a> {
    loader: &'a mut Loader,
    /// The files being read, each named by the one before.
    open: Vec<PathBuf>,
    parsed: HashMap<PathBuf, Rc<Tag>>,
    finder: Finder,
    tags: usize,
}

impl Reader<'_> {
    fn document(&mut self, written: &Tag) -> Result<Document, Diagnostic> {
        if written.name() != "mujoco" {
            let cause = format!("the root element is <{}>, and not <mujoco>", written.name);
            return Err(written.fault(
                cause,
                "if this is a part of a model, name the file that includes it",
            ));
        }
        let mut root = Tag {
            attributes: written.attributes.clone(),
            ..written.emptied()
        };
        self.copy_children(written, written, &mut root, 0)?;
        let mut models = Vec::new();
        for asset in root.all("asset").flat_map(|assets| assets.all("model")) {
            let inner = self.open(asset, written)?;
            let name = asset
                .attribute("name")
                .or(inner.attribute("model"))
                .unwrap_or_default();
            models.push((name.to_owned(), self.document(&inner)?));
            self.open.pop();
        }
        Ok(Document { root, models })
    }

    fn copy_children(
        &mut self,
        parent: &Tag,
        main: &Tag,
        out: &mut Tag,
        depth: usize,
    ) -> Result<(), Diagnostic> {
        for child in parent.content.iter().filter_map(Content::as_tag) {
            let is_include = child.name() == "include";
            // Looking for a file takes far longer than copying a tag.
            self.tags += if is_include { 20 } else { 1 };
            if self.tags > MAX_TAGS || depth > MAX_DEPTH {
                let cause = "with its includes, the model exceeds the limit of 2,000,000 elements, or of 1,024 in depth";
                return Err(child.fault(cause, "include fewer files"));
            }
            if is_include {
                let included = self.open(child, main)?;
                self.copy_children(&included, main, out, depth)?;
                self.open.pop();
            } else if child.content.is_empty() {
                out.content.push(Content::Tag(Rc::clone(child)));
            } else {
                let mut copy = Box::new(Tag {
                    attributes: child.attributes.clone(),
                    ..child.emptied()
                });
                self.tags += copy.attributes.len();
                self.copy_children(child, main, &mut copy, depth + 1)?;
                out.content.push(Content::Tag(copy.into()));
            }
        }
        Ok(())
    }

    /// The root of the file that `tag` names, which becomes the last open one.
    #[inline(never)]
    fn open(&mut self, tag: &Tag, main: &Tag) -> Result<Rc<Tag>, Diagnostic> {
        let name = tag.required("file")?;
        let places = candidates(name, tag, main, "");
        let path = self
            .finder
            .find(&places, &self.loader.store)
            .ok_or_else(|| {
                self.loader.note(&places[0]);
                tag.fault_in(
                    "file",
                    format!("the file \"{name}\" is missing"),
                    format!("looked for {}; correct the path", places[0].display()),
                )
            })?;
        let identity = self.loader.store.identity(&path);
        if self.open.contains(&identity) {
            return Err(tag.fault_in(
                "file",
                format!("\"{name}\" includes itself, in a circle"),
                "remove one of the includes",
            ));
        }
        if self.open.len() == MAX_NESTING {
            return Err(tag.fault_in(
                "file",
                format!("files include one another past the limit of {MAX_NESTING} deep"),
                "nest fewer files",
            ));
        }
        if !self.parsed.contains_key(&identity) {
            self.parsed.insert(
                identity.clone(),
                Rc::new(Tag::parse(self.loader.text(&path)?)?),
            );
        }
        self.open.push(identity.clone());
        Ok(Rc::clone(&self.parsed[&identity]))
    }
}
