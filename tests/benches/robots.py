"""The rows that open a robot's description."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import mujoco
import numpy as np
from bench import (
    CORES,
    PEERS,
    Bench,
    Line,
    Word,
    faster,
    output,
    require,
    self_timed,
    wall_clock,
)

XACRO = Path(__file__).parent / "robot" / "robot.xacro"
LINKS_PER_LIMB = 10
# A mesh has twice the square of this many triangles.
SEGMENTS = 100


def xacro(bench: Bench) -> Iterator[Line]:
    files = bench.folder / "ours.urdf", bench.folder / "theirs.urdf"
    for limbs in 1, 40:
        words: list[Word] = [XACRO, f"limbs:={limbs}", "-o"]
        contenders = (
            wall_clock(bench.manikin, "export", *words, files[0]),
            wall_clock(Path(sys.executable).with_name("xacro"), *words, files[1]),
        )
        for contender in contenders:
            contender()
        texts = {
            ElementTree.canonicalize(from_file=file, strip_text=True) for file in files
        }
        require(len(texts) == 1, "the expanded XML")

        joints = len(ElementTree.parse(files[0]).findall("joint"))
        ours, theirs = bench.race(*contenders)
        yield faster(
            f"xacro of {joints} joints to URDF",
            ours,
            "xacro",
            theirs,
            10,
            "xacro also starts Python",
        )


def write_ring(file: Path, radius: float) -> None:
    """A torus as binary STL."""
    steps = np.linspace(0, 2 * np.pi, SEGMENTS, endpoint=False)
    around, across = np.meshgrid(steps, steps)
    reach = radius * (1 + 0.4 * np.cos(across))
    a = np.dstack(
        [reach * np.cos(around), reach * np.sin(around), 0.4 * radius * np.sin(across)]
    )
    b, c, d = np.roll(a, -1, 1), np.roll(a, (-1, -1), (0, 1)), np.roll(a, -1, 0)
    corners = np.dstack([a, b, c, a, c, d]).reshape(-1, 9)
    faces = np.zeros(
        len(corners), [("normal", "<3f4"), ("corners", "<9f4"), ("spare", "<u2")]
    )
    faces["corners"] = corners
    file.write_bytes(bytes(80) + len(faces).to_bytes(4, "little") + faces.tobytes())


def write_model(folder: Path, bodies: int, has_meshes: bool) -> Path:
    """Nothing collides and each inertia is given, so MuJoCo computes no hulls."""
    assets, world = "", ""
    for index in range(bodies):
        shape = 'type="capsule" size="0.02 0.05"'
        if has_meshes:
            write_ring(folder / f"ring{index}.stl", 0.03 + index / 1e4)
            assets += f'<mesh file="ring{index}.stl"/>'
            shape = f'type="mesh" mesh="ring{index}"'
        world += (
            f'<body name="body{index}" pos="0.1 0 0" euler="10 20 {index}">'
            f'<joint range="-90 90"/><geom {shape}/>'
            '<inertial pos="0 0 0" mass="1" diaginertia="1 1 1"/>\n'
        )
        if (index + 1) % LINKS_PER_LIMB == 0:
            world += "</body>" * LINKS_PER_LIMB
    file = folder / f"robot-{bodies}.xml"
    file.write_text(
        '<mujoco><default><geom contype="0" conaffinity="0"/></default>'
        f"<asset>{assets}</asset><worldbody>{world}</worldbody></mujoco>"
    )
    return file


def count_triangles(bench: Bench, file: Path) -> int:
    """How many manikin read, going by the glb that it exports."""
    glb = bench.folder / "robot.glb"
    wall_clock(bench.manikin, "export", file, "-o", glb)()
    content = glb.read_bytes()
    gltf = json.loads(content[20 : 20 + int.from_bytes(content[12:16], "little")])
    primitives = [each for mesh in gltf["meshes"] for each in mesh["primitives"]]
    corners: int = sum(
        gltf["accessors"][each["indices"]]["count"] for each in primitives
    )
    return corners // 3


def mjcf(bench: Bench) -> Iterator[Line]:
    for bodies, has_meshes in (60, True), (2000, False):
        file = write_model(bench.folder, bodies, has_meshes)
        model = mujoco.MjModel.from_xml_path(str(file))
        data = mujoco.MjData(model)
        mujoco.mj_kinematics(model, data)
        nodes = json.loads(output(bench.manikin, "matrices", file))["nodes"]
        places = {node["name"]: node["world"][12:15] for node in nodes}
        wanted = [places[model.body(index).name] for index in range(model.nbody)]
        require(np.allclose(wanted, data.xpos, atol=1e-4), "the bodies' positions")
        what = f"{bodies} bodies"
        if has_meshes:
            require(count_triangles(bench, file) == model.nmeshface, "the triangles")
            what += f" and {model.nmeshface:,} triangles"

        ours, theirs = bench.race(
            wall_clock(bench.manikin, "info", file),
            self_timed(sys.executable, PEERS / "mujoco_load.py", file),
        )
        yield faster(
            f"open MJCF of {what}",
            ours,
            "MuJoCo",
            theirs,
            1,
            f"a process on {CORES} threads against a call that also prepares to simulate",
        )
