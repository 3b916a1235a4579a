"""What the tests share: the command, fresh processes, real robots and a virtual screen."""

import importlib.metadata
import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]
COMMAND = Path(sys.executable).with_name("manikin")
# Only a hang takes this many seconds.
PATIENCE = 240


def command(*words: object, check: bool = True) -> str:
    """What the installed command prints."""
    line = [str(word) for word in (COMMAND, *words)]
    done = subprocess.run(line, check=False, capture_output=True, text=True)
    assert done.returncode == 0 or not check, done.stderr
    return done.stdout


def printed_json(*words: object) -> Any:
    return json.loads(command(*words, "--json", check=False))


def start_script(code: str, **environment: str) -> subprocess.Popen[str]:
    """Starts `code` in a fresh process, as the file script.py."""
    Path("script.py").write_text(textwrap.dedent(code))
    return subprocess.Popen(
        [sys.executable, "script.py"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | environment,
    )


def output_of(process: subprocess.Popen[str]) -> str:
    """What a process prints. It must end, and succeed."""
    try:
        output, errors = process.communicate(timeout=PATIENCE)
    finally:
        process.kill()
    assert process.returncode == 0, errors
    return output


def run_script(code: str, **environment: str) -> str:
    return output_of(start_script(code, **environment))


def packaged(package: str, name: str) -> Path:
    """A file that came with a package from PyPI."""
    files = importlib.metadata.files(package) or []
    return Path(str(next(file for file in files if file.name == name).locate()))


class Screen:
    """An X server with no window manager."""

    def __init__(self) -> None:
        words = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1280x720x24"]
        self.server = subprocess.Popen(words, stdout=subprocess.PIPE, text=True)
        assert self.server.stdout
        self.display = ":" + self.server.stdout.readline().strip()

    def xdotool(self, *words: str) -> str:
        return subprocess.run(
            ["xdotool", *words],
            env=os.environ | {"DISPLAY": self.display},
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            check=False,
        ).stdout.strip()

    def window(self, title: str) -> str:
        """Waits for a window whose title matches."""
        return self.xdotool("search", "--sync", "--onlyvisible", "--name", title)

    def press(self, window: str, key: str) -> None:
        self.xdotool("windowfocus", "--sync", window, "key", key)
