"""The benchmark's job on selectolax, with its lexbor parser."""

from collections.abc import Iterator

from peer import Record, clean, main
from selectolax.lexbor import LexborHTMLParser, LexborNode


def text(node: LexborNode | None) -> str:
    return clean(node.text()) if node else ""


def recipes(html: bytes) -> Iterator[Record]:
    for recipe in LexborHTMLParser(html).css("article.recipe"):
        times = (term.next for term in recipe.css("dt") if term.text() == "Total time:")
        yield {
            "title": text(recipe.css_first("h1")),
            "author": text(recipe.css_first("a[rel=author]")),
            "time": text(next(times, None)),
            "rating": text(recipe.css_first("span.rating")),
            "ingredient": [text(item) for item in recipe.css("ul.ingredients > li")],
            "step": [text(item) for item in recipe.css("ol.steps > li")],
        }


def cases(html: bytes) -> Iterator[Record]:
    for row in LexborHTMLParser(html).css("#docket > tbody > tr"):
        number, case, filed, court, outcome, _ = row.iter()
        link = next(case.iter())
        yield {
            "number": text(number),
            "title": text(link),
            "link": link.attributes["href"] or "",
            "filed": text(filed),
            "court": text(court),
            "outcome": text(outcome),
        }


if __name__ == "__main__":
    main({"recipes": recipes, "cases": cases})
