"""Times a run that follows links on loopback beside Scrapy, with the same concurrency."""

import argparse
import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from guide import CITIES, HOTELS, PAGES

HERE = Path(__file__).parent
CONCURRENCY = "16"


@dataclass(frozen=True)
class Usage:
    wall: float
    cpu: float
    megabytes: float


def measure(command: list[str]) -> Usage:
    """A child's peak memory is never reported below this process's own, so this one stays small."""
    started = time.perf_counter()
    child = os.posix_spawn(command[0], command, {**os.environ, "no_proxy": "*", "NO_PROXY": "*"})
    _, status, usage = os.wait4(child, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    cpu = usage.ru_utime + usage.ru_stime
    return Usage(time.perf_counter() - started, cpu, usage.ru_maxrss * 1024 / 1e6)


def check_records(ours: Path, theirs: Path) -> None:
    """Scrapy writes records as their pages arrive, so order is not compared."""
    own, other = (
        sorted(
            json.dumps(json.loads(line), sort_keys=True) for line in file.read_bytes().splitlines()
        )
        for file in (ours, theirs)
    )
    if len(own) != HOTELS or own != other:
        sys.exit(f"The records differ: {len(own)} and {len(other)} of {HOTELS}")


def report(runs: dict[str, list[Usage]]) -> None:
    print("| Program | Seconds | CPU seconds | Peak MB | Time against ours | Memory against ours |")
    print("|---|--:|--:|--:|--:|--:|")
    ours = None
    for name, own in runs.items():
        wall, memory = median(run.wall for run in own), median(run.megabytes for run in own)
        ours = ours or (wall, memory)
        print(
            f"| {name} | {wall:.2f} | {median(run.cpu for run in own):.2f} | {memory:.0f} "
            f"| {wall / ours[0]:.2f} | {memory / ours[1]:.2f} |"
        )


def compare(wrapsmith: Path, address: str, rounds: int, folder: Path) -> dict[str, list[Usage]]:
    starts = [f"{address}/city/{city}/1" for city in range(CITIES)]
    ours, theirs = folder / "ours.jsonl", folder / "theirs.jsonl"
    flags = ["--per-host", CONCURRENCY, "--output", str(ours)]
    sides = {
        "wrapsmith": [str(wrapsmith), "run", str(HERE / "hotels"), *flags],
        "Scrapy": [sys.executable, str(HERE / "with_scrapy.py"), CONCURRENCY, str(theirs)],
    }
    runs: dict[str, list[Usage]] = {name: [] for name in sides}
    for _ in range(rounds):
        for name, command in sides.items():
            runs[name].append(measure(command + starts))
    check_records(ours, theirs)
    return runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wrapsmith", type=Path, help="a release build of the program")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each side")
    arguments = parser.parse_args()
    serving = [sys.executable, str(HERE / "guide.py")]
    with subprocess.Popen(serving, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            address, size = server.stdout.readline().split()
            with TemporaryDirectory() as folder:
                runs = compare(arguments.wrapsmith, address, arguments.rounds, Path(folder))
        finally:
            server.terminate()
    print(f"\nA crawl of {PAGES} pages, {int(size) / 1e6:.0f} MB. Both give the same records.\n")
    report(runs)


if __name__ == "__main__":
    main()
