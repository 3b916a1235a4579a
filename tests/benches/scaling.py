"""Jobs whose cost could grow faster than their size. Each runs at one size and at ten times that."""

from collections.abc import Iterator
from pathlib import Path

import work
from bench import Bench, Line, Word, output, require
from rows import REPEATS, take, tenfold


def write_clips(path: Path, clips: int) -> Path:
    """A rig of so many short clips."""
    lines = ['joint.arm = { rz = "free", shape = "box" }']
    lines += [
        f"clip.c{clip}.keys.arm.rz = [[0, 0], [0.2, {clip % 80 + 1}]]"
        for clip in range(clips)
    ]
    path.write_text("\n".join(lines) + "\n")
    return path


def write_sequence(path: Path, steps: int) -> Path:
    """A rig whose one clip has so many steps, each of which goes on from the one before."""
    step = "{ relative.arm.rz = [[0, 0], [0.5, 1]] }"
    path.write_text(
        'joint.arm = { rz = "free", shape = "box" }\n'
        f"clip.all.sequence = [{', '.join([step] * steps)}]\n"
    )
    return path


def write_takes(folder: Path, count: int) -> list[Path]:
    """So many captures of two frames."""
    joints = work.skeleton(3)
    rows = work.motion(joints, 2)
    folder.mkdir(exist_ok=True)
    return [
        work.write_bvh(folder / f"{index}.bvh", joints, rows) for index in range(count)
    ]


def write_robot(path: Path, joints: int) -> Path:
    """A robot of so many hinges, in chains of ten."""
    lines = ['<robot name="r"><link name="base"/>']
    for joint in range(joints):
        parent = f"l{joint - 1}" if joint % 10 else "base"
        lines.append(
            f'<link name="l{joint}"><visual><geometry><box size="1 1 1"/></geometry></visual></link>'
            f'<joint name="j{joint}" type="revolute"><origin xyz="0 0 1"/>'
            f'<parent link="{parent}"/><child link="l{joint}"/>'
            '<limit lower="-1" upper="1"/></joint>'
        )
    path.write_text("\n".join(lines) + "</robot>\n")
    return path


def clips(bench: Bench) -> Iterator[Line]:
    rigs = [
        write_clips(bench.folder / f"clips-{count}.toml", count)
        for count in (1_200, 12_000)
    ]
    # Without a flag that changes it, a rig would only be copied.
    for ending, flags in ("glb", []), ("toml", ["--up", "z"]):
        out = bench.folder / f"out.{ending}"
        commands: list[list[Word]] = [
            [bench.manikin, "export", rig, "-o", out, *flags] for rig in rigs
        ]
        yield from tenfold(bench, f"{ending} of ten times the clips", *commands)


def steps(bench: Bench) -> Iterator[Line]:
    commands: list[list[Word]] = []
    for count in 2_000, 20_000:
        rig = write_sequence(bench.folder / f"steps-{count}.toml", count)
        table = bench.folder / "out.csv"
        commands.append([bench.manikin, "export", rig, "-o", table])
        output(*commands[-1])
        last = table.read_text().splitlines()[-1]
        require(abs(float(last.split(",")[1]) - count) < 1e-6, "the sum of the steps")
    yield from tenfold(bench, "CSV of ten times the steps", *commands)


def files(bench: Bench) -> Iterator[Line]:
    takes = write_takes(bench.folder / "takes", 5_000)
    flags: list[Word] = ["-o", f"{bench.folder}/tables/", "--format", "csv", "--force"]
    commands: list[list[Word]] = [
        [bench.manikin, "export", *named, *flags] for named in (takes[:500], takes)
    ]
    yield from tenfold(bench, "a batch of ten times the named files", *commands)


def tour(bench: Bench) -> Iterator[Line]:
    commands: list[list[Word]] = []
    models = []
    for joints in 50, 500:
        robot = write_robot(bench.folder / f"robot-{joints}.urdf", joints)
        models.append(robot.with_suffix(".glb"))
        commands.append([bench.manikin, "export", robot, "-o", models[-1]])
    what = "glb of a tour of ten times the joints"
    yield from tenfold(bench, what, *commands)
    less, more = (model.stat().st_size / 1e6 for model in models)
    sizes = f"{more:.2f} MB", f"itself, {less:.2f} MB"
    yield Line(f"{what}: file", *sizes, more / less, most=12)


def baked(bench: Bench) -> Iterator[Line]:
    commands: list[list[Word]] = []
    for repeats in REPEATS // 10, REPEATS:
        capture = take(bench.folder, repeats)
        rig = capture.with_suffix(".toml")
        output(bench.manikin, "export", capture, "-o", rig)
        commands.append([bench.manikin, "info", rig])
    yield from tenfold(bench, "`info` on a rig of ten times the rows", *commands)
    ours, theirs = (
        bench.peak_bytes(bench.manikin, "info", file) / 1e6 for file in (rig, capture)
    )
    sizes = f"{ours:.0f} MB", f"the same take as BVH, {theirs:.0f} MB"
    yield Line("its peak memory", *sizes, ours / theirs, most=4)
