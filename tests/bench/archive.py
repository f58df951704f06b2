"""Times a run on loopback with and without `--warc`, and the same run over its archive."""

import argparse
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from follow import CONCURRENCY, HERE, Usage, measure
from guide import CITIES, HOTELS_PER_LIST, LISTS_PER_CITY


def compare(wrapsmith: Path, address: str, cities: int, folder: Path) -> None:
    starts = [f"{address}/city/{city}/1" for city in range(cities)]
    pages = cities * LISTS_PER_CITY * (HOTELS_PER_LIST + 1)
    archive, output = folder / "archive", folder / "output.jsonl"
    run = [str(wrapsmith), "run", str(HERE / "hotels"), "--output", str(output)]
    live = [*run, "--per-host", CONCURRENCY, *starts]
    jobs = {
        "Fetch": live,
        "Fetch and archive": [*live, "--warc", str(archive)],
        "Read the archive": [*run, str(archive)],
        "Fetch, and archive as revisits": [*live, "--warc", str(archive)],
    }
    print(f"| {pages} pages | Pages a second | CPU against fetching | Peak MB | MB archived |")
    print("|---|--:|--:|--:|--:|")
    first: tuple[Usage, bytes] | None = None
    for name, command in jobs.items():
        usage = measure(command)
        first = first or (usage, output.read_bytes())
        if output.read_bytes() != first[1]:
            sys.exit(f"{name}: the records differ")
        size = sum(file.stat().st_size for file in folder.glob("archive/*")) / 1e6
        print(
            f"| {name} | {pages / usage.wall:.0f} | {usage.cpu / first[0].cpu:.2f} "
            f"| {usage.megabytes:.0f} | {size:.1f} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wrapsmith", type=Path, help="a release build of the program")
    parser.add_argument("--cities", type=int, default=CITIES, help="each has 200 pages")
    arguments = parser.parse_args()
    serving = [sys.executable, str(HERE / "guide.py")]
    with subprocess.Popen(serving, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            address, _ = server.stdout.readline().split()
            with TemporaryDirectory() as folder:
                compare(arguments.wrapsmith, address, arguments.cities, Path(folder))
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
