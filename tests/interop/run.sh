#!/usr/bin/env bash
# Has Khronos's glTF validator and three.js judge the exports of the demos and the fixtures, and of
# the cases in any folders that are named. It builds the command, unless MANIKIN names one.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=docs/packages.sh
. "$root/docs/packages.sh"
install_packages python3
# Node from elsewhere brings its own npm, which conflicts with Debian's.
command -v npm >/dev/null || install_packages nodejs npm

target=${CARGO_TARGET_DIR:-$root/target}
mkdir -p "$target/interop"
# Neither has dependencies, so these two versions pin everything.
npm install --loglevel error --no-audit --no-fund --ignore-scripts --prefer-offline --save-exact \
    --prefix "$target/interop" gltf-validator@2.0.0-dev.3.10 three@0.188.0

if [ -z "${MANIKIN:-}" ]; then
    require_cargo
    install_packages "${RUN_PACKAGES[@]}"
    # As the tests build it: `cargo build` would compile many dependencies again, with other features.
    cargo test --manifest-path "$root/Cargo.toml" --locked --no-run --test export
    MANIKIN=$target/debug/manikin
fi
exec python3 "$root/tests/interop/run.py" "$MANIKIN" "$target/interop" "$@"
