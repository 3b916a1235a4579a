//! Motions on machines, and between figures that are no humanoids.

use manikin::check::Fault;
use manikin::glam::DVec3;
use manikin::{Clip, Edit, Scene};

use crate::{HUMANOID, degrees_between, faults, largest_slide, position, read, rotation, walk};

fn walking(robot: &str) -> Scene {
    let mut robot = read("robot.xacro", robot);
    robot.retarget(&walk(), &[]).unwrap();
    robot
}

#[test]
fn a_robot_with_numbered_hinges_walks_as_the_source_does() {
    let (source, robot) = (walk(), walking(HUMANOID));
    assert_eq!(faults(&robot), []);
    assert!(robot.figure().find_channel("floating_base.tz").is_ok());
    let bones = [
        (["LeftUpLeg", "LeftLeg"], ["leg_left_1", "leg_left_4"]),
        (["RightLeg", "RightFoot"], ["leg_right_4", "leg_right_6"]),
        (["LeftArm", "LeftForeArm"], ["arm_left_1", "arm_left_4"]),
        (
            ["RightForeArm", "RightHand"],
            ["arm_right_4", "arm_right_6"],
        ),
    ];
    for frame in 0..source.frames() {
        for (theirs, ours) in bones {
            let bone = |scene, [from, to]: [&str; 2]| {
                position(scene, to, frame) - position(scene, from, frame)
            };
            let DVec3 {
                x: left,
                y: up,
                z: front,
            } = bone(&source, theirs);
            let degrees = bone(&robot, ours)
                .angle_between(DVec3::new(front, left, up))
                .to_degrees();
            assert!(
                degrees < 2.0,
                "{ours:?} is {degrees} degrees off on frame {frame}"
            );
        }
    }
    assert!(largest_slide(&robot, ["leg_left_6", "leg_right_6"]) < 2e-4);
    // Its sole is 0.07 below its ankle.
    assert!((position(&robot, "leg_left_6", 10).z - 0.07).abs() < 1e-3);
}

#[test]
fn a_slow_and_stiff_robot_keeps_to_its_limits_and_says_how_far_it_is_off() {
    let slow = HUMANOID
        .replace("velocity=\"8\"", "velocity=\"0.8\"")
        .replace("low=\"0\" high=\"140\"", "low=\"0\" high=\"30\"");
    let robot = walking(&slow);
    let knee = robot.figure().find_channel("leg_left_4_joint").unwrap();
    let values: Vec<f64> = (0..robot.frames())
        .map(|frame| robot.pose(frame).get(knee))
        .collect();
    assert!(values.iter().any(|&own| own > 29.99) && values.iter().all(|&own| own < 30.0001));
    assert!(
        !faults(&robot)
            .iter()
            .any(|own| matches!(own, Fault::Limit | Fault::Speed | Fault::Jump))
    );
    let report = robot.retargeting().unwrap();
    assert!(
        report.worst_degrees > 10.0 && report.mean_degrees > 1.0,
        "{report}"
    );
}

#[test]
fn an_arm_that_circles_never_flips_and_does_not_stay_wound_up() {
    // Two whole turns of the arm, which a shoulder with limits cannot follow, and then a rest.
    let mut source = walk();
    let figure = source.figure().clone();
    let [lower, circle] =
        ["LeftArm.rz", "LeftShoulder.rx"].map(|own| figure.find_channel(own).unwrap());
    let clip = Clip::builder("circle")
        .keys(lower, [(0.0, -70.0)])
        .keys(circle, [(0.0, 0.0), (4.0, -720.0), (8.0, -720.0)]);
    let clip = source.add_clip(clip.build(&figure).unwrap());
    source.play(clip);
    let mut robot = read("robot.xacro", HUMANOID);
    robot.retarget(&source, &[]).unwrap();
    assert_eq!(faults(&robot), []);
    let last = robot.frames() - 1;
    let hanging = position(&robot, "arm_left_4", last) - position(&robot, "arm_left_1", last);
    assert!(
        (hanging.angle_between(DVec3::NEG_Z).to_degrees() - 20.0).abs() < 2.0,
        "{hanging}"
    );
}

/// A robot arm whose links are `size` long, and whose joints are called `{name}1` and so on.
fn arm(name: &str, size: f64, axes: [&str; 3]) -> String {
    let joints = axes.iter().zip(1..).map(|(axis, number)| {
        format!(
            "<link name='l{number}'/><joint name='{name}{number}' type='revolute'><parent link='l{}'/>
<child link='l{number}'/><origin xyz='0 0 {size}'/><axis xyz='{axis}'/>
<limit lower='-1' upper='1' effort='1' velocity='9'/></joint>",
            number - 1
        )
    });
    format!(
        "<robot name='arm'><link name='l0'/>{}</robot>",
        joints.collect::<String>()
    )
}

fn waving_arm() -> Scene {
    let mut scene = read(
        "small.urdf",
        &arm("small_joint", 0.2, ["0 0 1", "0 1 0", "0 1 0"]),
    );
    let figure = scene.figure().clone();
    let keyed = figure.channels().zip([20.0, 40.0, -50.0]);
    let clip = keyed.fold(Clip::builder("wave"), |clip, (id, degrees)| {
        clip.keys(id, [(0.0, 0.0), (1.0, degrees)])
    });
    let clip = scene.add_clip(clip.build(&figure).unwrap());
    scene.play(clip);
    scene
}

#[test]
fn one_clip_plays_on_every_arm_of_the_same_make() {
    let source = waving_arm();
    for (name, axes) in [
        ("big_joint", ["0 0 1", "0 1 0", "0 1 0"]),
        ("axis", ["0 0 -1", "0 1 0", "0 -1 0"]),
    ] {
        let mut big = read("big.urdf", &arm(name, 0.5, axes));
        big.retarget(&source, &[]).unwrap();
        assert!(big.figure().find_node("floating_base").is_err());
        assert!(
            degrees_between(rotation(&big, "l3", 30), rotation(&source, "l3", 30)) < 1e-3,
            "{name}"
        );
    }
}

#[test]
fn figures_that_do_not_match_are_refused_with_what_is_missing() {
    let mut other_make = read(
        "other.urdf",
        &arm("small_joint", 0.2, ["1 0 0", "0 0 1", "1 0 0"]),
    );
    let error = other_make.retarget(&waving_arm(), &[]).unwrap_err();
    assert!(
        error.cause().contains("point in other directions"),
        "{error}"
    );

    let error = other_make.retarget(&walk(), &[]).unwrap_err();
    assert!(
        error.cause().contains("no pair of legs") && error.cause().contains("Hips"),
        "{error}"
    );
    assert!(error.cure().contains("--match") && other_make.retargeting().is_none());

    // With its arms moved down and forwards, the robot is a dog.
    let dog = HUMANOID.replace(
        "parent=\"torso_2\" at=\"0 ${0.19 * y} 0.3\"",
        "parent=\"base\" at=\"0.6 ${0.1 * y} -0.08\"",
    );
    let error = read("dog.xacro", &dog).retarget(&walk(), &[]).unwrap_err();
    assert!(error.cause().contains("more than two legs"), "{error}");
}

#[test]
fn arms_and_legs_may_hang_from_one_link() {
    let robot = walking(&HUMANOID.replace(
        "parent=\"torso_2\" at=\"0 ${0.19 * y} 0.3\"",
        "parent=\"base\" at=\"0 ${0.19 * y} 0.4\"",
    ));
    let pairs = &robot.retargeting().unwrap().pairs;
    let target_of = |source: &str| {
        &pairs
            .iter()
            .find(|own| own.source == source)
            .unwrap()
            .target
    };
    assert_eq!(
        [target_of("LeftForeArm"), target_of("RightLeg")],
        ["arm_left_4_joint", "leg_right_4_joint"]
    );
}

#[test]
fn edits_keep_a_robot_within_its_limits() {
    // Its right knee bends less than its left, and all its joints are slow.
    let lopsided = HUMANOID
        .replace("velocity=\"8\"", "velocity=\"1\"")
        .replace("high=\"140\"", "high=\"${85 + 55 * y}\"");
    let clips = vec!["walk".to_owned(); 2];
    for edit in [
        Edit::Mirror,
        Edit::Loop,
        Edit::LockFeet,
        Edit::Join { clips, blend: 0.0 },
    ] {
        let mut robot = walking(&lopsided);
        robot.edit(&edit).unwrap();
        assert!(
            !faults(&robot)
                .iter()
                .any(|own| matches!(own, Fault::Limit | Fault::Speed)),
            "{edit}"
        );
    }
}

#[test]
fn a_part_that_is_named_for_the_other_side_hides_no_limb() {
    let toes = "<link name='${side}_left_toe'/><link name='${side}_right_toe'/>
<joint name='${side}_left_fix' type='fixed'><parent link='leg_${side}_6'/><child link='${side}_left_toe'/></joint>
<joint name='${side}_right_fix' type='fixed'><parent link='leg_${side}_6'/><child link='${side}_right_toe'/></joint>
<xacro:hinge name=\"arm_${side}_1\"";
    let robot = walking(&HUMANOID.replace("<xacro:hinge name=\"arm_${side}_1\"", toes));
    assert!(largest_slide(&robot, ["leg_left_6", "leg_right_6"]) < 2e-4);
    assert!(position(&robot, "base", 100).x > 1.0);
}
