//! The readers: each rule of each format, the limits, and files that are damaged.
//!
//! Expected places are worked out by hand from the small files in `files/`.

mod acclaim;
mod arrays;
mod bvh;
mod captures;
#[path = "../support/character.rs"]
mod character;
mod characters;
mod damage;
#[cfg(feature = "fbx")]
mod fbx;
mod finding;
mod limits;
mod logs;
mod mcap;
mod meshes;
mod mjcf;
mod people;
mod tables;
mod urdf;
mod xacro;

use std::path::PathBuf;

use manikin::format::{Diagnostic, LoadOptions, Loaded, load};
use manikin::glam::Vec3;

const BVH: &str = include_str!("files/take.bvh");
const ASF: &str = include_str!("files/skeleton.asf");
const AMC: &str = include_str!("files/motion.amc");
const URDF: &str = include_str!("files/robot.urdf");
const XACRO: &str = include_str!("files/robot.xacro");
const YAML: &str = include_str!("files/sizes.yaml");
const MJCF: &str = include_str!("files/model.xml");
const CSV: &str = include_str!("files/moves.csv");
const RIG: &str = include_str!("files/rig.toml");
const STL: &str = include_str!("files/part.stl");
const OBJ: &str = include_str!("files/part.obj");
const MTL: &str = include_str!("files/part.mtl");
const DAE: &str = include_str!("files/part.dae");
const GLTF: &str = include_str!("files/part.gltf");

/// A scratch folder of files to load.
struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    fn load(&self, names: &[&str]) -> Result<Loaded, Diagnostic> {
        self.load_with(names, |_| {})
    }

    fn load_with(
        &self,
        names: &[&str],
        choose: impl FnOnce(&mut LoadOptions),
    ) -> Result<Loaded, Diagnostic> {
        let mut options = LoadOptions::default();
        choose(&mut options);
        load(
            &names.iter().map(|name| self.path(name)).collect::<Vec<_>>(),
            &options,
        )
    }
}

/// Loads all of `files`, each a name and its text.
fn open(files: &[(&str, &str)]) -> Result<Loaded, Diagnostic> {
    Folder::with(files).load(&files.iter().map(|(name, _)| *name).collect::<Vec<_>>())
}

/// `text` with every `old`, of which there must be one, replaced.
#[track_caller]
fn edit(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "no {old:?} to replace");
    text.replace(old, new)
}

fn names(loaded: &Loaded) -> Vec<&str> {
    loaded
        .scene
        .figure()
        .nodes()
        .iter()
        .map(|node| node.name())
        .collect()
}

fn value(loaded: &Loaded, frame: u64, channel: &str) -> f64 {
    loaded
        .scene
        .pose(frame)
        .get(loaded.scene.figure().find_channel(channel).unwrap())
}

#[track_caller]
fn assert_at(loaded: &Loaded, frame: u64, node: &str, want: [f32; 3]) {
    let id = loaded.scene.figure().find_node(node).unwrap();
    let got = loaded.scene.pose(frame).world_matrix(id).w_axis.truncate();
    assert!(
        got.abs_diff_eq(Vec3::from(want), 1e-4),
        "{node} is at {got}, not {want:?}"
    );
}

/// At a time in seconds, the point `local` of `node` is at `want`.
#[track_caller]
fn assert_point(loaded: &Loaded, seconds: f64, node: &str, local: [f32; 3], want: [f32; 3]) {
    let id = loaded.scene.figure().find_node(node).unwrap();
    let got = loaded
        .scene
        .pose_at(seconds)
        .world_matrix(id)
        .transform_point3(local.into());
    assert!(
        got.abs_diff_eq(want.into(), 1e-4),
        "{node} at {seconds} s gives {got}, not {want:?}"
    );
}

/// The shoulder of `robot.urdf` in radians, and its lift, at a time in seconds.
#[track_caller]
fn assert_arm(loaded: &Loaded, seconds: f64, want: [f64; 2]) {
    let get = |name| {
        loaded
            .scene
            .pose_at(seconds)
            .get(loaded.scene.figure().find_channel(name).unwrap())
    };
    let got = [get("shoulder").to_radians(), get("lift")];
    assert!(
        (got[0] - want[0]).abs() + (got[1] - want[1]).abs() < 1e-6,
        "{got:?} at {seconds} s, not {want:?}"
    );
}

/// Plays the `content` of a motion file on `robot.urdf`.
fn drive(
    name: &str,
    content: impl AsRef<[u8]>,
    choose: impl FnOnce(&mut LoadOptions),
) -> Result<Loaded, Diagnostic> {
    let folder = Folder::with(&[("robot.urdf", URDF)]);
    folder.write(name, content);
    folder.load_with(&["robot.urdf", name], choose)
}

/// Loads one file that has this `content`.
fn open_bytes(name: &str, content: impl AsRef<[u8]>) -> Result<Loaded, Diagnostic> {
    let folder = Folder::with(&[]);
    folder.write(name, content);
    folder.load(&[name])
}

#[track_caller]
fn assert_bounds(loaded: &Loaded, min: [f32; 3], max: [f32; 3]) {
    assert_bounds_at(loaded, 0.0, min, max);
}

#[track_caller]
fn assert_bounds_at(loaded: &Loaded, seconds: f64, min: [f32; 3], max: [f32; 3]) {
    let got = loaded.scene.bounds(&loaded.scene.pose_at(seconds)).unwrap();
    assert!(
        got.min().abs_diff_eq(min.into(), 1e-4) && got.max().abs_diff_eq(max.into(), 1e-4),
        "{got:?}"
    );
}

/// There is one warning and it `says` so, or with nothing to say there is none.
#[track_caller]
fn assert_warns(loaded: &Loaded, says: &str) {
    let warnings: Vec<String> = loaded.warnings.iter().map(Diagnostic::to_string).collect();
    assert_eq!(
        warnings.len(),
        usize::from(!says.is_empty()),
        "{says}: {warnings:?}"
    );
    assert!(warnings.concat().contains(says), "{says}: {warnings:?}");
}

#[track_caller]
fn assert_refused(result: Result<Loaded, Diagnostic>, says: &str) {
    let error = result
        .err()
        .unwrap_or_else(|| panic!("not refused: {says}"))
        .to_string();
    assert!(error.contains(says), "{error} does not say {says}");
}

/// The triangle of `part.stl` in a binary file that starts as a text one does and claims `count`.
fn binary_stl(count: u32) -> Vec<u8> {
    let numbers = [0f32, 0., 1., 0., 0., 0., 1., 0., 0., 0., 2., 3.].map(f32::to_le_bytes);
    [
        format!("{:80}", "solid").as_bytes(),
        &count.to_le_bytes(),
        numbers.as_flattened(),
        b"\0\0spare",
    ]
    .concat()
}

/// `part.gltf` as a GLB, with its buffer in the binary chunk.
fn glb() -> Vec<u8> {
    let (start, _) = GLTF.split_once(", \"uri\"").unwrap();
    let corners = [0f32, 0., 0., 1., 0., 0., 0., 3., -2.].map(f32::to_le_bytes);
    let chunk =
        |kind: &[u8], bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), kind, bytes].concat();
    let json = chunk(b"JSON", format!("{start}}}]}}").as_bytes());
    let binary = chunk(b"BIN\0", &[corners.as_flattened(), &[0, 1, 2, 0]].concat());
    let length = (12 + json.len() + binary.len()) as u32;
    [
        b"glTF\x02\0\0\0".as_slice(),
        &length.to_le_bytes(),
        &json,
        &binary,
    ]
    .concat()
}
