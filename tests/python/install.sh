#!/usr/bin/env bash
# Checks what Python users get: in fresh environments outside the clone, installs from a wheel and from
# a git URL each draw a demo, through the module and through the command. It builds the last commit,
# in release mode. Name Python programs to try the one wheel on each of them.
set -euo pipefail
repository=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=docs/packages.sh
. "$repository/docs/packages.sh"
require_cargo
install_packages "${RUN_PACKAGES[@]}" python3 python3-venv
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$repository/target} PIP_DISABLE_PIP_VERSION_CHECK=1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Installs a package with the given Python, and uses it.
try() {
    cd "$(mktemp -d -p "$work")"
    "$1" -m venv venv
    venv/bin/pip install --quiet "$2"
    venv/bin/manikin render demo:robot -o command.png
    venv/bin/python -c 'import manikin; manikin.load("demo:robot").save("module.png")'
    cmp command.png module.png
    echo "$(venv/bin/python -V) with $(venv/bin/pip list --format freeze --exclude pip --exclude setuptools | xargs)" \
        "drew $(wc -c <module.png) bytes, from $2"
}

try python3 "git+file://$repository@$(git -C "$repository" rev-parse HEAD)"
git clone --quiet "$repository" "$work/clone"
venv/bin/pip wheel --quiet --no-deps --wheel-dir "$work/wheels" "$work/clone"
wheels=("$work"/wheels/manikin-*-cp39-abi3-*.whl)
echo "The wheel has $(wc -c <"${wheels[0]}") bytes."
for python in "${@:-python3}"; do
    try "$python" "${wheels[0]}"
done
