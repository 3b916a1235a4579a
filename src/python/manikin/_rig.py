"""Builds a figure in code, by writing its rig."""

from __future__ import annotations

from collections.abc import Mapping

from . import _native
from ._files import loads
from ._scene import Scene


def _lines(keys: Mapping[str, object]) -> list[str]:
    given = {key: value for key, value in keys.items() if value is not None}
    return [f"{_key(key)} = {_native.toml_value(given[key])}" for key in given]


def _key(name: str) -> str:
    if not isinstance(name, str):
        raise TypeError(f"a name must be a str, not {name!r}")
    return _native.toml_key(name)


class Rig:
    """A figure that is put together node by node. `str(rig)` is its rig file.

    The keywords are the keys of docs/rig-format.md, with angles in degrees. Each method returns the rig.

        rig = manikin.Rig()
        rig.joint("elbow", rz=[0, 140])
        rig.part("hand", parent="elbow", at=[1, 0, 0], shape="sphere")
        rig.clip("wave", keys={"elbow": {"rz": [[0, 0], [1, 90]]}})
        arm = rig.build()
    """

    __module__ = "manikin"

    def __init__(self, **keys: object) -> None:
        """Starts a rig with these top-level keys, such as `up="z"`."""
        self._lines = _lines({"format": 1, **keys})

    def joint(self, name: str, /, **keys: object) -> Rig:
        """Adds a node that has channels, such as `rx=[-30, 45]` or `ty="free"`."""
        return self.add("joint", name, **keys)

    def part(self, name: str, /, **keys: object) -> Rig:
        """Adds a node that is fixed to its parent."""
        return self.add("part", name, **keys)

    def clip(self, name: str, /, **keys: object) -> Rig:
        """Adds an animation."""
        return self.add("clip", name, **keys)

    def add(self, kind: str, name: str, /, **keys: object) -> Rig:
        """Adds any table `[kind.name]`, such as a material, a light, a camera or a use."""
        self._lines += ["", f"[{_key(kind)}.{_key(name)}]", *_lines(keys)]
        return self

    def build(self) -> Scene:
        """The scene. The line of an `Error` is that of `str(rig)`."""
        return loads(str(self), name="<rig>")

    def __repr__(self) -> str:
        return f"<manikin.Rig\n{self}>"

    def __str__(self) -> str:
        return "\n".join(self._lines) + "\n"
