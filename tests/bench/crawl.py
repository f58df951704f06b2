"""Crawls invented shops on loopback: one with traps, and then many at once, for speed and cost."""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, build_opener

from follow import Usage, measure

HERE = Path(__file__).parent
HOSTS = 50
PAGE_BYTES = 50_000
WRAPPER = """product {
  name   = //h1
  price  = //span[has-class('price')]
  about  = //p[@id='about']
  weight = after('Weight:')
}
"""


@contextmanager
def shops(*flags: object) -> Iterator[list[str]]:
    serving = [sys.executable, str(HERE / "shops.py"), *map(str, flags)]
    with subprocess.Popen(serving, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            yield server.stdout.readline().split()
        finally:
            server.terminate()


def tally(address: str) -> dict[str, int]:
    with build_opener(ProxyHandler({})).open(f"{address}/tally") as reply:
        figures: dict[str, int] = json.load(reply)
        return figures


def write_wrapper(wrapsmith: Path, folder: Path, address: str) -> Path:
    """With a profile, so that every page is checked."""
    wrapper = folder / "products.wrap"
    wrapper.write_text(WRAPPER)
    samples = [f"{address}/product/{number}" for number in range(3)]
    command = [str(wrapsmith), "check", str(wrapper), *samples, "--approve"]
    subprocess.run(command, check=True, capture_output=True, env={**os.environ, "NO_PROXY": "*"})
    tally(address)
    return wrapper


def check_records(file: Path, hosts: int, products: int) -> None:
    with file.open() as lines:
        counts = [0] * products
        for line in lines:
            counts[int(json.loads(line)["name"].split()[1])] += 1
    if counts != [hosts] * products:
        sys.exit(f"{sum(counts)} records; {counts.count(0)} of {products} products are missing")


def crawl(wrapsmith: Path, wrapper: Path, hosts: list[str], products: int, *flags: str) -> Usage:
    output, store = wrapper.with_suffix(".jsonl"), wrapper.with_suffix(".sqlite")
    starts = [f"{host}/" for host in hosts]
    own = ["--store", str(store), "--output", str(output), *flags]
    usage = measure([str(wrapsmith), "crawl", str(wrapper), *starts, *own])
    check_records(output, len(hosts), products)
    return usage


def size_of(folder: Path, pattern: str) -> int:
    return sum(file.stat().st_size for file in folder.glob(pattern))


def among_traps(wrapsmith: Path, products: int) -> None:
    with (
        shops("--products", products, "--size", 4000, "--traps") as hosts,
        TemporaryDirectory() as name,
    ):
        usage = crawl(wrapsmith, write_wrapper(wrapsmith, Path(name), hosts[0]), hosts, products)
        figures = tally(hosts[0])
    print(f"\nOne site with traps: all {products} products, each once in the output.\n")
    print("| Seconds | Peak MB | Requests | Addresses twice | Products under another address |")
    print("|--:|--:|--:|--:|--:|")
    print(
        f"| {usage.wall:.1f} | {usage.megabytes:.0f} | {' | '.join(map(str, figures.values()))} |"
    )


def over_many_hosts(wrapsmith: Path, products: int) -> None:
    print(f"\n{HOSTS} sites, pages of {PAGE_BYTES // 1000} KB. The server has the same cores.\n")
    print("| Pass | Pages | Pages a second | CPU ms a page | Peak MB | Store, WARC bytes a page |")
    print("|---|--:|--:|--:|--:|--:|")
    with shops("--hosts", HOSTS, "--products", products, "--size", PAGE_BYTES) as hosts:
        for passes, flags in [(["First", "Second"], []), (["First, with --warc"], ["--warc"])]:
            with TemporaryDirectory() as name:
                folder = Path(name)
                wrapper = write_wrapper(wrapsmith, folder, hosts[0])
                for title in passes:
                    archive = [f"{flag}={folder / 'warc'}" for flag in flags]
                    usage = crawl(wrapsmith, wrapper, hosts, products, *archive)
                    pages = tally(hosts[0])["requests"]
                    sizes = [size_of(folder, it) // pages for it in ("*.sqlite*", "warc/*")]
                    print(
                        f"| {title} | {pages} | {pages / usage.wall:.0f} "
                        f"| {1000 * usage.cpu / pages:.2f} | {usage.megabytes:.0f} "
                        f"| {sizes[0]}, {sizes[1]} |"
                    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wrapsmith", type=Path, help="a release build of the program")
    parser.add_argument("--products", type=int, default=100_000, help="of the site with traps")
    arguments = parser.parse_args()
    among_traps(arguments.wrapsmith, arguments.products)
    over_many_hosts(arguments.wrapsmith, arguments.products // 2 // HOSTS)


if __name__ == "__main__":
    main()
