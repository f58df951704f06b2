"""Runs `wrapsmith` on input past each limit, just below it, and of awkward shapes: see docs/limits.md.

Usage: limits.py PROGRAM [WORD...]. Words choose the cases whose names hold one of them. Each case has 1 GB of writable
memory, and fails if it takes over 10 seconds or ends otherwise than it should.
"""

import gzip
import os
import resource
import subprocess
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

MIB = 1 << 20
CAP_BYTES = 1_000_000_000
CAP_SECONDS = 10
FIRST = "all { text = //p }"
ROWS = "all { row in //tr[td] { cell = column('b') } }"
ITEMS = "all { item in //li { name = . } }"


@dataclass
class Case:
    name: str
    script: str
    page: Callable[[], str | bytes] = lambda: "<p>end"
    refusal: str = ""
    """Words of the message; none if the input must work."""
    served: str = ""
    """A path on the loopback server, in place of the page."""
    options: str = ""


def numbered(template: str, count: int) -> str:
    return "".join(map(template.format, range(count)))


def with_dtd(dtd: str, rules: str = FIRST) -> str:
    return f'schema """\n{dtd}\n<!ELEMENT all (text)> <!ELEMENT text (#PCDATA)>\n"""\n{rules}'


def entities(levels: int) -> str:
    """The last is 7 * 10 ** levels bytes long."""
    steps = (f'<!ENTITY % e{it + 1} "{f"%e{it};" * 10}">' for it in range(levels))
    return with_dtd('<!ENTITY % e0 "1234567">' + "".join(steps))


def wide_dtd(count: int, separator: str, sign: str) -> str:
    """Each of the many elements is read for each record."""
    model = separator.join(f"f{number}{sign}" for number in range(count))
    declarations = numbered("<!ELEMENT f{} (#PCDATA)>", count)
    dtd = f"<!ELEMENT all (item*)> <!ELEMENT item ({model})*> {declarations}"
    rules = numbered("f{} = .\n", count)
    return f'schema """{dtd}"""\nall {{ item in //li {{ {rules} }} }}'


def calling(argument: str, fields: str = "a") -> str:
    dtd = "<!ELEMENT all (text, a?, b?)> <!ELEMENT text (#PCDATA)>"
    dtd += " <!ELEMENT a (text, a?, b?)> <!ELEMENT b (text, a?, b?)>"
    calls = "".join(f"{it} = call self with n = {argument.format(it)}\n" for it in fields)
    return f'schema """{dtd}"""\nparam n = "1"\nstart "page"\nall {{ text = //p\n{calls}}}'


@cache
def gzip_bomb() -> bytes:
    """One member, since HTTP clients read no more. A flushed block of blanks can be repeated as it is."""
    packer = zlib.compressobj(9, wbits=31)
    first, block = (packer.compress(b" " * MIB) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + block * 1023 + packer.flush()


def refusals() -> Iterator[Case]:
    yield Case("nested 100,000 deep", FIRST, lambda: "<div>" * 100_000, "nested deeper")
    yield Case("JSON nested 100,000 deep", FIRST, lambda: "[" * 100_000, "nested deeper")
    yield Case("1 GB of gzip in a file", FIRST, gzip_bomb, "64 MiB")
    yield Case("1 GB of gzip over HTTP", FIRST, refusal="64 MiB", served="/bomb")
    yield Case("endless reply", FIRST, refusal="64 MiB", served="/flood")
    yield Case("dripping reply", FIRST, refusal="only drips", served="/drip")
    yield Case(
        "steady endless reply, --timeout 0.4",
        FIRST,
        refusal="has not ended",
        served="/stream",
        options="--timeout 0.4",
    )
    yield Case("entity bomb", entities(12), refusal="entities expand")
    yield Case("calls itself", calling("$n + 1"), refusal="calls nest")
    yield Case("calls itself twice", calling("concat($n, '{}')", "ab"), refusal="calls nest")
    yield Case("calls itself, doubling", calling("concat($n, $n)"), refusal="parameters are")
    yield Case("6,000,000 nodes", FIRST, lambda: "<p>x" * 3_000_000, "more nodes")
    yield Case("6,000,000 JSON values", FIRST, lambda: "[[]" + ",1" * 6_000_000 + "]", "limit")
    yield Case("5,001 attributes", FIRST, lambda: f"<p{numbered(' a{}', 5001)}>", "attributes")
    yield Case("1,500,000 records", ITEMS, lambda: "<li>x" * 1_500_000, "more records")
    yield Case(
        "5 GB of nested text",
        "all { text* = //div }",
        lambda: "<div>" * 4900 + "x" * MIB,
        "more text",
    )
    yield Case(
        "text that grows tenfold 20 times",
        "all { text = //p" + " => replace('.+', '$0$0$0$0$0$0$0$0$0$0')" * 20 + " }",
        refusal="more text",
    )
    yield Case("huge pattern", r"all { a = . => match('(\w{999}){999}') }", refusal="pattern")
    yield Case("deep, then long", FIRST, lambda: "<span>" * 4900 + "</x>" * 9_000_000, "untangled")
    yield Case(
        "formatting left open",
        FIRST,
        lambda: f"<p>{numbered('<b id={}>', 90)}" + "<p>x" * 1_000_000,
        "more nodes",
    )
    yield Case(
        "long formatting left open",
        FIRST,
        lambda: f"<p><b id={'x' * MIB}>" + "<p>x" * 100_000,
        "more text",
    )
    yield Case(
        "wide formatting",
        FIRST,
        lambda: numbered(f"<b id={{}}{numbered(' a{}', 4000)}>", 90) + "<b></b>" * 100_000,
        "untangled",
    )


def just_below() -> Iterator[Case]:
    yield Case("nested 4,990 deep", FIRST, lambda: "<div>" * 4990 + "<p>end")
    yield Case("64 MiB of text", FIRST, lambda: "<p>" + "word " * (64 * MIB // 5 - 1))
    yield Case(
        "64 MiB in Windows-1252",
        FIRST,
        lambda: ("<p>" + "Caf\xe9 " * 1000).encode("cp1252") * 13_400,
    )
    yield Case("64 MiB of gzip over HTTP", FIRST, served="/large")
    yield Case("4,999,000 nodes", FIRST, lambda: "<p>x" * 2_499_500)
    yield Case(
        "4,999,000 JSON nodes", "all { a = //p }", lambda: '{"p":[1' + ",1" * 2_499_000 + "]}"
    )
    yield Case("5,000 attributes, 990 times", FIRST, lambda: f"<p{numbered(' a{}', 5000)}>x" * 990)
    for form in ["xml", "json", "csv", "xlsx"]:
        options = f"--format {form}"
        yield Case(f"999,000 records as {form}", ITEMS, lambda: "<li>x" * 999_000, options=options)
    yield Case("63 MiB of values", "all { text* = //div }", lambda: "<div>" * 63 + "x" * MIB)
    yield Case("entities of 7.8 MB", entities(6))
    yield Case("64 calls deep", calling("($n + 1) => match('^([1-5]?.|6[0-5])$')"))
    yield Case("large pattern", r"all { a = //p => match('\w{1,300}') }")
    yield Case("deep and long", FIRST, lambda: "<div>" * 4900 + "<p>x" * 55_000)


def awkward() -> Iterator[Case]:
    yield Case("repeated attributes", FIRST, lambda: f"<p{numbered(' a{}', 4999) * 2000}>x")
    yield Case(
        "499,000 names",
        "all { a = //n7 }",
        lambda: "{" + numbered('"name-{0}":1,', 499_000) + '"n7":1}',
    )
    yield Case("misnested formatting", FIRST, lambda: "<b><a href=x><p>x</b></a></p>" * 300_000)
    yield Case("stray text in a table", FIRST, lambda: "<p>x<table>" + "y<tr>" * 1_000_000)
    yield Case("many references", FIRST, lambda: "<p>" + "&eacute;&x" * 3_000_000)
    yield Case(
        "colspan of 1,000",
        ROWS,
        lambda: "<table>" + "<tr><th>a<th colspan=99999>b<tr><td>1<td>2" * 200_000,
    )
    yield Case(
        "rowspan to the end",
        ROWS,
        lambda: (
            "<table><tr><th>b<th colspan=999>c<tr>" + "<td rowspan=0>1" * 900 + "<tr>" * 500_000
        ),
    )
    terms = "<dl>" + "<dt>a:<dd>b" * 100_000
    for rule in [
        "following-sibling::dd",
        "preceding-sibling::dd[1]",
        "preceding::dd[1]",
        "following::dd",
        "../dd[last()]",
        "count(../dd)",
        "../css('dd')",
        "heading()",
        "after('a:', ..)",
    ]:
        script = f"all {{ term in //dt {{ name = .\nother = {rule} }} }}"
        yield Case(f"100,000 siblings: {rule}", script, lambda: terms)
    yield Case("100,000 runs", "all { term in runs(//dt) { a = after('a:') } }", lambda: terms)
    yield Case("100,000 labels", 'all { a* = //dd annotation "a:" }', lambda: terms)
    yield Case(
        "100,000 siblings by CSS", "all { a* = css('dt ~ dd:nth-child(2n)') }", lambda: terms
    )
    yield Case("500,000 lines", "all { a* = lines(//p) }", lambda: "<p>" + "x<br>" * 500_000)
    for name in ["number", "date", "no-footnotes", "paragraphs", "html"]:
        script = f"all {{ a = //p => {name} => match('.')\nb = //i => {name} }}"
        ending = "field all/a" if name in ("number", "date") else ""
        yield Case(
            f"a long text: {name}", script, lambda: "<p>" + "1 [2] May, " * 1_000_000, ending
        )
    yield Case("sequence of 5,000", wide_dtd(5000, ",", "?"), lambda: "<li>x" * 100)
    yield Case("choice of 5,000", wide_dtd(5000, "|", ""), lambda: "<li>x" * 100)


class Site(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(404 if self.path == "/robots.txt" else 200)
        if self.path in ("/bomb", "/large"):
            self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        with suppress(OSError):
            if self.path == "/bomb":
                self.wfile.write(gzip_bomb())
            if self.path == "/large":
                self.wfile.write(gzip.compress(b"<p>x" + b" " * (64 * MIB - 11) + b"</html>", 1))
            while self.path == "/flood":
                self.wfile.write(b"<p>more" * 10_000)
            while self.path == "/drip":
                self.wfile.write(b"<p>more")
                time.sleep(1)
            while self.path == "/stream":
                self.wfile.write(b"<p>more" * 300)
                time.sleep(0.05)

    def log_message(self, format: str, *args: object) -> None:
        pass


def passes(program: str, case: Case, folder: Path, site: str) -> bool:
    page = case.page()
    (folder / "page").write_bytes(page.encode() if isinstance(page, str) else page)
    (folder / "case.wrap").write_text(case.script)
    source = site + case.served if case.served else "page"
    # `time` is asked for the peak, since a child of this large process would start with its peak.
    command = ["time", "-f", "%M", "-o", "peak", program, "run", "case.wrap", source, "-o", "out"]

    def cap() -> None:
        # Unlike RLIMIT_AS, this leaves out the addresses that allocators reserve and never use.
        resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (6 * CAP_SECONDS, 6 * CAP_SECONDS))

    start = time.perf_counter()
    ended = subprocess.run(
        command + case.options.split(),
        cwd=folder,
        env={**os.environ, "NO_PROXY": "*"},
        capture_output=True,
        text=True,
        preexec_fn=cap,
        check=False,
    )
    seconds = time.perf_counter() - start
    megabytes = int((folder / "peak").read_text().split()[-1]) * 1024 / 1e6
    is_right = ended.returncode in ((1, 3, 4) if case.refusal else (0,))
    is_right = is_right and case.refusal in ended.stderr
    result = "refused" if case.refusal else "works"
    if not is_right:
        result = f"FAILS with status {ended.returncode}: {ended.stderr[:200]!r}"
    elif seconds > CAP_SECONDS:
        result += ", but TOO SLOW"
    print(f"| {case.name} | {result} | {seconds:.2f} | {megabytes:.0f} |", flush=True)
    return is_right and seconds <= CAP_SECONDS


def main(program: str, words: list[str]) -> int:
    cases = [*refusals(), *just_below(), *awkward()]
    chosen = [case for case in cases if not words or any(word in case.name for word in words)]
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server, TemporaryDirectory() as folder:
        Thread(target=server.serve_forever, daemon=True).start()
        site = f"http://127.0.0.1:{server.server_port}"
        print("| Input | Result | Seconds | Peak MB |\n|---|---|--:|--:|")
        results = [passes(program, case, Path(folder), site) for case in chosen]
        server.shutdown()
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(str(Path(sys.argv[1]).resolve()), sys.argv[2:]))
