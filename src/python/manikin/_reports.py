"""The results of `reach`, `trace`, `check` and `diff`. Their fields are those of the command's JSON."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ._arrays import Array


class _Printed:
    """Prints as the command does, also at the end of a notebook's cell."""

    _text: str

    def __str__(self) -> str:
        return self._text

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(self._text)


class Reached(NamedTuple):
    """What `Scene.reach` found.

    Attributes:
        values: The pose, with a value for each channel.
        distance: How far the node still is from the target.
        degrees: How far it is still turned from the orientation, if one was given.
    """

    values: Array
    distance: float
    degrees: float | None


@dataclass(frozen=True, eq=False)
class Call:
    """One call on the matrix stack.

    Attributes:
        call: push, translate, rotate, scale, multiply, draw, shape or pop.
        node: The node that it belongs to.
        depth: The depth of the stack after it.
        args: Its numbers as OpenGL takes them: angles in degrees, and a matrix column by column.
        channel: The node's channel that made it, if one did.
        shape: The index of the node's shape that it is for, if it is for one.
        world: For a draw, the (4, 4) matrix on top of the stack.
    """

    call: str
    node: str
    depth: int
    args: list[float] = field(default_factory=list)
    channel: str | None = None
    shape: int | None = None
    world: Array | None = field(default=None, repr=False)


class Trace(_Printed, list[Call]):
    """A list of calls, which prints as `manikin trace` does."""

    _text = ""


@dataclass(frozen=True)
class Finding(_Printed):
    """A problem that `check` found.

    Attributes:
        severity: error (unreadable), warning (repaired or ignored) or finding (a fault).
        kind: For a finding, its kind, such as jump, slide, limit or inertia.
        message: What is wrong.
        file, line, clip, node, frame, last_frame: Where it is, as far as each applies.
        command: For files, a command that opens the window at the problem.
    """

    severity: str
    kind: str
    message: str
    file: str
    line: int | None
    clip: str | None
    node: str | None
    frame: int | None
    last_frame: int | None
    command: str | None = field(repr=False)
    _text: str = field(repr=False)


@dataclass(frozen=True, eq=False)
class Diff(_Printed):
    """How two motions differ. It prints as `manikin diff` does.

    Attributes:
        agree: Whether they agree within the tolerances.
        first_wrong: The first node that is wrong while its parent is right, and why; or None.
        nodes: The errors of each node's position and angle.

    docs/diff.md describes these and the other fields.
    """

    agree: bool
    frames: int
    tolerance: float
    angle_tolerance: float
    first_wrong: dict[str, Any] | None = field(repr=False)
    missing_nodes: list[str] = field(repr=False)
    missing_frames: str | None = field(repr=False)
    unknown_nodes: list[dict[str, Any]] = field(repr=False)
    notes: list[str] = field(repr=False)
    nodes: list[dict[str, Any]] = field(repr=False)
    _text: str = field(repr=False)

    def __bool__(self) -> bool:
        raise TypeError("a Diff is neither true nor false; use its .agree")


def _matrix(column_major: list[float | None]) -> Array:
    return np.array(column_major, np.float64).reshape(4, 4).T


def trace_from(printed: tuple[str, str]) -> Trace:
    trace = Trace()
    for call in json.loads(printed[0])["calls"]:
        if "world" in call:
            call["world"] = _matrix(call["world"])
        trace.append(Call(**call))
    trace._text = printed[1].rstrip("\n")
    return trace


def findings_from(printed: tuple[str, list[str]]) -> list[Finding]:
    fields, lines = json.loads(printed[0]), printed[1]
    return [Finding(**own, _text=line) for own, line in zip(fields, lines)]


def diff_from(printed: tuple[str, str]) -> Diff:
    report = json.loads(printed[0])
    if wrong := report["first_wrong"]:
        for key in "expected_local", "found_local":
            wrong[key] = _matrix(wrong[key])
    return Diff(**report, _text=printed[1])
