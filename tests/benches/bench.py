"""What the rows share: where things are, timing in turns, and a line of the table."""

import math
import os
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

Word = str | int | Path
PEERS = Path(__file__).parent / "peers"
CORES = len(os.sched_getaffinity(0))
HEADER = (
    "| work | manikin | beside | ratio | goal | | what is unequal |\n"
    + "|---" * 7
    + "|"
)


@dataclass
class Line:
    """One line of the table. Its ratio must reach `least`, or stay within `most`."""

    work: str
    ours: str
    beside: str
    ratio: float
    least: float = 0
    most: float = math.inf
    unequal: str = ""

    def __str__(self) -> str:
        goal = f"at least {self.least}" if self.least else f"at most {self.most}"
        verdict = "met" if self.least <= self.ratio <= self.most else "**missed**"
        # It is rounded against manikin, so that a miss never reads as the goal.
        ratio = (math.floor if self.least else math.ceil)(100 * self.ratio) / 100
        cells = (
            self.work,
            self.ours,
            self.beside,
            f"{ratio:.2f}",
            goal,
            verdict,
            self.unequal,
        )
        return f"| {' | '.join(cells)} |"


@dataclass
class Bench:
    manikin: Path
    driver: Path
    folder: Path
    rounds: int
    capture: Path | None
    character: Path | None

    def compile(self, name: str, *flags: str) -> Path:
        """Builds one of the peers that are written in C."""
        output("cc", "-O2", PEERS / f"{name}.c", "-o", self.folder / name, *flags)
        return self.folder / name

    @property
    def answer(self) -> Path:
        """Where a contender leaves what it computed."""
        return self.folder / "answer"

    def driving(self, work: str, passes: int, *files: Word) -> list[Word]:
        """The command that has `driver.rs` time some work."""
        return [self.driver, work, passes, self.answer, *files]

    def drive(self, work: str, passes: int, *files: Word) -> Callable[[], float]:
        return self_timed(*self.driving(work, passes, *files))

    def race(
        self, *contenders: Callable[[], float], most_rounds: int = 100
    ) -> list[float]:
        """Each one's best time. They take turns, so that all meet the same disturbances."""
        count = min(self.rounds, most_rounds)
        rounds = [[contender() for contender in contenders] for _ in range(count)]
        return [min(times) for times in zip(*rounds)]

    def peak_bytes(self, *command: Word) -> int:
        """GNU time is asked, since a child of this process would count this process's memory."""
        report = self.folder / "peak"
        wall_clock("time", "--format=%M", f"--output={report}", *command)()
        return 1024 * int(report.read_text())


def output(*command: Word) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def self_timed(*command: Word) -> Callable[[], float]:
    """A contender that prints its own seconds."""
    return lambda: float(output(*command))


def wall_clock(*command: Word) -> Callable[[], float]:
    """A contender that is timed as a whole process. What it prints is thrown away."""

    def run() -> float:
        words, start = [str(word) for word in command], time.perf_counter()
        done = subprocess.run(
            words, check=False, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
        if done.returncode:
            raise SystemExit(
                f"{words[0]} failed:\n{done.stderr.decode(errors='replace')}"
            )
        return time.perf_counter() - start

    return run


def require(agrees: object, what: str) -> None:
    """Nothing is timed unless both sides did the same work."""
    if not agrees:
        raise SystemExit(f"The answers differ: {what}.")


def duration(seconds: float) -> str:
    units = [(1e-6, 1e9, "ns"), (1e-3, 1e6, "µs"), (1, 1e3, "ms")]
    scale, unit = next(((s, u) for below, s, u in units if seconds < below), (1, "s"))
    return f"{seconds * scale:.3g} {unit}"


def faster(
    work: str, ours: float, peer: str, theirs: float, goal: float, unequal: str
) -> Line:
    beside = f"{peer}, {duration(theirs)}"
    return Line(
        work, duration(ours), beside, theirs / ours, least=goal, unequal=unequal
    )


def growth(work: str, seconds: Sequence[float], peaks: Sequence[int]) -> list[Line]:
    """The lines for some work and for ten times as much."""
    measures: list[tuple[str, Sequence[float], Callable[[float], str]]] = [
        ("time", seconds, duration),
        ("memory", peaks, lambda size: f"{size / 1e6:.0f} MB"),
    ]
    return [
        Line(
            f"{work}: {name}",
            spell(more),
            f"itself, {spell(less)}",
            more / less,
            most=12,
        )
        for name, (less, more), spell in measures
    ]
