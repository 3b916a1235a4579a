//! Building, posing and comparing scenes, and reading what they draw.

use manikin::glam::{Mat4, Vec3, vec2, vec3};
use manikin::{
    Camera, Figure, FrameError, Frames, Lens, Light, Mesh, Node, Scene, Shape, ShapeError, Shot,
    View, Viewpoint,
};

use crate::{exported, load};

/// A cart that moves 1 along X in each frame for 30,000 frames, with an arm that can turn.
fn cart() -> Scene {
    let rig = "fps = 10\njoint.cart = { tx = 'free', shape = 'box' }\njoint.arm = { parent = 'cart', at = [0, 1, 0], rz = 'free' }
part.hand = { parent = 'arm', at = [1, 0, 0] }\nclip.go.keys.cart = [[0, 0], [3000, 30000]]";
    load(&[("cart.toml", rig)])
}

#[test]
fn many_frames_of_matrices_come_in_order() {
    let scene = cart();
    let frames = scene
        .select("5-29999x3".parse::<Frames>().unwrap())
        .unwrap();
    let matrices = scene.world_matrices(frames);
    assert_eq!(matrices.len(), 3 * 9999);
    for (world, frame) in matrices.chunks(3).zip((5..).step_by(3)) {
        assert_eq!(
            world[2].w_axis.truncate(),
            vec3(frame as f32 + 1.0, 1.0, 0.0)
        );
    }
    let chunks: Vec<_> = frames
        .chunks(5000)
        .map(|chunk| (chunk.first(), chunk.last()))
        .collect();
    assert_eq!(chunks, [(5, 15002), (15005, 29999)]);
}

#[test]
fn a_time_counts_as_one_frame() {
    let scene = cart();
    for (seconds, frame, x) in [(0.25, 2, 2.5), (0.3, 3, 3.0), (3000.05, 30000, 30000.0)] {
        let moment = scene.select(Frames::at_time(seconds)).unwrap();
        assert_eq!(
            (moment.first(), moment.count(), moment.start(scene.fps())),
            (frame, 1, seconds)
        );
        assert_eq!(scene.world_matrices(moment)[0].w_axis.x, x);
    }
    for seconds in [-1.0, f64::NAN, f64::INFINITY] {
        assert_eq!(
            scene.select(Frames::at_time(seconds)),
            Err(FrameError::InvalidTime)
        );
    }
    let error = scene.select(Frames::at_time(3000.1)).unwrap_err();
    assert!(
        error.cause().contains("3000.1 s") && error.cause().contains("3000 s"),
        "{error}"
    );
}

#[test]
fn set_and_reach_can_be_undone() {
    let mut scene = cart();
    let (cart, hand) = (
        scene.figure().find_channel("cart").unwrap(),
        scene.figure().find_node("hand").unwrap(),
    );
    let is_at = |scene: &Scene, want: Vec3| {
        scene
            .pose(4)
            .world_matrix(hand)
            .w_axis
            .truncate()
            .abs_diff_eq(want, 1e-3)
    };
    scene.set(cart, 9.0);
    scene.reach(hand, vec3(9.0, 2.0, 0.0));
    assert!(is_at(&scene, vec3(9.0, 2.0, 0.0)));
    scene.stop_reaching(hand);
    assert!(is_at(&scene, vec3(10.0, 1.0, 0.0)));
    scene.unset(cart);
    assert!(is_at(&scene, vec3(5.0, 1.0, 0.0)));
}

#[test]
fn a_pattern_finds_nodes_and_an_exact_name_wins() {
    let scene = load(&[(
        "rig.toml",
        "part = { ab = {}, aab = {}, b = {}, 'a*' = {} }",
    )]);
    let cases: [(&str, &[&str]); 5] = [
        ("*b", &["ab", "aab", "b"]),
        ("a*a*", &["aab"]),
        ("a*", &["a*"]),
        ("b", &["b"]),
        ("ab*b", &[]),
    ];
    for (pattern, want) in cases {
        let found = scene.figure().find_nodes(pattern);
        assert_eq!(found.is_err(), want.is_empty(), "{pattern}");
        let names = found
            .into_iter()
            .flatten()
            .map(|node| scene.figure()[node].name());
        assert_eq!(names.collect::<Vec<_>>(), want, "{pattern}");
    }
}

#[test]
fn compared_scenes_play_on_one_clock() {
    let both = Scene::compare(&[("cart", &cart()), ("cart", &cart())], true).unwrap();
    for name in ["cart/hand", "cart_2/hand"] {
        let hand = both
            .pose(2)
            .world_matrix(both.figure().find_node(name).unwrap());
        assert_eq!(hand.w_axis.truncate(), vec3(3.0, 1.0, 0.0), "{name}");
    }
    assert_eq!(
        Scene::compare(&[], false).unwrap().figure().nodes().len(),
        0
    );
}

#[test]
fn a_draw_list_shows_one_s_own_mesh_camera_and_pose() {
    let triangle = Mesh::new([Vec3::ZERO, Vec3::X, Vec3::Y], [[0, 1, 2]]).unwrap();
    let mut figure = Figure::builder();
    let flag = figure.add(
        Node::joint("flag")
            .channel(manikin::Channel::tx())
            .shape(Shape::mesh(triangle).at(Vec3::Y)),
    );
    let mut scene = Scene::new(figure.build().unwrap());
    scene
        .add_camera(Camera::new(
            "front",
            10.0 * Vec3::Z,
            Vec3::ZERO,
            Lens::Orthographic(4.0),
        ))
        .unwrap();
    assert!(
        exported(&scene, "flag.toml").1[0]
            .cause()
            .contains("a mesh that is not in a file")
    );

    let (mut view, mut pose) = (View::default(), scene.pose(0));
    view.viewpoint = Viewpoint::Camera("front".into());
    pose.set(scene.figure().find_channel("flag").unwrap(), 2.0);
    let list = Shot::new(scene, view, [400, 400])
        .unwrap()
        .draw_pose(&pose, 0.0);
    let [item] = list.items() else {
        panic!("{list:?}")
    };
    assert_eq!(
        (item.node(), item.mesh().normals()),
        (Some(flag), &[Vec3::Z; 3][..])
    );
    assert_eq!(
        item.mesh_to_world(),
        Mat4::from_translation(vec3(2.0, 1.0, 0.0))
    );
    assert_eq!(list.world_to_eye(), Mat4::from_translation(-10.0 * Vec3::Z));
    let clip = list.eye_to_clip() * list.world_to_eye() * item.mesh_to_world().w_axis;
    assert!(
        vec2(clip.x, clip.y).abs_diff_eq(vec2(1.0, 0.5), 1e-6),
        "{clip}"
    );
}

#[test]
fn bad_meshes_lights_and_cameras_are_refused() {
    assert_eq!(
        Mesh::new([Vec3::ZERO], [[0, 0, 1]]).unwrap_err(),
        ShapeError::MissingVertex
    );
    assert_eq!(
        Mesh::new([Vec3::NAN], [[0, 0, 0]]).unwrap_err(),
        ShapeError::NotFinite
    );

    let mut scene = cart();
    let camera = |eye, lens| Camera::new("c", eye, Vec3::ZERO, lens);
    let mut errors = vec![
        (
            scene.add_camera(camera(Vec3::ZERO, Lens::Vertical(40.0))),
            "direction",
        ),
        (
            scene.add_camera(camera(Vec3::Z, Lens::Horizontal(180.0))),
            "lens",
        ),
        (
            scene.add_camera(camera(Vec3::Z, Lens::Orthographic(0.0))),
            "lens",
        ),
        (
            scene.add_light(Light::directional("l", Vec3::ZERO)),
            "direction",
        ),
        (
            scene.add_light(Light::point("l", Vec3::ZERO).with_intensity(f32::NAN)),
            "intensity",
        ),
    ];
    (0..8).for_each(|light| {
        scene
            .add_light(Light::point(&light.to_string(), Vec3::Y))
            .unwrap()
    });
    errors.push((scene.add_light(Light::point("7", Vec3::Y)), "name"));
    errors.push((scene.add_light(Light::point("8", Vec3::Y)), "limit of 8"));
    for (outcome, says) in errors {
        assert!(outcome.unwrap_err().cause().contains(says), "{says}");
    }
    assert!(
        exported(&scene, "cart.toml")
            .0
            .contains("[light.7]\nat = [0, 1, 0]")
    );
}
