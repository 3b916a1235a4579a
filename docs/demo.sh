#!/usr/bin/env bash
# Installs any missing system libraries, builds manikin and opens the robot.
# With no display, it draws the robot to a picture.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=docs/packages.sh
. docs/packages.sh

require_cargo
install_packages "${RUN_PACKAGES[@]}"
if [ "$(uname)" != Linux ] || [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; then
    exec cargo run --release --locked -- "$@"
fi
mkdir -p target
cargo run --release --locked -- render "${@:-demo:robot}" -o target/robot.png
echo "There is no display, so the picture is in $PWD/target/robot.png"
