#!/bin/sh
# Draws demos.png, tree.svg and the tutorial's pictures. Needs ImageMagick; set MANIKIN if the
# command is not on the path.
set -eu
manikin=${MANIKIN:-manikin}
pictures=$(dirname "$0")
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# sheet COLUMNS NAME: joins the tiles drawn so far into NAME.png.
sheet() {
    montage "$scratch"/*.png -tile "$1x" -geometry +2+2 -depth 8 -strip "$pictures/$2.png"
    rm "$scratch"/*.png
}

# tile NUMBER DEMO FLAGS...
tile() {
    number=$1 demo=$2
    shift 2
    "$manikin" render "demo:$demo" --size 400x400 --quality high -o "$scratch/$number.png" "$@"
}

# lesson NUMBER HEADING CLIP FRAMES...: draws the tutorial's blocks whose first line matches HEADING.
lesson() {
    number=$1 heading=$2 clip=$3 count=0
    shift 3
    awk -v wanted="$heading" '/^```/ { inside = 0 } inside; $0 ~ "^# " wanted { inside = 1 }' \
        "$pictures/../tutorial.md" > "$scratch/rig.toml"
    for frame; do
        count=$((count + 1))
        "$manikin" render "$scratch/rig.toml" --size 260x240 --view 62,10 --clip "$clip" --frame "$frame" \
            -o "$scratch/$count.png"
    done
    sheet "$#" "tutorial-$number"
}

tile 1 robot --view 48,10
tile 2 android --clip stride --view -42,12
tile 3 arm --frame 35
tile 4 cube --frame 40
tile 5 gymnast --clip balance --frame 45
tile 6 planets --frame 25
tile 7 lamp --frame 57
tile 8 dog --frame 9 --view 52,12
sheet 4 demos

"$manikin" export demo:arm -o "$pictures/tree.svg"

lesson 1 leg.toml step 0 15 22
lesson 2 'walker.toml$' legs 0 7 15
lesson 3 walker.toml stroll 30 37 45
