"""`forward` and `with_motion` agree with Pinocchio and MuJoCo, on real robots."""

import manikin
import mujoco
import numpy as np
import pinocchio
import pytest
from support import packaged

pytestmark = pytest.mark.filterwarnings("ignore::manikin.InputWarning")


@pytest.mark.parametrize(
    "file", ["g1_29dof_rev_1_0.urdf", "ur5_robot.urdf", "solo12.urdf"]
)
def test_pinocchio(file: str) -> None:
    path = str(packaged("example-robot-data", file))
    model = pinocchio.buildModelFromUrdf(path, pinocchio.JointModelFreeFlyer())
    data, robot, random = (
        model.createData(),
        manikin.load(path),
        np.random.default_rng(1),
    )
    links = [frame.name for frame in model.frames if frame.type == pinocchio.BODY]
    # Many of these lie beyond the limits.
    rows = random.uniform(-3, 3, (50, model.nq))
    rows[:, 3:7] /= np.linalg.norm(rows[:, 3:7], axis=1, keepdims=True)
    want = []
    for row in rows:
        pinocchio.framesForwardKinematics(model, data, row)
        want.append([data.oMf[model.getBodyId(link)].homogeneous for link in links])

    names, joints = list(model.names)[2:], rows[:, 7:]
    from_root = np.linalg.inv(np.array(want)[:, :1]) @ want
    np.testing.assert_allclose(
        robot.forward(joints, names=names, nodes=links), from_root, atol=1e-5
    )
    moving = robot.with_motion(
        joints,
        names=names,
        base_position=rows[:, :3],
        base_quaternion=rows[:, 3:7],
        quaternion="xyzw",
    )
    np.testing.assert_allclose(moving.matrices(nodes=links), want, atol=1e-5)
    placed = robot.forward(
        joints,
        names=names,
        base_position=rows[:, :3],
        base_quaternion=rows[:, 3:7],
        quaternion="xyzw",
    )
    assert placed.shape[1] == len(robot.names)
    np.testing.assert_allclose(
        placed[:, [robot.names.index(link) for link in links]], want, atol=1e-5
    )


@pytest.mark.parametrize("file", ["humanoid.xml", "ant.xml", "hopper.xml"])
def test_mujoco(file: str) -> None:
    path = str(packaged("gymnasium", file))
    model, robot = mujoco.MjModel.from_xml_path(path), manikin.load(path)
    data, rows = (
        mujoco.MjData(model),
        np.random.default_rng(2).uniform(-2, 2, (50, model.nq)),
    )
    want = np.tile(np.eye(4), (len(rows), model.nbody - 1, 1, 1))
    for matrices, data.qpos[:] in zip(want, rows):
        mujoco.mj_kinematics(model, data)
        matrices[:, :3, :3], matrices[:, :3, 3] = (
            data.xmat[1:].reshape(-1, 3, 3),
            data.xpos[1:],
        )

    named = [at for at in range(model.nbody - 1) if model.body(at + 1).name]
    bodies = [model.body(at + 1).name for at in named]
    played = robot.with_motion(rows, layout="bare")
    for got in (
        robot.forward(rows, layout="bare", nodes=bodies),
        played.matrices(nodes=bodies),
        robot.forward(played.values(), nodes=bodies),
    ):
        np.testing.assert_allclose(got, want[:, named], atol=1e-5)


def test_mujoco_takes_the_bare_values() -> None:
    robot, model = (
        manikin.load("humanoid.xml"),
        mujoco.MjModel.from_xml_path("humanoid.xml"),
    )
    played = robot.with_motion(
        np.random.default_rng(4).uniform(-1, 1, (5, len(robot.channels)))
    )
    data, body = mujoco.MjData(model), model.body(model.nbody - 1)
    for want, data.qpos[:] in zip(
        played.matrices(nodes=body.name), played.values(layout="bare")
    ):
        mujoco.mj_kinematics(model, data)
        np.testing.assert_allclose(
            data.xmat[body.id], want[0, :3, :3].ravel(), atol=1e-5
        )
        np.testing.assert_allclose(data.xpos[body.id], want[0, :3, 3], atol=1e-5)
