"""A figure with its clips."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _helper, _native
from ._arrays import Table, columns_of, floats, named_matrices, rows_of, table
from ._errors import result_of
from ._film import Film, film_of, preview_of
from ._kinematics import Kinematics
from ._options import (
    CompareOptions,
    FilmOptions,
    Path,
    PoseOptions,
    RenderOptions,
    SaveOptions,
    ViewOptions,
    flags,
)
from ._recipe import Recipe, Step
from ._reports import Diff, Finding, Trace, diff_from, findings_from, trace_from

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._native import _Answer

T = TypeVar("T")


class Scene(Kinematics):
    """A figure and its clips, one of which plays. `manikin.load` makes one.

    A scene never changes: a method that poses or edits returns a new one, which shares the
    meshes. So threads can share it, and it pickles, with a copy of the files that it was read from.

    Nodes are in the order of `names`, and columns in that of `channels`. Angles are in the unit
    of `angles`: radians for a robot, and otherwise degrees. Lengths and axes are the file's.
    """

    __module__ = "manikin"

    _with_physics: Scene | None = None

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("make a scene with manikin.load, manikin.loads or manikin.Rig")

    @classmethod
    def _of(cls, native: _native.Scene, recipe: Recipe, notes: list[str]) -> Scene:
        scene = cls.__new__(cls)
        scene._scene, scene._recipe, scene._notes = native, recipe, notes
        return scene

    # New scenes

    def with_motion(
        self,
        values: Table,
        fps: float | None = None,
        *,
        names: Iterable[str] | None = None,
        layout: Literal["named", "bare"] | None = None,
        angles: Literal["degrees", "radians"] | None = None,
        times: ArrayLike | None = None,
        base_position: ArrayLike | None = None,
        base_quaternion: ArrayLike | None = None,
        quaternion: Literal["xyzw", "wxyz"] | None = None,
        clip: str = "motion",
    ) -> Scene:
        """The figure playing these values as a new clip. They are copied, and not clamped.

        A channel without a column stays where `posed` holds it, or else at rest.

        Args:
            values: (frames, channels), or one pose. Or columns by name: a dict, a structured
                array, or a table of pandas, Polars or Arrow.
            fps: The frames in a second. The default is that of the motion that plays now, or 30.
            names: What each column is, in place of `channels`: a channel, a joint of one channel,
                `time`, `base_x` and so on, or `_` to skip it.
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
        if fps is not None and not floats(np.squeeze(fps), "fps", ()) > 0:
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
            values: A value for some channels by name, or for all of them in order. Angles are in
                the unit of `angles`.
            options: The command's flags `clip`, `set`, `reach`, `hide` and `show`, which apply after
                `values`. As on the command line, their angles are degrees, even for a robot.
        """
        scene = self
        if values is not None and not (isinstance(values, Mapping) and not values):
            given, names = table(values, None)
            names = list(names or self.channels)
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
        `posed` holds on this figure is let go.

        Args:
            match: Corrects the pairs of joints that `info()["retargeting"]` lists: for a joint here,
                the source's joint, or None to keep it still.
        """
        if not isinstance(source, Scene):
            raise TypeError("the source must be a Scene; use manikin.load for a file")
        return self._then(
            _native.retargeted, source._baked(), list(dict(match or {}).items())
        )

    def mirrored(self) -> Scene:
        """The motion with left and right swapped."""
        return self._baked()._then(_native.edited, "mirror")

    def in_place(self) -> Scene:
        """The motion without its travel over the floor."""
        return self._baked()._then(_native.edited, "in-place")

    def looped(self) -> Scene:
        """The best cycle of the motion, closed and repeated for ever."""
        return self._baked()._then(_native.edited, "loop")

    def with_locked_feet(self) -> Scene:
        """The motion with each foot held still while it bears weight."""
        return self._baked()._then(_native.edited, "lock-feet")

    def trimmed(self, start: int | None = None, stop: int | None = None) -> Scene:
        """The frames from `start` up to `stop`, counted as in a slice, as a new clip."""
        values = self.values(frames=slice(start, stop))
        return self.with_motion(values, self.fps, clip=self.clip or "motion")

    def joined(self, *clips: str | Scene, blend: float | None = None) -> Scene:
        """Clips in turn, each from where the last one ended: `take.joined(take, take.mirrored())`.

        Args:
            clips: Each is the name of one of its `clips`, or a scene with the same figure.
            blend: The seconds for which one fades into the next. The default is 0.3.
        """
        if blend is not None and floats(blend, "blend", ()) < 0:
            raise ValueError(f"blend cannot be {blend}; use seconds from 0 up")
        scene, names = self, []
        for clip in clips:
            if isinstance(clip, Scene):
                scene = scene.with_motion(clip.values(), clip.fps, names=clip.channels)
                names.append(scene.clips[-1])
            elif isinstance(clip, str):
                names.append(clip)
            else:
                raise TypeError(
                    'give each clip as an argument of its own, as in joined("walk", "wave")'
                )
        return scene._then(_native.joined, names, blend)

    # Reports

    def trace(
        self,
        *,
        frame: SupportsIndex | None = None,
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
        return findings_from(result_of(_native.check(self._baked()._scene)))

    def diff(self, other: Scene | Table, **options: Unpack[CompareOptions]) -> Diff:
        """Compares with another scene or with your own matrices, and says where and why they differ.

        Args:
            other: A scene; or world matrices, (frames, nodes, 4, 4) or (nodes, 4, 4); or a dict from
                the names of nodes to (frames, 4, 4) or (4, 4).
            options: `tolerance`, `angle_tolerance`, `frames`, `frame`, `time`, `node` and `partial`.
        """
        words = self._flags(options, CompareOptions)
        if isinstance(other, Scene):
            return diff_from(
                result_of(_native.diff_scenes(self._scene, other._scene, words))
            )
        if isinstance(other, (str, os.PathLike)):
            raise TypeError("to compare files, use manikin.diff(FILE, against=OTHER)")
        names, matrices = named_matrices(other, self.names)
        if matrices.ndim == 4 and all(
            options.get(own) is None for own in ("frames", "frame", "time")
        ):
            words.append("--frames=all")
        matrices = matrices.reshape(-1, len(names), 16)
        return diff_from(
            result_of(_native.diff_matrices(self._scene, names, matrices, words))
        )

    # Pictures and files

    def render(self, **options: Unpack[RenderOptions]) -> NDArray[np.uint8]:
        """Draws with no display: (height, width, 4), as sRGB and alpha, with the top row first.

            walk.render(frame=10, size=(640, 480), view="side")

        Args:
            options: Those of `show`, and `strobe`, `transparent` and `device`. With `frames`, the
                result has an axis for them.
        """
        pictures = self._draw(
            _native.render, options, self._flags(options, RenderOptions)
        )
        is_film = options.get("frames") is not None and not options.get("strobe")
        return pictures if is_film else pictures[0]

    def save(self, path: Path, **options: Unpack[SaveOptions]) -> None:
        """Writes what `manikin render` or `manikin export` would. An old file is replaced whole or not at all.

        Args:
            path: Its extension is the format: png, gif, mp4, glb, bvh, npz, csv, toml, html, svg,
                dot or urdf.
            options: For png, gif and mp4, those of `film`. For the others: `frames`, `frame`, `time`,
                `fps`, `scale`, `to_up`, `layout`, and those of `posed`.
        """
        file, words = os.fsdecode(path), self._flags(options, SaveOptions)
        if _native.is_drawn(file):
            self._draw(_native.save, options, file, words)
        else:
            result_of(_native.save(self._scene, file, words))

    def show(self, **options: Unpack[ViewOptions]) -> None:
        """Opens the window, and returns when it is closed. With `frame` or `time`, it opens paused.

        Args:
            options: The command's flags: `frame`, `time`, `size`, `camera`, `view`, `follow`, `fixed`,
                `orthographic`, `zoom`, `background`, `no_floor`, `no_shadows`, `axes`, `names`,
                `skeleton`, `limits`, `collision`, `inertia`, `weights`, `trail`, `onion`, `ghost`, and
                those of `posed`.
        """
        words, recipe = (
            self._flags(options, ViewOptions),
            self._for_view(options)._recipe,
        )
        with closing(_helper.Helper()) as helper:
            result_of(helper.call(_native.show, recipe, words))

    def film(self, **options: Unpack[FilmOptions]) -> Film:
        """A film for a notebook: an MP4 if ffmpeg is installed, and otherwise a GIF. One pose is a PNG.

        Args:
            options: Those of `render`, and `fps` and `turntable`. The default size is 480 by 360.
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

    def _baked(self) -> Scene:
        """The same motion, with what `posed` holds made part of a clip, for work that sees only clips."""
        has_holds = self._scene.has_holds and self._scene.clip_kind != "generated"
        return self.trimmed() if has_holds else self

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
