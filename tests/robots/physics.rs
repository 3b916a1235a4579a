//! The overlays for collision shapes and inertia, as the boxes that their meshes fill.

use manikin::format::{LoadOptions, MemoryFiles, load_from_memory};
use manikin::glam::Vec3;
use manikin::{Shot, View};

use super::*;

/// The lowest and the highest corner, and the count of triangles, of what an overlay adds.
fn added(description: &str, inertia: bool) -> Vec<([f32; 6], usize)> {
    let (mut memory, mut options, mut view) =
        (MemoryFiles::new(), LoadOptions::default(), View::default());
    memory.insert("r.xml", description);
    (
        options.physics,
        view.overlays.collision,
        view.overlays.inertia,
    ) = (true, !inertia, inertia);
    let scene = load_from_memory(&memory, &["r.xml"], &options)
        .unwrap()
        .scene;
    let visual = Shot::new(scene.clone(), View::default(), [64, 64])
        .unwrap()
        .draw_list(0.0)
        .items()
        .len();
    let list = Shot::new(scene, view, [64, 64]).unwrap().draw_list(0.0);
    let measure = |item: &manikin::DrawItem| {
        let points = || {
            item.mesh()
                .positions()
                .iter()
                .map(|&point| item.mesh_to_world().transform_point3(point))
        };
        let corners = [
            points().reduce(Vec3::min).unwrap(),
            points().reduce(Vec3::max).unwrap(),
        ];
        let rounded = corners.map(|corner| ((corner * 100.0).round() / 100.0).to_array());
        (
            rounded.as_flattened().try_into().unwrap(),
            item.mesh().triangles().len(),
        )
    };
    list.items()[visual..].iter().map(measure).collect()
}

#[test]
fn a_urdfs_collision_shape_and_equivalent_box_are_where_it_says() {
    // A box of 1 by 2 by 3 and mass 12 has the moments 13, 10 and 5. This one is turned by 45 degrees
    // about Z in its tensor, and by 45 more in its origin.
    let link = "<visual><geometry><box size='3 3 3'/></geometry></visual>
        <collision><origin xyz='0 0 1'/><geometry><box size='2 2 2'/></geometry></collision>
        <inertial><origin xyz='0 5 0' rpy='0 0 0.7853982'/><mass value='12'/>
        <inertia ixx='11.5' iyy='11.5' izz='5' ixy='1.5' ixz='0' iyz='0'/></inertial>";
    assert_eq!(
        added(&robot(link, LIMIT), false),
        [([0., -1., 0., 2., 1., 2.], 12)]
    );
    assert_eq!(
        added(&robot(link, LIMIT), true),
        [([0., 4.5, -1.5, 2., 5.5, 1.5], 12)]
    );
}

#[test]
fn a_box_that_would_hide_the_robot_is_not_filled() {
    // The sides are the root of 6 I / m: here 1, 2.9, 4.5 and 10. As the link turns, it is 3 to 4.3 wide.
    for (mass, filled) in [(6.0, 1), (0.7, 1), (0.3, 0), (0.06, 0)] {
        let link = format!(
            "<visual><geometry><box size='3 3 3'/></geometry></visual><inertial><mass value='{mass}'/>
            <inertia ixx='1' iyy='1' izz='1' ixy='0' ixz='0' iyz='0'/></inertial>"
        );
        assert_eq!(added(&robot(&link, LIMIT), true).len(), filled, "{mass}");
    }
}

#[test]
fn mjcf_collides_hulls_and_takes_its_inertia_from_its_geoms() {
    let model = |geoms: &str| {
        let dented = "<mesh name='m' vertex='0 0 0 1 0 0 0 1 0 0 0 1 .1 .1 .1' face='0 2 1 0 1 3 0 3 2 1 2 4 2 3 4 3 1 4'/>";
        format!(
            "<mujoco><asset>{dented}</asset><worldbody><body>{geoms}</body></worldbody></mujoco>"
        )
    };
    let geoms =
        "<geom size='9' contype='0' conaffinity='0'/><geom type='mesh' mesh='m' group='3'/>";
    assert_eq!(added(&model(geoms), false), [([0., 0., 0., 1., 1., 1.], 4)]);
    // Two cubes side by side are one box.
    let geoms =
        "<geom type='box' size='1 1 1' mass='8000'/><geom type='box' size='1 1 1' pos='2 0 0'/>";
    assert_eq!(
        added(&model(geoms), true),
        [([-1., -1., -1., 3., 1., 1.], 12)]
    );
}

#[test]
fn the_flags_change_the_picture_or_say_that_there_is_nothing_to_show() {
    let scratch = Scratch::new();
    let sphere = |kind: &str| format!("<{kind}><geometry><sphere radius='1'/></geometry></{kind}>");
    scratch.write(
        "r.urdf",
        robot(&(sphere("visual") + &sphere("collision")), LIMIT),
    );
    let middle = |flag: &str| {
        let run = scratch.ok(&["render", "r.urdf", "-o", "a.png", "--size=64x64", flag]);
        (
            image::open(scratch.path("a.png"))
                .unwrap()
                .into_rgb8()
                .get_pixel(32, 32)
                .0,
            run.stderr,
        )
    };
    let (([red, _, blue], _), ([grey, _, same], warning)) =
        (middle("--collision"), middle("--inertia"));
    assert!(
        red > blue + 40 && grey.abs_diff(same) < 30,
        "{red} {blue} {grey} {same}"
    );
    assert!(
        warning.contains("no collision shapes or inertia"),
        "{warning}"
    );
}
