"""How a scene was made. That is what a pickle holds, and what the helper process is sent."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from . import _native

if TYPE_CHECKING:
    from ._native import _Answer


@dataclass(frozen=True, eq=False)
class Source:
    """A load, with a copy of the files that it read."""

    snapshot: _native.Snapshot
    words: list[str]
    folder: str
    physics: bool = False

    def load(self) -> _Answer[_native.Scene]:
        return _native.load(self.snapshot, self.words, self.folder, self.physics)


@dataclass(frozen=True, eq=False)
class Step:
    """A native function that makes a changed copy of a scene, and its further arguments."""

    function: Callable[..., _Answer[_native.Scene]]
    arguments: tuple[object, ...]

    def with_physics(self) -> Step:
        given = [
            own.with_physics() if isinstance(own, Recipe) else own
            for own in self.arguments
        ]
        return Step(self.function, tuple(given))

    def apply(self, scene: _native.Scene) -> _native.Scene:
        given = [
            own.replay() if isinstance(own, Recipe) else own for own in self.arguments
        ]
        return self.function(scene, *given)[0]


@dataclass(frozen=True, eq=False)
class Recipe:
    source: Source
    steps: tuple[Step, ...] = ()

    def then(self, step: Step) -> Recipe:
        return replace(self, steps=(*self.steps, step))

    def with_physics(self) -> Recipe:
        """The same scene, with a robot's collision shapes and inertias."""
        steps = tuple(step.with_physics() for step in self.steps)
        return Recipe(replace(self.source, physics=True), steps)

    def replay(self, loaded: _native.Scene | None = None) -> _native.Scene:
        """Makes the scene again, from the `loaded` source if that is at hand. Its warnings are not repeated."""
        scene = loaded or self.source.load()[0]
        for step in self.steps:
            scene = step.apply(scene)
        return scene
