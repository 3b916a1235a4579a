#!/usr/bin/env bash
# Has Blender import the glb of a Y-up capture: the one that is named, or else a fixture.
# MANIKIN names the command.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=docs/packages.sh
. "$root/docs/packages.sh"
install_packages blender python3-numpy

manikin=${MANIKIN:-manikin}
capture=${1:-$root/tests/faults/files/captures/export-changes-values.bvh}
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
"$manikin" export "$capture" -o "$scratch/take.glb"
"$manikin" matrices "$capture" --frame 2 >"$scratch/pose.json"
blender --background --factory-startup --python-exit-code 1 --python "$root/tests/interop/armature.py" \
    -- "$scratch/take.glb" "$scratch/pose.json" | grep "^Blender has"
