"""Evaluates XPath expressions with libxml2.

Reads a JSON array of {"xml", "cases": [[context, expression], ...]} from standard input and
prints one array with every result. A node is its number in document order, attributes included.
"""

import json
import sys
from typing import Any

from lxml import etree  # type: ignore

Key = tuple[Any, str]


def keys_in_order(node: Any) -> list[Key]:
    keys = [(node, "")]
    if isinstance(node.tag, str):
        keys += [(node, f"@{name}") for name in node.attrib]
        if node.text:
            keys.append((node, "text"))
    for child in node:
        keys += keys_in_order(child)
    if node.tail:
        keys.append((node, "tail"))
    return keys


def key_of(node: Any) -> Key:
    if not isinstance(node, str):
        return (node, "")
    text: Any = node
    if text.is_attribute:
        return (text.getparent(), f"@{text.attrname}")
    return (text.getparent(), "tail" if text.is_tail else "text")


def evaluate(context: Any, expression: str, numbers: dict[Key, int]) -> object:
    # The brackets turn off a shortcut for plain paths, which leaves the context out of `.//.`.
    result = context.xpath(f"({expression})")
    if isinstance(result, float):
        return {"number": repr(result)}
    if not isinstance(result, list):
        return result
    # lxml leaves the document node out of its lists.
    document = [0] if context.xpath(f"count({expression})") > len(result) else []
    return document + sorted(numbers[key_of(node)] for node in result)


def main() -> None:
    results = []
    for page in json.load(sys.stdin.buffer):
        keys = keys_in_order(etree.fromstring(page["xml"]))
        numbers = {key: number for number, key in enumerate(keys, start=1)}
        for context, expression in page["cases"]:
            results.append(evaluate(keys[context - 1][0], expression, numbers))
    json.dump(results, sys.stdout)


if __name__ == "__main__":
    main()
