//! Formats that people bring and that are not read. Each is refused with the way to convert it.

use std::path::Path;

use crate::file::{self, Diagnostic, Store};

pub(super) const SAVE_ARRAYS: &str = "in Python, save plain arrays of numbers or text with numpy.savez(\"motion.npz\", dof_pos=..., fps=...) for a robot, with poses=... and trans=... for SMPL, or with numpy.save for joint positions";

struct Unsupported {
    extensions: &'static [&'static str],
    /// How such a file starts.
    signatures: &'static [&'static [u8]],
    cause: &'static str,
    cure: &'static str,
}

const UNSUPPORTED: &[Unsupported] = &[
    #[cfg(browser)]
    Unsupported {
        extensions: &["fbx"],
        signatures: &[b"Kaydara FBX Binary"],
        cause: "FBX cannot be read in a browser",
        cure: "convert it to glb in Blender, or with: manikin export hero.fbx -o hero.glb",
    },
    #[cfg(not(any(browser, feature = "fbx")))]
    Unsupported {
        extensions: &["fbx"],
        signatures: &[b"Kaydara FBX Binary"],
        cause: "this build does not read FBX",
        cure: "build manikin with the feature \"fbx\"",
    },
    Unsupported {
        extensions: &["yaml", "yml"],
        signatures: &[],
        cause: "YAML is read only when xacro asks for it",
        cure: "for a bag, name its folder; for a topic, use: ros2 topic echo --csv",
    },
    Unsupported {
        extensions: &["pkl", "pickle", "joblib", "pt", "pth"],
        signatures: &[b"\x80\x02", b"\x80\x03", b"\x80\x04\x95", b"\x80\x05\x95"],
        cause: "it is a pickle, which could run any code, so it is never opened",
        cure: SAVE_ARRAYS,
    },
    Unsupported {
        extensions: &["db3"],
        signatures: &[b"SQLite format 3\0"],
        cause: "a ROS 2 bag in SQLite is not read",
        cure: "convert it with: mcap convert run.db3 run.mcap",
    },
    Unsupported {
        extensions: &["bag"],
        signatures: &[b"#ROSBAG V"],
        cause: "a ROS 1 bag is not read",
        cure: "convert it with: pip install rosbags, then rosbags-convert --src run.bag --dst run --dst-storage mcap",
    },
    Unsupported {
        extensions: &["zstd", "zst"],
        signatures: &[b"\x28\xb5\x2f\xfd"],
        cause: "it is compressed as a whole",
        cure: "unpack it with: zstd -d run.mcap.zstd -o run.mcap",
    },
    Unsupported {
        extensions: &["parquet"],
        signatures: &[b"PAR1"],
        cause: "Parquet is not read",
        cure: "convert it with: python -c \"import pandas; pandas.read_parquet('episode.parquet').to_csv('episode.csv')\"",
    },
];

/// The refusal for a file that starts with `head`, if it is in one of these formats.
pub(super) fn refusal(path: &Path, head: &[u8]) -> Option<Diagnostic> {
    let is_it = |format: &&Unsupported| {
        format.extensions.contains(&file::extension(path).as_str())
            || format
                .signatures
                .iter()
                .any(|start| head.starts_with(start))
    };
    UNSUPPORTED
        .iter()
        .find(is_it)
        .map(|format| Diagnostic::new(path, format.cause, format.cure))
}

/// The refusal for a rosbag2 `folder` whose files are in one of these formats.
pub(super) fn refusal_in(folder: &Path, store: &Store) -> Option<Diagnostic> {
    let entries = store.entries(folder)?;
    let file = entries
        .iter()
        .find(|entry| matches!(file::extension(entry).as_str(), "db3" | "zstd"))?;
    refusal(file, &[])
}
