//! Meshes look as their files say. The flat ones are a square that faces the camera, and their
//! texture has a red half and a blue half.

use image::RgbaImage;

use crate::{Scratch, assert_says, file};

const FACING: &str = "--view 90,0 --no-floor --orthographic";

fn is_red([red, green, blue, _]: [u8; 4]) -> bool {
    red > 120 && green < 70 && blue < 70
}

fn is_blue([red, green, blue, _]: [u8; 4]) -> bool {
    blue > 120 && green < 70 && red < 70
}

fn flat(scratch: &Scratch, name: &str) -> RgbaImage {
    scratch.picture(&format!("{name} {FACING} --transparent --no-shadows"))
}

/// The red and blue stripes across the middle of a picture, from left to right.
fn stripes(picture: &RgbaImage) -> String {
    let letter = |x| match picture[(x, picture.height() / 2)].0 {
        pixel if is_red(pixel) => Some('R'),
        pixel => is_blue(pixel).then_some('B'),
    };
    let mut letters: Vec<char> = (0..picture.width()).filter_map(letter).collect();
    letters.dedup();
    letters.into_iter().collect()
}

#[test]
fn a_concave_face_and_a_hole_stay_open() {
    let scratch = Scratch::of("meshes");
    // The nine cells of a square of 3 by 3, from the top left.
    for (name, wanted) in [("o_concave.obj", "#.##.####"), ("d_hole.dae", "####.####")] {
        let picture = flat(&scratch, name);
        let cell = |index: u32| {
            if picture[(40 + 60 * (index % 3), 40 + 60 * (index / 3))][3] == 255 {
                '#'
            } else {
                '.'
            }
        };
        assert_eq!((0..9).map(cell).collect::<String>(), wanted, "{name}");
    }
}

#[test]
fn a_textures_alpha_means_what_the_material_says() {
    let scratch = Scratch::of("meshes");
    scratch.write(
        "high.gltf",
        scratch.read("g_mask.gltf").replace("0.3", "0.7"),
    );
    scratch.write(
        "map_d.mtl",
        scratch.read("o_alpha.mtl") + "\nmap_d alpha0.png",
    );
    scratch.write(
        "map_d.obj",
        scratch.read("o_alpha.obj").replace("o_alpha", "map_d"),
    );
    // The alpha of the two halves. In the textures it is 0 and 255, or else 128 all over.
    let cases = [
        ("g_opaque_alpha.gltf", [255, 255]),
        ("o_alpha.obj", [255, 255]),
        ("g_blend_texture.gltf", [128, 128]),
        ("g_mask.gltf", [255, 255]),
        ("high.gltf", [0, 0]),
        ("map_d.obj", [0, 255]),
    ];
    for (name, alpha) in cases {
        scratch.line_ok(&format!("export {name} -o again.glb"));
        for name in [name, "again.glb"] {
            let picture = flat(&scratch, name);
            let mut halves = [50, 150].map(|x| picture[(x, 100)][3]);
            halves.sort_unstable();
            assert_eq!(halves, alpha, "{name}");
        }
        assert!(
            scratch.picture(name).pixels().all(|pixel| pixel[3] == 255),
            "{name} leaves a hole"
        );
    }
}

#[test]
fn a_texture_lies_as_the_file_says() {
    let scratch = Scratch::of("meshes");
    image::open(scratch.path("redblue.png"))
        .unwrap()
        .save(scratch.path("red blue.tif"))
        .unwrap();
    scratch.write("tiff.mtl", "newmtl m\nmap_Kd -clamp on -s 3 1 red blue.tif");
    scratch.write(
        "tiff.obj",
        scratch.read("o_scale.obj").replace("o_scale", "tiff"),
    );
    scratch.write(
        "repeat.gltf",
        scratch.read("g_clamp.gltf").replace("33071", "10497"),
    );
    let cases = [
        // Its coordinates go to 1/16, and are scaled by 16.
        ("g_transform.gltf", "RB".into()),
        ("g_webp.gltf", "RB".into()),
        ("d_uv_set.dae", "RB".into()),
        ("o_scale.obj", "RB".repeat(4)),
        ("tiff.obj", "RB".into()),
        ("o_two_libs.obj", "R".into()),
    ];
    for (name, wanted) in cases {
        assert_eq!(
            stripes(&flat(&scratch, name))
                .trim_start_matches('B')
                .trim_end_matches('R'),
            wanted.trim_end_matches('R'),
            "{name}"
        );
        assert!(stripes(&flat(&scratch, name)).contains('R'), "{name}");
    }
    scratch.line_ok("export g_clamp.gltf -o again.glb");
    let [clamped, again, repeated] =
        ["g_clamp.gltf", "again.glb", "repeat.gltf"].map(|name| stripes(&flat(&scratch, name)));
    assert!(
        clamped.len() <= 2 && again == clamped && repeated.len() > 2,
        "{clamped} {again} {repeated}"
    );
}

#[test]
fn a_robots_materials_are_those_of_urdfdom_and_rviz() {
    let scratch = Scratch::of("robots");
    std::fs::copy(file("meshes/redblue.png"), scratch.path("redblue.png")).unwrap();
    assert_eq!(stripes(&flat(&scratch, "u_material.urdf")), "R");
    assert_eq!(stripes(&flat(&scratch, "u_texture_box.urdf")), "RB");
    scratch.write(
        "ball.urdf",
        scratch
            .read("u_texture_box.urdf")
            .replace("box size=\"1 1 1\"", "sphere radius='1'"),
    );
    let ball = scratch.picture("ball.urdf --view top --no-floor");
    assert!(
        [is_red, is_blue]
            .iter()
            .all(|is| ball.pixels().filter(|pixel| is(pixel.0)).count() > 3000)
    );

    scratch.line_ok("export alpha-on-coloured-mesh/r.urdf -o ghost.toml");
    for name in ["alpha-on-coloured-mesh/r.urdf", "ghost.toml"] {
        // Two faces of 0.2 each let 0.64 through.
        let [red, green, _, alpha] = flat(&scratch, name)[(100, 120)].0;
        assert!(
            alpha.abs_diff(92) <= 1 && green > 2 * red,
            "{name}: {red} {green} {alpha}"
        );
    }
}

#[test]
fn mesh_up_z_leaves_a_glb_as_it_is() {
    let scratch = Scratch::of("robots/glb-z-up");
    let bounds = |arguments: &str| {
        let corners: [[f64; 3]; 2] = serde_json::from_value(
            scratch.line_json(&format!("info {arguments} --json"))["bounds"].clone(),
        )
        .unwrap();
        corners.map(|corner| corner.map(|value| (value * 1e5).round()))
    };
    assert_eq!(bounds("glb.urdf --mesh-up z"), bounds("stl.urdf"));
    assert_eq!(bounds("stl.urdf --mesh-up z"), bounds("stl.urdf"));
    assert_ne!(bounds("glb.urdf"), bounds("stl.urdf"));
}

#[test]
fn nine_figures_have_nine_colours_in_the_legend() {
    let scratch = Scratch::new();
    let names: Vec<String> = (0..9).map(|index| format!("{index}.toml")).collect();
    names
        .iter()
        .for_each(|name| _ = scratch.write(name, "[part.a]\nshape = 'box'"));
    let picture = scratch.picture(&format!(
        "{} --size 1280x720 --no-floor --zoom 0.3 --background white",
        names.join(" ")
    ));
    // The dots are down the left edge, with the names beside them.
    let column: Vec<[u8; 4]> = (400..720).map(|y| picture[(15, y)].0).collect();
    let mut dots: Vec<[u8; 4]> = column
        .chunk_by(|a, b| a == b)
        .filter(|run| run.len() > 8 && run[0] != [255; 4])
        .map(|run| run[0])
        .collect();
    dots.sort_unstable();
    dots.dedup();
    let has_text = |y: &u32| (24..45).any(|x| picture[(x, *y)][0] < 160);
    let lines = (400..719)
        .filter(|y| !has_text(y) && has_text(&(y + 1)))
        .count();
    assert_eq!((dots.len(), lines), (9, 9));
}

#[test]
fn an_mp4_has_its_colours_tagged() {
    let scratch = Scratch::new();
    scratch.line_ok("render demo:cube -o a.mp4 --frames 0-2 --size 64x64");
    let tags = scratch.bash("ffprobe -v error -show_streams a.mp4").stdout;
    assert_says(
        &tags,
        &[
            "color_space=bt709",
            "color_primaries=bt709",
            "color_transfer=iec61966-2-1",
        ],
    );
}
