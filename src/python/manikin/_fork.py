"""Keeps a forked child from waiting on a thread that only its parent has."""

import os
import sys

from . import _native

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
    # Another package, such as MuJoCo, may have started the same driver.
    try:
        with open("/proc/self/maps", "rb") as libraries:
            inherited_opengl = b"libEGL" in libraries.read()
    except OSError:
        inherited_opengl = True
        return
    if inherited_opengl:
        _skip_inherited_exit_handlers()


def _skip_inherited_exit_handlers() -> None:
    """Mesa's handler joins the threads that were left behind, which can crash.

    C's handlers run last to first, after Python's own, so `_exit` passes over only the parent's.
    `multiprocessing` ends its workers in the same way.
    """
    import ctypes

    libc = ctypes.CDLL(None)
    if hasattr(libc, "on_exit"):
        libc.on_exit(libc._exit, None)
