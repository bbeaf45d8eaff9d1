"""Which of a page's marks belong together, and the elements that hold a list's records."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

from extraction.rules.wrappers.pages import Node, Page, Range

ALIKE = 0.7


class Key(NamedTuple):
    label: str
    role: str = ""


Record = dict[Key, list[Range]]


def marked_records(page: Page, type: str, roles: Mapping[str, str]) -> list[Record]:
    """Relations of this type, and the other spans in their order. `roles` has each label's usual one."""
    document, records, linked = page.document, list[Record](), set[int]()
    ranges = [page.range_of(span.start, span.end) for span in document.spans]
    for relation in (own for own in document.relations if own.label == type):
        records.append(defaultdict(list))
        for number, role in sorted((own, role) for role, fillers in relation.args.items() for own in fillers):
            linked.add(number)
            if value := ranges[number]:
                records[-1][Key(document.spans[number].label, role)].append(value)
    rest = [
        (value, Key(span.label, roles.get(span.label, "")))
        for number, (span, value) in enumerate(zip(document.spans, ranges, strict=True))
        if value and number not in linked
    ]
    if len(records) == 1 and not any(key in records[0] for _, key in rest):  # fields that the type has no role for
        return in_order([*rest, *((value, key) for key, own in records[0].items() for value in own)])
    if any(key.role == "" for _, key in rest):
        return in_order([*rest, *((value, key) for record in records for key, own in record.items() for value in own)])
    return sorted(filter(None, records + in_order(rest)), key=extent)


def in_order(values: Iterable[tuple[Range, Key]]) -> list[Record]:
    """A record ends where one of its fields comes round again."""
    records, last = list[Record](), None
    for value, key in sorted(values):
        if not records or (key in records[-1] and key != last):
            records.append({})
        records[-1].setdefault(last := key, []).append(value)
    return records


def extent(record: Record) -> Range:
    values = [value for own in record.values() for value in own]
    return min(values)[0], max(end for _, end in values)


def containers(page: Page, records: list[Record]) -> list[Node]:
    """One for each, if they are a list's. On an open sheet, one record is enough where others look like it."""
    nodes = [page.holder(*extent(own)) for own in records]
    if len(records) == 1:
        is_open = page.document.state != "done" and len(records[0]) > 1
        return [own for own in list(nodes[0].upwards())[:3] if is_open and _has_likes(page, own)][:1]
    depth = min(len(list(own.upwards())) for own in nodes)
    for found in [list(own.upwards())[-depth] for own in nodes], nodes:
        is_apart = all(one.end <= other.first for one, other in pairwise(found))
        if is_apart and len({own.tag for own in found}) == 1:
            return found
    return []


def _has_likes(page: Page, node: Node) -> bool:
    def inside(outer: Node) -> set[str]:
        return {own for own in page.symbols[outer.first + 1 : outer.end - 1] if own.startswith("</")}

    own = inside(node)
    others = (inside(other) for other in page.tagged(node.tag, node.parent or node) if other.parent is node.parent)
    return sum(len(own & other) >= ALIKE * len(own | other) for other in others) >= 3
