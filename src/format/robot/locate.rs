//! Finds the files that a robot's description names, without ROS and without a network.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use crate::file::{Finder, Store, xml};
use crate::format::Loader;
use crate::format::mesh::percent_decoded;

pub(in crate::format) struct Locator {
    store: Store,
    /// The description's folder and those above it, nearest first.
    ancestors: Vec<PathBuf>,
    overrides: Vec<(String, PathBuf)>,
    /// One for each ancestor.
    packages: Vec<Packages>,
    finder: Finder,
}

/// What the `package.xml` files at one folder say. Each is read when it is first needed.
#[derive(Default)]
struct Packages {
    /// The folder's own name as a package.
    own: OnceCell<Option<String>>,
    /// Its subfolders that are packages, with their names.
    inside: OnceCell<Vec<(String, PathBuf)>>,
}

impl Locator {
    pub(in crate::format) fn new(description: &Path, loader: &Loader) -> Self {
        let (store, overrides) = (loader.store.clone(), loader.options.packages.clone());
        let ancestors = store.ancestors(description);
        Self {
            packages: ancestors.iter().map(|_| Packages::default()).collect(),
            ancestors,
            store,
            overrides,
            finder: Finder::default(),
        }
    }

    /// Resolves `name` to a file. The error says where it was looked for, and what to do.
    pub(in crate::format) fn find(&mut self, name: &str) -> Result<PathBuf, String> {
        let name = name.trim_ascii().replace('\\', "/");
        let name = name.strip_prefix("file://").unwrap_or(&name);
        // The name as it is written wins over the other ways to read it.
        let found = self.candidates(name).find(|path| self.store.is_file(path));
        let found = found.or_else(|| {
            let mut candidates: Vec<PathBuf> = self.candidates(name).collect();
            candidates.extend(self.candidates(&percent_decoded(name)));
            self.finder.find(&candidates, &self.store)
        });
        found.ok_or_else(|| self.where_it_looked(name))
    }

    /// The file at `path`, whatever the case of its letters.
    pub(in crate::format) fn in_any_case(&mut self, path: &Path) -> Option<PathBuf> {
        self.finder.find(&[path.to_owned()], &self.store)
    }

    /// The absolute path of the folder that is `package`. One with a `package.xml` that says so wins
    /// over one that only has the name.
    pub(in crate::format) fn package(&self, package: &str) -> Option<PathBuf> {
        let folders =
            || (0..self.ancestors.len()).flat_map(|index| self.package_folders(index, package));
        let declared = || {
            folders().find(|folder| package_name(folder, &self.store).as_deref() == Some(package))
        };
        let found = self
            .given(package)
            .cloned()
            .or_else(declared)
            .or_else(|| folders().find(|folder| self.store.is_dir(folder)));
        found.map(|folder| self.store.absolute(&folder))
    }

    /// The places that `name` may mean, the likeliest first.
    fn candidates(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        let (as_written, in_package) = match split_package(name) {
            None => (Some(name), split_installed(name)),
            in_package => (None, in_package),
        };
        let as_written = as_written
            .into_iter()
            .flat_map(|name| self.under_ancestors(name));
        let in_package = in_package
            .into_iter()
            .flat_map(|(package, rest)| self.in_package(package, rest));
        let by_ending = endings(name).flat_map(|ending| self.under_ancestors(ending));
        // A page is given a robot without the folders above it, or as loose files.
        let in_a_page = (name.match_indices('/').filter(|_| cfg!(browser)))
            .map(|(at, _)| name[at..].trim_start_matches('/'))
            .flat_map(|ending| self.under_ancestors(ending));
        as_written
            .chain(in_package)
            .chain(by_ending)
            .chain(in_a_page)
    }

    fn under_ancestors(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        self.ancestors.iter().map(move |folder| folder.join(name))
    }

    fn in_package(&self, package: &str, rest: &str) -> impl Iterator<Item = PathBuf> {
        let given = self.given(package).cloned();
        let ancestors = if given.is_some() {
            &[]
        } else {
            &self.ancestors[..]
        };
        let searched =
            (0..ancestors.len()).flat_map(move |index| self.package_folders(index, package));
        // Downloads rename a package's folder, so at last try without it.
        let folders = given
            .into_iter()
            .chain(searched)
            .chain(ancestors.iter().cloned());
        folders.map(move |folder| folder.join(rest))
    }

    /// The folder that `--package` gives for `package`.
    fn given(&self, package: &str) -> Option<&PathBuf> {
        self.overrides
            .iter()
            .rfind(|(name, _)| name == package)
            .map(|(_, folder)| folder)
    }

    /// The folders that may be `package`: the ancestor with this `index`, and those directly in it.
    fn package_folders(&self, index: usize, package: &str) -> impl Iterator<Item = PathBuf> {
        let (ancestor, known) = (&self.ancestors[index], &self.packages[index]);
        let is_itself = known
            .own
            .get_or_init(|| package_name(ancestor, &self.store))
            .as_deref()
            == Some(package);
        let named = |folder: PathBuf| Some((package_name(&folder, &self.store)?, folder));
        // Listing a folder is slow, so it waits until the other places have failed.
        let inside = std::iter::once_with(move || {
            known.inside.get_or_init(|| {
                self.store
                    .entries(ancestor)
                    .into_iter()
                    .flatten()
                    .filter_map(named)
                    .collect()
            })
        });
        let inside = inside
            .flatten()
            .filter(move |(name, _)| name == package)
            .map(|(_, folder)| folder.clone());
        is_itself
            .then(|| ancestor.clone())
            .into_iter()
            .chain([ancestor.join(package)])
            .chain(inside)
    }

    fn where_it_looked(&self, name: &str) -> String {
        let folder = self.ancestors[0].display();
        match split_package(name).or(split_installed(name)) {
            _ if cfg!(browser) => "drop the folder that has it on the page".to_owned(),
            Some((package, rest)) => match self.given(package) {
                Some(given) => format!(
                    "looked for {}, as --package says",
                    given.join(rest).display()
                ),
                None if package.is_empty() => {
                    format!("looked for {rest} in {folder} and each folder above it")
                }
                None => format!(
                    "looked for {package}/{rest} and {rest} in {folder} and each folder above it; give its place with --package {package}=DIR"
                ),
            },
            None if is_absolute(name) => format!(
                "looked for {name}, and for its last parts in {folder} and each folder above it; correct the path"
            ),
            None => format!("looked for {name} in {folder} and each folder above it"),
        }
    }
}

/// The ends of an absolute path from another machine, the longest first, with at least one folder.
fn endings(name: &str) -> impl Iterator<Item = &str> {
    let ends = name.match_indices('/').map(|(at, _)| &name[at + 1..]);
    ends.filter(|end| is_absolute(name) && end.contains('/') && !end.starts_with('/'))
}

/// Whether `name` is an absolute path on any system.
fn is_absolute(name: &str) -> bool {
    name.starts_with('/') || name.get(1..3) == Some(":/")
}

/// The P and the REST of `/.../share/P/REST`, which is where ROS installed a package on the machine
/// that expanded the file.
fn split_installed(name: &str) -> Option<(&str, &str)> {
    name.rsplit_once("/share/")
        .filter(|_| is_absolute(name))?
        .1
        .split_once('/')
}

/// The P and the REST of `package://P/REST`, `model://P/REST` or `$(find P)/REST`.
fn split_package(name: &str) -> Option<(&str, &str)> {
    let (package, rest) = match name
        .strip_prefix("package://")
        .or(name.strip_prefix("model://"))
    {
        Some(path) => path.split_once('/').unwrap_or(("", path)),
        None => name
            .strip_prefix("$(find ")
            .or(name.strip_prefix("$(find-pkg-share "))?
            .split_once(')')?,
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
