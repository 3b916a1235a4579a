"""The work that every contender is given: one skeleton and its motion, in each one's format."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Vector = tuple[float, float, float]

FPS = 30
# The crowd stands in a wall that fills the picture. legacy_gl.c gets these as macros.
CROWD = {
    "SLICES": "16",
    "STACKS": "8",
    "COLUMN_SPACING": "27.0",
    "ROW_SPACING": "38.0",
    "DISTANCE_PER_ROW": "72.0",
    "FIELD_DEGREES": "30.0",
    "KEY_LIGHT": "-0.3,0.85,0.55",
    "FILL_LIGHT": "0.55,0.15,0.8",
}

# A person of 31 joints, as in the CMU captures: chains of offsets, and the joint each hangs from.
LEG: list[Vector] = [(1, -1, 0), (1, -1, 0), (0, -7, 0), (0, -7, 0), (0, -1, 2)]
SPINE: list[Vector] = [(0, 1, 0), (0, 2, 0), (0, 2, 0), (0, 3, 0), (0, 2, 0), (0, 2, 0)]
ARM: list[Vector] = [
    (1, 2, 0),
    (2, 0, 0),
    (3, -4, 0),
    (2, -3, 0),
    (1, -1, 0),
    (0, -1, 0),
]
THUMB: list[Vector] = [(0, -1, 1)]
CHAINS = [(0, LEG, 1), (0, LEG, -1), (0, SPINE, 1), (13, ARM, 1), (20, THUMB, 1)]
CHAINS += [(13, ARM, -1), (27, THUMB, -1)]


@dataclass
class Joint:
    index: int
    parent: int  # The root's is -1.
    offset: Vector
    children: list[int] = field(default_factory=list)

    @property
    def name(self) -> str:
        return f"j{self.index:03}"


def skeleton(count: int = 31) -> list[Joint]:
    """The first `count` joints, depth first, of people who all hang from the first one's root."""
    joints: list[Joint] = []

    def add(parent: int, offset: Vector) -> int:
        joints.append(Joint(len(joints), parent, offset))
        return len(joints) - 1

    while len(joints) < count:
        root = add(0, (1, 0, 0)) if joints else add(-1, (0, 0, 0))
        for start, offsets, side in CHAINS:
            parent = root + start
            for x, y, z in offsets:
                parent = add(parent, (side * x, y, z))
    for joint in joints[1:count]:
        joints[joint.parent].children.append(joint.index)
    return joints[:count]


def motion(joints: list[Joint], frames: int) -> Array:
    """A row a frame: the root's place, then each joint's Z, Y and X angles in degrees."""
    random, width = np.random.default_rng(1), 3 * (len(joints) + 1)
    reach, rate, phase = (random.uniform(0, most, width) for most in (30, 0.2, 6))
    rows: Array = np.round(reach * np.sin(np.outer(np.arange(frames), rate) + phase), 4)
    return rows


def write_bvh(
    path: Path, joints: list[Joint], rows: Array, repeats: int = 1, ends: bool = True
) -> Path:
    end_site = "End Site\n{\nOFFSET 0 0 1\n}\n" if ends else ""

    def block(joint: Joint) -> str:
        word, slides = (
            ("JOINT", "3")
            if joint.index
            else ("ROOT", "6 Xposition Yposition Zposition")
        )
        inside = "".join(block(joints[child]) for child in joint.children)
        return (
            f"{word} {joint.name}\n{{\nOFFSET {' '.join(map(str, joint.offset))}\n"
            f"CHANNELS {slides} Zrotation Yrotation Xrotation\n"
            + (inside or end_site)
            + "}\n"
        )

    lines = "".join(
        " ".join(f"{value:.4f}" for value in row) + "\n" for row in rows.tolist()
    )
    with path.open("w") as file:
        file.write(f"HIERARCHY\n{block(joints[0])}MOTION\n")
        file.write(f"Frames: {len(rows) * repeats}\nFrame Time: {1 / FPS:.7f}\n")
        file.writelines([lines] * repeats)
    return path


def globe(joint: Joint, joints: list[Joint]) -> tuple[list[float], list[float]]:
    """The centre and the size of the globe that reaches from a joint to its first child."""
    reach = joints[joint.children[0]].offset if joint.children else (0, 0, 1)
    return [part / 2 for part in reach], [max(abs(part), 2.5) for part in reach]


def write_table(path: Path, joints: list[Joint], rows: Array) -> Path:
    """What legacy_gl.c reads, all as f32."""
    records = [
        [len(joint.children), *joint.offset, *np.ravel(globe(joint, joints))]
        for joint in joints
    ]
    parts = [np.array([len(joints), len(rows)]), np.ravel(records), rows.ravel()]
    np.concatenate(parts).astype(np.float32).tofile(path)
    return path


def write_crowd(
    path: Path,
    joints: list[Joint],
    rows: Array,
    grid: tuple[int, int],
    shading: str | None,
) -> Path:
    """A rig of `grid` figures, across and up, that all turn their joints as `rows` has it."""
    lines = [
        'view = "front"\nplay = "crowd_move"\nbackground = "black"\nfloor.hidden = true',
        f"light.key.from = [{CROWD['KEY_LIGHT']}]\nlight.fill.from = [{CROWD['FILL_LIGHT']}]",
        f"camera.front.at = [0, 0, {grid[1] * float(CROWD['DISTANCE_PER_ROW'])}]",
        f"camera.front.fov = {CROWD['FIELD_DEGREES']}",
        f'[use.crowd]\ncomposite = "person"\ncount = [{grid[0]}, {grid[1]}, 1]',
        f"spacing = [{CROWD['COLUMN_SPACING']}, {CROWD['ROW_SPACING']}, 1]",
    ]
    keys = ["[composite.person.clip.move]"]
    for joint in joints:
        center, size = globe(joint, joints)
        lines += [
            f"[composite.person.joint.{joint.name}]\nat = {list(joint.offset)}",
            f'parent = "{joints[joint.parent].name}"' if joint.index else "",
            'order = "zyx"\nrx = "free"\nry = "free"\nrz = "free"',
            f'shapes = [{{ shape = "sphere", at = {center}, size = {size}, '
            + (f'shading = "{shading}", ' if shading else "")
            + f"sides = {CROWD['SLICES']}, stacks = {CROWD['STACKS']} }}]",
        ]
        for column, channel in enumerate(["rz", "ry", "rx"], 3 * (joint.index + 1)):
            pairs = [
                [frame / FPS, value]
                for frame, value in enumerate(rows[:, column].tolist())
            ]
            keys.append(f"keys.{joint.name}.{channel} = {pairs}")
    path.write_text("\n".join(lines + keys) + "\n")
    return path


def write_large_tree(path: Path, nodes: int, frames: int) -> Path:
    """A rig of `nodes` joints in chains of ten, whose first joint has a key at every frame."""
    lines = []
    for node in range(nodes):
        chain, link = divmod(node, 10)
        place = f'parent = "j{node - 1}", at = [0, 1, 0]'
        if link == 0:
            place = f'at = [{chain % 40}, 0, {chain // 40}], shape = "box", size = 0.5'
        lines.append(f"joint.j{node} = {{ {place}, rx = [-45, 45] }}")
    angles = np.round(40 * np.sin(np.arange(frames) / 20), 2).tolist()
    pairs = [[frame / FPS, angle] for frame, angle in enumerate(angles)]
    path.write_text("\n".join([*lines, f"clip.long.keys.j0.rx = {pairs}\n"]))
    return path
