# shellcheck shell=bash disable=SC2034
# What the browser's tests import. None has dependencies, so these versions pin everything.
NODE_PACKAGES=(playwright-core@1.64.1 pngjs@7.0.0 fflate@0.8.2)
