"""Keeps a forked child from waiting on a thread that only its parent has."""

import os
import sys

from . import _native

has_drawn = False
"""Whether this process, or one that it was forked from, has started the thread that draws."""

inherited_opengl = False
"""Whether a parent had loaded OpenGL. The driver's threads were then left behind, and it would hang."""


def watch() -> None:
    if sys.platform != "win32":
        os.register_at_fork(
            before=_native.before_fork,
            after_in_parent=_native.after_fork,
            after_in_child=_after_in_child,
        )


def _after_in_child() -> None:
    global inherited_opengl
    _native.after_fork()
    inherited_opengl = has_drawn or _has_egl()
    if has_drawn:
        _skip_inherited_exit_handlers()


def _has_egl() -> bool:
    """Another package, such as MuJoCo, may have started the same driver."""
    try:
        with open("/proc/self/maps", "rb") as libraries:
            return b"libEGL" in libraries.read()
    except OSError:
        return True


def _skip_inherited_exit_handlers() -> None:
    """Mesa's handler joins the threads that were left behind, which can crash.

    C's handlers run last to first, after Python's own. So the child's own run, C's files are
    flushed, and `_exit` passes over only the parent's, as it does in any worker of `multiprocessing`.
    """
    import ctypes

    libc = ctypes.CDLL(None)
    if hasattr(libc, "on_exit"):
        libc.on_exit(libc._exit, None)
        libc["__cxa_atexit"](libc.fflush, None, None)
