"""Forward kinematics by Pinocchio and by MuJoCo, both in f64.

Python's overhead is removed: the same loop is timed on a model of one sliding joint, and subtracted.
"""

import time
from collections.abc import Callable
from typing import Any

import mujoco
import numpy as np
import pinocchio
from work import Array, Joint

# Every contender goes through the frames this often in each of its turns.
POSING_PASSES = 10


def fastest(run: Callable[[], None]) -> float:
    """The seconds of the fastest pass."""
    times = []
    for _ in range(POSING_PASSES):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return min(times)


def in_radians(motion: Array) -> Array:
    return np.hstack([motion[:, :3], np.radians(motion[:, 3:])])


def without_overhead(
    solve: Callable[..., Any],
    model: pinocchio.Model,
    data: pinocchio.Data,
    rows: list[Array],
) -> float:
    """The seconds that one of Pinocchio's functions takes for a row."""

    def timed(model: pinocchio.Model, data: pinocchio.Data, rows: list[Array]) -> float:
        def run() -> None:
            for row in rows:
                solve(model, data, row)

        return fastest(run)

    idle = pinocchio.Model()
    idle.addJoint(0, pinocchio.JointModelPX(), pinocchio.SE3.Identity(), "slide")
    overhead = timed(idle, idle.createData(), [row[:1] for row in rows])
    return (timed(model, data, rows) - overhead) / len(rows)


def with_pinocchio(joints: list[Joint], motion: Array) -> tuple[float, Array]:
    """The seconds a frame, and the joints' matrices at the last one."""
    model = pinocchio.Model()
    model.addJoint(
        0, pinocchio.JointModelTranslation(), pinocchio.SE3.Identity(), "slide"
    )
    for joint in joints:
        place = pinocchio.SE3(np.eye(3), np.array(joint.offset))
        model.addJoint(
            joint.parent + 2, pinocchio.JointModelSphericalZYX(), place, joint.name
        )
    data, rows = model.createData(), list(in_radians(motion))
    seconds = without_overhead(pinocchio.forwardKinematics, model, data, rows)
    matrices = [data.oMi[joint.index + 2].homogeneous for joint in joints]
    return seconds, np.array(matrices)


def with_mujoco(joints: list[Joint], motion: Array) -> tuple[float, Array]:
    """The seconds a frame, and the joints' matrices at the last one."""
    mass = '<inertial pos="0 0 0" mass="1" diaginertia="1 1 1"/>'
    axes = ["1 0 0", "0 1 0", "0 0 1"]
    slides = [f'<joint type="slide" axis="{axis}"/>' for axis in axes]
    hinges = [f'<joint axis="{axis}"/>' for axis in reversed(axes)]

    def body(joint: Joint) -> str:
        moves = hinges if joint.parent >= 0 else slides + hinges
        inside = [mass, *moves, *(body(joints[child]) for child in joint.children)]
        return (
            f'<body pos="{" ".join(map(str, joint.offset))}">{"".join(inside)}</body>'
        )

    def timed(tree: str, rows: list[Array]) -> tuple[float, mujoco.MjData]:
        model = mujoco.MjModel.from_xml_string(
            f"<mujoco><worldbody>{tree}</worldbody></mujoco>"
        )
        data, solve = mujoco.MjData(model), mujoco.mj_kinematics
        angles = data.qpos

        def run() -> None:
            for row in rows:
                angles[:] = row
                solve(model, data)

        return fastest(run), data

    rows = list(in_radians(motion))
    seconds, data = timed(body(joints[0]), rows)
    overhead, _ = timed(f"<body>{mass}{slides[0]}</body>", [row[:1] for row in rows])
    matrices = np.tile(np.eye(4), (len(joints), 1, 1))
    matrices[:, :3, :3], matrices[:, :3, 3] = (
        data.xmat[1:].reshape(-1, 3, 3),
        data.xpos[1:],
    )
    return (seconds - overhead) / len(rows), matrices
