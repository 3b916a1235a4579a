//! Reads and writes files. One table lists the formats, and each has a folder for its code.
//!
//! Every figure is read into a [`Scene`], so later code does not know which format it came from. A
//! problem that a reader can work around is a warning; any other is an error, never a panic.

// The formats.
mod asf;
mod bvh;
mod dae;
mod diagram;
#[cfg(feature = "fbx")]
mod fbx;
mod gltf;
pub(crate) mod html;
mod mcap;
mod mjcf;
mod msh;
mod numpy;
mod obj;
pub(crate) mod rig;
mod stl;
mod table;
mod urdf;
mod xacro;

// Choosing a format, and calling it.
mod detect;
pub mod export;
mod gather;
mod loader;
mod motion;
mod options;
mod search;
mod unsupported;

// The other side of a comparison.
mod matrices;
mod other;

// Arrays from a program, which are in no file.
#[cfg(feature = "python")]
pub(crate) mod rows;

// What several formats share.
mod budget;
mod capture;
mod character;
mod log;
mod material;
mod mesh;
mod mesh_cache;
mod recorded;
mod robot;
mod scene_graph;
mod texture;
mod writing;

use std::io::Write;
use std::path::{Path, PathBuf};

pub use crate::file::{Diagnostic, MemoryFiles};
use detect::{Confidence, Head};
pub(crate) use detect::{demo_name, is_named_as_motion};
pub(crate) use gather::is_motion_of;
pub(crate) use loader::Loader;
pub use loader::{Loaded, load, load_from_memory, load_watched};
pub use log::QuaternionOrder;
pub use matrices::MatrixReader;
use mesh::MeshFile;
pub use options::LoadOptions;
pub use other::{Other, load_other};
pub use robot::{Defect, DefectKind};
pub(crate) use search::without_supporting_files;
pub use search::{find_figures, folders_to_search};
use writing::Export;
#[cfg(feature = "python")]
pub(crate) use {
    export::copy_rig_from, loader::load_from, motion::Watch, xacro::expand_xacro_from,
};

use crate::figure::{Direction, Figure};
use crate::file::xml::Tag;
use crate::file::{Progress, Store, WriteError};
use crate::scene::Scene;
use crate::shape::Surface;

/// Every format. If two recognise a file with equal confidence, the earlier one wins.
static FORMATS: &[&Format] = &[
    &gltf::GLTF,
    #[cfg(feature = "fbx")]
    &fbx::FBX,
    &bvh::BVH,
    &asf::ASF,
    &asf::AMC,
    &urdf::URDF,
    &xacro::XACRO,
    &mjcf::MJCF,
    &numpy::NPY,
    &numpy::NPZ,
    &mcap::MCAP,
    &table::TABLE,
    &rig::RIG,
    &stl::STL,
    &dae::DAE,
    &obj::OBJ,
    &msh::MSH,
    &diagram::SVG,
    &diagram::DOT,
    &html::HTML,
];

/// The kinds of figure that files of those formats may hold. The first that matches a file wins.
static CONTENTS: &[&Content] = &[
    &gltf::CHARACTER,
    &numpy::SMPL_TAKE,
    &numpy::BODY_MODEL,
    &numpy::SKELETON,
    &numpy::POSITIONS,
];

/// A kind of figure in a format that otherwise holds meshes or motions, such as a character in glTF.
struct Content {
    /// How a file is read that matches.
    format: Format,
    container: &'static Format,
    /// Whether a file holds such a figure, or `None` if it is too damaged to tell.
    matches: fn(&Path, &Store) -> Option<bool>,
    /// `None` if it is always a figure.
    as_motion: Option<AsMotion>,
    /// Whether a folder search lists it.
    is_searched: bool,
}

/// Given a file and the format of the figure that it is named with: the format in which it is that
/// figure's motion, or `None` if it is a figure of its own.
type AsMotion = fn(&Path, &Store, &Format) -> Option<&'static Format>;

/// One row of the table of formats.
struct Format {
    /// What messages call it.
    name: &'static str,
    /// In lower case. The first is the usual one, and the only one that a folder search matches.
    extensions: &'static [&'static str],
    /// How sure it is that a file that starts with this is in the format.
    recognise: fn(&Head) -> Confidence,
    reader: Reader,
    writer: Option<Writer>,
}

type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// What a format's files contain, and the function that reads them.
enum Reader {
    /// A figure, perhaps with motion. The reader is also told which motions were named after it.
    Figure(fn(&Path, &[Input], &mut Loader) -> Result<Scene>),
    /// As `Figure`, in XML that may be only a fragment of a robot, for another file to include.
    Robot {
        read: fn(&Path, &[Input], &mut Loader) -> Result<Scene>,
        outline: fn(&Tag) -> robot::Outline,
    },
    /// Motions for any figure. A robot is given with [all its optional channels](Figure::with_all_optional_channels).
    Motion(fn(&Path, &Figure, &mut Loader) -> Result<Vec<log::Take>>),
    /// A motion that belongs to one figure format, whose reader also reads it, as AMC belongs to
    /// ASF.
    Companion {
        of: &'static Format,
        /// Picks the motion's figure from the files of that format in its folder.
        pick_figure: fn(&Path, &[PathBuf], &Store) -> Option<PathBuf>,
    },
    /// A mesh, for a figure to carry or to be shown alone.
    Mesh {
        /// As `Format::recognise`, but given the whole of a file that is known to be a mesh.
        recognise: fn(&Head, &[u8]) -> Confidence,
        read: fn(Vec<u8>, &mut MeshFile<'_>) -> Result<Vec<Surface>>,
        /// Whether `read` gives metres. Otherwise the unit is unknown.
        is_in_meters: bool,
    },
    /// Nothing to read: the format is only written.
    None,
}

/// How to write a format.
struct Writer {
    extension: &'static str,
    /// Whether a file stores every clip, or only the current one.
    holds_every_clip: bool,
    /// Whether it supports the `scale` option.
    can_scale: bool,
    /// The axes that the `to_up` option may name.
    up_axes: &'static [Direction],
    write: fn(&mut dyn Write, &Export, &mut Progress) -> Result<Losses, WriteError>,
}

/// What a format could not store, each as words that can follow "BVH cannot store".
type Losses = Vec<String>;

/// A file to read, and its format.
#[derive(Clone)]
struct Input {
    path: PathBuf,
    format: &'static Format,
}

impl Format {
    /// The format of a [`Content`], which no file has by its name or its first bytes.
    const fn for_content(
        name: &'static str,
        read: fn(&Path, &[Input], &mut Loader) -> Result<Scene>,
    ) -> Self {
        Self {
            name,
            extensions: &[],
            recognise: |_| Confidence::No,
            reader: Reader::Figure(read),
            writer: None,
        }
    }

    /// The kinds of figure that its files may hold.
    fn contents(&self) -> impl Iterator<Item = &'static Content> {
        CONTENTS
            .iter()
            .copied()
            .filter(|content| content.container.is(self))
    }

    fn is_robot(&self) -> bool {
        matches!(self.reader, Reader::Robot { .. })
    }

    fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }

    fn is_motion(&self) -> bool {
        matches!(self.reader, Reader::Motion(_) | Reader::Companion { .. })
    }
}
