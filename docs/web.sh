#!/usr/bin/env bash
# Installs what it lacks, builds the site into target/web, and serves it on localhost.
# With --build, it only builds. PORT chooses another port than 8000.
set -euo pipefail
cd "$(dirname "$0")/.."
if [ $# -gt 0 ] && [ "$*" != --build ]; then
    echo "Usage: docs/web.sh [--build]" >&2
    exit 2
fi
# shellcheck source=docs/packages.sh
. docs/packages.sh
# shellcheck source=docs/wasm.sh
. docs/wasm.sh

require_cargo
install_packages gcc libc6-dev python3
use_wasm_bindgen
use_wasm_toolchain

cargo_for_browser build
for program in viewer unpacker; do
    wasm-bindgen --target no-modules --no-modules-global $program --remove-name-section \
        --out-dir "$WASM_TOOLS/bindings" "$WASM_TOOLS/build/$WASM_TARGET/web/$program.wasm"
done
[ -f target/web/index.html ] && is_first=false || is_first=true
python3 src/web/assemble.py "$WASM_TOOLS/bindings" target/web
# This tells src/web/build.rs that the next build of the command has a viewer to carry.
if $is_first; then touch docs/web.sh; fi

if [ $# -eq 0 ]; then
    echo "Open http://localhost:${PORT:=8000}/ in a browser. Ctrl+C stops the server."
    exec python3 -m http.server --bind 127.0.0.1 --directory target/web "$PORT"
fi
