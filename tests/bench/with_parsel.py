"""The benchmark's job on parsel.

Each query costs parsel a compilation and a wrapper for each result. So, as a script tuned for
speed would, this one reads cells and text straight from the lxml elements beneath.
"""

from collections.abc import Iterator
from typing import Any

from parsel import Selector
from peer import Record, clean, main


def text(element: Any) -> str:
    return clean(element.text_content())


def texts(within: Selector, path: str) -> list[str]:
    return [text(found.root) for found in within.xpath(path)]


def first(within: Selector, path: str) -> str:
    return next(iter(texts(within, path)), "")


def recipes(html: bytes) -> Iterator[Record]:
    for recipe in Selector(body=html, type="html").css("article.recipe"):
        yield {
            "title": first(recipe, ".//h1"),
            "author": first(recipe, ".//a[@rel='author']"),
            "time": first(recipe, ".//dt[.='Total time:']/following-sibling::dd[1]"),
            "rating": first(recipe, ".//span[@class='rating']"),
            "ingredient": texts(recipe, ".//ul[@class='ingredients']/li"),
            "step": texts(recipe, ".//ol[@class='steps']/li"),
        }


def cases(html: bytes) -> Iterator[Record]:
    for row in Selector(body=html, type="html").xpath("//table[@id='docket']/tbody/tr"):
        number, case, filed, court, outcome, _ = row.root
        link = case[0]
        yield {
            "number": text(number),
            "title": text(link),
            "link": link.get("href"),
            "filed": text(filed),
            "court": text(court),
            "outcome": text(outcome),
        }


if __name__ == "__main__":
    main({"recipes": recipes, "cases": cases})
