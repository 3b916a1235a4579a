//! The source is laid out as `docs/architecture.md` says.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::root;

/// Each Rust file below `folder` with its code: no comments, and no tests.
fn sources(folder: &Path) -> Vec<(PathBuf, String)> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        if path.file_stem().is_some_and(|stem| stem == "tests") {
            continue;
        } else if path.is_dir() {
            found.extend(sources(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text
                .split("#[cfg(test)]\nmod tests {")
                .next()
                .unwrap()
                .lines();
            found.push((
                path,
                code.filter(|line| !line.trim_start().starts_with("//"))
                    .collect::<Vec<_>>()
                    .join("\n"),
            ));
        }
    }
    found
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}

/// The names that follow `prefix` in `code`: `a` and `b` of `super::a::X` and `super::{b, Y}`.
fn named_after<'a>(prefix: &'a str, code: &'a str) -> impl Iterator<Item = &'a str> {
    code.split(prefix).skip(1).flat_map(|rest| {
        let listed = rest
            .strip_prefix('{')
            .map(|list| list.split('}').next().unwrap());
        words(listed.unwrap_or(rest)).take(if listed.is_some() { usize::MAX } else { 1 })
    })
}

#[test]
fn each_module_uses_what_the_manual_says_and_only_modules_above_it_in_the_table() {
    let manual = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let table = manual
        .split("## Modules")
        .nth(1)
        .unwrap()
        .split("\n## ")
        .next()
        .unwrap();
    let mut earlier = BTreeSet::new();
    for row in table.lines().filter(|line| line.starts_with("| `")) {
        let cells: Vec<&str> = row.split('|').collect();
        let module = words(cells[1]).next().unwrap();
        if module != "cli" {
            let (files, listed) = (sources(&root().join("src").join(module)), words(cells[3]));
            let used = files
                .iter()
                .flat_map(|(_, code)| named_after("crate::", code));
            let used: BTreeSet<&str> = used.filter(|&name| name != module).collect();
            assert_eq!(used, listed.collect(), "{module}");
            assert!(used.is_subset(&earlier), "{module}");
        }
        earlier.insert(module);
    }
    for path in fs::read_dir(root().join("src"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let name = path.file_name().unwrap().to_str().unwrap();
        assert!(
            earlier.contains(name) || ["lib.rs", "demos"].contains(&name),
            "{name}"
        );
    }
}

#[test]
fn no_files_of_one_folder_import_each_other_in_a_circle() {
    let mut imports = BTreeMap::<PathBuf, BTreeSet<PathBuf>>::new();
    for (path, code) in sources(&root().join("src")) {
        let siblings =
            named_after("super::", &code).map(|name| path.with_file_name(format!("{name}.rs")));
        imports.insert(path.clone(), siblings.collect());
    }
    assert!(
        imports
            .values()
            .flatten()
            .filter(|file| file.exists())
            .count()
            > 100
    );
    // Take away the files that import nothing that is left, until only circles remain.
    while let Some((leaf, _)) = imports
        .iter()
        .find(|(_, used)| used.iter().all(|file| !imports.contains_key(file)))
    {
        imports.remove(&leaf.clone());
    }
    assert!(imports.is_empty(), "{:#?}", imports.keys());
}

#[test]
fn no_format_touches_the_disk_itself() {
    let calls = [
        "fs::",
        "File::",
        ".is_file()",
        ".is_dir()",
        ".exists()",
        ".read_dir()",
        ".metadata()",
        ".canonicalize()",
    ];
    for (path, code) in sources(&root().join("src/format")) {
        let code = code.replace("MeshFile::", "");
        assert_eq!(
            calls.iter().find(|call| code.contains(*call)),
            None,
            "{}",
            path.display()
        );
    }
}

#[test]
fn each_folder_of_format_is_a_row_of_its_table() {
    let folder = root().join("src/format");
    let code = fs::read_to_string(folder.join("mod.rs")).unwrap();
    let table = code
        .split("static FORMATS")
        .nth(1)
        .unwrap()
        .split("];")
        .next()
        .unwrap();
    let rows: BTreeSet<&str> = table
        .split('&')
        .filter_map(|row| Some(row.split_once("::")?.0))
        .collect();
    let entries = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap());
    let folders: Vec<_> = entries
        .filter(|entry| entry.path().is_dir())
        .map(|entry| entry.file_name().into_string().unwrap())
        .collect();
    let shared = ["character", "log", "matrices", "robot", "rows"];
    let formats = folders
        .iter()
        .map(String::as_str)
        .filter(|name| !shared.contains(name));
    assert_eq!(rows, formats.collect());
}
