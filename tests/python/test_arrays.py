"""Arrays in and out, against positions that are worked out on paper."""

import pickle
from collections.abc import Callable
from typing import Any

import manikin
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

# A quarter turn of the shoulder takes the hand from (1, 0, 1) to (0, 1, 1), and the lift raises it.
POSES = np.array([[0, 0], [np.pi / 2, 0.25]])
HANDS = np.array([[1, 0, 1], [0, 1, 1.25]])


def hands(matrices: Any) -> Any:
    return (matrices @ [0, 0, 0, 1])[..., 0, :3]


def test_what_a_scene_is(arm: manikin.Scene) -> None:
    assert arm.names == ["base", "shoulder", "upper", "lift", "hand", "grip", "finger"]
    assert arm.parents == [-1, 0, 1, 2, 3, 4, 5]
    assert arm.channels == ["shoulder.angle", "lift.slide"]
    np.testing.assert_allclose(arm.limits, [[-2.0, 2], [0, 0.5]])
    assert (arm.angles, arm.up, list(arm.rest)) == ("radians", "z", [0, 0])


def unaligned(array: Any) -> Any:
    return np.frombuffer(b"\0" + array.tobytes(), offset=1).reshape(array.shape)


@pytest.mark.parametrize(
    ("values", "options"),
    [
        (POSES.tolist(), {}),
        (POSES.astype("f2"), {}),
        (POSES.astype("f4"), {}),
        (POSES.astype(">f8"), {}),
        (POSES.astype(np.longdouble), {}),
        (np.asfortranarray(POSES), {}),
        (POSES.repeat(3, axis=1)[:, ::3], {}),
        (unaligned(POSES), {}),
        (POSES[:, ::-1], {"names": ["lift", "shoulder.angle"]}),
        (
            [[0, 7, 0], [90, 7, 250]],
            {"names": np.array(["shoulder (deg)", "_", "lift_mm"])},
        ),
        ([[0, 0], [90, 0.25]], {"angles": "degrees"}),
        ({"lift": POSES[:, 1], "shoulder": POSES[:, 0]}, {}),
        (
            np.array([(0, 0), (0.25, np.pi / 2)], [("lift", "f8"), ("shoulder", "f4")]),
            {},
        ),
        (pa.table({"lift": POSES[:, 1], "shoulder": POSES[:, 0]}), {}),
    ],
)
def test_any_array_is_taken(
    arm: manikin.Scene, values: Any, options: dict[str, Any]
) -> None:
    np.testing.assert_allclose(
        hands(arm.forward(values, nodes="hand", **options)), HANDS, atol=1e-3
    )
    played = arm.with_motion(values, fps=50, **options)
    np.testing.assert_allclose(played.positions(nodes="hand")[:, 0], HANDS, atol=1e-3)
    np.testing.assert_allclose(played.values(), POSES, atol=1e-3)
    assert (played.frames, played.fps, played.clip) == (2, 50, "motion")


@pytest.mark.parametrize("batch", [(), (0,), (3, 0), (2, 1, 3), (30_000,)])
def test_forward_keeps_the_leading_axes(
    arm: manikin.Scene, batch: tuple[int, ...]
) -> None:
    values = np.random.default_rng(3).uniform(-9, 9, (*batch, 2))
    turn, lift = np.moveaxis(values, -1, 0)
    matrices = arm.forward(values)
    assert matrices.shape == (*batch, 7, 4, 4) and matrices.flags.c_contiguous
    want = np.stack([np.cos(turn), np.sin(turn), 1 + lift], axis=-1)
    np.testing.assert_allclose(matrices[..., 4, :3, 3], want, atol=1e-5)
    # The finger turns about X by twice the lift, plus a half.
    np.testing.assert_allclose(
        matrices[..., 6, 2, 2], np.cos(2 * lift + 0.5), atol=1e-5
    )
    assert (matrices.itemsize, arm.forward(values.astype("f4")).itemsize) == (8, 4)


def test_times_and_a_base(arm: manikin.Scene) -> None:
    timed = arm.with_motion(POSES, times=[0, 2])
    np.testing.assert_allclose(timed.values(time=1), POSES[1] / 2)
    half_turn, far = [0, 0, 0, 1], [5_400_000.125, 0, 0]
    based = arm.with_motion(
        POSES, base_position=far, base_quaternion=half_turn, quaternion="wxyz"
    )
    assert based.names[0] == "floating_base" and based.channels[6:] == arm.channels
    want = np.multiply(HANDS, [-1, -1, 1]) + far
    np.testing.assert_allclose(
        based.positions(nodes="hand")[:, 0], want, rtol=0, atol=1e-5
    )


def test_values_come_out_as_they_went_in(arm: manikin.Scene) -> None:
    half = 0.5**0.5
    rows = np.hstack([[[1, 2, 3, 0, half, 0, half]] * 2, POSES])
    played = arm.with_motion(rows, layout="bare", quaternion="xyzw", clip="run/1.5")
    np.testing.assert_allclose(played.values(layout="bare"), rows, atol=1e-7)
    np.testing.assert_allclose(
        played.values(layout="bare", quaternion="wxyz")[:, 3:7],
        [[half, 0, half, 0]] * 2,
        atol=1e-7,
    )
    np.testing.assert_allclose(
        played.values(
            frame=1, names=["lift_mm", "base_qy", "shoulder.pos"], angles="degrees"
        ),
        [250, half, 90],
    )
    assert played.clip == "run/1.5"


def test_a_scene_never_changes(arm: manikin.Scene) -> None:
    values, before = POSES.copy(), arm.matrices()
    played = arm.posed({"lift": 0.5}).with_motion(values)
    values[:] = 9
    played.values()[:] = 9
    np.testing.assert_allclose(played.values(), POSES)
    np.testing.assert_allclose(played.values(frame=-1), POSES[1])
    assert np.array_equal(arm.matrices(), before)


def test_calls_apply_in_order(arm: manikin.Scene, take: manikin.Scene) -> None:
    lifted = arm.posed({"lift": 0.25, "shoulder": -1}, hide="base")
    played = lifted.with_motion({"shoulder": np.pi / 2}, base_position=[0, 0, 0])
    for matrices in (
        played.matrices(nodes="hand"),
        lifted.forward({"shoulder": [np.pi / 2]}, nodes="hand"),
    ):
        np.testing.assert_allclose(hands(matrices), HANDS[1:], atol=1e-6)
    assert [node["name"] for node in played.info()["nodes"] if node["hidden"]] == [
        "base"
    ]

    over = arm.with_motion([[3, 0]] * 2)
    assert over.check() and not over.posed({"shoulder": 0}).check()
    raised, robot = take.posed({"LeftArm.rz": 80}), manikin.load("g1.urdf")
    np.testing.assert_allclose(
        raised.mirrored().values(names=["RightArm.rz"]), -80, atol=1e-3
    )
    assert not robot.retargeted(raised).diff(robot.retargeted(take)).agree


def test_any_frames_and_times(arm: manikin.Scene) -> None:
    played, half = arm.with_motion(POSES, fps=2), 0.5**0.5
    np.testing.assert_allclose(
        played.values(frames=np.array([1, 0, -1])), POSES[[1, 0, 1]]
    )
    np.testing.assert_allclose(
        played.values(time=[0.25, 0.5]), [POSES[1] / 2, POSES[1]]
    )
    np.testing.assert_allclose(
        played.quaternions(nodes="hand")[:, 0],
        [[0, 0, 0, 1.0], [0, 0, half, half]],
        atol=1e-6,
    )
    assert list(played.times) == [0, 0.5]


def test_pandas_may_have_the_times_in_its_index(arm: manikin.Scene) -> None:
    table = pd.DataFrame({"shoulder": [0, 1, 2], "time": [0, 0.25, 0.5]})
    steps = pd.to_timedelta(table["time"], unit="s")
    dates = pd.Timestamp("2020-01-01", tz="UTC") + steps
    for own in (
        table.set_index("time"),
        table.assign(time=dates),
        table[["shoulder"]].set_index(steps.rename(None)),
    ):
        assert list(arm.with_motion(own).times) == [0, 0.25, 0.5]


def test_trimming_joining_and_comparing(take: manikin.Scene) -> None:
    part = take.trimmed(5, -5)
    np.testing.assert_allclose(part.matrices(), take.matrices()[5:-5], atol=1e-4)
    take.mirrored().save("mirrored.bvh")
    want = manikin.load("take.bvh", "mirrored.bvh", overlaid=True)
    both = manikin.compare(take=take, mirrored=take.mirrored(), overlaid=True)
    assert pickle.loads(pickle.dumps(both)).diff(want).agree
    demo = manikin.load("demo:robot")
    assert (
        demo.joined(demo.with_clip("wave"), "bow")
        .diff(demo.joined("wave", "bow"))
        .agree
    )


def test_reach(arm: manikin.Scene) -> None:
    values, distance, _ = arm.reach("hand", HANDS[1])
    np.testing.assert_allclose([*values, distance], [*POSES[1], 0], atol=1e-4)
    assert arm.reach("hand", [1, 0, 2]).distance == pytest.approx(0.5, abs=1e-4)
    assert arm.reach(
        "hand", HANDS[1], orientation=[0, 0, 1, 1]
    ).degrees == pytest.approx(0, abs=0.01)


def test_diff_names_the_mistake_in_an_array(arm: manikin.Scene) -> None:
    played, wrong = arm.with_motion(POSES), arm.forward(POSES * [-1, 1])
    assert played.diff(arm.forward(POSES)).agree
    for other in wrong, dict(zip(arm.names, wrong.swapaxes(0, 1))):
        first = played.diff(other).first_wrong
        assert first and (first["node"], first["frame"], first["cause"]) == (
            "shoulder",
            1,
            "sign",
        )
    assert not played.diff(wrong[1], frame=1).agree
    assert not played.diff(arm.forward(POSES[:1])).agree


Use = Callable[[Any], object]
REFUSED: list[tuple[Use, type[Exception], str]] = [
    (lambda arm: arm.with_motion(np.zeros((2, 5))), ValueError, "transpose"),
    (lambda arm: arm.retargeted(arm), manikin.Error, "no motion of its own"),
    (lambda arm: manikin.load("<robot>\n</robot>"), ValueError, "manikin.loads"),
    (
        lambda arm: arm.forward({"lift": 0, "shoulder": 1}, names=["shoulder", "lift"]),
        ValueError,
        "names of their own",
    ),
    (lambda arm: arm.forward({"lift": 0, 0: 1}), TypeError, "labels"),
    (
        lambda arm: arm.with_motion({"time": [0, 1], "lift": [0, 0]}, fps=5),
        ValueError,
        "both times and a frame rate",
    ),
    (lambda arm: arm.matrices(frame=-(10**6)), ValueError, "there is no frame"),
    (lambda arm: arm.save("arm.png", fps=3), ValueError, "in Python, --fps is fps="),
    (
        lambda arm: arm.forward(np.zeros((4, 3))),
        ValueError,
        "3 numbers, and the figure has 2 channels",
    ),
    (lambda arm: arm.forward(1.0), ValueError, "one number"),
    (lambda arm: arm.forward([[0, 0], [0]]), ValueError, "not an array"),
    (
        lambda arm: arm.forward([[0, 0], [0, np.nan]]),
        ValueError,
        r"values\[1, 1\] is nan",
    ),
    (lambda arm: arm.forward([1e300, 0]), ValueError, "finite"),
    (lambda arm: arm.forward(np.ma.masked_equal(POSES, 0)), ValueError, "nan"),
    (lambda arm: arm.forward(POSES * 1j), TypeError, "real numbers"),
    (lambda arm: arm.forward("0 0"), TypeError, "real numbers"),
    (lambda arm: arm.forward(None), TypeError, "real numbers"),
    (
        lambda arm: arm.forward(POSES, names=["sholder", "lift"]),
        manikin.Error,
        'did you mean "shoulder"',
    ),
    (lambda arm: arm.forward(POSES, names=["lift", "lift"]), ValueError, "repeats"),
    (lambda arm: arm.forward(POSES, names=["lift"]), ValueError, "names"),
    (lambda arm: arm.forward(POSES, names={"lift", "shoulder"}), TypeError, "in order"),
    (lambda arm: arm.forward(POSES, nodes=[]), ValueError, "empty"),
    (lambda arm: arm.with_motion(np.zeros((0, 2))), ValueError, "at least one frame"),
    (lambda arm: arm.with_motion(np.zeros((2, 2, 2))), ValueError, "shape"),
    (lambda arm: arm.with_motion(np.zeros((3, 9))), ValueError, "bare"),
    (lambda arm: arm.with_motion([[np.inf, 0]]), ValueError, "inf"),
    (lambda arm: arm.with_motion(POSES, fps=0), ValueError, "above 0"),
    (lambda arm: arm.with_motion(POSES, fps=1e20), ValueError, "rate|fps"),
    (lambda arm: arm.with_motion(POSES, fps="fast"), TypeError, "real numbers"),
    (lambda arm: arm.with_motion(POSES, times=[1, 0]), ValueError, "the time falls"),
    (
        lambda arm: arm.with_motion(POSES, base_position=np.zeros((3, 3))),
        ValueError,
        r"must have \(2, 3\)",
    ),
    (
        lambda arm: arm.with_motion(
            {"lift": [0, 0], "base_x": [0, 1]}, base_position=[0, 0, 0]
        ),
        ValueError,
        "twice",
    ),
    (lambda arm: arm.matrices(frame=10**9, time=0), ValueError, "cannot be used with"),
    (
        lambda arm: arm.with_motion(POSES).matrices(frame=2),
        manikin.Error,
        "there is no frame 2",
    ),
    (lambda arm: arm.matrices(frame=1.5), TypeError, "integer"),
    (lambda arm: arm.matrices(frames=range(5, 2)), ValueError, "some frames"),
    (lambda arm: arm.matrices(time=np.nan), ValueError, "time cannot be"),
    (lambda arm: arm.reach("hand", [0, 1]), ValueError, "shape"),
    (
        lambda arm: arm.reach("hand", [0, 1, 1], orientation=[0] * 4),
        ValueError,
        "zeros",
    ),
    (lambda arm: arm.posed({"grip": 1}), manikin.Error, "follows"),
    (lambda arm: arm.diff(np.zeros((3, 4, 4))), ValueError, "shape"),
    (lambda arm: arm.retargeted("take.bvh"), TypeError, "manikin.load"),
    (lambda arm: arm.render(size=(0, 5)), ValueError, "size cannot be"),
    (lambda arm: arm.render(veiw="side"), TypeError, "did you mean view"),
    (lambda arm: arm.render(axes="yes"), TypeError, "True or False"),
    (lambda arm: arm.render(zoom=True), TypeError, "takes a value"),
    (lambda arm: arm.save("arm.glb", size=(4, 4)), TypeError, "size does not apply"),
    (lambda arm: arm.save("arm.avi"), ValueError, "mp4"),
]


@pytest.mark.parametrize(
    ("use", "kind", "words"), REFUSED, ids=[own[2] for own in REFUSED]
)
def test_refusals(
    arm: manikin.Scene, use: Use, kind: type[Exception], words: str
) -> None:
    with pytest.raises(kind, match=words):
        use(arm)
