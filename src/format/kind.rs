//! Tells which format a file is in, from its content where that is plain, and else its extension.

use std::io::Read;
use std::path::Path;

use super::{Diagnostic, number, source};

/// How much of a file is looked at. Licence comments can be long.
const HEAD_BYTES: u64 = 32 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Rig,
    Bvh,
    Asf,
    Amc,
    Urdf,
    Table,
    Mesh,
}

impl Kind {
    pub(super) fn of(path: &Path) -> Result<Self, Diagnostic> {
        if demo_name(path).is_some() {
            return Ok(Self::Rig);
        }
        let head = head(path)?;
        let kind = Self::by_signature(&head).or_else(|| Self::by_extension(path));
        kind.or_else(|| Self::by_likeness(&head)).ok_or_else(|| {
            Diagnostic::new(
                path,
                "it is in no format that manikin reads",
                "name a rig (TOML), BVH, ASF, AMC, URDF, CSV or mesh file",
            )
        })
    }

    /// The kind that the file's content shows beyond doubt.
    pub(super) fn by_content(path: &Path) -> Option<Self> {
        Self::by_signature(&head(path).ok()?)
    }

    pub(super) fn by_extension(path: &Path) -> Option<Self> {
        Some(match extension(path).as_str() {
            "toml" => Self::Rig,
            "bvh" => Self::Bvh,
            "asf" => Self::Asf,
            "amc" => Self::Amc,
            "urdf" | "xacro" => Self::Urdf,
            "csv" | "tsv" => Self::Table,
            "stl" | "obj" | "dae" | "gltf" | "glb" => Self::Mesh,
            _ => return None,
        })
    }

    fn by_signature(head: &str) -> Option<Self> {
        const ASF: [&str; 2] = [":root", ":bonedata"];
        const AMC: [&str; 3] = [":fully-specified", ":degrees", ":radians"];
        const RIG: [&str; 6] = [
            "[joint.",
            "[joint]",
            "[part.",
            "[part]",
            "[clip.",
            "[composite.",
        ];
        let mut lines = meaningful_lines(head);
        let (first, second) = (lines.next()?, lines.next().unwrap_or_default());
        let has_line = |starts| meaningful_lines(head).any(|line| starts_with_any(line, starts));
        if first.starts_with('<') {
            let tags = [("<robot", Self::Urdf), ("<collada", Self::Mesh)];
            let found = tags
                .iter()
                .filter_map(|&(tag, kind)| Some((head.find(tag)?, kind)));
            found.min_by_key(|&(at, _)| at).map(|(_, kind)| kind)
        } else if first == "hierarchy" {
            Some(Self::Bvh)
        } else if first.starts_with(':') && has_line(&ASF) {
            Some(Self::Asf)
        } else if starts_with_any(first, &AMC) || opens_a_frame(head) {
            Some(Self::Amc)
        } else if first.starts_with("gltf\x02")
            || first.starts_with("solid") && second.starts_with("facet")
        {
            Some(Self::Mesh)
        } else if has_line(&RIG) {
            Some(Self::Rig)
        } else {
            (first.contains([',', ';', '\t']) && is_row(second)).then_some(Self::Table)
        }
    }

    /// A last guess, so that the likeliest reader gets to say what is wrong.
    fn by_likeness(head: &str) -> Option<Self> {
        let first = meaningful_lines(head).next()?;
        if head.contains('\0') {
            None
        } else if first.starts_with('<') {
            Some(Self::Urdf)
        } else if first.starts_with(':') {
            Some(Self::Asf)
        } else if first.starts_with("root ") {
            Some(Self::Bvh)
        } else if first.starts_with('[') || first.contains('=') {
            Some(Self::Rig)
        } else {
            meaningful_lines(head).any(is_row).then_some(Self::Table)
        }
    }
}

/// The NAME of `demo:NAME`.
pub(super) fn demo_name(path: &Path) -> Option<&str> {
    path.to_str()?.strip_prefix("demo:")
}

/// In lower case, and empty if there is none.
pub(crate) fn extension(path: &Path) -> String {
    let extension = path.extension().unwrap_or_default();
    extension.to_string_lossy().to_ascii_lowercase()
}

/// The file's name without its extension.
pub(super) fn stem(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    demo_name(path).unwrap_or(&stem).to_owned()
}

/// The start of the file, in lower case.
pub(super) fn head(path: &Path) -> Result<String, Diagnostic> {
    let (file, _) = source::open(path)?;
    let mut bytes = Vec::new();
    let read = file.take(HEAD_BYTES).read_to_end(&mut bytes);
    read.map_err(|error| Diagnostic::io(path, "read", &error))?;
    Ok(source::decode(bytes).to_ascii_lowercase())
}

fn meaningful_lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.split(['\n', '\r']).map(str::trim_ascii);
    lines.filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn starts_with_any(line: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| line.starts_with(start))
}

/// Whether, after any `:keywords`, there is a frame number and then a bone with its values.
fn opens_a_frame(head: &str) -> bool {
    let mut lines = meaningful_lines(head).skip_while(|line| line.starts_with(':'));
    let is_numbered = lines.next().is_some_and(|line| line.parse::<u64>().is_ok());
    let words = lines.next().unwrap_or_default().split_ascii_whitespace();
    let mut numbers = words.map(number::recorded);
    is_numbered && numbers.next() == Some(None) && numbers.next().flatten().is_some()
}

fn is_row(line: &str) -> bool {
    let mut cells = line.split([',', ';', '\t']);
    cells.all(|cell| number::recorded(cell.trim_ascii()).is_some())
}
