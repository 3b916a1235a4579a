"""A second Python process, for the OpenGL work that this one cannot do.

A forked child cannot use the driver that its parent started. A window needs a main thread and an
event loop of its own, and so does all drawing on macOS and Windows.
"""

from __future__ import annotations

import atexit
import contextlib
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import IO, Any, TypeVar, cast

from . import _fork, _native
from ._errors import Error
from ._recipe import Recipe

T = TypeVar("T")

_START = (
    "import sys; sys.path[:] = sys.argv[1:]; from manikin._helper import serve; serve()"
)
# The seconds that an interrupted helper gets to remove its temporary file.
_PATIENCE = 10


class Helper:
    """It starts on the first call, and keeps its context and its last scene between calls."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._sent: Recipe | None = None

    def call(self, function: Callable[..., T], recipe: Recipe, *arguments: object) -> T:
        """Calls a native `function` there, on the scene that `recipe` makes."""
        with self._lock:
            try:
                result = self._exchange(function, recipe, arguments)
            except (EOFError, BrokenPipeError, pickle.UnpicklingError):
                self.close()
                cause = "the process that draws has ended"
                raise Error(cause, "see what it printed, and try again") from None
            except BaseException:
                self.close()
                raise
            if isinstance(result, Exception):
                self._sent = None
                raise result
            return cast(T, result)

    def _exchange(self, function: object, recipe: Recipe, arguments: object) -> object:
        if self._process is None:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _START, *map(os.path.abspath, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
            )
        requests, answers = self._pipes()
        sent, self._sent = self._sent, recipe
        source = None if sent and sent.source is recipe.source else recipe.source
        steps = None if sent is recipe else recipe.steps
        pickle.dump((os.getcwd(), source, steps, function, arguments), requests)
        requests.flush()
        return pickle.load(answers)

    def _pipes(self) -> tuple[IO[bytes], IO[bytes]]:
        assert self._process and self._process.stdin and self._process.stdout
        return self._process.stdin, self._process.stdout

    def close(self) -> None:
        if self._process is None:
            return
        process, pipes = self._process, self._pipes()
        self._process = self._sent = None
        process.send_signal(signal.SIGTERM)
        for pipe in pipes:
            with contextlib.suppress(OSError):
                pipe.close()
        try:
            process.wait(_PATIENCE)
        except subprocess.TimeoutExpired:
            process.kill()


# One for each process, so that a forked child leaves its parent's alone.
_helpers: dict[int, Helper] = {}


def draw(
    function: Callable[..., T], scene: _native.Scene, recipe: Recipe, *arguments: object
) -> T:
    """Calls a native `function` that draws: in this process if it can, and otherwise in its helper."""
    if _fork.inherited_opengl or sys.platform in ("darwin", "win32"):
        helper = _helpers.setdefault(os.getpid(), Helper())
        return helper.call(function, recipe, *arguments)
    _fork.has_drawn = True
    return function(scene, *arguments)


@atexit.register
def _close_helper() -> None:
    if helper := _helpers.get(os.getpid()):
        helper.close()


def serve() -> None:
    """The helper's side: answers calls until the caller goes away."""
    requests, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a driver prints must not land among the answers.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # The caller closes the pipe and sends the signal at once, so one may land while the other is handled.
    with contextlib.suppress(KeyboardInterrupt):
        with contextlib.suppress(EOFError, BrokenPipeError):
            _answer_all(requests, answers)
        os._exit(0)
    os._exit(0)


def _answer_all(requests: IO[bytes], answers: IO[bytes]) -> None:
    kept: Any = None
    while True:
        folder, source, steps, function, arguments = pickle.load(requests)
        if function is _native.show:
            # The window does not return to Python, whose handler would never run.
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
        try:
            os.chdir(folder)
            if source is not None:
                kept, loaded = source, source.load()[0]
            if steps is not None:
                scene = Recipe(kept, steps).replay(loaded)
            result = function(scene, *arguments)
        except Exception as error:  # noqa: BLE001 - the caller raises it
            result = error
        pickle.dump(result, answers)
        answers.flush()
