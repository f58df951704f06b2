"""Times each command on a small page and on a large one: see docs/performance.md."""

import json
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from pages import cases_page

SIZES = [20, 1_000, 10_000]
TRIES = 3
DTD = Path(__file__).with_name("cases.dtd")
PEER = Path(__file__).with_name("with_selectolax.py")
COMMANDS = {
    "learn": "learn --schema cases.dtd --page old/1.html --examples two.json --output out",
    "auto": "auto old/1.html --output out",
    "run": "run wrapper new.html",
    "check": "check wrapper new.html",
    "repair": "repair wrapper redesigned.html --output out",
    "diff": "diff wrapper redesigned.html",
    "diff --html": "diff wrapper redesigned.html --html report.html",
    "trace": "trace wrapper new.html",
    "export": "export wrapper --output one.wrap",
    "export --xquery": "export wrapper --xquery --output one.xq",
}


def as_cards(html: str) -> str:
    head, rest = html.split("<table", 1)
    rows = rest.split("<tbody>", 1)[1].replace("</tbody></table>", "</section>")
    for old, new in [("tr", "article"), ("td", "div")]:
        rows = rows.replace(f"<{old} ", f"<{new} ").replace(f"</{old}>", f"</{new}>")
    return f"{head}<section>{rows}"


def seconds(program: str, arguments: str, folder: Path) -> float:
    shutil.rmtree(folder / "out", ignore_errors=True)
    start = time.perf_counter()
    ended = subprocess.run(
        [program, *arguments.split()], cwd=folder, capture_output=True, check=False
    )
    if ended.returncode not in (0, 3):
        sys.exit(f"{arguments}: {ended.stderr.decode()}")
    return time.perf_counter() - start


def column(program: str, records: int, folder: Path) -> list[float]:
    rng = random.Random(records)
    (folder / "old").mkdir()
    shutil.copy(DTD, folder)
    (folder / "old/1.html").write_text(cases_page(rng, records), encoding="utf-8")
    (folder / "new.html").write_text(cases_page(rng, records), encoding="utf-8")
    (folder / "redesigned.html").write_text(as_cards(cases_page(rng, records)), encoding="utf-8")
    known = json.loads(subprocess.check_output([sys.executable, PEER, "cases", folder / "old"]))
    (folder / "two.json").write_text(json.dumps([it for it in known if "outcome" in it][:2]))
    seconds(program, COMMANDS["learn"], folder)
    (folder / "out").rename(folder / "wrapper")
    return [min(seconds(program, it, folder) for _ in range(TRIES)) for it in COMMANDS.values()]


def main() -> None:
    columns = []
    for records in SIZES:
        with TemporaryDirectory() as folder:
            columns.append(column(str(Path(sys.argv[1]).resolve()), records, Path(folder)))
    headings = "".join(f" {records:,} records |" for records in SIZES)
    print(f"| Milliseconds |{headings}\n|---|{'--:|' * len(SIZES)}")
    for name, *times in zip(COMMANDS, *columns, strict=True):
        print(f"| `{name}` |" + "".join(f" {it * 1e3:,.0f} |" for it in times))


if __name__ == "__main__":
    main()
