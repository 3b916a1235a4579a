"""Keyword arguments, and the command's flags that they stand for: `source_fps=60` is `--source-fps=60`."""

from __future__ import annotations

import difflib
import operator
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, SupportsIndex, TypedDict, Union

import numpy as np
from numpy.typing import ArrayLike

Path = Union[str, "os.PathLike[str]"]
Names = Iterable[str]
Frames = Union[range, slice, str]

# The options whose numbers make one value, and what the command has between them.
_SEPARATORS = {"size": "x", "view": ",", "background": ","}


class ReadOptions(TypedDict, total=False):
    """How to read files: docs/formats.md and docs/motions.md."""

    arguments: Mapping[str, object]
    up: Literal["x", "y", "z", "-x", "-y", "-z"]
    source_fps: float
    angles: Literal["degrees", "radians"]
    columns: Names
    quaternion: Literal["xyzw", "wxyz"]
    package: Mapping[str, Path]
    mesh_up: Literal["y", "z"]
    overlaid: bool
    motion: Path | Sequence[Path]
    match: Mapping[str, str | None]
    join: Names
    blend: float
    lock_feet: bool
    mirror: bool
    in_place: bool
    loop: bool


class PoseOptions(TypedDict, total=False):
    """How to pose a figure: docs/commands.md."""

    clip: str
    set: Mapping[str, float | str]
    reach: Mapping[str, ArrayLike]
    hide: Names
    show: Names


class LoadOptions(ReadOptions, PoseOptions, total=False):
    pass


class MomentOptions(PoseOptions, total=False):
    frame: SupportsIndex
    time: float


class ViewOptions(MomentOptions, total=False):
    """The camera and the overlays: docs/commands.md."""

    size: tuple[int, int] | str
    camera: str
    view: str | tuple[float, float]
    follow: bool
    fixed: bool
    orthographic: bool
    zoom: float
    background: str
    no_floor: bool
    no_shadows: bool
    axes: bool
    names: bool
    skeleton: bool
    limits: bool
    collision: bool
    inertia: bool
    weights: str
    trail: Names
    onion: int
    ghost: bool
    dark: bool
    quality: Literal["fast", "full", "high"]


class RenderOptions(ViewOptions, total=False):
    frames: Frames
    strobe: int
    transparent: bool
    panels: bool
    caption: Names
    device: int


class FilmOptions(RenderOptions, total=False):
    fps: float
    turntable: bool


class SaveOptions(FilmOptions, total=False):
    """Those of docs/render.md and docs/export.md."""

    scale: float
    to_up: Literal["x", "y", "z", "-x", "-y", "-z"]
    layout: Literal["named", "bare"]


class CompareOptions(TypedDict, total=False):
    """What to compare, and how closely: docs/diff.md."""

    tolerance: float
    angle_tolerance: float
    frame: SupportsIndex
    time: float
    frames: Frames
    node: Names
    partial: bool


class DiffOptions(LoadOptions, CompareOptions, total=False):
    pass


def flags(
    options: Mapping[str, Any], known: type | None = None, frame_count: int = 0
) -> list[str]:
    """The flags for `options`, which must be among the `known` ones.

    A slice or a negative frame counts from the end of `frame_count` frames.
    """
    if known:
        check_names(options, known)
    words = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, (bool, np.bool_)):
            if value or name == "follow":
                words.append(flag if value else "--fixed")
        elif value is not None:
            words += [f"{flag}={text}" for text in _texts(name, value, frame_count)]
    return words


def command_line(
    files: Iterable[Path], options: Mapping[str, Any], known: type
) -> list[str]:
    """The flags for `options`, and then the files and the arguments for xacro."""
    paths = [os.fsdecode(file) for file in files]
    if not paths:
        raise TypeError('name a file, such as "take.bvh" or "demo:robot"')
    if not all(paths):
        raise ValueError("a file's name is empty")
    if any("\n" in path and not os.path.exists(path) for path in paths):
        raise ValueError("that is a file's text, and not its name; use manikin.loads")
    arguments = dict(options.get("arguments") or {})
    pairs = [f"{name}:={_text(name, value)}" for name, value in arguments.items()]
    return [*flags({**options, "arguments": None}, known), "--", *paths, *pairs]


def check_names(options: Mapping[str, Any], known: type) -> None:
    names = known.__annotations__
    for name in options.keys() - names:
        nearest = difflib.get_close_matches(name, names, 1, 0.7)
        cure = f"did you mean {nearest[0]}?" if nearest else f"use {', '.join(names)}"
        raise TypeError(f"there is no option {name} here; {cure}")


def _texts(name: str, value: Any, frame_count: int) -> list[str]:
    """The value of each of an option's flags."""
    if name == "frame":
        frame = operator.index(value)
        if frame < -frame_count:
            raise ValueError(f"there is no frame {frame}; count from 0")
        return [str(frame + frame_count if frame < 0 else frame)]
    if name == "frames":
        return [_frames(value, frame_count)]
    if isinstance(value, Mapping):
        return [f"{key}={_text(name, item)}" for key, item in value.items()]
    if _is_list(value) and name not in _SEPARATORS:
        return [_text(name, item) for item in value]
    return [_text(name, value)]


def _is_list(value: object) -> bool:
    is_single = isinstance(value, (str, bytes)) or getattr(value, "ndim", 1) == 0
    return isinstance(value, Iterable) and not is_single


def _text(name: str, value: Any) -> str:
    if isinstance(value, (str, bytes, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, (bool, np.bool_)):
        return str(value).lower()
    if _is_list(value):
        return _SEPARATORS.get(name, ",").join(_text(name, item) for item in value)
    if hasattr(value, "__float__"):
        return str(np.asarray(value).item())
    if value is None:
        return ""
    raise TypeError(f"{name} cannot be a {type(value).__name__}")


def _frames(frames: object, count: int) -> str:
    if isinstance(frames, str):
        return frames
    chosen = range(count)[frames] if isinstance(frames, slice) and count else frames
    if not isinstance(chosen, range):
        raise TypeError(
            'frames must be like range(10, 100) or "10-99"; for one, use frame='
        )
    if not chosen or chosen.step < 0 or chosen.start < 0:
        raise ValueError(f"{frames} must choose some frames, in rising order from 0 up")
    return f"{chosen[0]}-{chosen[-1]}x{chosen.step}"
