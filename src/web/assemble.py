"""Joins the page, its scripts and the compiled studio into one file, and checks the site's size.

Usage: assemble.py BINDINGS SITE, where BINDINGS is wasm-bindgen's output folder.
"""

import base64
import gzip
import lzma
import re
import sys
from pathlib import Path

SOURCE = Path(__file__).parent
# Each comes after those that it imports.
MODULES = ["dom", "files", "input", "keeping", "page"]
MAX_COMPRESSED = 3_000_000


def script(bindings: Path) -> str:
    """All the JavaScript as one module. A page that is opened from a disk cannot import any."""
    files = [bindings / "unpacker.js", bindings / "viewer.js"]
    files += [SOURCE / f"{name}.mjs" for name in MODULES]
    joined = "\n".join(file.read_text(encoding="utf-8") for file in files)
    return re.sub(r"^import .*\n", "", joined, flags=re.MULTILINE)


def main(bindings: Path, site: Path) -> None:
    viewer = lzma.compress(
        (bindings / "viewer_bg.wasm").read_bytes(), lzma.FORMAT_ALONE
    )
    data = (SOURCE / "index.html").read_bytes()
    for mark, content in [
        (b"@UNPACKER@", base64.b64encode((bindings / "unpacker_bg.wasm").read_bytes())),
        (b"@VIEWER@", base64.b64encode(viewer)),
        (b"@SCRIPT@", script(bindings).encode()),
    ]:
        data = data.replace(mark, content)
    size = len(gzip.compress(data, compresslevel=6))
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
