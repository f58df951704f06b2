"""Times one worker against four on PostgreSQL, against slow hosts on loopback."""

import argparse
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from crawl import shops, write_wrapper

GOAL = 3.5
PLACES = 4
# Each worker reads robots.txt for itself, which would weigh on a host of few pages.
PRODUCTS = 300
NOBODY = 65534
FIELDS = ["name", "price", "about", "weight"]

# Runs the program with these arguments on the store, and gives its output.
Run = Callable[[list[str]], bytes]


@contextmanager
def postgres() -> Iterator[str]:
    """A server with its default settings. Gives the address of its database."""
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")))
    initdb = shutil.which("initdb", path=os.pathsep.join([*debian, os.environ["PATH"]]))
    programs = Path(initdb or sys.exit("PostgreSQL (postgresql) is not installed")).parent
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with TemporaryDirectory() as folder:
        # PostgreSQL refuses to run as root.
        user = NOBODY if os.getuid() == 0 else os.getuid()
        os.chown(folder, user, -1)

        def run(program: str, *arguments: str) -> None:
            command = [str(programs / program), "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--no-sync", "--username", "bench", "--auth", "trust")
        run("pg_ctl", "start", "--log", "log", "-o", f"-h 127.0.0.1 -p {port} -k ''")
        try:
            yield f"postgres://bench@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--mode", "immediate")


@contextmanager
def cluster(wrapsmith: Path, workers: int) -> Iterator[Run]:
    """A new database, and so many workers that wait for its jobs."""
    with postgres() as store, ExitStack() as running:
        for _ in range(workers):
            command = [str(wrapsmith), "worker", "--store", store, "--jobs", str(PLACES)]
            worker = running.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE))
            running.callback(worker.kill)
            assert worker.stderr is not None and b"working" in worker.stderr.readline()

        def run(arguments: list[str]) -> bytes:
            command = [str(wrapsmith), *arguments, "--store", store]
            return subprocess.run(command, check=True, capture_output=True).stdout

        yield run


def compare(wrapsmith: Path, title: str, plan: list[str], show: list[str], least: int) -> None:
    """Times the planner from its start to its end. It does no job itself."""
    seconds, outputs = [], []
    for workers in [1, 4]:
        with cluster(wrapsmith, workers) as run:
            start = time.perf_counter()
            run([*plan, "--jobs", "0"])
            seconds.append(time.perf_counter() - start)
            outputs.append(sorted(run(show).splitlines()))
    if outputs[0] != outputs[1] or len(outputs[0]) < least:
        sys.exit(f"{title}: the records differ, or are fewer than {least}")
    one, four = seconds
    print(f"| {title} | {one:.2f} | {four:.2f} | {one / four:.2f} |")


def watch(wrapsmith: Path, folder: Path, count: int, latency: float) -> None:
    with shops("--hosts", count, "--products", 3, "--size", 4000, "--latency", latency) as hosts:
        wrapper, file = write_wrapper(wrapsmith, folder, hosts[0]), folder / "shops.watch"
        leaves = "".join(f"<!ELEMENT {name} (#PCDATA)>" for name in FIELDS)
        (folder / "all.dtd").write_text(f"<!ELEMENT product ({', '.join(FIELDS)})>{leaves}")
        sources = (
            f"source s{number} = '{wrapper.name}' {{ on '{host}/product/{number % 3}' }}\n"
            for number, host in enumerate(hosts)
        )
        file.write_text("".join(sources) + "domain all = 'all.dtd'")
        show = ["history", "query", str(file), "all", "product/about"]
        title = f"A watch of {count} hosts that answer after {latency} s"
        compare(wrapsmith, title, ["watch", str(file), "--once"], show, count)


def crawl(wrapsmith: Path, folder: Path, count: int, latency: float) -> None:
    flags = ["--products", PRODUCTS, "--size", 4000, "--latency", latency]
    with shops("--hosts", count, *flags) as hosts:
        wrapper = write_wrapper(wrapsmith, folder, hosts[0])
        common = ["crawl", str(wrapper), "--format", "jsonl"]
        plan = [*common, *(f"{host}/" for host in hosts)]
        title = f"A crawl of {count} hosts that answer after {latency} s"
        compare(wrapsmith, title, plan, [*common, "--stored"], PRODUCTS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wrapsmith", type=Path, help="a release build of the program")
    parser.add_argument("--hosts", type=int, default=32, help="of the crawl; the watch has 3 each")
    arguments = parser.parse_args()
    os.environ["NO_PROXY"] = "*"
    print(f"\nWorkers of {PLACES} jobs each on PostgreSQL. One and four give the same records.\n")
    print(f"| Job | Seconds with one | With four | Times the throughput (goal: {GOAL}) |")
    print("|---|--:|--:|--:|")
    with TemporaryDirectory() as one, TemporaryDirectory() as other:
        watch(arguments.wrapsmith, Path(one), arguments.hosts * 3, 0.5)
        crawl(arguments.wrapsmith, Path(other), arguments.hosts, 0.15)


if __name__ == "__main__":
    main()
