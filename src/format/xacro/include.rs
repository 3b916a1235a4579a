//! `xacro:include`, and finding the files that a xacro file names.

use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use super::expander::Expander;
use super::python::{Error, Result, ScopeId, Value};
use super::scope::Property;
use crate::file::{self, xml::Tag};

/// A file may include itself under a condition, so only this many repeats count as a circle.
const MAX_REPEATS: usize = 16;

impl Expander<'_> {
    pub(super) fn include(&mut self, tag: &Tag, scope: ScopeId, out: &mut Tag) -> Result<()> {
        let (paths, scope) = self.prepare_include(tag, scope)?;
        for path in paths {
            let root = self.open(path)?;
            self.content(&root, scope, out)?;
            self.files.pop();
        }
        Ok(())
    }

    /// The files to include, and the scope for their names.
    #[inline(never)]
    fn prepare_include(
        &mut self,
        tag: &Tag,
        mut scope: ScopeId,
    ) -> Result<(Vec<PathBuf>, ScopeId)> {
        let name = self.required_text(tag, "filename", scope)?;
        let is_optional = self.flag(tag, "optional", scope)? == Some(true);
        let paths = match self.find_file(&name) {
            Ok(path) => vec![path],
            Err(_) if name.contains(['*', '?', '[']) => self.matching_files(&name)?,
            Err(_) if is_optional => Vec::new(),
            Err(error) => return Err(self.place(error, tag, "filename").into()),
        };
        if paths.is_empty() && !is_optional {
            self.warn(format!("no file matches \"{name}\""), "nothing is included")?;
        }
        if let Some(name) = self
            .text_of(tag, "ns", scope)?
            .filter(|name| !name.is_empty())
        {
            let namespace = self.scopes.open(scope, &mut self.budget)?;
            self.scopes[namespace].is_namespace = true;
            self.scopes.set(
                scope,
                name,
                Property::Known(Value::Namespace(namespace)),
                &mut self.budget,
            )?;
            scope = namespace;
        }
        Ok((paths, scope))
    }

    /// Makes `path` the file that is being read, and returns its root.
    #[inline(never)]
    fn open(&mut self, path: PathBuf) -> Result<Rc<Tag>> {
        let identity = self.loader.store.identity(&path);
        self.budget.step(self.files.len())?;
        if self
            .files
            .iter()
            .filter(|open| open.file_name() == path.file_name())
            .count()
            >= MAX_REPEATS
        {
            return Err(Error::new(
                format!("{} includes itself, in a circle", path.display()),
                "remove one of the includes",
            ));
        }
        if !self.cache.documents.contains_key(&identity) {
            let root = Tag::parse(self.loader.text(&path)?)?;
            let declared = root
                .attributes
                .iter()
                .filter(|own| own.name.starts_with("xmlns:") && &*own.name != "xmlns:xacro");
            self.declarations.extend(declared.cloned());
            self.cache.documents.insert(identity.clone(), Rc::new(root));
        }
        self.files.push(path);
        Ok(Rc::clone(&self.cache.documents[&identity]))
    }

    pub(super) fn beside_current_file(&self, name: &str) -> PathBuf {
        self.files
            .last()
            .map_or(Path::new(""), |open| file::folder_of(open))
            .join(name)
    }

    /// The file that `name` leads to from the file that is being read.
    pub(super) fn find_file(&mut self, name: &str) -> Result<PathBuf> {
        self.budget.touch_disk()?;
        let path = self.beside_current_file(&name.replace('\\', "/"));
        let found = if name.contains("://") {
            self.locator.find(name)
        } else {
            let found = self.locator.in_any_case(&path);
            // The window reloads once the file is there.
            self.loader.note(found.as_ref().unwrap_or(&path));
            found.ok_or_else(|| format!("looked for {}; correct the path", path.display()))
        };
        found.map_err(|looked| Error::new(format!("the file \"{name}\" is missing"), looked))
    }

    /// The files that match a pattern of the shell, in the order of their names.
    fn matching_files(&mut self, pattern: &str) -> Result<Vec<PathBuf>> {
        let mut paths = vec![self.beside_current_file("")];
        for part in Path::new(pattern).components() {
            let text = part.as_os_str().to_string_lossy();
            let is_pattern = matches!(part, Component::Normal(_)) && text.contains(['*', '?', '[']);
            let Some(wildcard) = glob::Pattern::new(&text).ok().filter(|_| is_pattern) else {
                paths.iter_mut().for_each(|path| path.push(part));
                continue;
            };
            let mut matches = Vec::new();
            for folder in paths {
                let entries = self.loader.store.entries(&folder).unwrap_or_default();
                self.budget
                    .touch_disk()
                    .and_then(|()| self.budget.step(10 * entries.len()))?;
                let is_match = |entry: &PathBuf| {
                    entry
                        .file_name()
                        .is_some_and(|name| wildcard.matches_path(Path::new(name)))
                };
                matches.extend(entries.into_iter().filter(is_match));
            }
            paths = matches;
        }
        paths.retain(|path| self.loader.store.is_file(path));
        Ok(paths)
    }
}
