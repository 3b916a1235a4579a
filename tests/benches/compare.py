"""Runs the chosen rows and prints them as a Markdown table. `run.sh` sets everything up for it."""

import argparse
from pathlib import Path

import humanoid
import machine
import package
import retargeting
import robots
import rows
import scaling
import windowed
from bench import HEADER, Bench

ROWS = {
    row.__name__: row
    for row in [
        humanoid.film,
        windowed.window,
        humanoid.links,
        rows.pose,
        rows.info,
        rows.csv,
        rows.draw,
        rows.png,
        rows.character,
        robots.xacro,
        robots.mjcf,
        retargeting.retarget,
        package.positions,
        package.forward,
        scaling.clips,
        scaling.steps,
        scaling.files,
        scaling.tour,
        scaling.baked,
        windowed.panels,
    ]
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="tests/benches/run.sh")
    parser.add_argument(
        "rows", nargs="*", help=f"any of {', '.join(ROWS)}; by default all"
    )
    parser.add_argument(
        "--rounds", type=int, default=5, help="turns that each contender gets"
    )
    parser.add_argument(
        "--capture",
        type=Path,
        help="a BVH file of your own for the png, retarget and positions rows",
    )
    parser.add_argument(
        "--character",
        type=Path,
        help="a skinned glTF of your own for the character row",
    )
    for name in "--manikin", "--driver", "--folder":
        parser.add_argument(name, type=Path, required=True, help=argparse.SUPPRESS)
    given = parser.parse_args()
    for name in set(given.rows) - set(ROWS):
        parser.error(f"there is no row {name}; choose from {', '.join(ROWS)}")

    bench = Bench(
        given.manikin,
        given.driver,
        given.folder,
        max(given.rounds, 1),
        given.capture,
        given.character,
    )
    print(f"{machine.describe(bench)}\n\n{HEADER}")
    for name in given.rows or ROWS:
        for line in ROWS[name](bench):
            print(line, flush=True)


if __name__ == "__main__":
    main()
