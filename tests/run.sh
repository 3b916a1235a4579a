#!/usr/bin/env bash
# Installs what the tests need and runs them all. Arguments go to `cargo test`.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=docs/packages.sh
. docs/packages.sh

require_cargo
install_packages "${TEST_PACKAGES[@]}"
# Mesa offers 4.5 when asked for 3.3, which would hide a call that users' drivers lack.
export MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLSL_VERSION_OVERRIDE=330
cargo test --locked --no-fail-fast "$@"
