"""Serves invented shops on loopback, each on an address of its own, and prints those addresses."""

import argparse
import asyncio
import json
import random
from collections import Counter
from dataclasses import dataclass
from urllib.parse import parse_qsl

from pages import links, script, words

PER_LIST = 20
SHELVES = 25
FILTERS = ["colour", "size", "maker", "sort", "view", "stock"]
ROBOTS = "User-agent: *\nDisallow: /topics/\nSitemap: /sitemap.xml\n"


def reply(status: str, body: str = "", header: str = "Content-Type: text/html") -> bytes:
    data = body.encode()
    return f"HTTP/1.1 {status}\r\n{header}\r\nContent-Length: {len(data)}\r\n\r\n".encode() + data


def anchors(targets: list[str]) -> str:
    return "".join(f'<li><a href="{target}">more</a></li>' for target in targets)


def filler(size: int) -> str:
    """What all pages share: a menu of 80 links, and reviews and scripts in equal parts."""
    rng = random.Random(size)
    text = links(80) if size > 20_000 else ""
    while len(text.encode()) < size:
        text += script(rng, 4) + "".join(
            f'<div class="review"><b>{words(rng, 2, 2)}</b><p>{words(rng, 10, 30)}</p></div>'
            for _ in range(3)
        )
    return text


@dataclass(frozen=True)
class Shop:
    products: int
    filler: str
    has_traps: bool

    @property
    def listed(self) -> int:
        """The rest are in the sitemap alone."""
        return self.products - self.products // 20

    def page(self, title: str, body: str) -> bytes:
        shelves = anchors([f"/shelf/{shelf}" for shelf in range(SHELVES)])
        head = f"<!DOCTYPE html><html><head><meta charset=utf-8><title>{title}</title></head>"
        main = f"<main><h1>{title}</h1>{body}</main>"
        return reply("200 OK", f"{head}<body><ul>{shelves}</ul>{main}{self.filler}</body></html>")

    def traps(self, targets: list[str]) -> str:
        return anchors(targets) if self.has_traps else ""

    def product(self, number: int) -> bytes:
        like = [(number * step + 1) % self.listed for step in (7, 11, 13, 17)]
        twins = [
            f"/product/{like[0]}?from=product{number}",
            f"/product/{like[1]}?utm_source=related#top",
            f"/product/{like[2]};jsessionid={random.getrandbits(64):x}",
            f"/product/{number}?sid={random.getrandbits(64):x}x",
            f"/print/{number}",
        ]
        return self.page(
            f"Product {number}",
            f'<span class="price">£{number % 90 + 5}.50</span>'
            f'<p id="about">Made in workshop {number % 977}, and packed by hand.</p>'
            f"<dl><dt>Weight:</dt><dd>{number % 40 + 1} kg</dd></dl>"
            f"<ul>{anchors([f'/product/{other}' for other in like])}{self.traps(twins)}</ul>",
        )

    def shelf(self, number: int, query: dict[str, str]) -> bytes:
        """With traps the pager never ends, and the filters combine."""
        page = int(query.get("page", 0))
        products = range(number, self.listed, SHELVES)[page * PER_LIST :]
        targets = [f"/product/{product}" for product in products[:PER_LIST]]
        own = "".join(f"{name}={value}&" for name, value in query.items() if name != "page")
        if len(products) > PER_LIST or self.has_traps:
            targets.append(f"?{own}page={page + 1}")
        unused = [name for name in FILTERS if name not in query]
        filters = [f"?{own}{name}={value}" for name in unused for value in range(3)]
        return self.page(f"Shelf {number} {own}{page}", anchors(targets) + self.traps(filters))

    def answer(self, target: str) -> bytes:
        path, _, query = target.partition("?")
        match path.split("/")[1:]:
            case ["product", number] if int(number) < self.products:
                return self.product(int(number))
            case ["print", number]:
                return self.page(f"Product {number}, for print", "")
            case ["shelf", number]:
                return self.shelf(int(number), dict(parse_qsl(query)))
            case ["calendar", month, *_]:
                days = [f"/calendar/{month}/{day}" for day in range(30)]
                months = [f"/calendar/{int(month) + step}" for step in (-1, 1)]
                return self.page(path, anchors(days + months))
            case ["maze", *_]:
                return self.page(path, anchors(["north/", "east/", "south/", "west/"]))
            case ["hop", number]:
                return reply("302 Found", header=f"Location: /hop/{int(number) + 1}")
            case [""]:
                return self.page("Shop", self.traps(["/calendar/0", "/maze/", "/hop/0"]))
            case ["robots.txt"]:
                return reply("200 OK", ROBOTS)
            case ["sitemap.xml"]:
                rest = range(self.listed, self.products)
                entries = "".join(f"<url><loc>/product/{number}</loc></url>" for number in rest)
                return reply("200 OK", f"<urlset>{entries}</urlset>")
        return reply("404 Not Found")


async def serve(shop: Shop, hosts: int, latency: float) -> None:
    asked: Counter[tuple[str, str]] = Counter()

    def tally() -> bytes:
        """What was asked for since the last time."""
        products = [(host, it.split("?")[0]) for host, it in asked if it.startswith("/product/")]
        figures = {
            "requests": asked.total(),
            "addresses_twice": asked.total() - len(asked),
            "products_under_another_address": len(products) - len(set(products)),
        }
        asked.clear()
        return reply("200 OK", json.dumps(figures))

    async def converse(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        host = writer.get_extra_info("sockname")[0]
        try:
            while True:
                target = (await reader.readuntil(b"\r\n\r\n")).split(b" ", 2)[1].decode()
                if target == "/tally":
                    writer.write(tally())
                    continue
                asked[host, target] += 1
                if latency:
                    await asyncio.sleep(latency)
                writer.write(shop.answer(target))
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    servers = [await asyncio.start_server(converse, f"127.0.0.{n + 1}", 0) for n in range(hosts)]
    names = (server.sockets[0].getsockname() for server in servers)
    print(*(f"http://{host}:{port}" for host, port in names), flush=True)
    await asyncio.gather(*(server.serve_forever() for server in servers))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hosts", type=int, default=1)
    parser.add_argument("--products", type=int, required=True, help="on each host")
    parser.add_argument("--size", type=int, required=True, help="the least bytes of a page")
    parser.add_argument("--latency", type=float, default=0, help="seconds before each reply")
    parser.add_argument("--traps", action="store_true")
    given = parser.parse_args()
    asyncio.run(
        serve(Shop(given.products, filler(given.size), given.traps), given.hosts, given.latency)
    )
