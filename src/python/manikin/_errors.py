"""The exception and the warning."""

from __future__ import annotations

import os
import re
import sys
import warnings
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from ._native import _Answer

T = TypeVar("T")


class _Message(Exception):
    def __init__(
        self,
        cause: str,
        cure: str = "",
        path: Path | None = None,
        line: int | None = None,
    ) -> None:
        super().__init__(cause, cure, path, line)
        self.cause = cause
        self.cure = cure
        self.path = path
        self.line = line

    def __str__(self) -> str:
        place = "".join(f"{part}:" for part in (self.path, self.line) if part)
        text = f"{place} {self.cause}".lstrip() + (self.cure and f"; {self.cure}")
        if flag := re.search(r"(?<!\S)--([a-z][a-z-]*)", f"{self.cause} {self.cure}"):
            text += f" (in Python, --{flag[1]} is {flag[1].replace('-', '_')}=)"
        return text


class Error(_Message, ValueError):
    """Something was refused. It shows as `arm.toml:12: cause; cure`.

    Attributes:
        cause: What is wrong.
        cure: What to do about it.
        path: The file, or None if it is about no file.
        line: The line, counted from 1, or None.
    """

    __module__ = "manikin"


class InputWarning(_Message, UserWarning):
    """Something was repaired, ignored, clamped or guessed. It has the attributes of `Error`."""

    __module__ = "manikin"


def result_of(answer: _Answer[T]) -> T:
    """Issues the warnings of a native call at the line of the user's own call, and returns its result."""
    result, messages, _ = answer
    level, package = 1, os.path.dirname(__file__)
    frame: FrameType | None = sys._getframe()
    while messages and frame and os.path.dirname(frame.f_code.co_filename) == package:
        level, frame = level + 1, frame.f_back
    for message in messages:
        warnings.warn(InputWarning(*message), stacklevel=level)
    return result
