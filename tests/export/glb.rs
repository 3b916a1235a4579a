//! glb, played back by the rules of glTF with the `gltf` crate as the reader.

use gltf::animation::util::ReadOutputs;
use gltf::{Animation, Gltf, Node};
use manikin::glam::{Mat4, Quat, Vec3};

use crate::figures::{AWKWARD, World, assert_same, whole, worlds};
use crate::support::Scratch;

fn export(scratch: &Scratch, rig: &str, flags: &[&str]) -> Gltf {
    scratch.write("rig.toml", rig);
    scratch.ok(&[&["export", "rig.toml", "-o", "rig.glb"], flags].concat());
    Gltf::open(scratch.path("rig.glb")).unwrap()
}

fn local(file: &Gltf, node: &Node, animation: &Animation, seconds: f32) -> Mat4 {
    let (at, turn, scale) = node.transform().decomposed();
    let (mut at, mut turn, mut scale) = (at.into(), Quat::from_array(turn), scale.into());
    for channel in animation
        .channels()
        .filter(|c| c.target().node().index() == node.index())
    {
        let reader = channel.reader(|_| file.blob.as_deref());
        let times: Vec<f32> = reader.read_inputs().unwrap().collect();
        let next = times
            .partition_point(|&time| time < seconds)
            .clamp(1, times.len() - 1);
        let t = (seconds - times[next - 1]) / (times[next] - times[next - 1]);
        let blend = |keys: Vec<[f32; 3]>| Vec3::from(keys[next - 1]).lerp(keys[next].into(), t);
        match reader.read_outputs().unwrap() {
            ReadOutputs::Translations(keys) => at = blend(keys.collect()),
            ReadOutputs::Scales(keys) => scale = blend(keys.collect()),
            ReadOutputs::Rotations(keys) => {
                let keys: Vec<Quat> = keys.into_f32().map(Quat::from_array).collect();
                assert!(
                    keys.windows(2).all(|pair| pair[0].dot(pair[1]) > 0.0),
                    "a sign flips"
                );
                turn = keys[next - 1].slerp(keys[next], t);
            }
            ReadOutputs::MorphTargetWeights(_) => panic!("nothing morphs"),
        }
    }
    Mat4::from_scale_rotation_translation(scale, turn, at)
}

/// Every node's world matrix, `seconds` into the first animation, after `outer`.
fn played(file: &Gltf, seconds: f32, outer: Mat4) -> World {
    let (animation, mut world) = (file.animations().next().unwrap(), World::new());
    let roots = file.default_scene().unwrap().nodes();
    let mut waiting: Vec<_> = roots.map(|root| (root, outer)).collect();
    while let Some((node, parent_to_world)) = waiting.pop() {
        let node_to_world = parent_to_world * local(file, &node, &animation, seconds);
        let earlier = world.insert(node.name().unwrap().to_owned(), node_to_world);
        assert_eq!(earlier, None, "{:?} is there twice", node.name());
        waiting.extend(node.children().map(|child| (child, node_to_world)));
    }
    world
}

#[test]
fn it_plays_as_it_does_here_y_up_and_scaled() {
    let scratch = Scratch::new();
    let file = export(&scratch, AWKWARD, &["--scale=0.25"]);
    let names: Vec<_> = file.animations().map(|clip| clip.name().unwrap()).collect();
    assert_eq!(names, ["turn", "nod", "show"]);
    let back_to_z_up =
        Mat4::from_rotation_x(90f32.to_radians()) * Mat4::from_scale(Vec3::splat(4.0));
    let got: Vec<World> = (0..=30u8)
        .map(|frame| played(&file, f32::from(frame) / 30.0, back_to_z_up))
        .collect();
    assert_same(
        &got,
        &worlds(&scratch, &["rig.toml", "--frames=all"]),
        whole,
    );
}

#[test]
fn a_whole_turn_from_one_frame_to_the_next_goes_all_the_way_round() {
    let rig =
        "fps = 1\n[joint.wheel]\nrz = 'free'\n[clip.turn]\nkeys.wheel.rz = [[0, 0], [1, 360]]";
    let file = export(&Scratch::new(), rig, &[]);
    for seconds in [0.1, 0.4, 0.5, 0.9] {
        let want = Mat4::from_rotation_z(seconds * std::f32::consts::TAU);
        assert!(played(&file, seconds, Mat4::IDENTITY)["wheel"].abs_diff_eq(want, 1e-4));
    }
}

#[test]
fn clips_last_as_long_as_they_do_here() {
    let cases: [(&[&str], f64); 4] = [
        (&[], 1.0),
        (&["--clip=nod"], 0.4),
        (&["--frames=3-9", "--fps=50"], 0.2),
        (&["--frames=7"], 0.0),
    ];
    for (flags, seconds) in cases {
        let file = export(&Scratch::new(), AWKWARD, flags);
        for sampler in file.animations().next().unwrap().samplers() {
            let end = sampler.input().max().unwrap()[0].as_f64().unwrap();
            assert!((end - seconds).abs() < 1e-6, "{flags:?}: {end}");
        }
    }
}

#[test]
fn faces_and_normals_point_the_same_way_in_mirrored_flat_and_two_coloured_shapes() {
    let file = export(&Scratch::new(), AWKWARD, &["--hide=hand"]);
    let meshes: Vec<_> = file.meshes().collect();
    assert_eq!((meshes.len(), meshes[0].primitives().len()), (1, 5));
    for primitive in meshes[0].primitives() {
        let reader = primitive.reader(|_| file.blob.as_deref());
        let points: Vec<Vec3> = reader.read_positions().unwrap().map(Vec3::from).collect();
        let normals: Vec<Vec3> = reader.read_normals().unwrap().map(Vec3::from).collect();
        let indices: Vec<u32> = reader.read_indices().unwrap().into_u32().collect();
        assert!(normals.iter().all(|normal| normal.is_normalized()));
        for corners in indices.as_chunks::<3>().0 {
            let [a, b, c] = corners.map(|corner| points[corner as usize]);
            assert!((b - a).cross(c - a).dot(normals[corners[0] as usize]) >= 0.0);
        }
    }
    let back = meshes[0].primitives().nth(2).unwrap().material();
    let [red, green, _, opacity] = back.pbr_metallic_roughness().base_color_factor();
    assert!(red > 0.5 && green < 0.1 && opacity == 0.5 && !back.double_sided());
}

#[test]
fn a_texture_is_stored_in_the_file_with_its_coordinates() {
    let scratch = Scratch::new();
    let obj = "mtllib sail.mtl\nusemtl cloth\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n";
    scratch.write("sail.obj", obj);
    scratch.write("sail.mtl", "newmtl cloth\nKd 1 1 1\nmap_Kd cloth.png\n");
    let cloth =
        image::RgbaImage::from_fn(2, 2, |x, y| [200 * x as u8, 100 * y as u8, 7, 255].into());
    cloth.save(scratch.path("cloth.png")).unwrap();
    let file = export(&scratch, "[part.sail]\nmesh = 'sail.obj'", &[]);

    let blob = file.blob.as_deref().unwrap();
    let primitive = file.meshes().next().unwrap().primitives().next().unwrap();
    let texture = primitive
        .material()
        .pbr_metallic_roughness()
        .base_color_texture();
    let gltf::image::Source::View { view, .. } = texture.unwrap().texture().source().source()
    else {
        panic!("the picture is not in the file");
    };
    let stored = image::load_from_memory(&blob[view.offset()..][..view.length()]);
    assert_eq!(stored.unwrap().into_rgba8(), cloth);
    // OBJ counts rows from the bottom, and glTF from the top.
    let reader = primitive.reader(|_| Some(blob));
    let uvs = reader.read_tex_coords(0).unwrap().into_f32();
    for ([x, y, _], uv) in reader.read_positions().unwrap().zip(uvs) {
        assert_eq!(uv, [x, 1.0 - y]);
    }
}

#[test]
fn a_fast_hinge_beside_a_captured_rotation_is_played_the_long_way() {
    let scratch = Scratch::new();
    scratch.write(
        "moves.csv",
        "time,hinge,ball.rx,ball.ry,ball.rz\n0,0,0,0,0\n0.1,270,0,0,10\n",
    );
    let rig = "joint.hinge.rz = 'free'\njoint.ball.channels = ['rx', 'ry', 'rz']\nclip.c = { fps = 10, recording.file = 'moves.csv' }";
    let hinge = played(&export(&scratch, rig, &[]), 0.05, Mat4::IDENTITY)["hinge"];
    assert!(
        hinge.abs_diff_eq(Mat4::from_rotation_z(135f32.to_radians()), 1e-4),
        "{hinge}"
    );
}
