"""Serves an invented hotel guide on loopback, and prints its address. Every reply is made beforehand."""

import asyncio
import random

from pages import document, script, words

CITIES = 25
LISTS_PER_CITY = 10
HOTELS_PER_LIST = 19
HOTELS = CITIES * LISTS_PER_CITY * HOTELS_PER_LIST
PAGES = CITIES * LISTS_PER_CITY + HOTELS


def reply(status: str, page: str) -> bytes:
    body = page.encode()
    head = f"HTTP/1.1 {status}\r\nContent-Type: text/html; charset=utf-8\r\n"
    return f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body


def hotel(rng: random.Random) -> str:
    amenities = "".join(f"<li>{words(rng, 1, 2)}</li>" for _ in range(rng.randint(1, 8)))
    reviews = "".join(f'<div class="review"><p>{words(rng, 20, 60)}</p></div>' for _ in range(12))
    return f'<p id="about">{words(rng, 30, 80)}</p><ul id="amenities">{amenities}</ul>{reviews}'


def card(rng: random.Random, path: str) -> str:
    return (
        f'<div class="card"><h3><a href="{path}">{words(rng, 2, 4)}</a></h3>'
        f'<span class="price">£{rng.randint(40, 400)}</span><p>{words(rng, 10, 30)}</p></div>'
    )


def replies() -> dict[bytes, bytes]:
    rng = random.Random("guide")
    frame = document(rng, script(rng, 30), "{body}", 60)
    bodies = {}
    for city in range(CITIES):
        for page in range(1, LISTS_PER_CITY + 1):
            paths = [f"/hotel/{city}-{page}-{number}" for number in range(HOTELS_PER_LIST)]
            bodies.update({path: hotel(rng) for path in paths})
            onward = f'<a rel="next" href="{page + 1}">Next</a>' * (page < LISTS_PER_CITY)
            bodies[f"/city/{city}/{page}"] = "".join(card(rng, path) for path in paths) + onward
    return {
        path.encode(): reply("200 OK", frame.replace("{body}", body))
        for path, body in bodies.items()
    }


async def serve() -> None:
    site, missing = replies(), reply("404 Not Found", "")

    async def converse(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while True:
                head = await reader.readuntil(b"\r\n\r\n")
                writer.write(site.get(head.split(b" ", 2)[1], missing))
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    server = await asyncio.start_server(converse, "127.0.0.1", 0)
    size = sum(map(len, site.values()))
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]} {size}", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(serve())
