"""Checks every export of the demos, fixtures and cases against readers that are not ours.

usage: python3 tests/interop/run.py BINARY NPM_FOLDER [CASE_FOLDER ...]

run.sh calls this, with the NPM_FOLDER in which it has installed gltf-validator and three. Each
`case.json` below a case folder has the `files` to read, and perhaps `poses` with the matrices and
bounds they give. A folder that holds a file PENDING is left out, unless it is named itself.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = Any
World = dict[str, list[float]]

DEMOS = ["robot", "android", "arm", "cube", "gymnast", "planets", "lamp", "dog"]
TESTS = Path(__file__).resolve().parent.parent
# The files of each fixture, from TESTS.
FIXTURES = [
    ["fixtures/awkward.toml"],
    ["fixtures/format-1/rig.toml"],
    ["readers/files/rig.toml"],
    ["readers/files/take.bvh"],
    ["readers/files/skeleton.asf", "readers/files/motion.amc"],
    ["readers/files/robot.urdf", "readers/files/moves.csv"],
    ["readers/files/arm.fbx"],
    ["readers/files/arm-binary.fbx"],
    ["readers/files/arm-draco.glb"],
    ["readers/files/part.dae"],
    ["readers/files/part.gltf"],
    ["readers/files/part.obj"],
    ["readers/files/part.stl"],
]
CHARACTERS = {".glb", ".gltf", ".vrm", ".vrma", ".fbx"}
TOLERANCE = 2e-4
# Where glTF's X, Y and Z come from, for each up axis: the shortest turn that makes Y up.
TO_Y_UP = {
    "y": ((0, 1), (1, 1), (2, 1)),
    "-y": ((0, -1), (1, -1), (2, 1)),
    "z": ((0, 1), (2, 1), (1, -1)),
    "-z": ((0, 1), (2, -1), (1, 1)),
    "x": ((1, -1), (0, 1), (2, 1)),
    "-x": ((1, 1), (0, -1), (2, 1)),
}


class KnownDifference(Exception):
    """The other reader is known to take this file in another way."""


@dataclass
class Subject:
    """One figure, and the tools that read it."""

    binary: Path
    reader: "subprocess.Popen[str]"
    folder: Path
    case: Json
    scratch: Path
    answers: dict[tuple[str, ...], str] = field(default_factory=dict)

    def run(self, *args: str) -> str:
        """The command's output. Only what reads the case's own files is asked just once."""
        if args not in self.answers or str(self.scratch) in " ".join(args):
            done = subprocess.run(
                [self.binary, *args],
                cwd=self.folder,
                capture_output=True,
                text=True,
                check=False,
            )
            if done.returncode != 0:
                raise RuntimeError(done.stderr.strip())
            self.answers[args] = done.stdout
        return self.answers[args]

    def export(self, extension: str) -> str:
        path = str(self.scratch / f"exported.{extension}")
        self.run("export", *self.case["files"], "-o", path)
        return path

    def info(self, *args: str) -> Json:
        return json.loads(self.run("info", "--json", *args))

    def world(self, *args: str) -> World:
        nodes = json.loads(self.run("matrices", *args))["nodes"]
        return {node["name"]: node["world"] for node in nodes}

    def frames(self) -> list[int]:
        last = max(int(self.info(*self.case["files"])["frames"]) - 1, 0)
        return sorted({0, last * 3 // 11, last * 2 // 3, last})

    def is_character(self) -> bool:
        """Whether its clips are curves and its meshes its own, which only a glb keeps."""
        first = Path(self.case["files"][0])
        nodes = self.info(*self.case["files"])["nodes"]
        return first.suffix in CHARACTERS or any("skin" in node for node in nodes)

    def elsewhere(self, file: str, times: list[tuple[int, float]]) -> Json:
        """What the validator and three.js make of `file`, at pairs of a clip's index and a time."""
        assert self.reader.stdin and self.reader.stdout
        request = {"file": file, "times": times}
        print(json.dumps(request), file=self.reader.stdin, flush=True)
        return json.loads(self.reader.stdout.readline())


def world_error(got: World, want: World, positions_only: bool = False) -> float:
    """The largest difference, as a fraction of the largest coordinate, or of a scale above 1."""
    size = max([0.1] + [abs(n) for matrix in want.values() for n in matrix[12:15]])
    errors = [0.0]
    for name, matrix in want.items():
        errors += [abs(got[name][i] - matrix[i]) / size for i in range(12, 15)]
        scale = max([1.0] + [abs(n) for n in matrix[:12]])
        errors += [
            abs(got[name][i] - matrix[i]) / scale
            for i in range(0 if positions_only else 12)
        ]
    return max(errors)


def bounds_error(got: Json, want: Json) -> float:
    if not (got and want):
        return float(got != want)
    size = max([1e-9] + [high - low for low, high in zip(*want, strict=True)])
    pairs = zip(got[0] + got[1], want[0] + want[1], strict=True)
    return float(max(abs(a - b) for a, b in pairs) / size)


def moments(subject: Subject) -> list[tuple[int, float, list[str]]]:
    """The index of a clip in the glb, a time, and the flags for that pose. A character's every clip is tried."""
    info = subject.info(*subject.case["files"])
    found = [
        (0, frame / info["fps"], [f"--frame={frame}"]) for frame in subject.frames()
    ]
    if subject.is_character():
        clips = sorted(info["clips"], key=lambda clip: clip["name"] != info["clip"])
        for index, clip in enumerate(clips):
            time = 0.43 * (clip["frames"] - 1) / clip["fps"]
            found.append((index, time, [f"--clip={clip['name']}", f"--time={time}"]))
        # At the very time of a step, rounding decides which value three.js takes.
        return found[:1] + found[len(subject.frames()) - 1 :]
    return found


def check_bones(subject: Subject, bones: list[str]) -> None:
    """Every joint of a skin is a bone, and so is every joint of a capture that has a body."""
    info = subject.info(*subject.case["files"])
    want = {joint for node in info["nodes"] for joint in node.get("skin", [])}
    if not want and Path(subject.case["files"][0]).suffix in {".bvh", ".npy", ".npz"}:
        want = {node["name"] for node in info["nodes"] if node["shapes"]}
    if want - set(bones):
        raise RuntimeError(f"three.js lacks the bones {sorted(want - set(bones))[:3]}")


def glb_in_three(subject: Subject) -> Iterator[float]:
    files, glb, tried = subject.case["files"], subject.export("glb"), moments(subject)
    answer = subject.elsewhere(glb, [(clip, time) for clip, time, _ in tried])
    if answer["findings"]:
        raise RuntimeError(f"the validator says {answer['findings'][:3]}")
    check_bones(subject, answer["bones"])
    axes = TO_Y_UP[subject.info(*files)["up"]]
    meters = subject.info(*files)["meters_per_unit"] or 1
    # three.js gives a vertex four joints at most, so there only our own reader can measure the skin.
    has_many_weights = b'"JOINTS_1"' in Path(glb).read_bytes()

    def turned(vector: list[float]) -> list[float]:
        return [vector[axis] * sign for axis, sign in axes] + vector[3:]

    def in_our_unit(numbers: list[float]) -> list[float]:
        return [number / meters for number in numbers]

    for (_, _, flags), pose in zip(tried, answer["poses"], strict=True):
        want = {
            k: [n for c in range(0, 16, 4) for n in turned(m[c : c + 4])]
            for k, m in subject.world(*files, *flags).items()
        }
        yield world_error({k: in_our_unit(m) for k, m in pose["world"].items()}, want)
        bounds = subject.info(*files, *flags)["bounds"]
        if bounds:
            sides = list(zip(*map(turned, bounds), strict=True))
            bounds = [[min(side) for side in sides], [max(side) for side in sides]]
        got = (
            subject.info(glb, *flags)["bounds"] if has_many_weights else pose["bounds"]
        )
        yield bounds_error(got and [in_our_unit(corner) for corner in got], bounds)


def slides_over_an_offset(bvh: str) -> bool:
    joints = re.findall(r"OFFSET (.*)\s+CHANNELS (.*)", bvh)
    return any(
        float(number) != 0 and f"{axis}position" in channels
        for offset, channels in joints
        for axis, number in zip("XYZ", offset.split(), strict=True)
    )


def bvh_in_three(subject: Subject) -> Iterator[float]:
    file = subject.export("bvh")
    # A capture keeps such offsets when it is exported again: they are its rest pose.
    is_capture = subject.case["files"][0].lower().endswith((".bvh", ".npy"))
    if is_capture and slides_over_an_offset(Path(file).read_text(encoding="utf-8")):
        raise KnownDifference("three.js adds position channels to OFFSET")
    fps = subject.info(*subject.case["files"])["fps"]
    answer = subject.elsewhere(file, [(0, frame / fps) for frame in subject.frames()])
    for frame, pose in zip(subject.frames(), answer["poses"], strict=True):
        want = subject.world(*subject.case["files"], f"--frame={frame}")
        yield world_error(pose["world"], want, positions_only=True)


def read_back(
    subject: Subject, files: list[str], positions_only: bool
) -> Iterator[float]:
    for frame in subject.frames():
        want = subject.world(*subject.case["files"], f"--frame={frame}")
        yield world_error(
            subject.world(*files, f"--frame={frame}"), want, positions_only
        )


def bvh_read_back(subject: Subject) -> Iterator[float]:
    return read_back(subject, [subject.export("bvh")], positions_only=True)


def npz_read_back(subject: Subject) -> Iterator[float]:
    return read_back(subject, [subject.export("npz")], positions_only=True)


def csv_read_back(subject: Subject) -> Iterator[float]:
    # A body model is shaped by its take, so that stays among the files.
    figure = subject.case["files"][: 2 if subject.is_character() else 1]
    files = [*figure, subject.export("csv"), "--clip=exported"]
    return read_back(subject, files, positions_only=False)


def toml_read_back(subject: Subject) -> Iterator[float]:
    # An option keeps a rig from being copied as it is written.
    path = str(subject.scratch / "exported.toml")
    subject.run("export", *subject.case["files"], "-o", path, "--show=*")
    yield from read_back(subject, [path], positions_only=False)
    if subject.is_character() or subject.case["files"][0].endswith((".npy", ".npz")):
        return
    path = subject.export("toml")
    for pose in subject.case.get("poses", []):
        flags = [f"--{key}={pose[key]}" for key in ("clip", "frame") if key in pose]
        flags += [
            f"--set={name}={value}" for name, value in pose.get("set", {}).items()
        ]
        yield world_error(subject.world(path, *flags), pose["world"])
        if "bounds" in pose:
            # A case's bounds are good to 1%.
            yield (
                bounds_error(subject.info(path, *flags)["bounds"], pose["bounds"])
                * TOLERANCE
                / 0.01
            )


CHECKS: list[Callable[[Subject], Iterator[float]]] = [
    glb_in_three,
    bvh_in_three,
    bvh_read_back,
    npz_read_back,
    csv_read_back,
    toml_read_back,
]


def cases_below(folder: Path) -> list[tuple[str, Path, Json]]:
    """The name, folder and content of each case that gives a figure."""
    pending = sorted(mark.parent for mark in folder.glob("*/**/PENDING"))
    for waiting in pending:
        print(f"{waiting.name}: not run: it holds a file PENDING", flush=True)
    cases = []
    for path in sorted(folder.rglob("case.json")):
        if not any(path.is_relative_to(waiting) for waiting in pending):
            case = json.loads(path.read_text(encoding="utf-8"))
            if "error" not in case:
                cases.append(("/".join(path.parts[-3:-1]), path.parent, case))
    if not cases:
        sys.exit(f"There is no case to export in {folder}.")
    return cases


def main() -> int:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    binary, npm, *folders = (Path(argument).resolve() for argument in sys.argv[1:])
    own = [[f"demo:{name}"] for name in DEMOS] + FIXTURES
    cases = [(files[0], TESTS, {"files": files}) for files in own]
    cases += [case for folder in folders for case in cases_below(folder)]

    passed: Counter[str] = Counter()
    failures = 0
    worst: dict[str, float] = {check.__name__: 0.0 for check in CHECKS}
    node = ["node", str(Path(__file__).with_name("read.mjs")), str(npm)]
    with (
        subprocess.Popen(
            node, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as reader,
        tempfile.TemporaryDirectory() as scratch,
    ):
        for name, folder, case in cases:
            subject = Subject(binary, reader, folder, case, Path(scratch))
            for check in CHECKS:
                try:
                    error = max(check(subject))
                    if not error <= TOLERANCE:
                        raise RuntimeError(f"off by {error:.2g}")
                    passed[check.__name__] += 1
                    worst[check.__name__] = max(worst[check.__name__], error)
                except KnownDifference as known:
                    print(f"{name}: {check.__name__}: not run: {known}", flush=True)
                except (RuntimeError, KeyError) as failure:
                    failures += 1
                    print(f"{name}: {check.__name__}: {failure}", flush=True)
    for name, error in worst.items():
        print(
            f"{name}: {passed[name]} of {len(cases)} pass, the worst of those off by {error:.1e}"
        )
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
