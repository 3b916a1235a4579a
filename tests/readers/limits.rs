//! Files that ask for too much get a refusal that names the limit.

use super::*;

fn repeated(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

#[test]
fn deep_chains_and_doublings_are_refused() {
    const DEEP: usize = 5000;
    let bones = repeated(DEEP, |n| format!("begin\nname b{n}\nend\n"));
    let families = repeated(DEEP - 1, |n| format!("b{n} b{}\n", n + 1));
    let links = repeated(DEEP, |n| {
        format!(
            "<link name='l{0}'/><joint name='j{n}' type='fixed'><parent link='l{n}'/><child link='l{0}'/></joint>",
            n + 1
        )
    });
    let doubling = repeated(40, |n| {
        format!(
            "<node id='n{n}'><instance_node url='#n{0}'/><instance_node url='#n{0}'/></node>",
            n + 1
        )
    });
    let entity = format!(
        "<!DOCTYPE robot [<!ENTITY a \"{}\">]><robot>{}</robot>",
        "a".repeat(50_000),
        "&a;".repeat(50_000)
    );
    let cases = [
        (
            "a.bvh",
            format!("HIERARCHY\nROOT a\n{{\n{}", "JOINT a\n{\n".repeat(DEEP)),
            "1,024",
        ),
        (
            "a.asf",
            format!(":bonedata\n{bones}:hierarchy\nroot b0\n{families}"),
            "1,024",
        ),
        (
            "a.urdf",
            format!("<robot><link name='l0'/>{links}</robot>"),
            "1,024",
        ),
        (
            "a.urdf",
            format!(
                "<robot>{}{}</robot>",
                "<a>".repeat(DEEP),
                "</a>".repeat(DEEP)
            ),
            "1,024",
        ),
        ("a.urdf", entity, "32 MiB"),
        (
            "a.dae",
            format!("<COLLADA><visual_scene>{doubling}</visual_scene></COLLADA>"),
            "1,000,000",
        ),
        (
            "a.gltf",
            edit(GLTF, "{\"mesh\": 0}", "{\"children\": [0]}"),
            "1,024",
        ),
    ];
    for (name, text, limit) in cases {
        assert_refused(open(&[(name, &text)]), limit);
    }
}

#[test]
fn files_nest_only_so_deep() {
    let folder = Folder::with(&[]);
    for n in 0..40 {
        folder.write(
            &format!("{n}.toml"),
            format!("[use.next]\nfile = \"{}.toml\"", n + 1),
        );
    }
    assert_refused(folder.load(&["0.toml"]), "32 deep");
}

#[test]
fn counts_and_sizes_are_not_trusted() {
    let folder = Folder::with(&[(
        "a.gltf",
        &edit(GLTF, "\"count\": 3", "\"count\": 4000000000"),
    )]);
    assert_refused(folder.load(&["a.gltf"]), "out of range");
    folder.write("a.stl", binary_stl(4_000_000_000));
    assert_refused(folder.load(&["a.stl"]), "cut short");
    std::fs::File::create(folder.path("a.bvh"))
        .unwrap()
        .set_len((2 << 30) + 1)
        .unwrap();
    assert_refused(folder.load(&["a.bvh"]), "2 GiB");
    assert_refused(
        open(&[
            ("a.urdf", URDF),
            ("a.csv", "time,lift\n0,0\n1,0\n2,0\n1e12,0"),
        ]),
        "2^31",
    );
}

#[test]
fn finite_numbers_whose_product_overflows_are_refused() {
    let scaled = edit(&edit(BVH, "Zrotation", "Xscale"), "90 90", "1e30 1e30");
    let cases = [
        ("a.bvh", scaled),
        ("a.bvh", edit(BVH, "OFFSET 10 0 0", "OFFSET 3e38 3e38 0")),
        (
            "a.urdf",
            edit(URDF, "multiplier=\"2\"", "multiplier=\"1e308\""),
        ),
        (
            "a.toml",
            "[joint.a]\nscale = [1e30, 1, 1]\n[joint.b]\nparent = \"a\"\nat = [1e30, 0, 0]"
                .to_owned(),
        ),
    ];
    for (name, text) in cases {
        assert_refused(open(&[(name, &text)]), "1e3");
    }
}
