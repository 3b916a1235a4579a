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
