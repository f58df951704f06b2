"""Times `wrapsmith run` in each output format, on one page and on many: see docs/performance.md."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

FORMATS = ["xml", "json", "jsonl", "csv", "xlsx"]
RECORDS_A_PAGE = 100
PAGE_COUNTS = [1, 2000]
TRIES = 3

WRAPPER = """schema \"\"\"
<!ELEMENT stays (stay*)> <!ELEMENT stay (name, price, day, tag*)>
<!ELEMENT name (#PCDATA)> <!ELEMENT price (#PCDATA)>
<!ELEMENT day (#PCDATA)> <!ELEMENT tag (#PCDATA)>
\"\"\"
stays {
  stay in //li {
    name  = b
    price = i => number
    day   = time => date
    tag   = u
  }
}
"""


def record(number: int) -> str:
    price = f"{number * 37 % 900 + 40},50 €"
    day = f"{number % 28 + 1} April {2000 + number % 27}"
    tags = "<u>Garden</u><u>Bar &amp; grill</u>"
    return f"<li><b>Lodge {number * 7919}</b> <i>{price}</i> <time>{day}</time> {tags}</li>"


def measure(command: list[str]) -> tuple[float, int]:
    """Seconds of CPU time, and the peak of memory in KiB."""
    process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss


def report(program: str, folder: Path, page_count: int) -> None:
    pages, wrapper = folder / str(page_count), folder / "stays.wrap"
    wrapper.write_text(WRAPPER)
    pages.mkdir()
    for page in range(page_count):
        numbers = range(page * RECORDS_A_PAGE, (page + 1) * RECORDS_A_PAGE)
        (pages / f"{page}.html").write_text("".join(map(record, numbers)), encoding="utf-8")
    print(f"{page_count * RECORDS_A_PAGE:,} records")
    seconds: dict[str, float] = {}
    for name in FORMATS:
        output = folder / f"out.{name}"
        command = [program, "run", str(wrapper), str(pages), "--output", str(output)]
        seconds[name], memory = min(measure(command) for _ in range(TRIES))
        ratio = seconds[name] / seconds["xml"]
        print(
            f"  {name:5} {seconds[name]:6.3f} s CPU  {ratio:4.2f} of xml"
            f"  {memory >> 10:4} MiB  {output.stat().st_size / 1e6:6.2f} MB written"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for count in PAGE_COUNTS:
            report(sys.argv[1], Path(scratch), count)
