"""A figure with its clips."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _helper, _native
from ._arrays import (
    Array,
    Table,
    floats,
    columns_of,
    named_matrices,
    rows_of,
    table,
    texts,
)
from ._errors import result_of
from ._film import Film, film_of, preview_of
from ._options import (
    CompareOptions,
    FilmOptions,
    Frames,
    Names,
    Path,
    PoseOptions,
    RenderOptions,
    SaveOptions,
    ViewOptions,
    flags,
)
from ._recipe import Recipe, Step
from ._reports import (
    Diff,
    Finding,
    Reached,
    Trace,
    diff_from,
    findings_from,
    trace_from,
)

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._native import _Answer

T = TypeVar("T")


class Scene:
    """A figure and its clips, one of which plays. `manikin.load` makes one.

    A scene never changes: a method that poses or edits returns a new one, which shares the
    meshes. So threads can share it, and it pickles, with a copy of the files that it was read from.

    Nodes are in the order of `names`, and columns in that of `channels`. Angles are in the unit
    of `angles`: radians for a robot, and otherwise degrees. Lengths and axes are the file's.
    """

    __module__ = "manikin"

    _scene: _native.Scene
    _recipe: Recipe
    _notes: list[str]
    _with_physics: Scene | None = None

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("make a scene with manikin.load, manikin.loads or manikin.Rig")

    @classmethod
    def _of(cls, native: _native.Scene, recipe: Recipe, notes: list[str]) -> Scene:
        scene = cls.__new__(cls)
        scene._scene, scene._recipe, scene._notes = native, recipe, notes
        return scene

    # What it is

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
        """The name of the clip that plays, if it has any."""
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
    def notes(self) -> list[str]:
        """What retargeting, edits and reaching had to say, such as how near they came."""
        return list(self._notes)

    def info(
        self, *, frame: int | None = None, time: float | None = None
    ) -> dict[str, Any]:
        """What `manikin info --json` prints: bounds, clips, channels, matched joints and more."""
        words = self._flags({"frame": frame, "time": time})
        info: dict[str, Any] = json.loads(result_of(_native.info(self._scene, words)))
        return info

    # Arrays

    def positions(
        self,
        *,
        frames: Frames | None = None,
        frame: int | None = None,
        time: float | None = None,
        fps: float | None = None,
        nodes: Names | None = None,
        relative_to: str | None = None,
        local: bool = False,
        scale: float | None = None,
    ) -> Array:
        """Where each node is: (frames, nodes, 3). The arguments are those of `matrices`."""
        when = {"frames": frames, "frame": frame, "time": time, "fps": fps}
        return self._placed(
            True, when, nodes, relative_to=relative_to, local=local, scale=scale
        )

    def matrices(
        self,
        *,
        frames: Frames | None = None,
        frame: int | None = None,
        time: float | None = None,
        fps: float | None = None,
        nodes: Names | None = None,
        relative_to: str | None = None,
        local: bool = False,
        scale: float | None = None,
    ) -> Array:
        """Each node's matrix to the world: (frames, nodes, 4, 4), so that `m @ [x, y, z, 1]` works.

        Args:
            frames: Only these, as a range, a slice or a text such as "10-99x5". The default is all.
            frame: Only this one, with no axis for frames. -1 is the last.
            time: As `frame`, in seconds, which may lie between two frames.
            fps: Resample at this rate.
            nodes: Only these names, in this order. `*` is a wildcard.
            relative_to: Give matrices to the coordinates of this node.
            local: Give matrices to the coordinates of each node's parent.
            scale: Multiply all positions, as by 0.01 from centimetres to metres.
        """
        when = {"frames": frames, "frame": frame, "time": time, "fps": fps}
        return self._placed(
            False, when, nodes, relative_to=relative_to, local=local, scale=scale
        )

    def values(
        self,
        *,
        frames: Frames | None = None,
        frame: int | None = None,
        time: float | None = None,
        fps: float | None = None,
        names: Sequence[str] | None = None,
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
        names: Sequence[str] | None = None,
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

        No value is clamped. Followers follow, and the clip plays no part. The result is float32 if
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
        quaternion: ArrayLike | None = None,
        start: ArrayLike | None = None,
    ) -> Reached:
        """Inverse kinematics: a pose within the limits that brings `node` to a point in the world.

        Args:
            quaternion: An orientation for it too, as x, y, z, w.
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
            if quaternion is None
            else floats(quaternion, "quaternion", (4,)).tolist()
        )
        if turn and not np.linalg.norm(turn):
            raise ValueError("the quaternion is all zeros; no turn is 0, 0, 0, 1")
        values, distance, degrees = result_of(
            _native.reach(self._scene, pose, node, point, turn)
        )
        return Reached(np.array(values), distance, degrees)

    # New scenes

    def with_motion(
        self,
        values: Table,
        fps: float | None = None,
        *,
        names: Sequence[str] | None = None,
        layout: Literal["named", "bare"] | None = None,
        angles: Literal["degrees", "radians"] | None = None,
        times: ArrayLike | None = None,
        base_position: ArrayLike | None = None,
        base_quaternion: ArrayLike | None = None,
        quaternion: Literal["xyzw", "wxyz"] | None = None,
        clip: str = "motion",
    ) -> Scene:
        """The figure playing these values as a new clip. They are copied, and not clamped.

        What `posed` holds is let go.

        Args:
            values: (frames, channels), or one pose. Or columns by name: a dict, a structured
                array, or a table of pandas, Polars or Arrow.
            fps: The frames in a second. The default is that of the motion that plays now, or 30.
            names: What each column is, in place of `channels`: a channel, a joint of one channel,
                `time`, `base_x` and so on, or `_` to skip it. Other channels stay at rest.
            layout: "bare" takes MuJoCo's `qpos`; or a URDF's joints in the order of its text,
                perhaps after a base's position and quaternion.
            angles: The unit of the angles, if it is not the figure's.
            times: The seconds of each row, in place of `fps`: (frames,).
            base_position: Where a robot's root is: (frames, 3), or (3,) throughout. The robot gains
                the joint `floating_base`, unless it has a free one.
            base_quaternion: How its root is turned: (frames, 4), or (4,) throughout.
            quaternion: The order of a quaternion's numbers. Without it, w is first in `qpos`, and
                any other order is guessed, with a warning.
            clip: The name for the clip.
        """
        given, names = table(values, names)
        if given.ndim > 2 or 0 in given.shape[:-1]:
            raise ValueError(
                f"values has the shape {given.shape}, and must have (frames, channels), with at least one frame"
            )
        if fps is not None and not floats(fps, "fps", ()) > 0:
            raise ValueError(f"fps cannot be {fps}; use a number above 0")
        columns = columns_of(
            names, layout, source_fps=fps, angles=angles, quaternion=quaternion
        )
        rows, columns = rows_of(given, columns, times, base_position, base_quaternion)
        return self._then(_native.with_rows, clip, rows.copy(), columns)

    def with_clip(self, name: str) -> Scene:
        """The scene playing another of its `clips`."""
        return self.posed(clip=name)

    def posed(
        self, values: Table | None = None, /, **options: Unpack[PoseOptions]
    ) -> Scene:
        """The scene with some channels held still, and clamped to their limits, while the clip plays.

            robot.posed({"elbow": 1.2})
            robot.posed(reach={"hand": [0.3, 0, 1]}, hide="camera*")

        Args:
            values: A value for some channels by name, or for all of them in order.
            options: The command's flags for posing. They apply after `values`.
        """
        scene = self
        if values is not None and not (isinstance(values, Mapping) and not values):
            given, names = table(values, None)
            names = names or self.channels
            held = floats(given, "values", (len(names),)).tolist()
            scene = scene._then(_native.held, list(zip(names, held)))
        return (
            scene._then(_native.posed, flags(options, PoseOptions))
            if options
            else scene
        )

    def retargeted(
        self, source: Scene, *, match: Mapping[str, str | None] | None = None
    ) -> Scene:
        """This figure playing the motion of another. `notes` says how near it came.

        A figure that cannot travel gains the joint `floating_base`, and so six channels. What
        `posed` holds is let go.

        Args:
            match: Corrects the pairs of joints that `info()["retargeting"]` lists: for a joint here,
                the source's joint, or None to keep it still.
        """
        if not isinstance(source, Scene):
            raise TypeError("the source must be a Scene; use manikin.load for a file")
        return self._then(_native.retargeted, source, list(dict(match or {}).items()))

    def mirrored(self) -> Scene:
        """The motion with left and right swapped."""
        return self._then(_native.edited, "mirror")

    def in_place(self) -> Scene:
        """The motion without its travel over the floor."""
        return self._then(_native.edited, "in-place")

    def looped(self) -> Scene:
        """The best cycle of the motion, closed and repeated for ever."""
        return self._then(_native.edited, "loop")

    def with_locked_feet(self) -> Scene:
        """The motion with each foot held still while it bears weight."""
        return self._then(_native.edited, "lock-feet")

    def joined(self, *clips: str, blend: float | None = None) -> Scene:
        """Some of its `clips` in turn, each from where the last ended. They fade for `blend` seconds, or 0.3."""
        if blend is not None and floats(blend, "blend", ()) < 0:
            raise ValueError(f"blend cannot be {blend}; use seconds from 0 up")
        return self._then(_native.joined, texts(clips, "clips"), blend)

    # Reports

    def trace(
        self,
        *,
        frame: int | None = None,
        time: float | None = None,
        node: str | None = None,
        shapes: bool = False,
    ) -> Trace:
        """Every call on the matrix stack in one frame.

        Args:
            node: Keep only the calls that place this node.
            shapes: Add each shape's own push, placement and pop.
        """
        words = self._flags(
            {"frame": frame, "time": time, "node": node, "shapes": shapes}
        )
        return trace_from(result_of(_native.trace(self._scene, words)))

    def check(self) -> list[Finding]:
        """The faults of the clip that plays: broken limits, jumps, and feet that sink or slide.

        For the faults of a robot's description, use `manikin.check` on its file.
        """
        return findings_from(result_of(_native.check(self._scene)))

    def diff(self, other: Scene | Table, **options: Unpack[CompareOptions]) -> Diff:
        """Compares with another scene or with your own matrices, and says where and why they differ.

        Args:
            other: A scene; or world matrices, (frames, nodes, 4, 4) or (nodes, 4, 4); or a dict from
                the names of nodes to (frames, 4, 4) or (4, 4).
            options: The flags of `manikin diff`.
        """
        words = self._flags(options, CompareOptions)
        if isinstance(other, Scene):
            return diff_from(
                result_of(_native.diff_scenes(self._scene, other._scene, words))
            )
        if isinstance(other, (str, os.PathLike)):
            raise TypeError("to compare files, use manikin.diff(FILE, against=OTHER)")
        names, matrices = named_matrices(other, self.names)
        return diff_from(
            result_of(_native.diff_matrices(self._scene, names, matrices, words))
        )

    # Pictures and files

    def render(self, **options: Unpack[RenderOptions]) -> NDArray[np.uint8]:
        """Draws with no display: (height, width, 4), as sRGB and alpha, with the top row first.

            walk.render(frame=10, size=(640, 480), view="side")

        Args:
            options: The flags of `manikin render`. With `frames`, the result has an axis for them.
        """
        pictures = self._draw(
            _native.render, options, self._flags(options, RenderOptions)
        )
        is_film = options.get("frames") is not None and not options.get("strobe")
        return pictures if is_film else pictures[0]

    def save(self, path: Path, **options: Unpack[SaveOptions]) -> None:
        """Writes what `manikin render` or `manikin export` would. An old file is replaced whole or not at all.

        Args:
            path: Its extension is the format: png, gif, mp4, glb, bvh, npz, csv, toml, svg, dot or urdf.
            options: The flags of that command.
        """
        file, words = os.fsdecode(path), self._flags(options, SaveOptions)
        if _native.is_drawn(file):
            self._draw(_native.save, options, file, words)
        else:
            result_of(_native.save(self._scene, file, words))

    def show(self, **options: Unpack[ViewOptions]) -> None:
        """Opens the window, and returns when it is closed. With `frame` or `time`, it opens paused."""
        words, recipe = (
            self._flags(options, ViewOptions),
            self._for_view(options)._recipe,
        )
        with closing(_helper.Helper()) as helper:
            result_of(helper.call(_native.show, recipe, words))

    def film(self, **options: Unpack[FilmOptions]) -> Film:
        """A film for a notebook: an MP4 if ffmpeg is installed, and otherwise a GIF. One pose is a PNG.

        Args:
            options: The flags of `manikin render`. The default size is 480 by 360.
        """
        return film_of(self, options)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        is_still = self._scene.clip_kind == "generated"
        return (
            self.film(frame=0) if is_still else preview_of(self)
        )._repr_mimebundle_()

    # Python's protocols

    def __repr__(self) -> str:
        clip = (
            f'"{self.clip}", {self.frames} frames at {self.fps:.4g} fps'
            if self.clip
            else "no clip"
        )
        return f"<manikin.Scene: {len(self.names)} nodes, {len(self.channels)} channels; {clip}>"

    def __getstate__(self) -> tuple[Recipe, list[str]]:
        return self._recipe, self._notes

    def __setstate__(self, state: tuple[Recipe, list[str]]) -> None:
        self._recipe, self._notes = state
        self._scene = self._recipe.replay()

    def __copy__(self) -> Scene:
        return self

    def __deepcopy__(self, _: object) -> Scene:
        return self

    # What the methods share

    def _flags(
        self, options: Mapping[str, Any], known: type | None = None
    ) -> list[str]:
        scene = self if options.get("clip") is None else self.with_clip(options["clip"])
        return flags(options, known, scene.frames)

    def _sampled(
        self, when: Mapping[str, Any], sample: Callable[[list[str]], Array]
    ) -> Array:
        """Calls `sample` with the flags for `when`. One frame or time gets no axis for frames."""
        if when["frame"] is not None or when["time"] is not None:
            return sample(self._flags(when)).squeeze(0)
        return sample(
            self._flags(
                {**when, "frames": "all" if when["frames"] is None else when["frames"]}
            )
        )

    def _placed(
        self,
        is_positions: bool,
        when: Mapping[str, Any],
        nodes: Names | None,
        **options: object,
    ) -> Array:
        more = flags({"node": _nodes(nodes), **options})
        return self._sampled(
            when,
            lambda words: _native.matrices(self._scene, words + more, is_positions),
        )

    def _then(
        self, function: Callable[..., _Answer[_native.Scene]], *arguments: object
    ) -> Scene:
        now = [own._scene if isinstance(own, Scene) else own for own in arguments]
        later = [own._recipe if isinstance(own, Scene) else own for own in arguments]
        answer = function(self._scene, *now)
        recipe = self._recipe.then(Step(function, tuple(later)))
        return self._of(result_of(answer), recipe, self._notes + answer[2])

    def _draw(
        self,
        function: Callable[..., _Answer[T]],
        options: ViewOptions,
        *arguments: object,
    ) -> T:
        scene = self._for_view(options)
        return result_of(
            _helper.draw(function, scene._scene, scene._recipe, *arguments)
        )

    def _for_view(self, options: ViewOptions) -> Scene:
        """Collision shapes and inertias take time to read, so they are read when first shown."""
        if not (options.get("collision") or options.get("inertia")):
            return self
        if self._with_physics is None:
            recipe = self._recipe.with_physics()
            native = recipe.replay(result_of(recipe.source.load()))
            self._with_physics = self._of(native, recipe, self._notes)
        return self._with_physics


def _nodes(nodes: Names | None) -> list[str]:
    """To the native code, an empty list is all of them."""
    names = [] if nodes is None else texts(nodes, "nodes")
    if nodes is not None and not names:
        raise ValueError("nodes is empty; leave it out for all of them")
    return names
