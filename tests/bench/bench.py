"""Times `wrapsmith run` beside selectolax and parsel scripts, as whole processes on the same cores."""

import argparse
import json
import os
import random
import resource
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from pages import KINDS, Kind

HERE = Path(__file__).parent
PEERS = ["selectolax", "parsel"]
LEAST_RUNS = 3


@dataclass(frozen=True)
class Timing:
    wall: float
    cpu: float


def write_pages(kind: Kind, folder: Path) -> int:
    """Fills the folder, and returns its size in bytes."""
    rng = random.Random(kind.name)
    pages = (kind.generate(rng).encode() for _ in range(kind.pages))
    return sum(
        (folder / f"{number:05}.html").write_bytes(page) for number, page in enumerate(pages)
    )


def commands(wrapsmith: Path, kind: Kind, folder: Path) -> dict[str, list[str]]:
    ours = [str(wrapsmith), "run", str(HERE / kind.name), str(folder), "--format", "json"]
    peers = {
        peer: [sys.executable, str(HERE / f"with_{peer}.py"), kind.name, str(folder)]
        for peer in PEERS
    }
    return {"wrapsmith": ours, **peers}


def check_records(kind: Kind, sides: dict[str, list[str]]) -> None:
    records = {
        name: json.loads(subprocess.check_output(command)) for name, command in sides.items()
    }
    expected = kind.pages * kind.records_per_page
    for name, own in records.items():
        if len(own) != expected:
            sys.exit(f"{name} gives {len(own)} {kind.name}, not {expected}")
        for ours, theirs in zip(records["wrapsmith"], own, strict=True):
            if ours != theirs:
                sys.exit(f"The records differ.\nwrapsmith: {ours}\n{name}: {theirs}")


def cpu_time_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_once(command: list[str]) -> Timing:
    wall, cpu = time.perf_counter(), cpu_time_of_children()
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return Timing(time.perf_counter() - wall, cpu_time_of_children() - cpu)


def time_all(sides: dict[str, list[str]], seconds: float) -> dict[str, Timing]:
    """The median of each side's runs. Sides take turns, so that a busy spell hits them alike."""
    runs: dict[str, list[Timing]] = {name: [] for name in sides}

    def needs_more(name: str) -> bool:
        return len(runs[name]) < LEAST_RUNS or sum(run.wall for run in runs[name]) < seconds

    while waiting := list(filter(needs_more, sides)):
        for name in waiting:
            runs[name].append(time_once(sides[name]))
    return {
        name: Timing(median(run.wall for run in own), median(run.cpu for run in own))
        for name, own in runs.items()
    }


def report(cores: int, size: int, timings: dict[str, Timing]) -> None:
    ours = timings["wrapsmith"]
    for name, timing in timings.items():
        print(
            f"| {cores} | {name} | {timing.wall:.2f} | {timing.cpu:.2f} | {size / 1e6 / timing.wall:.0f} "
            f"| {timing.wall / ours.wall:.2f} | {timing.cpu / ours.cpu:.2f} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wrapsmith", type=Path, help="a release build of the program")
    parser.add_argument("--seconds", type=float, default=4, help="least time for each side")
    arguments = parser.parse_args()
    available = sorted(os.sched_getaffinity(0))
    for kind in KINDS:
        with TemporaryDirectory() as name:
            size = write_pages(kind, Path(name))
            sides = commands(arguments.wrapsmith, kind, Path(name))
            check_records(kind, sides)
            print(
                f"\n{kind.pages} {kind.description} pages, {size / 1e6:.0f} MB. All sides give the same records.\n"
            )
            print(
                "| Cores | Program | Seconds | CPU seconds | MB/s | Time against ours | CPU against ours |"
            )
            print("|--:|---|--:|--:|--:|--:|--:|")
            for cores in sorted({1, len(available)}):
                # The sides inherit this, and each starts one worker for each core that it may use.
                os.sched_setaffinity(0, available[:cores])
                report(cores, size, time_all(sides, arguments.seconds))


if __name__ == "__main__":
    main()
