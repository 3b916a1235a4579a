"""Joins the page, its scripts and the compiled studio into one file, and checks the site's size.

Usage: assemble.py BINDINGS SITE, where BINDINGS is wasm-bindgen's output folder.
"""

import base64
import gzip
import re
import sys
from pathlib import Path

SOURCE = Path(__file__).parent
# Each comes after those that it imports.
MODULES = ["dom", "files", "input", "keeping", "page"]
MAX_COMPRESSED = 3_000_000


def compressed(data: bytes) -> bytes:
    return gzip.compress(data, mtime=0)


def script(bindings: Path) -> str:
    """All the JavaScript as one module. A page that is opened from a disk cannot import any."""
    files = [bindings / "manikin.js", *(SOURCE / f"{name}.mjs" for name in MODULES)]
    joined = "\n".join(file.read_text(encoding="utf-8") for file in files)
    return re.sub(r"^import .*\n", "", joined, flags=re.MULTILINE)


def main(bindings: Path, site: Path) -> None:
    program = base64.b64encode(compressed((bindings / "manikin_bg.wasm").read_bytes())).decode()
    page = (SOURCE / "index.html").read_text(encoding="utf-8")
    data = page.replace("@SCRIPT@", script(bindings)).replace("@PROGRAM@", program).encode()
    size = len(compressed(data))
    print(f"The site is {len(data):,} bytes, and {size:,} with gzip.")
    if size > MAX_COMPRESSED:
        sys.exit(f"That exceeds the limit of {MAX_COMPRESSED:,}.")

    index, temporary = site / "index.html", bindings / "index.html"
    # A new date would make Cargo build the command again.
    if not index.exists() or index.read_bytes() != data:
        site.mkdir(parents=True, exist_ok=True)
        temporary.write_bytes(data)
        temporary.replace(index)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
