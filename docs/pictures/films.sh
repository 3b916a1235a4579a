#!/bin/sh
# Makes the films and the pictures that the README and docs/render.md show.
# Set MANIKIN to the command, if it is not on the PATH.
set -eu
here=$(dirname "$0")
manikin=${MANIKIN:-manikin}

"$manikin" render demo:robot -o "$here/robot.gif" --size 480x400
"$manikin" render demo:robot -o "$here/strobe.png" --strobe 7 --size 1400x420 --view side --background white
"$manikin" render "$here/motion.toml" -o "$here/motion.gif" --size 880x360 --view 20,8
"$manikin" render demo:robot demo:android demo:dog -o "$here/panels.png" --size 900x340 --dark --frame 8 --quality high \
    --caption Robot --caption Android --caption Dog
