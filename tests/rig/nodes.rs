//! Nodes, their channels and their shapes.

use manikin::Color;

use crate::{assert_near, bounds, load_beside, node_names, place, rig, value};

#[test]
fn nodes_keep_file_order_however_the_toml_is_spelt() {
    let spellings = [
        "[joint.a]\n[part.b]\n[joint.c]",
        "joint.a = {}\npart.b = {}\njoint.c = {}",
        "joint.a.rx = 'free'\npart.b.scale = 2\njoint.c.rx = 'free'\njoint.a.ry = 'free'",
        "[joint.a.rx]\n[part]\nb = {}\n[joint.c]\n[joint.a]",
        "\u{feff}[joint.a]\r\n[part.b]\r\n[joint.c]\r\n",
    ];
    for text in spellings {
        assert_eq!(node_names(&rig(text)), ["a", "b", "c"], "{text}");
    }
}

#[test]
fn names_may_hold_dots_spaces_and_any_letters() {
    let scene = rig(
        "joint.'Arm.L'.rx = 'free'\njoint.'左 手'.rx = 'free'\n[clip.c]
        keys.'Arm.L'.rx = [[0, 5]]\nkeys.'左 手' = [[0, 7]]",
    );
    assert_eq!(
        (value(&scene, 0, "Arm.L.rx"), value(&scene, 0, "左 手")),
        (5.0, 7.0)
    );
}

#[test]
fn placements_and_channels_multiply_in_the_documented_order() {
    // The keys of a joint, and where they take its child at (1, 0, 0), worked by hand.
    let cases = [
        (
            "scale = 2\nrotate = [0, 0, 90]\nat = [5, 0, 0]",
            [5.0, 2.0, 0.0],
        ),
        ("rotate = [90, 0, 90]", [0.0, 0.0, 1.0]),
        (
            "rotate = { degrees = 120, axis = [1, 1, 1] }",
            [0.0, 1.0, 0.0],
        ),
        (
            "scale = 2\nmatrix = [0,1,0,0, -1,0,0,0, 0,0,1,0, 0,0,3,1]",
            [0.0, 2.0, 6.0],
        ),
        ("sx.rest = 2\nrz.rest = 90\ntx.rest = 3", [3.0, 2.0, 0.0]),
        ("order = 'zyx'\nrx.rest = 90\nrz.rest = 90", [0.0, 1.0, 0.0]),
        (
            "channels = [{ name = 'rz', rest = 90 }, { name = 'tx', rest = 3 }]",
            [0.0, 4.0, 0.0],
        ),
        (
            "channels = [{ name = 'a', translate = [0, 3, 4], min = 5 }]",
            [1.0, 3.0, 4.0],
        ),
        (
            "tx.rest = 2\nty = { follow = 'j.tx', multiplier = -3, offset = 1 }",
            [3.0, -5.0, 0.0],
        ),
    ];
    for (keys, want) in cases {
        let scene = rig(&format!(
            "part.p = {{ parent = 'j', at = [1, 0, 0] }}\n[joint.j]\n{keys}"
        ));
        assert_near(place(&scene, 0, "p"), want, keys);
    }
}

#[test]
fn each_shape_fills_the_box_that_its_keys_give() {
    let rings = "rings = [{ at = [0, 3, 0], size = [2, 4] }, { size = 1 }]";
    // The keys of a part, and the upper corner of its bounds.
    let cases = [
        ("shape = 'box'", [0.5, 0.5, 0.5]),
        (
            "shape = 'box'\nsize = [2, 4, 6]\nradius = 0.5",
            [1.0, 2.0, 3.0],
        ),
        (
            "shape = 'sphere'\nsize = 3\nsides = 16\nstacks = 8",
            [1.5, 1.5, 1.5],
        ),
        (
            "shape = 'cylinder'\nsize = [2, 4, 6]\naxis = 'x'",
            [1.0, 2.0, 3.0],
        ),
        (
            "shape = 'capsule'\nsize = [2, 2, 6]\naxis = 'z'",
            [1.0, 1.0, 3.0],
        ),
        ("shape = 'torus'\nsize = [4, 1, 4]", [2.0, 0.5, 2.0]),
        ("shape = 'ellipse'\nsize = [2, 4]", [1.0, 2.0, 0.0]),
        (
            "shape = 'ellipse'\nsize = [2, 4]\naxis = 'x'",
            [0.0, 2.0, 1.0],
        ),
        (
            "shape = 'polygon'\noutline = [[0, 0], [3, 0], [1, 1], [0, 2]]\nthickness = 1",
            [3.0, 2.0, 0.5],
        ),
        (&format!("shape = 'wedge'\n{rings}"), [1.0, 3.0, 2.0]),
        (
            &format!("shape = 'tube'\n{rings}\nsize = 2"),
            [2.0, 6.0, 4.0],
        ),
        (
            "shapes = [{ shape = 'cone', at = [0, 5, 0], scale = 2 }, { shape = 'box', size = 4 }]",
            [2.0, 6.0, 2.0],
        ),
    ];
    for (keys, want) in cases {
        assert_near(
            bounds(&rig(&format!("[part.p]\n{keys}")), 0).max(),
            want,
            keys,
        );
    }
}

#[test]
fn a_shape_has_its_own_material_or_else_its_nodes() {
    let scene = rig("material.m.color = '#f80'\n[part.p]\nmaterial = 'm'\nhidden = true\nshapes = [
        { shape = 'box' }, { shape = 'box', color = 'blue' }, { shape = 'box', material.color = [0, 1, 0] }]");
    let node = &scene.figure().nodes()[0];
    let meshes = node.shapes().iter().flat_map(|shape| shape.meshes());
    let colors: Vec<Color> = meshes.map(|(_, material, _)| material.color()).collect();
    assert_eq!(colors, [0xff8800, 0x0000ff, 0x00ff00].map(Color::hex));
    assert!(scene.is_hidden(node.id()));
}

#[test]
fn a_mesh_that_cannot_be_read_gives_one_warning() {
    let loaded = load_beside(
        "[part.a]\nmesh = 'gone.stl'\n[part.b]\nmesh = 'gone.stl'",
        &[],
    )
    .unwrap();
    let [warning] = &loaded.warnings[..] else {
        panic!("{:?}", loaded.warnings);
    };
    assert_eq!(warning.line(), Some(2));
    assert!(warning.cause().contains("gone.stl"), "{warning}");
}

#[test]
fn points_of_the_containing_box_do_not_depend_on_the_parent() {
    // The wedge runs from y = 3 to y = 1; its top is 2 by 1 around x = 1, and its bottom 1 by 1.
    let scene = rig("box.size = [4, 4, 2]
        wedge.w = { width = [0.5, 0.25], depth = 0.5, height = 0.5, down = 0.25, x = [0.25, 0] }
        joint.c = { parent = 'b', at = { x = -0.5, down = 1 } }
        joint.b = { parent = 'a', at = 'w.bottom_left', shape = 'wedge', wedge = 'w' }
        joint.a.at = 'w.top_front'
        composite.inner.joint.j.at = 'w.middle'
        use.u = { composite = 'inner', parent = 'b', mirror = true }
        joint.d = { parent = 'u_j', at = 'w.top' }");
    let cases = [
        ("a", [1.0, 3.0, 0.5]),
        ("b", [0.5, 1.0, 0.0]),
        ("c", [-2.0, 0.0, 0.0]),
        ("u_j", [-0.5, 2.0, 0.0]),
        ("d", [1.0, 3.0, 0.0]),
    ];
    for (node, want) in cases {
        assert_near(place(&scene, 0, node), want, node);
    }
    assert_near(bounds(&scene, 0).max(), [2.0, 3.0, 0.5], "the wedge");
}
