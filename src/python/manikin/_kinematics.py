"""A scene's poses and matrices, as arrays."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Array, Table, columns_of, floats, rows_of, table, texts
from ._description import Description
from ._errors import result_of
from ._options import Frames, Names, flags
from ._reports import Reached


class Kinematics(Description):
    """The part of `Scene` that gives arrays."""

    def positions(
        self,
        *,
        frames: Frames | Iterable[SupportsIndex] | None = None,
        frame: SupportsIndex | None = None,
        time: ArrayLike | None = None,
        fps: float | None = None,
        nodes: Names | None = None,
        relative_to: str | None = None,
        local: bool = False,
        scale: float | None = None,
    ) -> Array:
        """Where each node is: (frames, nodes, 3). The arguments are those of `matrices`."""
        when = {"frames": frames, "frame": frame, "time": time, "fps": fps}
        return self._placed(
            "positions", when, nodes, relative_to=relative_to, local=local, scale=scale
        )

    def quaternions(
        self,
        *,
        frames: Frames | Iterable[SupportsIndex] | None = None,
        frame: SupportsIndex | None = None,
        time: ArrayLike | None = None,
        fps: float | None = None,
        nodes: Names | None = None,
        relative_to: str | None = None,
        local: bool = False,
    ) -> Array:
        """How each node is turned, as x, y, z, w: (frames, nodes, 4). The arguments are those of `matrices`."""
        when = {"frames": frames, "frame": frame, "time": time, "fps": fps}
        return self._placed(
            "quaternions", when, nodes, relative_to=relative_to, local=local
        )

    def matrices(
        self,
        *,
        frames: Frames | Iterable[SupportsIndex] | None = None,
        frame: SupportsIndex | None = None,
        time: ArrayLike | None = None,
        fps: float | None = None,
        nodes: Names | None = None,
        relative_to: str | None = None,
        local: bool = False,
        scale: float | None = None,
    ) -> Array:
        """Each node's matrix to the world: (frames, nodes, 4, 4), so that `m @ [x, y, z, 1]` works.

        Args:
            frames: Only these, as a range, a slice, a list or a text such as "10-99x5". The default is all.
            frame: Only this one, with no axis for frames. -1 is the last.
            time: As `frame`, in seconds, which may lie between two frames. It may be an array.
            fps: Resample at this rate.
            nodes: Only these names, in this order. `*` is a wildcard.
            relative_to: Give matrices to the coordinates of this node.
            local: Give matrices to the coordinates of each node's parent.
            scale: Multiply all positions, as by 0.01 from centimetres to metres.
        """
        when = {"frames": frames, "frame": frame, "time": time, "fps": fps}
        return self._placed(
            "matrices", when, nodes, relative_to=relative_to, local=local, scale=scale
        )

    def values(
        self,
        *,
        frames: Frames | Iterable[SupportsIndex] | None = None,
        frame: SupportsIndex | None = None,
        time: ArrayLike | None = None,
        fps: float | None = None,
        names: Iterable[str] | None = None,
        layout: Literal["named", "bare"] | None = None,
        angles: Literal["degrees", "radians"] | None = None,
        quaternion: Literal["xyzw", "wxyz"] | None = None,
    ) -> Array:
        """The value of each channel, as in an exported CSV table: (frames, channels).

        Args:
            frames, frame, time, fps: As for `matrices`.
            names: Only these channels, in this order. A joint of one channel needs only its own name.
            layout, angles, quaternion: Another form that `with_motion` takes, such as MuJoCo's
                `qpos`. By default w is first in that, and otherwise last.
        """
        when = {"frames": frames, "frame": frame, "time": time, "fps": fps}
        columns = columns_of(names, layout, angles=angles, quaternion=quaternion)
        return self._sampled(
            when, lambda words: _native.values(self._scene, words, columns)
        )

    def forward(
        self,
        values: Table,
        *,
        names: Iterable[str] | None = None,
        layout: Literal["named", "bare"] | None = None,
        angles: Literal["degrees", "radians"] | None = None,
        base_position: ArrayLike | None = None,
        base_quaternion: ArrayLike | None = None,
        quaternion: Literal["xyzw", "wxyz"] | None = None,
        nodes: Names | None = None,
        relative_to: str | None = None,
        local: bool = False,
    ) -> NDArray[np.floating[Any]]:
        """Forward kinematics on all cores: from (..., channels) to (..., nodes, 4, 4).

        No value is clamped, followers follow, and the clip plays no part. The result is float32 if
        the values are, and otherwise float64.

        Args:
            values, names, layout, angles, quaternion: As for `with_motion`.
            base_position, base_quaternion: Where a robot's root is in each pose: (..., 3) and
                (..., 4). The result still has only the nodes in `names`.
            nodes, relative_to, local: As for `matrices`.
        """
        given, names = table(values, names)
        columns = columns_of(names, layout, angles=angles, quaternion=quaternion)
        rows = rows_of(given, columns, None, base_position, base_quaternion)
        if local and relative_to is not None:
            raise ValueError("local cannot be used with relative_to; leave one out")
        is_single = given.dtype.kind == "f" and given.dtype.itemsize <= 4
        answer = _native.forward(
            self._scene, *rows, _nodes(nodes), relative_to, bool(local), is_single
        )
        return result_of(answer).reshape(*given.shape[:-1], *answer[0].shape[1:])

    def reach(
        self,
        node: str,
        target: ArrayLike,
        *,
        orientation: ArrayLike | None = None,
        start: ArrayLike | None = None,
    ) -> Reached:
        """Inverse kinematics: a pose within the limits that brings `node` to a point in the world.

        Args:
            orientation: How to turn it too, as a quaternion x, y, z, w.
            start: The values to start from. The default is frame 0.
        """
        pose = (
            self.values(frame=0)
            if start is None
            else floats(start, "start", self.rest.shape)
        )
        point = floats(target, "target", (3,)).tolist()
        turn = (
            None
            if orientation is None
            else floats(orientation, "orientation", (4,)).tolist()
        )
        if turn and not np.linalg.norm(turn):
            raise ValueError("the orientation is all zeros; no turn is 0, 0, 0, 1")
        values, distance, degrees = result_of(
            _native.reach(self._scene, pose, node, point, turn)
        )
        return Reached(np.array(values), distance, degrees)

    def _sampled(
        self, when: Mapping[str, Any], sample: Callable[[list[str]], Array]
    ) -> Array:
        """Calls `sample` with the flags for `when`. One frame or time gets no axis for frames."""
        frames, time = when["frames"], when["time"]
        if np.ndim(time):
            rows = [self._sampled({**when, "time": own}, sample) for own in time]
        elif isinstance(frames, Iterable) and not isinstance(frames, (range, str)):
            if when["frame"] is not None:
                raise ValueError("frames cannot be used with frame; leave one out")
            rows = [
                self._sampled({**when, "frames": None, "frame": own}, sample)
                for own in frames
            ]
        elif when["frame"] is not None or time is not None:
            return sample(flags(when, frame_count=self.frames)).squeeze(0)
        else:
            return sample(
                flags(
                    {**when, "frames": "all" if frames is None else frames},
                    frame_count=self.frames,
                )
            )
        if not rows:
            raise ValueError("the list of frames or times is empty")
        return np.stack(rows)

    def _placed(
        self,
        item: str,
        when: Mapping[str, Any],
        nodes: Names | None,
        **options: object,
    ) -> Array:
        more = flags({"node": _nodes(nodes), **options})
        return self._sampled(
            when,
            lambda words: _native.matrices(self._scene, words + more, item),
        )


def _nodes(nodes: Names | None) -> list[str]:
    """To the native code, an empty list is all of them."""
    names = [] if nodes is None else texts(nodes, "nodes")
    if nodes is not None and not names:
        raise ValueError("nodes is empty; leave it out for all of them")
    return names
