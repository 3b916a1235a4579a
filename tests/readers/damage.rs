//! Every truncation of a small file, and seeded changes of its bytes, give a figure with finite
//! matrices, or an error that names the file, a line that it has, a cause and a cure.

use std::path::Path;

use super::*;

const CHANGES: usize = 400;
/// What is spliced in, besides single bytes.
const WORDS: [&str; 12] = [
    "1e38",
    "-1e308",
    "nan",
    "4000000000",
    "-1",
    "0",
    "\n",
    " ",
    "é",
    "\"",
    "<",
    "}",
];

/// `error` leads its reader to the damaged file, which is at `path` and holds `bytes`.
fn assert_points_at(error: &Diagnostic, path: &Path, bytes: &[u8]) {
    let report = error.report("error");
    let case = format!("{report}\nfor:\n{}", String::from_utf8_lossy(bytes));
    assert_eq!(error.path(), path, "{case}");
    assert!(
        !error.cause().is_empty() && !error.cure().is_empty(),
        "{case}"
    );

    let lines = 1 + bytes.iter().filter(|byte| b"\r\n".contains(byte)).count();
    let mut place = path.display().to_string();
    if let Some(line) = error.line() {
        assert!((1..=lines).contains(&line), "of {lines} lines: {case}");
        place += &format!(":{line}");
    }
    assert!(report.starts_with(&format!("error: {place}: ")), "{case}");
}

/// Damages the file called `name`, and loads the files called `given`.
fn survives(name: &str, whole: &[u8], given: &[&str]) {
    let others = [
        ("skeleton.asf", ASF),
        ("motion.amc", AMC),
        ("robot.urdf", URDF),
        ("part.obj", OBJ),
        ("sizes.yaml", YAML),
    ];
    let folder = Folder::with(&others);
    folder.write(name, whole);
    folder.load(given).expect("the whole file loads");

    let mut random = fastrand::Rng::with_seed(4);
    let change = |_| {
        let mut bytes = whole.to_vec();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..bytes.len());
            if random.bool() {
                bytes[at] = random.u8(..);
            } else {
                bytes.splice(at..=at, WORDS[random.usize(..WORDS.len())].bytes());
            }
        }
        bytes
    };
    let truncations = (0..whole.len()).map(|length| whole[..length].to_vec());
    for bytes in truncations.chain((0..CHANGES).map(change)) {
        folder.write(name, &bytes);
        match folder.load(given) {
            Err(error) => assert_points_at(&error, &folder.path(name), &bytes),
            Ok(Loaded { scene, .. }) => {
                let poses = [0, scene.frames().saturating_sub(1)].map(|frame| scene.pose(frame));
                let is_finite = poses
                    .iter()
                    .flat_map(|pose| pose.world_matrices())
                    .all(|matrix| matrix.is_finite());
                assert!(is_finite, "{}", String::from_utf8_lossy(&bytes));
                // Skinning indexes the joints by what the file says.
                let bounds = scene.bounds(&poses[1]);
                assert!(
                    bounds
                        .is_none_or(|bounds| bounds.min().is_finite() && bounds.max().is_finite())
                );
            }
        }
    }
}

#[test]
fn figures_survive() {
    for (name, text) in [
        ("take.bvh", BVH),
        ("skeleton.asf", ASF),
        ("robot.urdf", URDF),
        ("rig.toml", RIG),
        ("model.xml", MJCF),
        ("robot.xacro", XACRO),
    ] {
        survives(name, text.as_bytes(), &[name]);
    }
}

#[test]
fn motions_survive() {
    survives(
        "motion.amc",
        AMC.as_bytes(),
        &["skeleton.asf", "motion.amc"],
    );
    survives("moves.csv", CSV.as_bytes(), &["robot.urdf", "moves.csv"]);
    let logs: [(&str, &[u8]); 7] = [
        ("bare.csv", include_bytes!("files/bare.csv")),
        ("echo.csv", include_bytes!("files/echo.csv")),
        ("juggled.csv", include_bytes!("files/juggled.csv")),
        ("moves.npy", include_bytes!("files/moves.npy")),
        ("moves.npz", include_bytes!("files/moves.npz")),
        ("zstd.mcap", include_bytes!("files/zstd.mcap")),
        ("lz4.mcap", include_bytes!("files/lz4.mcap")),
    ];
    for (name, bytes) in logs {
        survives(name, bytes, &["robot.urdf", name]);
    }
}

#[test]
fn meshes_survive() {
    let meshes = [
        ("a.stl", STL.into()),
        ("a.stl", binary_stl(1)),
        ("a.obj", OBJ.into()),
        ("a.dae", DAE.into()),
        ("a.gltf", GLTF.into()),
        ("a.glb", glb()),
        ("a.msh", include_bytes!("files/part.msh").into()),
    ];
    for (name, bytes) in meshes {
        survives(name, &bytes, &[name]);
    }
    survives("part.mtl", MTL.as_bytes(), &["part.obj"]);
}

#[test]
fn characters_survive() {
    survives("arm.glb", &character::arm_with(|_| {}), &["arm.glb"]);
    survives(
        "arm.glb",
        include_bytes!("files/arm-meshopt.glb"),
        &["arm.glb"],
    );
    #[cfg(feature = "draco")]
    survives(
        "arm.glb",
        include_bytes!("files/arm-draco.glb"),
        &["arm.glb"],
    );
    #[cfg(feature = "fbx")]
    for bytes in [fbx::FBX.as_bytes(), fbx::BINARY] {
        survives("arm.fbx", bytes, &["arm.fbx"]);
    }
}

#[test]
fn people_survive() {
    let scene = open(&[("take.bvh", BVH)]).unwrap().scene;
    let (mut exported, go_on) = (Vec::new(), |_, _| std::ops::ControlFlow::Continue(()));
    manikin::format::export::write(&scene, &mut exported, "a.npz", &Default::default(), go_on)
        .unwrap();
    for (name, bytes) in [
        ("a.npz", people::take()),
        ("a.npz", people::body(24)),
        ("a.npz", exported),
        ("a.npy", people::positions()),
    ] {
        survives(name, &bytes, &[name]);
    }
}
