"""A film or a picture for a notebook."""

from __future__ import annotations

import base64
import html
import math
import shutil
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ._options import FilmOptions, check_names

if TYPE_CHECKING:
    from ._scene import Scene

# What a notebook shows unasked must be quick to draw, and small enough to keep.
_SIZE = (480, 360)
_PREVIEW_SECONDS = 10
_PREVIEW_FPS = 30


@dataclass(frozen=True)
class Film:
    """An encoded film or picture, which a notebook shows and keeps in its own file.

    Attributes:
        data: The bytes of the file.
        media_type: video/mp4, image/gif or image/png.
        caption: A line to show below it.
    """

    data: bytes = field(repr=False)
    media_type: str
    caption: str = ""

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        encoded = base64.b64encode(self.data).decode()
        if self.media_type != "video/mp4" and not self.caption:
            return {self.media_type: encoded}
        source = f'src="data:{self.media_type};base64,{encoded}" style="max-width:100%"'
        if self.media_type == "video/mp4":
            tag = f"<video {source} autoplay loop muted playsinline controls></video>"
        else:
            tag = f"<img {source}>"
        caption = (
            self.caption and f"<div><small>{html.escape(self.caption)}</small></div>"
        )
        return {"text/html": tag + caption}


def film_of(scene: Scene, options: FilmOptions) -> Film:
    check_names(options, FilmOptions)
    given = {
        name for name, own in options.items() if own is not None and own is not False
    }
    frames = (scene.with_clip(options["clip"]) if "clip" in given else scene).frames
    is_one_pose = (
        given & {"frame", "time", "strobe"} or frames == 1 and "frames" not in given
    )
    if is_one_pose and "turntable" not in given:
        media_type = "image/png"
    elif shutil.which("ffmpeg") and "transparent" not in given:
        media_type = "video/mp4"
    else:
        media_type = "image/gif"
    options.setdefault("size", _SIZE)
    with tempfile.TemporaryDirectory(prefix="manikin-") as folder:
        file = Path(folder, "film." + media_type.split("/")[1])
        scene.save(file, **options)
        return Film(file.read_bytes(), media_type)


def preview_of(scene: Scene) -> Film:
    """The start of the clip, at a modest rate."""
    options, shown = FilmOptions(), math.ceil(_PREVIEW_SECONDS * scene.fps) + 1
    if scene.fps > _PREVIEW_FPS and scene.frames > 1:
        options["fps"] = _PREVIEW_FPS
    if scene.frames <= shown:
        return film_of(scene, options)
    options["frames"] = range(shown)
    seconds = scene.frames / scene.fps
    caption = f"The first {_PREVIEW_SECONDS} of {seconds:.1f} seconds; .film() plays them all."
    return replace(film_of(scene, options), caption=caption)
