"""Times `wrapsmith watch`, and weighs its store: see docs/performance.md.

Usage: watch.py PROGRAM [SCALE]. A scale such as 0.1 makes each part smaller.
"""

import random
import shutil
import subprocess
import sys
import tempfile
import time
import zlib
from pathlib import Path

TRIES = 3
WRAPPER = """start "page.html"
shop {
  item in //li {
    sku   = @id
    name  = b
    price = i => number
    note  = q
  }
}
"""


class Shop:
    """A folder with a page of generated records, and a wrapper for it."""

    def __init__(self, program: str, folder: Path, size: int) -> None:
        self.program, self.folder, self.random = program, folder, random.Random(size)
        self.words = [self.word() for _ in range(20_000)]
        self.items = [self.item(number) for number in range(size)]
        self.made = size
        folder.mkdir()
        (folder / "shop.wrap").write_text(WRAPPER)
        self.show()

    def word(self) -> str:
        return "".join(self.random.choices("aeioubdfgklmnprst", k=self.random.randint(4, 9)))

    def item(self, number: int) -> list[str]:
        name, note = (" ".join(self.random.choices(self.words, k=k)) for k in (3, 8))
        return [f"S{number}", name, str(self.random.randint(100, 900)), note]

    def edit(self, share: float) -> None:
        """Of the records that change, one in five gives way to a new one; the rest are repriced."""
        for at in self.random.sample(range(len(self.items)), round(len(self.items) * share)):
            if self.random.random() < 0.2:
                self.items[at], self.made = self.item(self.made), self.made + 1
            else:
                self.items[at][2] = str(int(self.items[at][2]) + self.random.choice([-9, 7]))

    def show(self) -> None:
        rows = (f"<li id={a}><b>{b}</b><i>{c}</i><q>{d}</q></li>" for a, b, c, d in self.items)
        (self.folder / "page.html").write_text("".join(rows))

    def plan(self, rest: str) -> None:
        (self.folder / "shop.watch").write_text(f'source shop = "shop.wrap" {rest}\n')

    def run(self, arguments: str) -> bytes:
        command = [self.program, *arguments.split()]
        return subprocess.run(command, cwd=self.folder, check=True, capture_output=True).stdout

    def seconds(self, arguments: str) -> float:
        """The least wall time, each try from the store as it is now."""
        store, kept, times = self.folder / "shop.sqlite", self.folder / "kept", []
        shutil.copy(store, kept)
        for _ in range(TRIES):
            shutil.copy(kept, store)
            start = time.perf_counter()
            self.run(arguments)
            times.append(time.perf_counter() - start)
        return min(times)


def compare(shop: Shop) -> None:
    print(f"Two versions of {len(shop.items):,} records, with the key inferred (goal: under 1 s)")
    shop.plan("")
    shop.run("watch shop.watch --once")
    for what in ["1% changed", "1% changed, and shuffled"]:
        shop.edit(0.01)
        if "shuffled" in what:
            shop.random.shuffle(shop.items)
        shop.show()
        extraction, whole = shop.seconds("check shop.wrap"), shop.seconds("watch shop.watch --once")
        print(
            f"  {what}: {whole - extraction:.2f} s to load, match, diff and store"
            f" ({whole:.2f} s for the round, less {extraction:.2f} s for extraction)"
        )
    both = shop.seconds("history changes shop.watch shop --from 1 --to 3 --format xml")
    print(f"  {both:.2f} s to rebuild an old version and print its delta to the last")


def weigh(shop: Shop, versions: int) -> None:
    print(f"{versions:,} versions of {len(shop.items):,} records, 1% changed (goal: under 3%)")
    shop.plan("")
    for _ in range(versions):
        shop.edit(0.01)
        shop.show()
        shop.run("watch shop.watch --once")
    assert len(shop.run("history versions shop.watch shop").splitlines()) == versions
    size, copy = (shop.folder / "shop.sqlite").stat().st_size, shop.run("run shop.wrap")
    print(
        f"  {size / 1e6:.2f} MB: {size / versions / len(copy):.2%} of the XML copies,"
        f" {size / versions / len(zlib.compress(copy)):.2%} of compressed ones"
    )
    oldest = shop.seconds("history query shop.watch shop count(*) --at 1")
    print(f"  {oldest:.2f} s to rebuild the first")


def subscription(shop: Shop, number: int) -> str:
    """The first ten hear of some changes. The others wait for what does not come this time."""
    condition = [
        f"sku = 'T{number}'",
        f"has-words(name, 'z{shop.word()}')",
        f"price < {number / 200}",
        f"fall($old/price, price) >= {0.5 + number / 20_000}",
    ][number % 4]
    if number < 10:
        condition = f"price > {880 + number}"
    return f"\nsubscribe s{number} to shop {{ where {condition} }}"


def subscribe(shop: Shop, many: int) -> None:
    print(f"A change to 10% of {len(shop.items):,} records (goal: at most twice the cost)")
    shop.plan("")
    shop.run("watch shop.watch --once")
    shop.edit(0.1)
    shop.show()
    store = (shop.folder / "shop.sqlite").read_bytes()
    costs, wholes = [], []
    for count in [10, many]:
        (shop.folder / "shop.sqlite").write_bytes(store)
        shop.plan("{ every 520 weeks }" + "".join(subscription(shop, it) for it in range(count)))
        idle = shop.seconds("watch shop.watch --once")
        wholes.append(shop.seconds("watch shop.watch --once --force"))
        costs.append(wholes[-1] - idle)
        print(f"  {count:6,} subscriptions: {costs[-1]:.3f} s, and {idle:.3f} s to start")
    print(f"  {costs[1] / costs[0]:.2f} times the cost; {wholes[1] / wholes[0]:.2f} with the start")


if __name__ == "__main__":
    wrapsmith = str(Path(sys.argv[1]).resolve())
    scale = float(sys.argv[2]) if len(sys.argv) > 2 else 1.0
    with tempfile.TemporaryDirectory() as scratch:
        compare(Shop(wrapsmith, Path(scratch, "compare"), round(100_000 * scale)))
        weigh(Shop(wrapsmith, Path(scratch, "weigh"), 2000), round(1000 * scale))
        subscribe(Shop(wrapsmith, Path(scratch, "subscribe"), round(10_000 * scale)), 10_000)
