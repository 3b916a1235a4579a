"""Results equal the command's."""

import csv
import json
import re
import subprocess
from pathlib import Path
from typing import Any

import manikin
import numpy as np
import pytest
from manikin import _options
from PIL import Image
from support import COMMAND, command, printed_json, run_script

pytestmark = pytest.mark.filterwarnings("ignore::manikin.InputWarning")

# The command's words, and the same as keywords.
LOADS: list[tuple[str, dict[str, Any]]] = [
    ("demo:robot", {}),
    ("take.bvh", {}),
    ("part.stl", {}),
    ("skeleton.asf motion.amc", {}),
    ("robot.urdf moves.csv", {}),
    ("robot.urdf zstd.mcap", {}),
    ("model.xml", {}),
    ("arm-meshopt.glb", {}),
    ("arm.fbx", {}),
    ("amass_take.npz", {}),
    ("take.bvh takes/greet.bvh --overlaid", {"overlaid": True}),
    (
        "robot.urdf moves.npy --columns shoulder,_ --source-fps 50",
        {"columns": ["shoulder", "_"], "source_fps": 50},
    ),
    (
        "demo:robot --clip wave --set leftKnee.rx=0.5rad",
        {"clip": "wave", "set": {"leftKnee.rx": "0.5rad"}},
    ),
    (
        "demo:robot --reach leftWrist=1,3,0.8",
        {"reach": {"leftWrist": np.array([1, 3, 0.8])}},
    ),
    (
        "g1.urdf --motion take.bvh --mirror --match head_1_joint=",
        {"motion": Path("take.bvh"), "mirror": True, "match": {"head_1_joint": None}},
    ),
]


def printed_matrices(*words: object) -> tuple[list[Any], Any]:
    """The nodes of the first frame, and all the matrices."""
    lines = command("matrices", *words).splitlines()
    frames = [json.loads(line)["nodes"] for line in lines]
    columns = np.array([[node["world"] for node in nodes] for nodes in frames])
    return frames[0], columns.reshape(len(frames), -1, 4, 4).swapaxes(-1, -2)


@pytest.mark.parametrize(("line", "options"), LOADS, ids=[line for line, _ in LOADS])
def test_arrays(line: str, options: dict[str, Any]) -> None:
    scene = manikin.load(*line.split(" --")[0].split(), **options)
    nodes, want = printed_matrices(*line.split(), "--frames", "all")
    assert scene.names == [node["name"] for node in nodes]
    assert [[*scene.names, None][at] for at in scene.parents] == [
        node["parent"] for node in nodes
    ]
    assert scene.frames == len(want)
    assert np.array_equal(scene.matrices().astype("f4"), want.astype("f4"))
    assert np.array_equal(scene.positions(), scene.matrices()[..., :3, 3])
    assert scene.info() == printed_json("info", *line.split())

    command("export", *line.split(), "--fps", scene.fps, "-o", "table.csv")
    header, *rows = csv.reader(Path("table.csv").read_text().splitlines())
    assert scene.channels == header[1:]
    np.testing.assert_allclose(
        scene.values(fps=scene.fps), np.array(rows, float)[:, 1:], atol=1e-9
    )

    size = max(1, abs(want).max())
    for got in (
        scene.forward(scene.values()),
        scene.with_motion(scene.values()).matrices(),
    ):
        np.testing.assert_allclose(got, want, atol=1e-5 * size)


@pytest.mark.parametrize(
    ("line", "options"),
    [
        ("--frames 3-9x2 --local", {"frames": range(3, 10, 2), "local": True}),
        ("--frames 3- --scale 0.01", {"frames": slice(3, None), "scale": 0.01}),
        ("--fps 7 --node Left* --node Head", {"fps": 7, "nodes": ["Left*", "Head"]}),
        ("--time 0.41 --relative-to Chest", {"time": 0.41, "relative_to": "Chest"}),
        ("--frame 5", {"frame": np.int64(5)}),
    ],
)
def test_choosing_matrices(
    take: manikin.Scene, line: str, options: dict[str, Any]
) -> None:
    want = printed_matrices("take.bvh", *line.split())[1].astype("f4")
    assert np.array_equal(
        take.matrices(**options).astype("f4"), want if len(want) > 1 else want[0]
    )


def test_methods_that_retarget_and_edit(take: manikin.Scene) -> None:
    demo = manikin.load("demo:robot")
    for line, scene in [
        ("g1.urdf --motion take.bvh", manikin.load("g1.urdf").retargeted(take)),
        ("take.bvh --lock-feet --mirror", take.with_locked_feet().mirrored()),
        ("take.bvh --loop --in-place", take.looped().in_place()),
        (
            "demo:robot --join wave,bow --blend 0.1",
            demo.joined("wave", "bow", blend=0.1),
        ),
        (
            "demo:robot --clip bow --set leftKnee.rx=30",
            demo.with_clip("bow").posed({"leftKnee.rx": 30}),
        ),
        (
            "robot.urdf --set shoulder=1.2rad",
            manikin.load("robot.urdf").posed({"shoulder": 1.2}),
        ),
    ]:
        want = printed_matrices(*line.split(), "--frames", "all")[1]
        np.testing.assert_allclose(
            scene.matrices(), want, rtol=1e-6, atol=1e-7, err_msg=line
        )


@pytest.mark.parametrize(
    ("line", "options"),
    [
        (
            "render take.bvh png --frame 9 --view 45,20 --size 160x120",
            {"frame": 9, "view": (45, 20), "size": (160, 120)},
        ),
        (
            "render take.bvh png --strobe 3 --no-floor --size 160x120",
            {"strobe": 3, "no_floor": True, "size": "160x120"},
        ),
        (
            "render take.bvh gif --frames 0-4 --fixed --size 96x64",
            {"frames": range(5), "follow": False, "size": (96, 64)},
        ),
        (
            "render take.bvh mp4 --frames 0-4 --size 96x64",
            {"frames": "0-4", "size": (96, 64)},
        ),
        (
            "render model.xml png --inertia --size 96x64",
            {"inertia": True, "size": (96, 64)},
        ),
        ("export take.bvh glb --scale 0.01", {"scale": 0.01}),
        ("export take.bvh bvh --fps 12", {"fps": 12}),
        ("export take.bvh npz --to-up z", {"to_up": "z"}),
        ("export g1.urdf csv --layout bare", {"layout": "bare"}),
        ("export take.bvh toml", {}),
        ("export demo:arm toml", {}),
        ("export demo:arm svg", {}),
        ("export demo:arm dot", {}),
        ("export robot.xacro urdf", {}),
    ],
)
def test_saved_files(line: str, options: dict[str, Any]) -> None:
    verb, file, extension, *flags = line.split()
    out = Path("out." + extension)
    command(verb, file, *flags, "-o", out)
    want = out.read_bytes()
    out.unlink()
    manikin.load(file).save(out, **options)
    assert out.read_bytes() == want


def test_a_posed_rig_is_not_saved_as_its_text() -> None:
    manikin.load("demo:arm").posed({"elbow.rx": -45}).save("bent.toml")
    assert set(manikin.load("bent.toml").values(names=["elbow.rx"]).flat) == {-45}


def test_pictures(take: manikin.Scene) -> None:
    command("render", "take.bvh", "--frames=4-10x6", "--size=160x120", "-o", "f_##.png")
    want = [np.asarray(Image.open(name)) for name in ("f_04.png", "f_10.png")]
    picture = take.render(frame=10, size=(160, 120))
    assert picture.dtype == np.uint8 and picture.shape == (120, 160, 4)
    assert np.array_equal(picture, want[1]) and not np.array_equal(picture, want[0])
    assert np.array_equal(take.render(frames=range(4, 11, 6), size=(160, 120)), want)


def test_trace(take: manikin.Scene) -> None:
    words = ["trace", "take.bvh", "--frame=7", "--node=LeftHand"]
    trace, want = take.trace(frame=7, node="LeftHand"), printed_json(*words)["calls"]
    assert f"{trace}\n" == command(*words)
    assert [(own.call, own.args) for own in trace] == [
        (own["call"], own.get("args", [])) for own in want
    ]
    np.testing.assert_allclose(
        np.array(trace[-1].world),
        take.matrices(frame=7, nodes="LeftHand")[0],
        atol=1e-4,
    )


def test_check() -> None:
    Path("over.csv").write_text("time,shoulder\n0,0\n1,3\n")
    Path("takes/broken.bvh").write_text("HIERARCHY\nROOT")
    for paths in ["takes"], ["robot.urdf", "over.csv"]:
        want = printed_json("check", *paths)["findings"]
        got, lines = manikin.check(*paths), command("check", *paths, check=False)
        assert (
            want
            and [{key: getattr(own, key) for key in want[0]} for own in got] == want
        )
        assert all(str(own) in lines for own in got)
    found = manikin.load("robot.urdf", "over.csv").check()
    assert [(own.kind, own.node) for own in found] == [("limit", "shoulder")]


def test_diff(take: manikin.Scene) -> None:
    words = ["diff", "take.bvh", "--against", "takes/greet.bvh", "--partial"]
    report = manikin.diff("take.bvh", against="takes/greet.bvh", partial=True)
    assert f"{report}\n" == command(*words, check=False)
    assert not report.agree and report.nodes == printed_json(*words)["nodes"]
    assert (
        take.diff(manikin.load("takes/greet.bvh"), partial=True).nodes == report.nodes
    )


@pytest.mark.parametrize(
    ("verbs", "keywords"),
    [
        (["render", "export"], [_options.LoadOptions, _options.SaveOptions]),
        (["check"], [_options.ReadOptions]),
        (["diff"], [_options.DiffOptions]),
    ],
)
def test_every_flag_is_a_keyword(verbs: list[str], keywords: list[type]) -> None:
    help_text = "".join(command(verb, "-h") for verb in verbs)
    flags = set(re.findall(r"^ {2,6}(?:-\w, )?--([a-z-]+)", help_text, re.MULTILINE))
    of_the_terminal = {"help", "output", "format", "force", "json", "strict", "against"}
    names = {name.replace("_", "-") for own in keywords for name in own.__annotations__}
    assert flags - of_the_terminal == names - {"arguments"}


def test_the_command_has_its_exit_codes() -> None:
    for words, code in (
        (["--version"], 0),
        (["info", "none.bvh"], 1),
        (["info", "--no"], 2),
    ):
        assert (
            subprocess.run(
                [COMMAND, *words], capture_output=True, check=False
            ).returncode
            == code
        )
    assert command("--version").split() == ["manikin", manikin.__version__]


def test_the_command_does_not_wait_for_numpy() -> None:
    assert (
        run_script("import manikin.__main__, sys; print('numpy' in sys.modules)")
        == "False\n"
    )
