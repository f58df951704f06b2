"""Generates the benchmark's pages, the same on every run."""

import json
import random
from collections.abc import Callable
from dataclasses import dataclass

SYLLABLES = ["ba", "ker", "mo", "lin", "ta", "ré", "son", "vi", "al", "dor", "en", "pu"]
WORDS = [first + second for first in SYLLABLES for second in ["", *SYLLABLES]]
CASES_PER_PAGE = 200


@dataclass(frozen=True)
class Kind:
    """A kind of page. Its DTD has the same name."""

    name: str
    pages: int
    generate: Callable[[random.Random], str]


def words(rng: random.Random, least: int, most: int) -> str:
    return " ".join(rng.choices(WORDS, k=rng.randint(least, most)))


def links(count: int) -> str:
    """A menu, which is the same on every page of a site."""
    rng = random.Random(count)
    items = "".join(
        f'<li class="nav-item nav-item--{n % 5}"><a class="nav-link" data-track="menu:{n}" '
        f'href="/topics/{rng.randrange(10**6)}">{words(rng, 1, 3)}</a></li>\n'
        for n in range(count)
    )
    return f'<nav><ul class="menu">\n{items}</ul></nav>'


def script(rng: random.Random, functions: int) -> str:
    code = "".join(
        f"function f{n}(e,t){{for(var i=0;i<e.length&&t>{rng.randrange(99)};i++)"
        f'e[i].innerHTML="<b>{words(rng, 2, 9)}</b>";return t}}'
        for n in range(functions)
    )
    return f"<script>{code}</script>\n"


def state(rng: random.Random, entries: int) -> str:
    data = [{"id": rng.randrange(10**9), "text": words(rng, 10, 40)} for _ in range(entries)]
    return f'<script type="application/json">{json.dumps(data, ensure_ascii=False)}</script>\n'


def document(rng: random.Random, head: str, body: str, menu: int) -> str:
    return (
        f'<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">\n'
        f"<title>{words(rng, 3, 6)}</title>\n{head}</head>\n"
        f"<body><header>{links(menu)}</header>\n<main>{body}</main>\n"
        f"<footer>{links(menu // 2)}</footer></body></html>\n"
    )


def recipe_page(rng: random.Random) -> str:
    style = "".join(f".c{n}{{margin:{n % 9}px;color:#{n:06x}}}" for n in range(600))
    head = f"<style>{style}</style>\n" + "".join(script(rng, 90) for _ in range(10))
    ingredients = "".join(
        f"<li><span>{rng.randint(1, 500)}&nbsp;g</span>\n  {words(rng, 1, 4)}</li>\n"
        for _ in range(rng.randint(6, 16))
    )
    steps = "".join(f"<li><p>{words(rng, 15, 50)}.</p></li>\n" for _ in range(rng.randint(4, 10)))
    rating = f'<span class="rating">{rng.uniform(1, 5):.1f}</span>' if rng.random() < 0.8 else ""
    comments = "".join(
        f'<div class="comment"><img src="/faces/{n}.png" alt="" loading="lazy">'
        f"<b>{words(rng, 2, 2)}</b><p>{words(rng, 10, 60)}</p></div>\n"
        for n in range(40)
    )
    body = (
        f'<article class="recipe wide"><h1>{words(rng, 2, 4)} &amp; {words(rng, 1, 2)}</h1>\n'
        f'<p>By <a rel="author" href="/cooks/{rng.randrange(999)}">{words(rng, 2, 2)}</a> {rating}</p>\n'
        f"<dl><dt>Serves:</dt><dd>{rng.randint(1, 8)}</dd>"
        f"<dt>Total time:</dt><dd>{rng.randint(5, 180)} min</dd></dl>\n"
        f'<ul class="ingredients">{ingredients}</ul><ol class="steps">{steps}</ol></article>\n'
        f"<section>{comments}</section>{state(rng, 400)}"
    )
    return document(rng, head, body, menu=160)


def case_row(rng: random.Random, index: int) -> str:
    number = f"{rng.randint(10, 29)}-{rng.randrange(10**5):05}"
    cells = [
        number,
        f'<a href="/opinions/{number}.pdf">{words(rng, 1, 3)} <i>v.</i> {words(rng, 1, 4)}</a>',
        f"<time>{rng.randint(2010, 2029)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}</time>",
        words(rng, 2, 3),
        rng.choice(["Affirmed", "Reversed", "Dismissed", "Vacated &amp; remanded", "&nbsp;"]),
        f'<span class="note">{words(rng, 0, 12)}</span>',
    ]
    row = "".join(
        f'  <td class="field c{n}">\n    {cell}\n  </td>\n' for n, cell in enumerate(cells)
    )
    return f'<tr class="{"odd" if index % 2 else "even"}">\n{row}</tr>\n'


def cases_page(rng: random.Random, count: int = CASES_PER_PAGE) -> str:
    titles = ["Number", "Case", "Filed", "Court", "Outcome", "Notes"]
    headings = "".join(f'<th scope="col">{title}</th>' for title in titles)
    rows = "".join(case_row(rng, index) for index in range(count))
    table = (
        f'<table id="docket"><thead><tr>{headings}</tr></thead>\n<tbody>\n{rows}</tbody></table>'
    )
    return document(rng, script(rng, 20), f"<h1>Opinions</h1>\n{table}", menu=60)


KINDS = [
    Kind("recipes", 1500, recipe_page),
    Kind("cases", 600, cases_page),
]
