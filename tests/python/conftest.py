"""Every test runs in a scratch folder with the files that the manual speaks of."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import manikin
import pytest
from support import ROOT, Screen, command, packaged


@pytest.fixture(scope="session")
def originals(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("originals")
    shutil.copytree(ROOT / "tests/readers/files", folder, dirs_exist_ok=True)
    shutil.copy(ROOT / "tests/motions/files/humanoid.xacro", folder / "g1.urdf")
    shutil.copy(packaged("gymnasium", "humanoid.xml"), folder)
    (folder / "takes").mkdir()
    person = [ROOT / "docs/pictures/person.bvh", "--motion", "demo:robot", "--join"]
    command("export", *person, "walk,walk", "-o", folder / "take.bvh")
    command("export", *person, "wave,bow", "-o", folder / "takes/greet.bvh")
    shutil.copy(folder / "take.bvh", folder / "takes/walk.bvh")
    return folder


@pytest.fixture(autouse=True)
def scratch(originals: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    shutil.copytree(originals, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    for name in "DISPLAY", "WAYLAND_DISPLAY":
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def take() -> manikin.Scene:
    return manikin.load("take.bvh")


@pytest.fixture
def arm() -> manikin.Scene:
    """A shoulder about Z at a height of 1; 1 along X, a lift along Z; and a grip that follows the lift."""
    return manikin.load("robot.urdf")


@pytest.fixture
def screen() -> Iterator[Screen]:
    screen = Screen()
    with screen.server:
        yield screen
        screen.server.terminate()
