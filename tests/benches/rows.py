"""The rows that need no window. Each checks that the answers agree, and then times."""

import io
import json
import shutil
import sys
import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import kinematics
import numpy as np
import work
from bench import (
    CORES,
    PEERS,
    Bench,
    Line,
    Word,
    faster,
    growth,
    output,
    require,
    self_timed,
    wall_clock,
)

POSED_FRAMES = 2_000
# So many repeats of those frames make a file of 30 MB.
REPEATS = 20
GLOBES = 30
DRAWN_FRAMES = 3
GRID, TENFOLD_GRID = (50, 20), (125, 80)


@cache
def take(folder: Path, repeats: int = 1) -> Path:
    joints = work.skeleton()
    rows = work.motion(joints, POSED_FRAMES)
    return work.write_bvh(folder / f"take-{repeats}.bvh", joints, rows, repeats)


def posing(bench: Bench, joints: list[work.Joint], how: str = "pose") -> list[Word]:
    """The capture has no End Sites, so that manikin places as many nodes as the peers do."""
    file, rows = (
        bench.folder / f"pose-{len(joints)}.bvh",
        work.motion(joints, POSED_FRAMES),
    )
    work.write_bvh(file, joints, rows, ends=False)
    return bench.driving(how, kinematics.POSING_PASSES, file)


def legacy_gl(bench: Bench) -> Path:
    passes = {"POSING_PASSES": kinematics.POSING_PASSES, "DRAWN_FRAMES": DRAWN_FRAMES}
    macros = [f"-D{name}={value}" for name, value in (work.CROWD | passes).items()]
    return bench.compile("legacy_gl", *macros, "-lEGL", "-lGL", "-lm")


def tenfold(
    bench: Bench, what: str, *commands: list[Word], in_process: bool = False
) -> list[Line]:
    timer = self_timed if in_process else wall_clock
    seconds = bench.race(*(timer(*command) for command in commands))
    return growth(what, seconds, [bench.peak_bytes(*command) for command in commands])


def pose(bench: Bench) -> Iterator[Line]:
    joints, answer = work.skeleton(), bench.answer
    rows = work.motion(joints, POSED_FRAMES)
    table = work.write_table(bench.folder / "take.table", joints, rows)
    command = posing(bench, joints)
    ours, many, mesa = (
        self_timed(*command),
        self_timed(*posing(bench, joints, "poses")),
        self_timed(legacy_gl(bench), "pose", table, answer),
    )

    answers: list[np.ndarray] = []
    for contender in ours, many, mesa:
        contender()
        answers.append(
            np.fromfile(answer, np.float32).reshape(-1, 4, 4).transpose(0, 2, 1)
        )
    answers += [
        kinematics.with_pinocchio(joints, rows)[1],
        kinematics.with_mujoco(joints, rows)[1],
    ]
    require(
        all(np.allclose(answers[0], each, atol=1e-4) for each in answers),
        "world matrices",
    )

    seconds = bench.race(
        ours,
        many,
        lambda: kinematics.with_pinocchio(joints, rows)[0],
        lambda: kinematics.with_mujoco(joints, rows)[0],
        mesa,
    )
    single, together, pinocchio, mujoco, stack = (
        each / len(joints) for each in seconds
    )
    what, precision = "pose a capture on one thread, per joint", "f32 against f64"
    lanes = f"{precision}; 8 poses at once against 1"
    yield faster(f"{what}: many frames", together, "Pinocchio", pinocchio, 8, lanes)
    yield faster(
        f"{what}: one frame at a time", single, "Pinocchio", pinocchio, 3, precision
    )
    yield faster("the same", single, "MuJoCo", mujoco, 3, precision)
    yield faster("the same", single, "Mesa's matrix stack", stack, 4, "nothing")
    larger = posing(bench, work.skeleton(310))
    yield from tenfold(
        bench, "pose ten times the joints", command, larger, in_process=True
    )


def info(bench: Bench) -> Iterator[Line]:
    file, assimp = take(bench.folder, REPEATS), bench.compile("assimp_read", "-lassimp")
    frames = json.loads(output(bench.manikin, "info", file, "--json"))["frames"]
    require(output(assimp, file).split() == ["31", str(frames)], "joints and frames")

    command: list[Word] = [bench.manikin, "info", file]
    ours, theirs = bench.race(wall_clock(*command), wall_clock(assimp, file))
    peak, size = bench.peak_bytes(*command), file.stat().st_size
    yield faster(
        f"`info` on {size / 1e6:.0f} MB of BVH",
        ours,
        "assimp",
        theirs,
        8,
        f"{CORES} threads against 1; assimp also builds quaternions",
    )
    sizes = f"{peak / 1e6:.0f} MB", f"the file, {size / 1e6:.0f} MB"
    yield Line("its peak memory", *sizes, peak / size, most=2)
    longer: list[Word] = [bench.manikin, "info", take(bench.folder, 10 * REPEATS)]
    yield from tenfold(bench, "`info` on ten times the frames", command, longer)


def csv(bench: Bench) -> Iterator[Line]:
    def ours(repeats: int) -> list[Word]:
        return [
            bench.manikin,
            "matrices",
            take(bench.folder, repeats),
            "--frames",
            "all",
            "--csv",
        ]

    # Node looks for packages beside the script.
    script = shutil.copy(PEERS / "three_positions.mjs", bench.folder)
    our_table = np.loadtxt(io.StringIO(output(*ours(1))), delimiter=",", skiprows=1)
    their_table = np.loadtxt(
        io.StringIO(output("node", script, take(bench.folder))), delimiter=","
    )
    require(np.allclose(our_table, their_table, atol=1e-3), "world positions")

    three = wall_clock("node", script, take(bench.folder, REPEATS))
    seconds, theirs = bench.race(wall_clock(*ours(REPEATS)), three)
    yield faster(
        "`matrices --frames all --csv` on it",
        seconds,
        "three.js",
        theirs,
        30,
        f"{CORES} threads against 1; f32 against f64",
    )
    yield from tenfold(
        bench, "CSV of ten times the frames", ours(REPEATS), ours(10 * REPEATS)
    )


def draw(bench: Bench) -> Iterator[Line]:
    joints, answer = work.skeleton(GLOBES), bench.answer
    rows = work.motion(joints, 3)
    rows[:, :3] = 0

    def ours(grid: tuple[int, int], shading: str | None = None) -> list[Word]:
        rig = bench.folder / f"crowd-{grid[0]}-{shading}.toml"
        work.write_crowd(rig, joints, rows, grid, shading)
        return bench.driving("draw", DRAWN_FRAMES, rig)

    table = work.write_table(bench.folder / "crowd.table", joints, rows)
    # A shape that is given a shading keeps all its triangles.
    contenders = (
        self_timed(*ours(GRID, "smooth")),
        self_timed(*ours(GRID)),
        self_timed(legacy_gl(bench), "draw", table, answer, *GRID),
    )
    covers = []
    for contender in contenders:
        contender()
        covers.append(np.fromfile(answer, np.uint8)[3::4] / 255)
    require(np.min(np.corrcoef(covers)) > 0.95, "which pixels are covered")

    *times, theirs = bench.race(*contenders)
    lighting = "lit per pixel against per vertex"
    kinds = [
        (
            "with equal triangles",
            1,
            f"4 samples on a grid against 4 multisamples; {lighting}",
        ),
        ("with levels of detail", 4, f"far fewer triangles; {lighting}"),
    ]
    for (how, goal, unequal), seconds, cover in zip(kinds, times, covers):
        what = f"draw 1,000 figures of {GLOBES} spheres, {how}"
        yield faster(what, seconds, "display lists", theirs, goal, unequal)
        covered, wanted = cover.sum(), covers[-1].sum()
        counts, apart = (f"{covered:,.0f}", f"{wanted:,.0f}"), abs(covered / wanted - 1)
        yield Line("its covered pixels, % apart", *counts, 100 * apart, most=3)
    crowds = ours(GRID), ours(TENFOLD_GRID)
    yield from tenfold(bench, "draw ten times the figures", *crowds, in_process=True)


def png(bench: Bench) -> Iterator[Line]:
    picture, answer = bench.folder / "picture.png", bench.answer

    def ours(file: Path) -> list[Word]:
        return [bench.manikin, "render", file, "--size", "1280x720", "-o", picture]

    joints = work.skeleton()
    file = bench.capture or work.write_bvh(
        bench.folder / "short.bvh", joints, work.motion(joints, 200)
    )
    script: list[Word] = ["--python-exit-code", 1, "--python", PEERS / "blender_png.py"]
    blender = [
        "blender",
        "--background",
        "--factory-startup",
        *script,
        "--",
        file,
        picture,
        answer,
    ]
    contenders = wall_clock(*ours(file)), wall_clock(*blender)
    headers = set()
    for contender in contenders:
        picture.unlink(missing_ok=True)
        contender()
        headers.add(picture.read_bytes()[:24])
    require(len(headers) == 1, "the size of the PNG")
    nodes = json.loads(output(bench.manikin, "matrices", file))["nodes"]
    places = {node["name"]: node["world"][12:15] for node in nodes}
    drawn = json.loads(answer.read_text())
    require(
        np.allclose([places[name] for name in drawn], [*drawn.values()], atol=0.01),
        "joints",
    )

    seconds, theirs = bench.race(*contenders)
    yield faster(
        f"command to a PNG of {file.name}",
        seconds,
        "Blender",
        theirs,
        10,
        "each draws its own body and shadows; Blender also starts Python",
    )
    takes = ours(take(bench.folder)), ours(take(bench.folder, 10))
    yield from tenfold(bench, "PNG from ten times the frames", *takes)


def character(bench: Bench) -> Iterator[Line]:
    file, picture = bench.character, bench.folder / "picture.png"
    if file is None:
        file = bench.folder / "character.glb"
        output(
            bench.manikin, "export", "demo:gymnast", "-o", bench.folder / "gymnast.bvh"
        )
        output(bench.manikin, "export", bench.folder / "gymnast.bvh", "-o", file)
    nodes = json.loads(output(bench.manikin, "info", file, "--json"))["nodes"]
    require(any("skin" in node for node in nodes), "that the file has a skin")
    render = (bench.manikin, "render", file, "--size", "1280x720", "-o", picture)
    contenders = (
        wall_clock(*render),
        # F3D draws neither a floor nor shadows, so this is the equal work.
        wall_clock(*render, "--no-floor", "--no-shadows"),
        wall_clock(sys.executable, PEERS / "f3d_png.py", file, picture),
    )
    headers = set()
    for contender in contenders:
        picture.unlink(missing_ok=True)
        contender()
        headers.add(picture.read_bytes()[:24])
        # A picture of nothing repeats itself, so it packs into less, however it was encoded.
        packed = zlib.compress(picture.read_bytes())
        require(len(packed) > 10_000, "that something is drawn")
    require(len(headers) == 1, "the size of the PNG")

    starting = "F3D also starts Python"
    usual, bare, theirs = bench.race(*contenders)
    yield faster(
        f"command to a PNG of {file.name}",
        usual,
        "F3D",
        theirs,
        3,
        f"F3D draws no floor or shadows; {starting}",
    )
    yield faster("the same with no floor or shadows", bare, "F3D", theirs, 3, starting)
