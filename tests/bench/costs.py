"""What a crawled page costs the planner, a worker and PostgreSQL, each in a process of its own."""

import argparse
import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from crawl import HOSTS, PAGE_BYTES, shops, tally, write_wrapper
from follow import measure
from workers import postgres

PRODUCTS = 600


def cpu_of_family(parent: int) -> float:
    """Seconds of a process and its children, living or not."""
    ticks = 0
    for file in Path("/proc").glob("[0-9]*/stat"):
        try:
            fields = file.read_text().rpartition(")")[2].split()
        except OSError:
            continue
        if parent in (int(file.parent.name), int(fields[1])):
            ticks += sum(map(int, fields[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def ask(store: str, query: str) -> str:
    return subprocess.check_output(["psql", store, "-XAtc", query], text=True).strip()


def report(wrapsmith: Path, folder: Path, hosts: list[str], store: str, worker: int) -> None:
    wrapper = write_wrapper(wrapsmith, folder, hosts[0])
    server = int(ask(store, "SELECT split_part(pg_read_file('postmaster.pid'), E'\\n', 1)"))
    flags = ["--store", store, "--jobs", "0", "--output", str(folder / "products.jsonl")]

    def totals() -> list[float]:
        sizes = "SELECT pg_database_size('postgres'), pg_current_wal_lsn() - '0/0'"
        return [*map(cpu_of_family, (worker, server)), *map(float, ask(store, sizes).split("|"))]

    for title in ["First", "Second"]:
        before = totals()
        usage = measure([str(wrapsmith), "crawl", str(wrapper), *hosts, *flags])
        pages = tally(hosts[0])["requests"]
        *seconds, stored, logged = ((new - old) / pages for old, new in zip(before, totals()))
        times = " | ".join(f"{1000 * it:.3f}" for it in [usage.cpu / pages, *seconds])
        print(f"| {title} | {pages / usage.wall:.0f} | {times} | {stored:.0f} | {logged:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wrapsmith", type=Path, help="a release build of the program")
    wrapsmith = parser.parse_args().wrapsmith
    os.environ["NO_PROXY"] = "*"
    print(f"\n{HOSTS} sites, pages of {PAGE_BYTES // 1000} KB. CPU ms and bytes for each page.\n")
    print("| Pass | Pages a second | Planner | Worker | PostgreSQL | Stored | Logged |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with (
        shops("--hosts", HOSTS, "--products", PRODUCTS, "--size", PAGE_BYTES) as hosts,
        postgres() as store,
        TemporaryDirectory() as folder,
        subprocess.Popen([wrapsmith, "worker", "--store", store]) as worker,
    ):
        try:
            report(wrapsmith, Path(folder), hosts, store, worker.pid)
        finally:
            worker.kill()


if __name__ == "__main__":
    main()
