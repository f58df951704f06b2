"""Times one worker against four on PostgreSQL, with slow hosts on loopback: see docs/workers.md."""

import argparse
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

GOAL = 3.5
PLACES = 4
ANSWER_SECONDS = 0.5
NOBODY = 65534
WRAPPER = "shop { item in //li { name = b\nprice = i } }"


class SlowShop(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        time.sleep(ANSWER_SECONDS)
        items = (f"<li><b>Ware {self.headers['Host']} {it}</b><i>{it}.50</i>" for it in range(20))
        page = b"" if self.path == "/robots.txt" else "".join(items).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(page)))
        self.end_headers()
        self.wfile.write(page)

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def slow_host() -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), SlowShop) as server:
        Thread(target=server.serve_forever, args=[3600], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"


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


def visit_all(wrapsmith: str, folder: Path, workers: int) -> tuple[float, bytes]:
    """The seconds of one round on a new database, from the planner's start, and its records."""
    with postgres() as store, ExitStack() as running:

        def run(*arguments: str) -> bytes:
            command = [wrapsmith, *arguments, "--store", store]
            return subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout

        for _ in range(workers):
            command = [wrapsmith, "worker", "--store", store, "--jobs", str(PLACES)]
            worker = running.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE))
            running.callback(worker.kill)
            assert worker.stderr is not None and b"working" in worker.stderr.readline()
        start = time.perf_counter()
        run("watch", "town.watch", "--once", "--jobs", "0")
        seconds = time.perf_counter() - start
        return seconds, run("history", "query", "town.watch", "shops", "item/name", "-f", "json")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wrapsmith", type=Path, help="a release build of the program")
    parser.add_argument("--hosts", type=int, default=128)
    arguments = parser.parse_args()
    os.environ["NO_PROXY"] = "*"
    with TemporaryDirectory() as name, ExitStack() as servers:
        folder, hosts = Path(name), arguments.hosts
        lines = [
            f"source s{it} = 'shop.wrap' {{ on '{servers.enter_context(slow_host())}' }}"
            for it in range(hosts)
        ]
        (folder / "town.watch").write_text("\n".join([*lines, "domain shops = 'shop.dtd'"]))
        (folder / "shop.wrap").write_text(WRAPPER)
        (folder / "shop.dtd").write_text(
            "<!ELEMENT shop (item*)><!ELEMENT item (name, price)>"
            "<!ELEMENT name (#PCDATA)><!ELEMENT price (#PCDATA)>"
        )
        program = str(arguments.wrapsmith.resolve())
        (one, own), (four, theirs) = (visit_all(program, folder, count) for count in [1, 4])
    if own != theirs or len(json.loads(own)) != hosts * 20:
        sys.exit("The records differ")
    print(f"{hosts} hosts that answer after {ANSWER_SECONDS} s; {PLACES} jobs a worker at a time")
    print(f"  one worker: {one:.2f} s; four: {four:.2f} s, with the same records")
    print(f"  {one / four:.2f} times the throughput (goal: {GOAL})")


if __name__ == "__main__":
    main()
