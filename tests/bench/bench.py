"""Times `wrapsmith run` beside selectolax and parsel scripts, as whole processes on the same cores."""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, zip_longest
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from pages import KINDS, Kind

HERE = Path(__file__).parent
PEERS = ["selectolax", "parsel"]
LEAST_RUNS = 3
APPROVED_PAGES = 3
# Real pages are repeated up to this size, so that Python's start does not decide the race.
REAL_BYTES = 100_000_000


@dataclass(frozen=True)
class Job:
    name: str
    schema: Path
    # The folder with the peers' scripts, which know the job by its name.
    peers: Path
    pages: Iterator[bytes]


def generated(kind: Kind) -> Job:
    rng = random.Random(kind.name)
    pages = (kind.generate(rng).encode() for _ in range(kind.pages))
    return Job(kind.name, HERE / f"{kind.name}.dtd", HERE, pages)


def repeated(pages: list[bytes]) -> Iterator[bytes]:
    size = 0
    for page in cycle(pages):
        if size >= REAL_BYTES:
            return
        size += len(page)
        yield page


def real(site: Path) -> Job:
    pages = [path.read_bytes() for path in sorted(site.glob("*.html"))]
    return Job(site.name, site / "schema.dtd", site.parent, repeated(pages))


def peer_command(job: Job, peer: str, pages: Path) -> list[str]:
    return [sys.executable, str(job.peers / f"with_{peer}.py"), job.name, str(pages)]


def learn(wrapsmith: Path, job: Job, page: Path, scratch: Path) -> Path:
    """Learns a wrapper from a peer's records of one page."""
    lesson, examples, wrapper = scratch / "lesson", scratch / "examples.json", scratch / "wrapper"
    lesson.mkdir()
    shutil.copy(page, lesson)
    examples.write_bytes(subprocess.check_output(peer_command(job, PEERS[0], lesson)))
    options = {"--schema": job.schema, "--page": page, "--examples": examples, "--output": wrapper}
    subprocess.check_output([wrapsmith, "learn", *(f"{key}={it}" for key, it in options.items())])
    return wrapper


def without_spaces(output: bytes) -> list[object]:
    """The peers put no space where a block parts two words."""
    return list(json.loads(output.replace(b" ", b"")))


def check_records(sides: dict[str, list[str]]) -> int:
    records = {name: without_spaces(subprocess.check_output(it)) for name, it in sides.items()}
    ours = records["wrapsmith"]
    for name, own in records.items():
        for one, other in zip_longest(ours, own):
            if one != other:
                sys.exit(f"The records differ.\nwrapsmith: {one}\n{name}: {other}")
    return len(ours)


def time_once(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return time.perf_counter() - start


def time_all(sides: dict[str, list[str]], seconds: float) -> dict[str, float]:
    """The median of each side's runs. Sides take turns, so that a busy spell hits them alike."""
    runs: dict[str, list[float]] = {name: [] for name in sides}

    def needs_more(name: str) -> bool:
        return len(runs[name]) < LEAST_RUNS or sum(runs[name]) < seconds

    while waiting := list(filter(needs_more, sides)):
        for name in waiting:
            runs[name].append(time_once(sides[name]))
    return {name: median(own) for name, own in runs.items()}


def race(wrapsmith: Path, job: Job, seconds: float, scratch: Path) -> None:
    pages = scratch / "pages"
    pages.mkdir()
    sizes = [(pages / f"{at:05}.html").write_bytes(page) for at, page in enumerate(job.pages)]
    wrapper = learn(wrapsmith, job, pages / "00000.html", scratch)
    approved = sorted(pages.iterdir())[1:APPROVED_PAGES]
    subprocess.check_output([wrapsmith, "check", wrapper, *approved, "--approve"])
    sides = {"wrapsmith": [str(wrapsmith), "run", str(wrapper), str(pages), "--format", "json"]}
    sides |= {peer: peer_command(job, peer, pages) for peer in PEERS}
    row = f"| {job.name} | {sum(sizes) / len(sizes) / 1e3:.0f} | {check_records(sides):,} |"
    available = sorted(os.sched_getaffinity(0))
    for cores in [1, 2]:
        # The sides inherit this, and each starts one worker for each core that it may use.
        os.sched_setaffinity(0, available[:cores])
        timings = time_all(sides, seconds)
        ours = timings["wrapsmith"]
        row += f" {sum(sizes) / 1e6 / ours:.0f} |"
        row += "".join(f" {timings[peer] / ours:.2f} |" for peer in PEERS)
    os.sched_setaffinity(0, available)
    print(row, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wrapsmith", type=Path, help="a release build of the program")
    parser.add_argument("--seconds", type=float, default=2, help="least time for each side")
    parser.add_argument("--real", type=Path, help="a folder of sites: see docs/performance.md")
    arguments = parser.parse_args()
    if arguments.real:
        jobs = [real(schema.parent) for schema in sorted(arguments.real.glob("*/schema.dtd"))]
    else:
        jobs = list(map(generated, KINDS))
    if not jobs:
        sys.exit(f"{arguments.real} holds no folder with a schema.dtd")
    os.environ["PYTHONPATH"] = str(HERE)
    print("Each peer's time against ours, once all sides have given the same records:\n")
    sides = " MB/s | selectolax | parsel |"
    print(f"| Pages | KB | Records | One core:{sides} Two cores:{sides}\n|---|{'--:|' * 8}")
    for job in jobs:
        with TemporaryDirectory() as scratch:
            race(arguments.wrapsmith, job, arguments.seconds, Path(scratch))


if __name__ == "__main__":
    main()
