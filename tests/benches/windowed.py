"""The rows that play a clip in the real window, on a virtual screen, and read its meter."""

import os
import re
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import work
from bench import Bench, Line, Word
from humanoid import g1_file

READINGS = 5
METER = re.compile(r"([\d.]+) fps, view ([\d.]+) ms, panels ([\d.]+) ms(?:, (\d+)%)?")
# Rows of the tree that are joints.
ROBOT_WAIST, FIRST_ROW = (120, 86), (120, 66)


class Reading(NamedTuple):
    fps: float
    view_ms: float
    panels_ms: float
    resolution: float


@contextmanager
def running(
    *command: Word, environment: dict[str, str]
) -> Iterator[subprocess.Popen[str]]:
    words = [str(word) for word in command]
    with subprocess.Popen(
        words, env=environment, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


def play(bench: Bench, file: Word, click: tuple[int, int] | None = None) -> Reading:
    """The median of several seconds of playing `file`, after a click."""
    environment = {**os.environ, "WINIT_X11_SCALE_FACTOR": "1"}
    environment.pop("WAYLAND_DISPLAY", None)

    def xdotool(*words: Word) -> str:
        command = ["xdotool", *map(str, words)]
        return subprocess.check_output(
            command, env=environment, text=True, timeout=60
        ).strip()

    screen = [
        "-displayfd",
        "1",
        "-noreset",
        "-nolisten",
        "tcp",
        "-screen",
        "0",
        "1280x720x24",
    ]
    with running("Xvfb", *screen, environment=environment) as server:
        assert server.stdout
        environment["DISPLAY"] = f":{server.stdout.readline().strip()}"
        with running(
            bench.manikin, file, "--size", "1280x720", environment=environment
        ):
            window = xdotool("search", "--sync", "--onlyvisible", "--name", "frame")
            xdotool("windowfocus", "--sync", window, "sleep", 1, "key", "r")
            if click:
                xdotool("mousemove", *click, "sleep", "0.3", "click", 1, "sleep", "0.3")
            xdotool("mousemove", 1270, 5, "sleep", 2)
            readings = []
            for _ in range(READINGS):
                time.sleep(1)
                found = METER.search(xdotool("getwindowname", window))
                if not found:
                    raise SystemExit("The window's title shows no frame rate.")
                readings.append([float(number) for number in found.groups("100")])
    return Reading(*map(statistics.median, zip(*readings)))


def window(bench: Bench) -> Iterator[Line]:
    """The window never shows more than 60 frames a second, so a frame's work is judged too."""
    figures: list[tuple[str, Word, int]] = [
        ("the G1", g1_file(), 30),
        ("the demo robot", "demo:robot", 60),
    ]
    for name, file, goal in figures:
        fps, view, panels, resolution = play(bench, file)
        took, rate = f"{view + panels:.1f} ms a frame", 1000 / (view + panels)
        what = f"{name} in the window at 1280x720: frames a second that its work allows"
        yield Line(what, took, "", rate, least=goal)
        # A reading is of one second, and so may miss one frame of 60.
        yield Line(
            "its frames a second as shown",
            f"{fps:.1f}",
            "the screen, 60",
            fps,
            least=min(goal, 59),
        )
        yield Line("its resolution, %", f"{resolution:.0f}%", "", resolution, least=100)


def panels(bench: Bench) -> Iterator[Line]:
    tree = work.write_large_tree(bench.folder / "tree.toml", 10_000, 100_000)
    large, robot = play(bench, tree, FIRST_ROW), play(bench, "demo:robot", ROBOT_WAIST)
    times = f"{large.panels_ms:.2f} ms", f"the robot's, {robot.panels_ms:.2f} ms"
    ratio = large.panels_ms / robot.panels_ms
    yield Line("panels of 10,000 nodes and 100,000 frames", *times, ratio, most=2)
