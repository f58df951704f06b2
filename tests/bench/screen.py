"""The real wizard on a display of its own: real events go in, and pixels come out."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from Xlib import XK, X
from Xlib.display import Display
from Xlib.ext import xtest

# Left, top, right and bottom, within the window.
Edges = tuple[float, float, float, float]
PATIENCE = 60.0
T = TypeVar("T")


def wait_for(
    what: str, find: Callable[[], T | None], pause: float = 0.002, patience: float = PATIENCE
) -> T:
    deadline = time.monotonic() + patience
    while not (found := find()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited in vain for {what}")
        time.sleep(pause)
    return found


@contextmanager
def running(command: list[str], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def desktop() -> Iterator[str]:
    """Starts an X server with a window manager, and gives its display."""
    # Xvfb's own choice would take the socket of a server in another network namespace.
    number = next(it for it in count(1000) if not Path(f"/tmp/.X11-unix/X{it}").exists())
    name = f":{number}"
    server = ["Xvfb", name, "-displayfd", "1", "-screen", "0", "1500x960x24", "-nolisten", "tcp"]
    with running([*server, "-noreset"], stdout=subprocess.PIPE) as xvfb:
        if not (xvfb.stdout and xvfb.stdout.readline()):
            raise SystemExit(f"Xvfb did not start on {name}")
        manager = ["openbox", "--sm-disable", "--startup", "echo ready"]
        with running(manager, stdout=subprocess.PIPE, env={**os.environ, "DISPLAY": name}) as box:
            assert box.stdout
            box.stdout.readline()
            yield name


class Window:
    """It opens at the same place each time, so `corner` carries over from an earlier one."""

    def __init__(self, display: Display, process: int, corner: tuple[int, int]) -> None:
        self.display, self.process, self.corner = display, process, corner
        self.root = display.screen().root

    def find_corner(self) -> tuple[int, int]:
        clients = self.display.intern_atom("_NET_CLIENT_LIST")
        listed = self.root.get_full_property(clients, X.AnyPropertyType)
        assert listed, "the window manager lists the window"
        window = self.display.create_resource_object("window", listed.value[0])
        corner = self.root.translate_coords(window, 0, 0)
        self.corner = (corner.x, corner.y)
        return self.corner

    def pixels(self, edges: Edges) -> bytes:
        left, top, right, bottom = map(round, edges)
        x, y = self.corner[0] + left, self.corner[1] + top
        return bytes(
            self.root.get_image(x, y, right - left, bottom - top, X.ZPixmap, 0xFFFFFF).data
        )

    def point(self, edges: Edges) -> None:
        x = self.corner[0] + round((edges[0] + edges[2]) / 2)
        y = self.corner[1] + round((edges[1] + edges[3]) / 2)
        xtest.fake_input(self.display, X.MotionNotify, x=x, y=y)
        self.display.sync()

    def click(self, button: int = 1) -> None:
        for event in (X.ButtonPress, X.ButtonRelease):
            xtest.fake_input(self.display, event, button)
        self.display.sync()

    def press(self, *keys: str) -> None:
        codes = [self.display.keysym_to_keycode(XK.string_to_keysym(key)) for key in keys]
        for event, order in ((X.KeyPress, codes), (X.KeyRelease, codes[::-1])):
            for code in order:
                xtest.fake_input(self.display, event, code)
        self.display.sync()

    def time(
        self, act: Callable[[], object], *areas: Edges, patience: float = PATIENCE
    ) -> list[float]:
        """Milliseconds from the action until each of the areas has changed."""
        before = [self.pixels(area) for area in areas]
        times: dict[int, float] = {}
        start = time.monotonic()
        act()

        def have_all_changed() -> bool:
            for index, area in enumerate(areas):
                if index not in times and self.pixels(area) != before[index]:
                    times[index] = 1000 * (time.monotonic() - start)
            return len(times) == len(areas)

        wait_for("the window to change", have_all_changed, patience=patience)
        self.settle()
        return [times[index] for index in range(len(areas))]

    def time_until(self, act: Callable[[], object], looks: dict[Edges, bytes]) -> list[float]:
        """Milliseconds from the action until each of the areas has just those pixels."""
        times: dict[Edges, float] = {}
        start = time.monotonic()
        act()

        def are_all_there() -> bool:
            for area, pixels in looks.items():
                if area not in times and self.pixels(area) == pixels:
                    times[area] = 1000 * (time.monotonic() - start)
            return len(times) == len(looks)

        wait_for("the window to look as it did", are_all_there)
        self.settle()
        return [times[area] for area in looks]

    def cpu(self) -> float:
        """Seconds that the wizard and its browser processes have computed."""
        ticks, family = 0, [self.process]
        for process in family:
            try:
                fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
                for task in Path(f"/proc/{process}/task").iterdir():
                    family += map(int, (task / "children").read_text().split())
            except OSError:
                continue
            ticks += int(fields[11]) + int(fields[12])
        return ticks / os.sysconf("SC_CLK_TCK")

    def settle(self) -> None:
        """Waits until the wizard rests."""

        def rests() -> bool:
            before = self.cpu()
            time.sleep(0.08)
            return self.cpu() == before

        wait_for("the wizard to rest", rests)


def mirrored(mirror: Path) -> dict[str, Any] | None:
    """What the window shows and where, once it has nothing to do."""
    screen = json.loads(mirror.read_text()) if mirror.exists() else None
    return screen if screen and not screen["busy"] and screen["page"]["texts"] else None
