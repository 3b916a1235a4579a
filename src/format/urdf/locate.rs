//! Finds the files that a URDF names, without ROS and without a network.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::file::{Store, xml};

pub(super) struct Locator {
    store: Store,
    /// The URDF's folder and those above it, nearest first.
    ancestors: Vec<PathBuf>,
    overrides: Vec<(String, PathBuf)>,
    /// For each ancestor, its subfolders that are packages, with their package names.
    neighbours: HashMap<PathBuf, Vec<(String, PathBuf)>>,
    /// For each ancestor, its package name, if it is itself a package.
    own: HashMap<PathBuf, Option<String>>,
}

impl Locator {
    pub(super) fn new(urdf: &Path, overrides: Vec<(String, PathBuf)>, store: Store) -> Self {
        Self {
            ancestors: store.ancestors(urdf),
            store,
            overrides,
            neighbours: HashMap::new(),
            own: HashMap::new(),
        }
    }

    /// Resolves `name` to a file. The error says where it was looked for, and what to do.
    pub(super) fn find(&mut self, name: &str) -> Result<PathBuf, String> {
        let name = name.trim_ascii().replace('\\', "/");
        let name = name.strip_prefix("file://").unwrap_or(&name);
        let folder = self.ancestors[0].display().to_string();
        let Some((package, rest)) = split_package(name) else {
            let looked = if Path::new(name).is_absolute() {
                format!("looked for {name}")
            } else {
                format!("looked for {name} in {folder} and each folder above it")
            };
            return self.under_any_ancestor(name).ok_or(looked);
        };
        if let Some((_, given)) = self.overrides.iter().rfind(|(name, _)| name == package) {
            let path = given.join(rest);
            return if self.store.is_file(&path) {
                Ok(path)
            } else {
                Err(format!("looked for {}, as --package says", path.display()))
            };
        }
        let mut ancestors = self.ancestors.clone().into_iter();
        let in_package = ancestors.find_map(|ancestor| self.in_package(&ancestor, package, rest));
        in_package.or_else(|| self.under_any_ancestor(rest)).ok_or_else(|| {
            format!("looked for {package}/{rest} and {rest} in {folder} and each folder above it; give its place with --package {package}=DIR")
        })
    }

    fn in_package(&mut self, ancestor: &Path, package: &str, rest: &str) -> Option<PathBuf> {
        let file_in =
            |folder: &Path| Some(folder.join(rest)).filter(|path| self.store.is_file(path));
        let own = self
            .own
            .entry(ancestor.to_owned())
            .or_insert_with(|| package_name(ancestor, &self.store));
        let itself = own
            .as_deref()
            .filter(|&own| own == package)
            .and_then(|_| file_in(ancestor));
        itself
            .or_else(|| file_in(&ancestor.join(package)))
            .or_else(|| {
                let neighbours = self
                    .neighbours
                    .entry(ancestor.to_owned())
                    .or_insert_with(|| {
                        let folders = self.store.entries(ancestor).unwrap_or_default().into_iter();
                        folders
                            .filter_map(|folder| {
                                Some((package_name(&folder, &self.store)?, folder))
                            })
                            .collect()
                    });
                neighbours
                    .iter()
                    .filter(|(name, _)| name == package)
                    .find_map(|(_, folder)| file_in(folder))
            })
    }

    fn under_any_ancestor(&self, name: &str) -> Option<PathBuf> {
        self.ancestors
            .iter()
            .map(|ancestor| ancestor.join(name))
            .find(|path| self.store.is_file(path))
    }
}

/// The P and the REST of `package://P/REST`, `model://P/REST` or `$(find P)/REST`.
fn split_package(name: &str) -> Option<(&str, &str)> {
    let (package, rest) = match name
        .strip_prefix("package://")
        .or(name.strip_prefix("model://"))
    {
        Some(path) => path.split_once('/').unwrap_or(("", path)),
        None => name.strip_prefix("$(find ")?.split_once(')')?,
    };
    Some((package.trim_ascii(), rest.trim_start_matches('/')))
}

fn package_name(folder: &Path, store: &Store) -> Option<String> {
    let source = store.text(&folder.join("package.xml")).ok()?;
    xml::parse(source, |package| {
        Ok(package.child("name").map(|name| name.text().to_owned()))
    })
    .ok()?
}
