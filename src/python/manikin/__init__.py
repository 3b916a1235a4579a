"""Show, pose and animate jointed figures: rigs, motion captures, characters and robots.

    take = manikin.load("take.bvh")
    take.positions()                  # (frames, nodes, 3)
    manikin.load("g1.urdf").retargeted(take).save("dance.mp4")

Start with `load` and `Scene`. The manual is docs/python.md in the repository.
"""

from __future__ import annotations

from . import _fork, _native

__version__: str = _native.VERSION
__all__ = [
    "Call",
    "Diff",
    "Error",
    "Film",
    "Finding",
    "InputWarning",
    "MatrixStack",
    "Reached",
    "Rig",
    "Scene",
    "Trace",
    "check",
    "compare",
    "diff",
    "load",
    "loads",
]

_fork.watch()

# The command starts here too, and should not wait for NumPy. So the rest is imported on first use.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._errors import Error, InputWarning
    from ._files import check, compare, diff, load, loads
    from ._film import Film
    from ._reports import Call, Diff, Finding, Reached, Trace
    from ._rig import Rig
    from ._scene import Scene
    from ._stack import MatrixStack
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'manikin' has no attribute {name!r}")
        from . import _errors, _files, _film, _reports, _rig, _scene, _stack

        modules = [_errors, _files, _film, _reports, _rig, _scene, _stack]
        globals()[name] = next(vars(own)[name] for own in modules if name in vars(own))
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
