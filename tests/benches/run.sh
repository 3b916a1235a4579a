#!/usr/bin/env bash
# Times manikin beside its peers, and prints the figures of docs/performance.md.
# Name rows to run only those; --help lists them. Everything that it makes goes to target/benches.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=docs/packages.sh
. "$root/docs/packages.sh"
require_cargo
install_packages "${RUN_PACKAGES[@]}" xvfb xdotool time python3 python3-venv \
    libegl-dev libgl-dev libassimp-dev blender
# Node from elsewhere brings its own npm, which conflicts with Debian's.
command -v npm >/dev/null || install_packages nodejs npm

target=${CARGO_TARGET_DIR:-$root/target}
folder=$target/benches
mkdir -p "$folder"
[ -d "$folder/venv" ] || python3 -m venv "$folder/venv"
"$folder/venv/bin/pip" install --quiet --disable-pip-version-check --requirement "$root/tests/benches/requirements.txt"
# Only its files are read.
"$folder/venv/bin/pip" install --quiet --disable-pip-version-check --no-deps example-robot-data==6.0.0
npm install --silent --prefix "$folder" --save-exact three@0.188.0

driver=$(cargo build --manifest-path "$root/Cargo.toml" --locked --release --bin manikin \
    --bench driver --message-format json-render-diagnostics |
    sed -n 's/.*"executable":"\([^"]*driver-[^"]*\)".*/\1/p')
CARGO_TARGET_DIR=$target "$folder/venv/bin/pip" install --quiet --disable-pip-version-check \
    --force-reinstall --no-deps "$root"
# mink is timed on one thread.
export OPENBLAS_NUM_THREADS=1
export MUJOCO_GL=egl
exec "$folder/venv/bin/python" "$root/tests/benches/compare.py" \
    --manikin "$target/release/manikin" --driver "$driver" --folder "$folder" "$@"
