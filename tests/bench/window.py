"""Times the wizard's real window, from an event to the changed pixels: see docs/performance.md.

A first, untimed run reads from the wizard's mirror where things are. The timed runs have no mirror.
"""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from screen import Edges, Window, desktop, mirrored, running, wait_for
from Xlib.display import Display

DTD = """<!ELEMENT list (record*)> <!ELEMENT record (first, second?)>
<!ELEMENT first (#PCDATA)> <!ELEMENT second (#PCDATA)>"""
IDLE_SECONDS = 3


def table(rows: int) -> str:
    cells = (
        f'<tr><td><a href="/tree/{n}">Tree {n * 7919}</a><td class="height">{n % 90 + 3}.5 m'
        f"<td>{n % 28 + 1} May {1990 + n % 35}<td>Plot {n % 311}\n"
        for n in range(1, rows + 1)
    )
    head = "<tr><th>Name<th>Height<th>Planted<th>Place"
    style = "<style>body { font-family: sans-serif } td { padding: 4px 14px }</style>"
    return f"<!doctype html>{style}<table>{head}{''.join(cells)}</table>"


@dataclass
class Layout:
    corner: tuple[int, int]
    # A text of the first screen, and how it looks once it is there.
    first_text: Edges
    first_pixels: bytes
    values: list[Edges]
    others: list[Edges]
    path: Edges
    output: Edges
    page: Edges
    table_tab: Edges
    count: Edges


@dataclass
class Bench:
    program: str
    display: str
    folder: Path
    tries: int

    @contextmanager
    def wizard(self, page: Path, corner: tuple[int, int], *options: str) -> Iterator[Window]:
        home = tempfile.mkdtemp(dir=self.folder)
        variables = {"DISPLAY": self.display, "WRAPSMITH_WIZARD_HOME": home, "NO_AT_BRIDGE": "1"}
        environment = {**os.environ, **variables, "WINIT_X11_SCALE_FACTOR": "1"}
        command = [self.program, str(page), "--schema", str(self.folder / "list.dtd"), *options]
        display = Display(self.display)
        display.screen().root.warp_pointer(0, 0)
        display.sync()
        with running(command, env=environment) as process:
            yield Window(display, process.pid, corner)
        # The next start must not be timed by this window's pixels.
        time.sleep(0.2)
        display.close()

    def survey(self, page: Path, wanted: list[str]) -> Layout:
        mirror = self.folder / f"{time.monotonic_ns()}.json"
        with self.wizard(page, (0, 0), "--mirror", str(mirror)) as window:
            wait_for("the page", lambda: mirrored(mirror), 0.05)
            window.settle()
            corner, screen = window.find_corner(), wait_for("the page", lambda: mirrored(mirror))
            widgets = {widget["name"]: widget["edges"] for widget in screen["widgets"]}
            xml, path = widgets["XML"], widgets["The path of what you point at shows here."]
            record = widgets["list/record"]
            texts = [
                (text, edges)
                for text, edges in screen["page"]["texts"]
                if len(text) > 3 and edges[2] < xml[0] - 30 and edges[3] < path[1] - 10
            ]
            found = [[edges for text, edges in texts if text.startswith(it)] for it in wanted]
            if not all(found):
                raise SystemExit(f"the first screen lacks one of {wanted}")
            values = [each[0] for each in found] or [texts[len(texts) // 2][1]]
            first, path_middle = values[0], (path[1] + path[3]) / 2
            return Layout(
                corner=corner,
                first_text=first,
                first_pixels=window.pixels(first),
                values=values,
                others=[edges for _, edges in texts],
                # A few rows through its text: to fetch more pixels takes time from the wizard.
                path=(path[0], path_middle - 2, path[0] + 1000, path_middle + 2),
                output=(xml[0], xml[3] + 20, xml[0] + 200, xml[3] + 180),
                page=(first[0], first[1], first[0] + 100, first[1] + 200),
                count=(record[2] - 50, record[1], record[2], record[3]),
                table_tab=widgets["Table"],
            )

    @contextmanager
    def started(self, page: Path, layout: Layout) -> Iterator[Window]:
        """Starts the wizard three times, and leaves it running."""
        times = []
        for is_last in (False, False, True):
            start = time.monotonic()
            with self.wizard(page, layout.corner) as window:
                wait_for("the page", partial(shows_page, window, layout), 0.005)
                times.append(1000 * (time.monotonic() - start))
                if is_last:
                    report("start to first page", times)
                    window.settle()
                    yield window

    def point_and_click(self, window: Window, layout: Layout) -> None:
        """Leaves each of the values mapped."""
        hovers = []
        # Texts on different lines, so that their paths differ.
        lines = list({round(edges[1] / 20): edges for edges in layout.others}.values())
        for text in lines[:: max(1, len(lines) // self.tries)][: self.tries]:
            # A text that lies under a banner, or in the last one's element, changes nothing.
            with suppress(TimeoutError):
                act = partial(window.point, text)
                hovers.append(window.time(act, layout.path, around(text), patience=2))
        report("hover to path", [path for path, _ in hovers])
        report("hover to outline", [outline for _, outline in hovers])
        for number, value in enumerate(layout.values, 1):
            # Other things change sooner, so an untimed click tells what to wait for.
            areas = [layout.output, layout.count] if number == 1 else [layout.output]
            window.point(value)
            window.time(window.click, *areas)
            looks = {area: window.pixels(area) for area in areas}
            clicks = []
            for _ in range(self.tries):
                window.time(partial(window.press, "Control_L", "z"), *areas)
                clicks.append(window.time_until(window.click, looks))
            report(f"click to preview, field {number}", [times[0] for times in clicks])
            if number == 1:
                report("click to all records counted", [times[1] for times in clicks])

    def scroll_and_step(self, window: Window, layout: Layout) -> None:
        def repeat(name: str, area: Edges, *keys: str) -> None:
            act = partial(window.press, *keys) if keys else partial(window.click, 5)
            report(name, [window.time(act, area)[0] for _ in range(self.tries)])

        repeat("scroll the page by a screen", layout.page, "Next")
        window.point(layout.table_tab)
        window.time(window.click, layout.output)
        window.point(layout.output)
        window.settle()
        repeat("scroll the table by a notch", layout.output)
        window.point(layout.path)
        window.time(partial(window.press, "F11"), layout.output)
        left, top, *_ = layout.output
        steps = (left, top, left + 40, layout.path[1] - 26)
        repeat("step in", steps, "F11")
        repeat("step to the next record", steps, "Right")


def shows_page(window: Window, layout: Layout) -> bool:
    return window.pixels(layout.first_text) == layout.first_pixels


def around(edges: Edges) -> Edges:
    return (edges[0] - 2, edges[1] - 2, edges[2] + 2, edges[3] + 2)


def report(name: str, times: list[float]) -> None:
    print(
        f"  {name:30} {statistics.median(times):6.0f} ms median {max(times):6.0f} ms at worst of {len(times)}",
        flush=True,
    )


def idle(window: Window) -> None:
    # WebKit keeps its frame clock going for some seconds after it last painted.
    time.sleep(7)
    before = window.cpu()
    time.sleep(IDLE_SECONDS)
    print(f"  {'idle':30} {100 * (window.cpu() - before) / IDLE_SECONDS:6.1f} % of a core")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of wrapsmith-wizard")
    parser.add_argument("page", nargs="?", type=Path, help="a saved page [default: 600 rows]")
    parser.add_argument(
        "--click",
        action="append",
        default=[],
        metavar="TEXT",
        help="how a text on the first screen starts; once or twice [default: the middle one]",
    )
    parser.add_argument("--rows", type=int, default=10_000, help="of the long table")
    parser.add_argument("--tries", type=int, default=7)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, desktop() as display:
        folder, first_row = Path(scratch), ["Tree 7919", "4.5 m"]
        (folder / "list.dtd").write_text(DTD)
        short, long = folder / "600-rows.html", folder / f"{options.rows}-rows.html"
        short.write_text(table(600))
        long.write_text(table(options.rows))
        bench = Bench(str(Path(options.program).resolve()), display, folder, options.tries)
        given = (options.page.resolve(), options.click) if options.page else (short, first_row)
        for page, values in (given, (long, first_row)):
            print(f"{page.name}, {page.stat().st_size // 1000} kB", flush=True)
            layout = bench.survey(page, values[:2])
            with bench.started(page, layout) as window:
                bench.point_and_click(window, layout)
                if page == long:
                    bench.scroll_and_step(window, layout)
                    idle(window)


if __name__ == "__main__":
    main()
