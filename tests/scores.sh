#!/usr/bin/env bash
# Scores retargeting on the pairs in a folder, with that folder's own score.py, which needs NumPy.
# Usage: tests/scores.sh MANIKIN FOLDER
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=docs/packages.sh
. "$root/docs/packages.sh"
install_packages python3 python3-venv

tools=${CARGO_TARGET_DIR:-$root/target}/scores
python3 -m venv "$tools"
"$tools/bin/pip" install --quiet --disable-pip-version-check numpy==2.4.6
exec "$tools/bin/python" "$2/score.py" "$1" "$2"/*.json "$2"/later/*.json
