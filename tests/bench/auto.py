"""Times `wrapsmith auto` on more and more pages of 300 KB: see docs/performance.md."""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from pages import case_row, document, recipe_page, script

PAGE_BYTES = 300_000
PAGE_COUNTS = [5, 20, 80]
TRIES = 3

# Gives a page and the number of its records.
Generator = Callable[[random.Random], tuple[str, int]]


def table_page(rng: random.Random) -> tuple[str, int]:
    titles = ["Number", "Case", "Filed", "Court", "Outcome", "Notes"]
    table = "<table><tr>" + "".join(f"<th>{title}</th>" for title in titles) + "</tr>\n"
    rows = 0
    while len(table) < PAGE_BYTES - 15_000:
        table += case_row(rng, rows)
        rows += 1
    return document(rng, script(rng, 20), f"<h1>Opinions</h1>{table}</table>", menu=60), rows


def one_record_page(rng: random.Random) -> tuple[str, int]:
    page = recipe_page(rng)
    while len(page) < PAGE_BYTES:
        page = page.replace("</head>", script(rng, 20) + "</head>")
    return page, 1


def seconds_for(program: str, pages: Path, project: Path) -> float:
    start = time.perf_counter()
    command = [program, "auto", str(pages), "--output", str(project)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def report(program: str, generate: Generator, count: int, folder: Path) -> None:
    pages, rng, records = folder / "pages", random.Random(count), 0
    pages.mkdir()
    for number in range(count):
        page, own = generate(rng)
        (pages / f"{number}.html").write_text(page, encoding="utf-8")
        records += own
    seconds = min(seconds_for(program, pages, folder / str(n)) for n in range(TRIES))
    run = [program, "run", str(folder / "0"), str(pages), "--format", "json"]
    found = json.loads(subprocess.run(run, check=True, capture_output=True).stdout)
    if len(found) != records:
        sys.exit(f"the wrapper gives {len(found)} records of {records}")
    print(
        f"  {count:3} pages  {seconds:6.2f} s  {1000 * seconds / count:5.0f} ms a page"
        f"  {records:6,} records with {len(found[0])} fields"
    )


def main() -> None:
    program, counts = sys.argv[1], [int(count) for count in sys.argv[2:]] or PAGE_COUNTS
    for name, generate in [("A long table", table_page), ("One record", one_record_page)]:
        print(f"{name} on each page")
        for count in counts:
            with tempfile.TemporaryDirectory() as scratch:
                report(program, generate, count, Path(scratch))


if __name__ == "__main__":
    main()
