"""Errors, warnings, text in memory, rigs that are built in code, and the stack."""

import os
import pickle
import threading
import warnings
from pathlib import Path

import manikin
import numpy as np
import pytest


def test_a_refusal_has_the_file_the_line_and_the_cure() -> None:
    Path("leg.toml").write_text("[joint.knee]\nrx = [90, 10]\n")
    with pytest.raises(manikin.Error, match=r"leg\.toml:2: .*; .*\[10, 90\]") as caught:
        manikin.load("leg.toml")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.path, error.line) == (Path("leg.toml").absolute(), 2)
    assert "[10, 90]" in error.cure and str(error) == str(caught.value)


def test_a_warning_is_issued_once_at_the_callers_line() -> None:
    Path("odd.csv").write_text("time,shoulder,wheel\n0,0,0\n1,1,1\n")
    with pytest.warns(manikin.InputWarning, match=r"odd\.csv:1: .*wheel") as caught:
        scene = manikin.load("robot.urdf", "odd.csv")
    assert [own.filename for own in caught] == [__file__]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        pickle.loads(pickle.dumps(scene))


def test_what_is_clamped_guessed_or_lost_is_a_warning(arm: manikin.Scene) -> None:
    with pytest.warns(manikin.InputWarning, match="stops at its limit"):
        assert arm.posed({"lift": 9}).values(frame=0)[1] == 0.5
    with pytest.warns(manikin.InputWarning, match="guessed to be xyzw.* quaternion="):
        arm.with_motion([0, 0], base_quaternion=[0, 0, 0, 1])
    with pytest.warns(manikin.InputWarning, match="limit of 2 radians, short of 3"):
        arm.posed({"shoulder": 3})
    with pytest.warns(manikin.InputWarning, match="follows"):
        arm.forward([0, 0], names=["lift", "grip"])
    with pytest.warns(manikin.InputWarning, match="BVH cannot store"):
        arm.save("arm.bvh")


@pytest.mark.parametrize("name", ["-o.bvh", "--mirror", "tâche 1.bvh", "caf\udce9.bvh"])
def test_a_name_is_only_a_name(take: manikin.Scene, name: str) -> None:
    Path("take.bvh").rename(name)
    loaded = pickle.loads(pickle.dumps(manikin.load(Path(name))))
    assert np.array_equal(loaded.matrices(), take.matrices())


def test_a_file_that_was_read_is_not_replaced(take: manikin.Scene) -> None:
    before = Path("take.bvh").read_bytes()
    with pytest.raises(manikin.Error, match="left as it is"):
        take.mirrored().save("take.bvh")
    with pytest.raises(manikin.Error, match="left as it is"):
        manikin.load("demo:android").retargeted(take).save("take.bvh")
    with pytest.raises(manikin.Error, match="left as it is"):
        manikin.loads("use.a.file = 'take.bvh'").save("take.bvh")
    assert Path("take.bvh").read_bytes() == before


@pytest.mark.filterwarnings("ignore::manikin.InputWarning")
@pytest.mark.parametrize(
    "file",
    [
        "robot.urdf",
        "robot.xacro",
        "model.xml",
        "take.bvh",
        "rig.toml",
        "arm-meshopt.glb",
    ],
)
def test_loads_tells_the_format_from_the_contents(file: str) -> None:
    assert np.array_equal(
        manikin.loads(Path(file).read_bytes()).matrices(), manikin.load(file).matrices()
    )


def test_a_pipe_is_read_afresh_each_time() -> None:
    os.mkfifo("pipe")
    for name in "a", "b":
        threading.Thread(
            target=Path("pipe").write_text, args=[f"[joint.{name}]"]
        ).start()
        assert pickle.loads(pickle.dumps(manikin.load("pipe"))).names == [name]


def test_arguments_for_xacro() -> None:
    text = """<robot name="r" xmlns:xacro="http://www.ros.org/wiki/xacro">
        <xacro:arg name="open" default="no"/><link name="$(arg side)_$(arg open)"/></robot>"""
    assert manikin.loads(text, arguments={"side": "left", "open": True}).names == [
        "left_true"
    ]


def test_a_rig_keeps_any_name_and_takes_arrays() -> None:
    name = 'a "b".\n[c]'
    rig = manikin.Rig(up="z").joint(name, rz=(0, np.float32(140)), parent=None)
    rig.part("hand", parent=name, at=np.array([1.0, 0, 0]), shape="sphere")
    scene = rig.clip("wave", keys={name: [(0, 0), (1, 90)]}).build()
    assert (scene.names, scene.up, scene.frames) == ([name, "hand"], "z", 31)
    np.testing.assert_allclose(scene.positions(frame=-1)[1], [0, 1, 0], atol=1e-6)
    scene.save("mine.toml")
    assert Path("mine.toml").read_text() == str(rig)
    with pytest.raises(manikin.Error, match="hand"):
        rig.part("nail", parent="hnad").build()
    with pytest.raises(TypeError, match="cannot hold"):
        rig.part("ring", color=object())


def test_the_stack() -> None:
    stack = manikin.MatrixStack()
    stack.translate(0, 0, 5)
    with pytest.raises(KeyError), stack.scoped():
        stack.rotate(90, [0, 0, 1])
        stack.push()
        stack.scale(2, 1, 1)
        stack.multiply([[1, 0, 0, 1], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
        assert list(stack.top @ [0, 0, 0, 1]) == [0, 2, 5, 1]
        assert np.array_equal(
            pickle.loads(pickle.dumps(stack)).matrices(), stack.matrices()
        )
        raise KeyError
    assert (stack.depth, list(stack.top[:, 3])) == (1, [0, 0, 5, 1])
    with pytest.raises(manikin.Error, match="no push"):
        stack.pop()
    with pytest.raises(ValueError, match="nan"):
        stack.translate(0, np.nan, 0)


def test_projections() -> None:
    stacks = [manikin.MatrixStack() for _ in range(3)]
    stacks[0].frustum(-2, 2, -1, 1, 1, 3)
    stacks[1].perspective(90, 2, 1, 3)
    stacks[2].ortho(-2, 2, -1, 1, 1, 3)
    for stack in stacks:
        # From X = 1, looking back, this point is the top right corner of the near plane.
        stack.look_at([1, 0, 0], [0, 0, 0], [0, 1, 0])
        np.testing.assert_allclose(stack.top @ [0, 1, -2, 1], [1, 1, -1, 1], atol=1e-6)
