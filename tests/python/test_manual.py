"""Runs every Python example of the README and the manual."""

import json
import pickle
import re
from pathlib import Path

import manikin
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import ROOT, Screen, output_of, start_script


def scripts() -> list[str]:
    """A block that starts with an import is a script. Any other goes on from the one before."""
    found: list[str] = []
    for page in "README.md", "docs/python.md":
        for block in re.findall(
            r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL
        ):
            if block.startswith(("import ", "from ")):
                found.append("")
            found[-1] += block
    return found


def write_inputs() -> None:
    """A data set in LeRobot's layout, a pickle in GMR's, and a take that cannot be read."""
    for folder in "dataset/meta", "dataset/data/chunk-000":
        Path(folder).mkdir(parents=True)
    features = {"observation.state": {"names": ["lift.pos", "shoulder.pos"]}}
    Path("dataset/meta/info.json").write_text(
        json.dumps({"fps": 30, "features": features})
    )
    rows = {
        "episode_index": [0, 0, 1, 1, 1],
        "observation.state": [[0.1, 20.0 * row] for row in range(5)],
    }
    pq.write_table(pa.table(rows), "dataset/data/chunk-000/file-000.parquet")
    motion = {
        "fps": 30.0,
        "dof_pos": np.zeros((4, len(manikin.load("g1.urdf").channels))),
        "root_pos": np.linspace([0, 0, 1], [3, 0, 1], 4),
        "root_rot": np.tile([0.0, 0, 0, 1], (4, 1)),
    }
    Path("motion.pkl").write_bytes(pickle.dumps(motion))
    Path("takes/broken.bvh").write_text("HIERARCHY\nROOT")


@pytest.mark.parametrize(
    "script", scripts(), ids=lambda script: script.splitlines()[-1].strip()[:40]
)
def test_example(script: str, screen: Screen) -> None:
    write_inputs()
    process = start_script(script, DISPLAY=screen.display)
    if ".show()" in script:
        screen.press(screen.window("manikin$"), "ctrl+q")
    output = output_of(process)
    for name in re.findall(r'\.save\("([^"]+)"', script):
        assert Path(name).stat().st_size > 0
    if '"tables"' in script:
        assert output.count(" frames\n") == 2 and output.count("failed: ") == 1
        got = manikin.load("g1.urdf", "tables/walk.csv")
        assert got.diff(manikin.load("g1.urdf", motion="take.bvh")).agree
