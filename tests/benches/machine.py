"""Says what the benchmarks run on."""

import importlib.metadata
import json
import platform
import re
import subprocess
from pathlib import Path

from bench import CORES, Bench, output

REQUIREMENTS = Path(__file__).with_name("requirements.txt")
SYSTEM_PACKAGES = ["libgl1-mesa-dri", "libassimp-dev", "blender"]


def device(bench: Bench) -> str:
    """The first graphics device. The rows use it, unless it fails, and then this does too."""
    picture = bench.folder / "picture.png"
    command = [bench.manikin, "render", "demo:arm", "--device", "0", "-o", picture]
    words = [str(word) for word in command]
    said = subprocess.run(words, check=True, capture_output=True, text=True).stderr
    return said.partition("drawing with ")[2].splitlines()[0]


def describe(bench: Bench) -> str:
    """A Markdown table."""
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    names = [
        *re.findall(r"(?m)^(\S+)==", REQUIREMENTS.read_text()),
        "example-robot-data",
    ]
    peers = [f"{name} {importlib.metadata.version(name)}" for name in names]
    three = json.loads((bench.folder / "node_modules/three/package.json").read_text())
    peers.append(f"three.js {three['version']} on Node {output('node', '-v').strip()}")
    form = "${Package} ${source:Upstream-Version}\n"
    packages = output("dpkg-query", "--show", f"--showformat={form}", *SYSTEM_PACKAGES)
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    rows = {
        "processor": f"{CORES} cores of {next(iter(processor), platform.machine())}",
        "graphics": device(bench),
        "system": f"{system}: {', '.join(packages.splitlines())}",
        "compiler": output("rustc", "--version").strip(),
        f"peers, with Python {platform.python_version()}": ", ".join(peers),
    }
    return "\n".join(
        ["| | |", "|---|---|", *(f"| {a} | {b} |" for a, b in rows.items())]
    )
