//! `check` on descriptions, folders and speeds.

use super::*;

fn inertial(mass: &str, [xx, yy, zz, xy]: [f64; 4]) -> String {
    format!(
        "<inertial><mass value='{mass}'/><inertia ixx='{xx}' iyy='{yy}' izz='{zz}' ixy='{xy}' ixz='0' iyz='0'/></inertial>"
    )
}

fn shape(kind: &str, geometry: &str) -> String {
    format!("<{kind}><geometry>{geometry}</geometry></{kind}>")
}

#[test]
fn each_defect_of_a_urdf_is_one_finding_on_its_line() {
    let scratch = Scratch::new();
    scratch.write("mm.obj", "v 0 0 0\nv 200 0 0\nv 0 50 0\nf 1 2 3");
    let links = [
        (inertial("-1", [1.0, 1.0, 1.0, 0.0]), "mass"),
        (inertial("heavy", [1.0, 1.0, 1.0, 0.0]), "mass"),
        (inertial("1", [1.0, 1.0, 3.0, 0.0]), "inertia"),
        // Its diagonal is sound, and its principal moments are -1, 1 and 3.
        (inertial("1", [1.0, 1.0, 1.0, 2.0]), "inertia"),
        (inertial("1", [0.333, 0.333, 0.667, 0.0]), ""),
        (inertial("0", [0.0; 4]), ""),
        (inertial("1", [0.0, 0.0, 0.0, 1e-20]), ""),
        (shape("collision", "<box size='1 1'/>"), "collision"),
        (shape("collision", "<sphere radius='-1'/>"), "collision"),
        (
            shape("collision", "<mesh filename='gone.stl'/>"),
            "collision",
        ),
        (shape("collision", ""), "collision"),
        (shape("visual", "<mesh filename='mm.obj'/>"), "scale"),
        (
            shape(
                "visual",
                "<mesh filename='mm.obj' scale='0.001 0.001 0.001'/>",
            ),
            "",
        ),
        (
            "<visual><geometry><sphere radius='1'/></geometry><material name='gone'/></visual>"
                .to_owned(),
            "material",
        ),
    ];
    let limits = [
        ("lower='-90' upper='90' effort='1' velocity='1'", "limit"),
        ("lower='-1' upper='1'", "limit"),
        ("lower='-18.85' upper='18.85' effort='0' velocity='0'", ""),
        ("lower='-1e16' upper='1e16' effort='1' velocity='1'", ""),
    ];
    let in_links = links
        .iter()
        .map(|(link, kind)| (robot(link, LIMIT), *kind, 3));
    for (text, kind, line) in
        in_links.chain(limits.map(|(limit, kind)| (robot("", limit), kind, 5)))
    {
        scratch.write("r.urdf", &text);
        let want = Vec::from_iter((!kind.is_empty()).then(|| (kind.to_owned(), Some(line))));
        assert_eq!(findings(&scratch, &["r.urdf"]), want, "{text}");
        assert_eq!(
            scratch.run(&["check", "r.urdf", "--strict"]).code,
            Some(want.len() as i32),
            "{text}"
        );
        assert_eq!(scratch.ok(&["info", "r.urdf"]).stderr, "", "{text}");
    }
}

#[test]
fn mjcf_has_the_same_defects() {
    let cases = [
        (
            "<inertial pos='0 0 0' mass='-1' diaginertia='1 1 1'/>",
            "mass",
        ),
        (
            "<inertial pos='0 0 0' mass='1' fullinertia='1 1 3 0 0 0'/>",
            "inertia",
        ),
        ("<joint range='-1.57 1.57'/>", "limit"),
        ("<geom type='box' group='3'/>", "collision"),
    ];
    let scratch = Scratch::new();
    for (inside, kind) in cases {
        scratch.write(
            "m.xml",
            format!("<mujoco><worldbody><body>\n{inside}</body></worldbody></mujoco>"),
        );
        assert_eq!(
            findings(&scratch, &["m.xml"]),
            [(kind.to_owned(), Some(2))],
            "{inside}"
        );
    }
}

#[test]
fn a_search_finds_whole_robots_and_passes_over_the_rest() {
    let scratch = Scratch::new();
    let files = [
        (
            "whole.xacro",
            "<robot name='r'><link name='a'/><xacro:include filename='$(find kit)/parts/${\"arm\"}.part.xacro'/></robot>",
        ),
        (
            "parts/arm.part.xacro",
            "<robot name='arm'><link name='b'/><joint name='j' type='fixed'><parent link='a'/><child link='b'/></joint></robot>",
        ),
        (
            "parts/macros.xacro",
            "<robot name='m'><xacro:macro name='m'><link name='${x}'/></xacro:macro></robot>",
        ),
        (
            "broken.xacro",
            "<robot name='r'><link name='${x}'/></robot>",
        ),
        ("package.xml", "<package><name>kit</name></package>"),
        ("scene.xml", "<mujoco><include file='bot.xml'/></mujoco>"),
        (
            "bot.xml",
            "<mujoco><include file='looks.xml'/><worldbody><body><joint/></body></worldbody></mujoco>",
        ),
        ("lost.xml", "<mujoco><include file='gone.xml'/></mujoco>"),
        ("looks.xml", "<mujoco><asset/></mujoco>"),
        ("limb.xml", "<mujocoinclude><body/></mujocoinclude>"),
        ("run/a.mcap", ""),
        ("walk.csv", "1,2\n3,4"),
    ];
    files
        .iter()
        .for_each(|(name, text)| _ = scratch.write(&format!("kit/{name}"), text));
    let run = scratch.run(&["check", "kit"]);
    assert!(
        run.stderr
            .contains("checked 5 figures: 2 errors, 0 warnings"),
        "{run:?}"
    );
    assert!(run.stdout.contains("broken.xacro:1"), "{run:?}");
}

#[test]
fn only_a_speed_that_the_log_proves_is_a_finding() {
    let scratch = Scratch::new();
    scratch.write("r.urdf", robot("", LIMIT));
    let log = |time: fn(f64) -> f64, angle: fn(f64) -> f64| {
        let rows = (0..100)
            .map(|row| f64::from(row) / 100.0)
            .map(|at| format!("{},{}\n", time(at), angle(at)));
        "time,j\n".to_owned() + &rows.collect::<String>()
    };
    let cases = [
        (log(|at| at, |at| 1.1 * at), "speed"),
        (log(|at| at, |at| at), ""),
        // The rows arrive up to 3 ms late, and the joint is at its limit.
        (
            log(|at| at + (at * 100.0).round() % 2.0 * 0.003, |at| at),
            "",
        ),
        (log(|at| at, |at| f64::from(at > 0.5)), "jump"),
        ("j\n0\n0.1\n0.2\n0.3".to_owned(), ""),
    ];
    for (table, kind) in cases {
        scratch.write("m.csv", &table);
        assert_eq!(
            findings(&scratch, &["r.urdf", "m.csv"]),
            Vec::from_iter((!kind.is_empty()).then(|| (kind.to_owned(), None))),
            "{table}"
        );
    }
    let run = scratch.ok(&["check", "r.urdf", "m.csv", "--source-fps=50"]);
    assert!(
        run.stdout
            .contains("j moves at up to 5.00 radians a second, past its limit of 1.00"),
        "{run:?}"
    );
}

#[test]
fn limits_stay_exact_on_a_free_base() {
    let scratch = Scratch::new();
    scratch.write("r.urdf", robot("", LIMIT));
    scratch.write("m.csv", "base_x,j\n0,2.01");
    assert_eq!(
        findings(&scratch, &["r.urdf", "m.csv"]),
        [("limit".to_owned(), None)]
    );
}
