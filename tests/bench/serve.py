"""Holds `wrapsmith serve` under many callers, and reports its errors, memory and politeness."""

import argparse
import asyncio
import os
import random
import sys
import time
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

CITIES = 50
HOTELS = 40
SHAPES = ["xml", "json", "csv", "html"]
DELAY = 0.01
PER_HOST = 4
SITE_TAKES = 0.02
WRAPPER = """param city
start "ADDRESS/{city}"
hotels {
  hotel in //div[has-class('card')] {
    name  = h3
    price = after('From:') => number
  }
}
"""


@dataclass
class Tally:
    arrivals: list[float] = field(default_factory=list)
    under_way: int = 0
    most_under_way: int = 0
    waits: list[float] = field(default_factory=list)
    errors: Counter[str] = field(default_factory=Counter)
    megabytes: list[float] = field(default_factory=list)


def page(city: str) -> bytes:
    cards = (
        f'<div class="card"><h3>Inn of {city} no {number}</h3>From: £{40 + number}</div>'
        for number in range(HOTELS)
    )
    return "".join(cards).encode()


async def start_site(tally: Tally) -> asyncio.Server:
    async def converse(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while True:
                path = (await reader.readuntil(b"\r\n\r\n")).split()[1].decode()
                tally.arrivals.append(time.perf_counter())
                tally.under_way += 1
                tally.most_under_way = max(tally.most_under_way, tally.under_way)
                await asyncio.sleep(SITE_TAKES)
                tally.under_way -= 1
                body = b"" if path == "/robots.txt" else page(path[1:])
                writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    return await asyncio.start_server(converse, "127.0.0.1", 0)


async def call(number: int, port: int, end: float, tally: Tally) -> None:
    """Asks again as soon as it has its answer, which must hold all the hotels of its own city."""
    rng = random.Random(number)
    try:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while (start := time.perf_counter()) < end:
            city, shape = f"c{rng.randrange(CITIES)}", rng.choice(SHAPES)
            writer.write(f"GET /w.{shape}?city={city} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            head = (await asyncio.wait_for(reader.readuntil(b"\r\n\r\n"), 60)).decode()
            body = await reader.readexactly(int(head.split("content-length:")[1].split()[0]))
            tally.waits.append(time.perf_counter() - start)
            if head.split()[1] != "200":
                tally.errors[f"status {head.split()[1]}"] += 1
            elif body.count(f"Inn of {city} no".encode()) != HOTELS:
                tally.errors["wrong records"] += 1
        writer.close()
    except (asyncio.IncompleteReadError, OSError) as error:
        tally.errors[type(error).__name__] += 1


async def watch_memory(process: int, end: float, tally: Tally) -> None:
    while time.perf_counter() < end:
        pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
        tally.megabytes.append(pages * os.sysconf("SC_PAGE_SIZE") / 1e6)
        await asyncio.sleep(0.1)


async def load(wrapsmith: Path, callers: int, seconds: float, wrapper: Path) -> Tally:
    tally = Tally()
    site = await start_site(tally)
    address = f"http://127.0.0.1:{site.sockets[0].getsockname()[1]}"
    wrapper.write_text(WRAPPER.replace("ADDRESS", address))
    server = await asyncio.create_subprocess_exec(
        wrapsmith,
        *["serve", str(wrapper), "--port=0", f"--delay={DELAY}", f"--per-host={PER_HOST}"],
        stdout=asyncio.subprocess.PIPE,
        env={**os.environ, "no_proxy": "*", "NO_PROXY": "*"},
    )
    try:
        assert server.stdout
        port = int((await server.stdout.readline()).split(b":")[2].split(b"/")[0])
        end = time.perf_counter() + seconds
        calls = [call(number, port, end, tally) for number in range(callers)]
        await asyncio.gather(watch_memory(server.pid, end, tally), *calls)
    finally:
        server.terminate()
        await server.wait()
        await asyncio.sleep(2 * SITE_TAKES)
    return tally


def report(tally: Tally) -> list[str]:
    """Prints the figures, and gives what is wrong with them."""
    arrivals, samples = tally.arrivals, len(tally.megabytes)
    gaps = [1000 * (later - earlier) for earlier, later in pairwise(arrivals)]
    busiest = max(bisect_left(arrivals, at + 1) - index for index, at in enumerate(arrivals))
    sixths = [median(tally.megabytes[n * samples // 6 : (n + 1) * samples // 6]) for n in range(6)]
    waits = quantiles(tally.waits, n=100)
    print(f"Replies: {len(tally.waits)}; errors: {dict(tally.errors) or 0}")
    print(f"Wait: median {waits[49]:.2f} s, 99th percentile {waits[98]:.2f} s")
    print("Memory in each sixth of the time:", ", ".join(f"{it:.0f}" for it in sixths), "MB")
    print(f"The site saw {len(arrivals)} requests, at most {tally.most_under_way} at once")
    print(f"Their spacing, with a delay of {1000 * DELAY:.0f} ms: median {median(gaps):.1f} ms,")
    print(f"  least {min(gaps):.1f} ms as the site read them, at most {busiest} in any second")
    faults = {
        "there were errors": bool(tally.errors),
        "memory grew": sixths[-1] > 1.1 * max(sixths[1:3]),
        # Requests that are under way may reach a busy site together.
        "the delay was not kept": busiest > 1 / DELAY + PER_HOST,
        "too many requests were under way": tally.most_under_way > PER_HOST,
    }
    return [fault for fault, holds in faults.items() if holds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wrapsmith", type=Path)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--callers", type=int, default=200)
    given = parser.parse_args()
    with TemporaryDirectory() as folder:
        wrapper = Path(folder) / "w.wrap"
        tally = asyncio.run(load(given.wrapsmith, given.callers, given.seconds, wrapper))
    if faults := report(tally):
        sys.exit("; ".join(faults))


if __name__ == "__main__":
    main()
