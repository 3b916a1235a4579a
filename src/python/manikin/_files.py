"""The functions that make a scene, and those that report on files."""

from __future__ import annotations

import os
import pathlib
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from . import _native
from ._errors import result_of
from ._options import DiffOptions, LoadOptions, Path, ReadOptions, command_line, flags
from ._recipe import Recipe, Source
from ._reports import Diff, Finding, diff_from, findings_from
from ._scene import Scene

if TYPE_CHECKING:
    from typing_extensions import Unpack


def load(*files: Path, **options: Unpack[LoadOptions]) -> Scene:
    """Reads a figure and its motions, as the command does.

        manikin.load("take.bvh")
        manikin.load("robot.urdf", "moves.csv", source_fps=50)
        manikin.load("arm.xacro", arguments={"prefix": "left_"})
        manikin.load("hero.glb", motion="walk.bvh", loop=True)

    Args:
        files: A figure and any motions for it, `demo:NAME`, or several figures to compare.
        options: The command's flags. For reading: `arguments`, `up`, `source_fps`, `angles`, `columns`,
            `quaternion`, `package`, `mesh_up` and `overlaid`. For motions: `motion`, `match`, `join`,
            `blend`, `lock_feet`, `mirror`, `in_place` and `loop`. And those of `Scene.posed`.

    Raises:
        Error: If a file cannot be read. What can be repaired gives an `InputWarning`.
    """
    return _load({}, files, options)


def loads(
    text: str | bytes,
    /,
    *files: Path,
    name: str = "<text>",
    **options: Unpack[LoadOptions],
) -> Scene:
    """As `load`, for a figure that is in memory, such as a URDF or an MJCF model in a string.

    Args:
        text: The contents of a file. Its format is told from them, or from the extension of `name`.
        files: Any motions for it.
        name: What messages call it. Meshes are looked for as if it were a file of that name.
    """
    if not isinstance(text, (str, bytes, bytearray, memoryview)):
        raise TypeError(f"text must be str or bytes, not {type(text).__name__}")
    data = text.encode() if isinstance(text, str) else bytes(text)
    return _load({pathlib.Path(name): data}, [name, *files], options)


def _load(
    in_memory: Mapping[pathlib.Path, bytes], files: Sequence[Path], options: LoadOptions
) -> Scene:
    words = command_line(files, options, LoadOptions)
    source = Source(_native.Snapshot(dict(in_memory), {}, []), words, os.getcwd())
    answer = source.load()
    return Scene._of(result_of(answer), Recipe(source), answer[2])


def compare(*, overlaid: bool = False, **scenes: Scene) -> Scene:
    """Several scenes as one, playing together, each in its own colour. Their nodes become `name/node`.

    manikin.compare(commanded=one, measured=other, overlaid=True)
    """
    if len(scenes) < 2 or not all(isinstance(own, Scene) for own in scenes.values()):
        raise TypeError(
            "give two or more scenes by name, as in compare(a=one, b=other)"
        )
    first, *others = (scene._baked() for scene in scenes.values())
    return first._then(_native.compared, list(scenes), bool(overlaid), *others)


def check(*paths: Path, **options: Unpack[ReadOptions]) -> list[Finding]:
    """Finds the faults in files and whole folders, on all cores, as `manikin check` does.

    A file that cannot be read is a finding too, with the severity "error".
    """
    words = command_line(paths, options, ReadOptions)
    return findings_from(result_of(_native.check_files(words)))


def diff(
    *files: Path, against: Path | Sequence[Path], **options: Unpack[DiffOptions]
) -> Diff:
    """Compares files with another figure, another motion or a file of matrices, as `manikin diff` does.

    For scenes and arrays, use `Scene.diff`.
    """
    words = flags({"against": against}) + command_line(files, options, DiffOptions)
    return diff_from(result_of(_native.diff_files(words)))
