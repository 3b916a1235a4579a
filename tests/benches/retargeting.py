"""The row that retargets a take onto the Unitree G1, beside mink."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import mink
import mujoco
import numpy as np
from bench import Bench, Line, faster, output, require
from humanoid import g1_file

Array = np.ndarray[Any, Any]

PERSON = Path(__file__).parents[2] / "docs" / "pictures" / "person.bvh"
LIMB_LINKS = ["hip_yaw", "knee", "ankle_roll", "shoulder_yaw", "elbow", "wrist_yaw"]
LINKS = ["pelvis", "torso_link"] + [
    f"{side}_{link}_link" for side in ("left", "right") for link in LIMB_LINKS
]
# As in GMR: a frame gets further steps, up to so many, while its error falls by this much.
MAX_STEPS, LEAST_GAIN, DAMPING = 10, 1e-3, 0.5


def floating_model(urdf: Path) -> mujoco.MjModel:
    """The robot with a free base, and without its meshes."""
    robot = ElementTree.parse(urdf).getroot()
    for link in robot.findall("link"):
        for shape in link.findall("visual") + link.findall("collision"):
            link.remove(shape)
    base = '<joint name="base" type="floating"><parent link="world"/><child link="pelvis"/></joint>'
    robot.extend(map(ElementTree.fromstring, ['<link name="world"/>', base]))
    return mujoco.MjModel.from_xml_string(ElementTree.tostring(robot, "unicode"))


def link_poses(model: mujoco.MjModel, qpos: Array) -> list[mink.SE3]:
    robot = mink.Configuration(model, qpos)
    return [robot.get_transform_frame_to_world(link, "body") for link in LINKS]


def with_mink(
    model: mujoco.MjModel, start: Array, goals: list[list[mink.SE3]]
) -> tuple[float, Array]:
    """The seconds that a frame takes, and the result."""
    robot, limits = mink.Configuration(model, start), [mink.ConfigurationLimit(model)]
    tasks = [mink.FrameTask(link, "body", 100, 10, lm_damping=1) for link in LINKS]

    def error() -> float:
        return float(np.linalg.norm([task.compute_error(robot) for task in tasks]))

    rows, began, step = [], time.perf_counter(), model.opt.timestep
    for poses in goals:
        for task, pose in zip(tasks, poses):
            task.set_target(pose)
        now = error()
        for _ in range(MAX_STEPS):
            velocity = mink.solve_ik(robot, tasks, step, "daqp", DAMPING, limits=limits)
            robot.integrate_inplace(velocity, step)
            before, now = now, error()
            if before - now <= LEAST_GAIN:
                break
        rows.append(robot.q)
    return (time.perf_counter() - began) / len(goals), np.array(rows)


def retarget(bench: Bench) -> Iterator[Line]:
    urdf, answer = g1_file(), bench.answer
    take = bench.capture or bench.folder / "walk.bvh"
    if not bench.capture:
        clips = ["--motion", "demo:robot", "--join", "walk,walk,wave,walk,bow,walk"]
        output(bench.manikin, "export", PERSON, *clips, "-o", take)
    ours = bench.drive("retarget", 1, urdf, take)
    ours()

    # MuJoCo has w first. The goals are where manikin put the links, so mink can meet them all.
    model, table = floating_model(urdf), np.loadtxt(answer, delimiter=",")
    table[:, 3:7] = table[:, [6, 3, 4, 5]]
    goals = [link_poses(model, row) for row in table]
    misses = [
        np.linalg.norm(got.translation() - want.translation())
        for row, poses in zip(with_mink(model, table[0], goals)[1], goals)
        for got, want in zip(link_poses(model, row), poses)
    ]
    require(np.percentile(misses, 99) < 0.01, "the positions of the links")

    times = bench.race(ours, lambda: with_mink(model, table[0], goals)[0])
    work = f"retarget {take.name} onto the G1, per frame"
    yield faster(
        work,
        times[0],
        "mink",
        times[1],
        20,
        "manikin also matches the joints and holds the feet; mink's loop is Python",
    )
