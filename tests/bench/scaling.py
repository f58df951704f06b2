"""Shows how `wrapsmith run` starts, streams and grows: see docs/performance.md."""

import os
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from bench import time_once
from outputs import FORMATS, WRAPPER, measure, record

STREAMED_PAGES = 100_000
TRIES = 3


def page(records: int, filler: int = 0) -> str:
    prose = "<div class='aside'><p>Some words <a href='/more'>and a link</a></p></div>\n" * filler
    return f"<h1>Stays</h1><ul>{''.join(map(record, range(records)))}</ul>{prose}"


def folder_of(scratch: Path, html: str, count: int) -> Path:
    """Hard links, with a new file before any file system's limit on them."""
    folder = scratch / f"{len(html)}-{count}"
    folder.mkdir()
    for number in range(count):
        if number % 1000 == 0:
            (folder / f"{number}.html").write_text(html, encoding="utf-8")
        else:
            os.link(folder / f"{number - 1}.html", folder / f"{number}.html")
    return folder


def report(program: str, scratch: Path) -> None:
    wrapper, approved = scratch / "stays.wrap", folder_of(scratch, page(20), 1)
    wrapper.write_text(WRAPPER)
    time_once([program, "check", str(wrapper), str(approved), "--approve"])

    def run(pages: Path, name: str) -> list[str]:
        return [program, "run", str(wrapper), str(pages), "--output", str(scratch / f"out.{name}")]

    start = median(time_once([program, "run", str(wrapper), str(approved)]) for _ in range(50))
    print(f"One small page, from start to exit: {start * 1e3:.1f} ms\n")
    tenfold = {
        "page size": [folder_of(scratch, page(20, 30_000 * times), 1) for times in (1, 10)],
        "records": [folder_of(scratch, page(10_000 * times), 1) for times in (1, 10)],
        "pages": [folder_of(scratch, page(20), 500 * times) for times in (1, 10)],
    }
    stream = folder_of(scratch, page(5), STREAMED_PAGES)
    headings = "".join(f" Ten times the {what} |" for what in tenfold)
    print(f"| Format |{headings} MB for {STREAMED_PAGES:,} pages |\n|---|{'--:|' * 4}")
    for name in FORMATS:
        row = f"| {name} |"
        for sizes in tenfold.values():
            small, large = (min(time_once(run(it, name)) for _ in range(TRIES)) for it in sizes)
            row += f" {large / small:.1f} |"
        print(f"{row} {measure(run(stream, name))[1] * 1024 / 1e6:.0f} |", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        report(sys.argv[1], Path(folder))
