//! Finds the files that a URDF names, without ROS and without a network.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use crate::format::source::Source;
use crate::format::{gather, xml};

pub(super) struct Locator {
    /// The URDF's folder and those above it, nearest first.
    ancestors: Vec<PathBuf>,
    overrides: Vec<(String, PathBuf)>,
    /// For an ancestor, each folder directly in it that holds a package, with that package's name.
    neighbours: HashMap<PathBuf, Vec<(String, PathBuf)>>,
    /// For an ancestor, the package that it holds itself.
    own: HashMap<PathBuf, Option<String>>,
}

impl Locator {
    pub(super) fn new(urdf: &Path, overrides: Vec<(String, PathBuf)>) -> Self {
        Self {
            ancestors: ancestors(urdf),
            overrides,
            neighbours: HashMap::new(),
            own: HashMap::new(),
        }
    }

    /// The file that `name` stands for, or else where it was looked for, and what to do.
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
            return if path.is_file() {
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
        let file_in = |folder: &Path| Some(folder.join(rest)).filter(|path| path.is_file());
        let own = self
            .own
            .entry(ancestor.to_owned())
            .or_insert_with(|| package_name(ancestor));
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
                        let folders = gather::entries(ancestor).unwrap_or_default().into_iter();
                        folders
                            .filter_map(|folder| Some((package_name(&folder)?, folder)))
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
            .find(|path| path.is_file())
    }
}

/// The folders above `file` as it is named and then, if a link leads to it, where it really is.
/// A workspace is often made of links to packages that are kept elsewhere.
fn ancestors(file: &Path) -> Vec<PathBuf> {
    let folder = Path::new(".").join(file.parent().unwrap_or(file));
    let named = std::path::absolute(&folder).ok();
    let named = named.filter(|path| !path.components().any(|part| part == Component::ParentDir));
    let mut ancestors = Vec::new();
    for folder in named.into_iter().chain([gather::identity(&folder)]) {
        let fresh = folder.ancestors().map(Path::to_owned);
        let fresh: Vec<PathBuf> = fresh.filter(|path| !ancestors.contains(path)).collect();
        ancestors.extend(fresh);
    }
    ancestors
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

fn package_name(folder: &Path) -> Option<String> {
    let source = Source::read(&folder.join("package.xml")).ok()?;
    xml::parse(source, |package| {
        Ok(package.child("name").map(|name| name.text().to_owned()))
    })
    .ok()?
}
