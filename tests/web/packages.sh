# shellcheck shell=bash disable=SC2034
# What the browser's tests import. None has dependencies, so these versions pin everything.
# A later playwright-core would refuse Debian 12's Node 18.
NODE_PACKAGES=(playwright-core@1.56.1 pngjs@7.0.0 fflate@0.8.2)
