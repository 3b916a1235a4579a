"""Notebooks and the window."""

import base64
import io
import re
import signal
import subprocess
from pathlib import Path

import manikin
import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from PIL import Image, ImageSequence
from support import COMMAND, PATIENCE, Screen, output_of, start_script


def frames_of_video(html: str) -> np.ndarray:
    found = re.search(r'<video src="data:video/mp4;base64,([^"]+)"[^>]* autoplay', html)
    assert found
    Path("film.mp4").write_bytes(base64.b64decode(found[1]))
    decode = [
        "ffmpeg",
        "-v",
        "error",
        "-i",
        "film.mp4",
        "-f",
        "rawvideo",
        "-pix_fmt",
        "gray",
        "-",
    ]
    return np.frombuffer(subprocess.check_output(decode), np.uint8).reshape(
        -1, 360, 480
    )


def test_an_executed_notebook_holds_the_film(take: manikin.Scene) -> None:
    cells = [
        "import os, manikin; take = manikin.load('take.bvh'); take",
        "manikin.load('robot.urdf')",
        "os.environ['PATH'] = ''; take.film(frames=range(6), size=(96, 64))",
    ]
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(cell) for cell in cells]
    )
    NotebookClient(notebook, timeout=PATIENCE).execute()
    video, still, gif = (cell.outputs[0].data for cell in notebook.cells)

    frames = frames_of_video(video["text/html"]).astype(float)
    assert len(frames) == take.frames and "manikin.Scene" in video["text/plain"]
    for frame in 0, 8:
        want = np.asarray(
            Image.fromarray(take.render(frame=frame, size=(480, 360))).convert("L")
        )
        errors = abs(frames[:16] - want).mean(axis=(1, 2))
        assert errors.argmin() == frame and errors.min() < 3
    assert Image.open(io.BytesIO(base64.b64decode(still["image/png"]))).size == (
        480,
        360,
    )
    pictures = ImageSequence.all_frames(
        Image.open(io.BytesIO(base64.b64decode(gif["image/gif"])))
    )
    assert len({picture.tobytes() for picture in pictures}) == 6


def test_a_long_clip_shows_its_start_and_says_so(arm: manikin.Scene) -> None:
    scene = arm.with_motion(np.linspace([0, 0], [2, 0.5], 6000), fps=100)
    html = scene._repr_mimebundle_()["text/html"]
    assert len(frames_of_video(html)) == 300 and "The first 10 of 60.0 seconds" in html


def test_the_window_opens_twice_and_from_a_thread(screen: Screen) -> None:
    code = """
        import threading, manikin
        take = manikin.load("take.bvh").mirrored()
        take.render(size=(8, 8))
        take.show(frame=3, size=(640, 480))
        threading.Thread(target=lambda: print(take.show(frame=7, size=(640, 480)))).start()
        """
    process = start_script(code, DISPLAY=screen.display)
    for frame in 3, 7:
        screen.press(screen.window(f"^frame {frame}/"), "Right")
        screen.press(screen.window(f"^frame {frame + 1}/"), "ctrl+q")
    assert output_of(process) == "None\n"


def test_ctrl_c_closes_the_window(screen: Screen) -> None:
    code = """
        import signal, manikin
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            manikin.load("demo:arm").show(frame=0)
        except KeyboardInterrupt:
            print("stopped")
        """
    process = start_script(code, DISPLAY=screen.display)
    assert screen.window("^frame 0")
    process.send_signal(signal.SIGINT)
    assert output_of(process) == "stopped\n"
    assert not screen.xdotool("search", "--name", "^frame 0")


def test_the_command_opens_the_window(
    screen: Screen, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("DISPLAY", screen.display)
    process = subprocess.Popen([COMMAND, "demo:arm", "--frame", "2"], text=True)
    screen.press(screen.window("^demo:arm - frame 2"), "ctrl+q")
    output_of(process)


def test_no_display_is_an_error_with_a_cure(arm: manikin.Scene) -> None:
    with pytest.raises(manikin.Error, match="no display.*scene.save"):
        arm.show()
