#!/usr/bin/env bash
# Builds the Python package, installs it with what its tests need into target/python, and tests it.
# Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=docs/packages.sh
. docs/packages.sh
require_cargo
install_packages "${TEST_PACKAGES[@]}" python3-venv

folder=${CARGO_TARGET_DIR:-$PWD/target}/python
[ -d "$folder/venv" ] || python3 -m venv "$folder/venv"
export PATH=$folder/venv/bin:$PATH PIP_DISABLE_PIP_VERSION_CHECK=1 MYPY_CACHE_DIR=$folder/mypy
pip install --quiet --requirement tests/python/requirements.txt

# The dependencies are those that the Rust tests built. Optimising the crate itself would take
# longer than it saves.
rm -rf "$folder/wheels"
maturin build --quiet --profile dev --config profile.dev.package.manikin.opt-level=0 \
    --compatibility linux --out "$folder/wheels"
pip install --quiet --force-reinstall --no-deps "$folder"/wheels/*.whl

python -m mypy.stubtest manikin
export MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLSL_VERSION_OVERRIDE=330
exec pytest -q -p no:cacheprovider tests/python "$@"
