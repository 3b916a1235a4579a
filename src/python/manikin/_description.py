"""What a scene is: its nodes, channels and clips."""

from __future__ import annotations

import json
from typing import Any, SupportsIndex

import numpy as np

from . import _native
from ._arrays import Array
from ._errors import result_of
from ._options import flags
from ._recipe import Recipe


class Description:
    """The part of `Scene` that says what it is."""

    _scene: _native.Scene
    _recipe: Recipe
    _notes: list[str]

    @property
    def names(self) -> list[str]:
        """The name of each node, joint or part, depth first."""
        return [name for name, _ in self._scene.nodes()]

    @property
    def parents(self) -> list[int]:
        """The index of each node's parent, which comes before it, or -1 for a root."""
        return [parent for _, parent in self._scene.nodes()]

    @property
    def channels(self) -> list[str]:
        """The name of each column, as `joint.channel`. A channel that follows another has none."""
        return [name for name, _ in self._scene.channels()]

    @property
    def limits(self) -> Array:
        """The minimum and the maximum of each channel, which may be infinite: (channels, 2)."""
        return np.array([own[:2] for _, own in self._scene.channels()]).reshape(-1, 2)

    @property
    def rest(self) -> Array:
        """The value of each channel when nothing moves it: (channels,)."""
        return np.array([own[2] for _, own in self._scene.channels()])

    @property
    def angles(self) -> str:
        """The unit of the angles in its values: "radians" or "degrees"."""
        return self._scene.angles

    @property
    def up(self) -> str:
        """The axis that points up, such as "y" or "z"."""
        return self._scene.up

    @property
    def clips(self) -> list[str]:
        """The names of its clips."""
        return self._scene.clips

    @property
    def clip(self) -> str | None:
        """The name of the clip that plays, if any. A robot without a motion plays "tour", which moves each joint in turn."""
        return self._scene.clip

    @property
    def frames(self) -> int:
        """How many frames the clip has, or one cycle of an endless clip. Without a clip it is 1."""
        return self._scene.frames

    @property
    def fps(self) -> float:
        """The frames in a second."""
        return self._scene.fps

    @property
    def times(self) -> Array:
        """The seconds of each frame: (frames,)."""
        return np.arange(self.frames, dtype=np.float64) / self.fps

    @property
    def notes(self) -> list[str]:
        """What retargeting, edits and reaching had to say, such as how near they came."""
        return list(self._notes)

    def info(
        self, *, frame: SupportsIndex | None = None, time: float | None = None
    ) -> dict[str, Any]:
        """What `manikin info --json` prints: bounds, clips, channels, matched joints and more."""
        words = flags({"frame": frame, "time": time}, frame_count=self.frames)
        info: dict[str, Any] = json.loads(result_of(_native.info(self._scene, words)))
        return info
