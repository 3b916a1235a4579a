"""The matrix stack of OpenGL 1.x."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Array, floats


def _checked(value: object, name: str, *shape: int) -> Any:
    return floats(value, name, shape).tolist()


def _vector(numbers: tuple[ArrayLike, ...], name: str) -> Any:
    return _checked(numbers[0] if len(numbers) == 1 else numbers, name, 3)


class MatrixStack:
    """A stack of matrices whose top takes the current coordinates to the world's.

    Every call multiplies the top on the right, as OpenGL's does, so the call made last is the
    first to act on a point. Angles are degrees. A vector is three numbers, or one sequence of them.

        stack = manikin.MatrixStack()
        with stack.scoped():
            stack.rotate(90, 0, 0, 1)
            stack.translate(1, 0, 0)
            stack.top @ [0, 0, 0, 1]  # [0, 1, 0, 1]
    """

    __module__ = "manikin"

    def __init__(self) -> None:
        self._stack = _native.Stack()

    @property
    def top(self) -> Array:
        """A copy of the current matrix: (4, 4)."""
        return np.array(self._stack.top())

    @property
    def depth(self) -> int:
        """How many matrices the stack holds, at least 1."""
        return self._stack.depth()

    def matrices(self) -> Array:
        """Every matrix, from the bottom to the top: (depth, 4, 4)."""
        return np.array(self._stack.matrices())

    def push(self) -> None:
        """Saves a copy of the top: glPushMatrix."""
        self._stack.push()

    def pop(self) -> None:
        """Returns to the matrix that the latest push saved: glPopMatrix. Without one it raises `Error`."""
        self._stack.pop()

    @contextmanager
    def scoped(self) -> Iterator[MatrixStack]:
        """Runs a `with` block between a push and its pop, however the block ends."""
        self._stack.open_scope()
        try:
            yield self
        finally:
            self._stack.close_scope()

    def load_identity(self) -> None:
        """Replaces the top with the identity: glLoadIdentity."""
        self.load(np.eye(4))

    def load(self, matrix: ArrayLike) -> None:
        """Replaces the top with a (4, 4) matrix: glLoadMatrix."""
        self._stack.load(_checked(matrix, "matrix", 4, 4))

    def multiply(self, matrix: ArrayLike) -> None:
        """Multiplies the top by a (4, 4) matrix, on the right: glMultMatrix."""
        self._stack.multiply(_checked(matrix, "matrix", 4, 4))

    def translate(self, *offset: ArrayLike) -> None:
        """Moves the origin along the current axes: glTranslate."""
        self._stack.translate(_vector(offset, "offset"))

    def rotate(self, degrees: float, *axis: ArrayLike) -> None:
        """Rotates the current axes about an axis of any length: glRotate. A zero axis does nothing."""
        self._stack.rotate(_checked(degrees, "degrees"), _vector(axis, "axis"))

    def scale(self, *factors: ArrayLike) -> None:
        """Scales each of the current axes: glScale. One number scales all three."""
        if len(factors) == 1 and np.ndim(factors[0]) == 0:
            factors *= 3
        self._stack.scale(_vector(factors, "factors"))

    def frustum(
        self,
        left: float,
        right: float,
        bottom: float,
        top: float,
        near: float,
        far: float,
    ) -> None:
        """Multiplies by a perspective projection: glFrustum."""
        self._stack.frustum(
            _checked([left, right, bottom, top, near, far], "planes", 6)
        )

    def ortho(
        self,
        left: float,
        right: float,
        bottom: float,
        top: float,
        near: float,
        far: float,
    ) -> None:
        """Multiplies by a parallel projection: glOrtho."""
        self._stack.ortho(_checked([left, right, bottom, top, near, far], "planes", 6))

    def perspective(
        self, degrees: float, aspect: float, near: float, far: float
    ) -> None:
        """Multiplies by a projection with this vertical field of view: gluPerspective."""
        self._stack.perspective(_checked([degrees, aspect, near, far], "arguments", 4))

    def look_at(self, eye: ArrayLike, target: ArrayLike, up: ArrayLike) -> None:
        """Multiplies by the view from `eye` towards `target`: gluLookAt."""
        self._stack.look_at(_checked([eye, target, up], "eye, target and up", 3, 3))

    def __getstate__(self) -> list[Array]:
        return list(self.matrices())

    def __setstate__(self, matrices: list[Array]) -> None:
        self._stack = _native.Stack()
        self.load(matrices[0])
        for matrix in matrices[1:]:
            self.push()
            self.load(matrix)

    def __repr__(self) -> str:
        return f"<manikin.MatrixStack of depth {self.depth}, with the top\n{self.top}>"
