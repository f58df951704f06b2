"""Brings a copy of a source's records up to date by a delta, with no Wrapsmith at hand.

Usage: refresh.py COPY.xml DELTA.xml. It prints the new copy.
"""

import sys
from xml.etree import ElementTree

ID = "{urn:wrapsmith:watch}id"


def refresh(copy: ElementTree.Element, delta: ElementTree.Element) -> None:
    records = {record.attrib[ID]: record for record in copy}
    order = list(records)
    for change in delta:
        number = change.attrib["id"]
        if change.tag in ("delete", "move"):
            order.remove(number)
        if change.tag in ("insert", "update"):
            records[number] = change[0] if change.tag == "insert" else change[-1][0]
            records[number].set(ID, number)
    arrivals = [change for change in delta if change.tag in ("insert", "move")]
    for change in sorted(arrivals, key=lambda change: int(change.attrib["to"])):
        order.insert(int(change.attrib["to"]) - 1, change.attrib["id"])
    copy[:] = [records[number] for number in order]


if __name__ == "__main__":
    old, changes = (ElementTree.parse(name).getroot() for name in sys.argv[1:3])
    refresh(old, changes)
    ElementTree.register_namespace("watch", "urn:wrapsmith:watch")
    ElementTree.dump(old)
