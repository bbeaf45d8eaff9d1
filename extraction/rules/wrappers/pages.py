"""A page as a row of symbols, which are its tags and words, and as a tree."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from extraction.document import Document

_WORD = re.compile(r"\d+|[^\W\d]+|\S|\n")
_LISTING = re.compile(r" ?(\([^()]{1,30}\))? ?([,;&/]|,? ?and) ?")
_NUMBERED = re.compile(r"\d{3}")  # such ids and classes belong to one page or record

Symbols = tuple[str, ...]
Range = tuple[int, int]  # of symbols


@dataclass(eq=False, slots=True)
class Node:
    tag: str
    marks: frozenset[str]  # its #id and .classes
    parent: "Node | None"
    nth: int  # among its parent's children with this tag
    first: int  # the symbol that opens it
    run: int  # the same, of the first of a row of its kind, as in <a>Ada</a>, <a>Bo</a> and <a>Cy</a>
    end: int = 0  # and the one after that which closes it
    children: dict[str, "Node"] = field(default_factory=dict)  # the last with each tag

    def upwards(self) -> Iterator["Node"]:
        node: Node | None = self
        while node:
            yield node
            node = node.parent


class Page:
    def __init__(self, document: Document) -> None:
        self.document, self.root = document, Node("", frozenset(), None, 0, 0, 0)
        self.symbols, self._starts, self._ends, self.words = list[str](), list[int](), list[int](), list[int]()
        self.nodes, self._by_tag, self._read = [self.root], defaultdict[str, list[Node]](list), 0
        self.walks: dict[object, list[tuple[Node, Node]]] = {}  # a cache for `extractors.py`
        stack = [(self.root, len(document.text), -1, "")]
        for start, end, depth, selector in document.elements:
            while stack[-1][2] >= max(depth, 0):
                self._close(*stack.pop())
            self._read_to(start)
            parent, (tag, marks, name) = stack[-1][0], _parts(selector)
            previous, first = parent.children.get(tag), len(self.symbols)
            is_listed = (
                previous
                and previous.marks == marks
                and _LISTING.fullmatch(document.text, self._ends[previous.end - 1], start)
            )
            node = Node(
                tag,
                marks,
                parent,
                previous.nth + 1 if previous else 1,
                first,
                previous.run if previous and is_listed else first,
            )
            parent.children[tag] = node
            self.nodes.append(node)
            self._by_tag[tag].append(node)
            self._add(f"<{name}>", self._read)
            stack.append((node, end, depth, name))
        while stack:
            self._close(*stack.pop())
        self._codes = {symbol: chr(code) for code, symbol in enumerate(list(dict.fromkeys(self.symbols))[:0x10FFFF])}
        self._coded = "".join([self._codes.get(symbol, "\U0010ffff") for symbol in self.symbols])

    def _add(self, symbol: str, start: int, length: int = 0) -> None:
        self.symbols.append(symbol)
        self._starts.append(start)
        self._ends.append(start + length)

    def _read_to(self, offset: int) -> None:
        for word in _WORD.finditer(self.document.text, self._read, offset) if offset > self._read else ():
            if word[0] != "\n":
                self.words.append(len(self.symbols))
            self._add(word[0], word.start(), len(word[0]))
        self._read = max(self._read, offset)

    def _close(self, node: Node, end: int, depth: int, name: str) -> None:
        self._read_to(end)
        self._add(f"</{name}>", self._read)
        node.end = len(self.symbols)

    @cached_property
    def template(self) -> frozenset[tuple[object, ...]]:
        """What pages from one template have in common."""
        return frozenset((own.tag, own.marks, own.parent.tag, own.parent.marks) for own in self.nodes if own.parent)

    def find(self, symbols: Symbols, first: int, end: int) -> int:
        """Or -1."""
        try:
            return self._coded.find("".join(map(self._codes.__getitem__, symbols)), first, end)
        except KeyError:
            return -1

    def tagged(self, tag: str, scope: Node) -> list[Node]:
        nodes = self._by_tag.get(tag, [])
        return nodes[slice(*(bisect_left(nodes, at, key=lambda own: own.first) for at in (scope.first, scope.end)))]

    def trimmed(self, first: int, end: int) -> Range | None:
        """From its first word to its last."""
        low, high = bisect_left(self.words, first), bisect_left(self.words, end)
        return (self.words[low], self.words[high - 1] + 1) if low < high else None

    def core(self, value: Range) -> Range:
        """Without the signs at its edges, which people mark unevenly."""
        low, high = (bisect_left(self.words, own) for own in value)
        while low < high and not self.symbols[self.words[low]].isalnum():
            low += 1
        while low < high and not self.symbols[self.words[high - 1]].isalnum():
            high -= 1
        return (self.words[low], self.words[high - 1] + 1) if low < high else value

    def words_before(self, position: int, count: int) -> Symbols:
        place = bisect_left(self.words, position)
        return tuple(self.symbols[own] for own in self.words[max(place - count, 0) : place])

    def words_from(self, position: int, count: int) -> Symbols:
        place = bisect_left(self.words, position)
        return tuple(self.symbols[own] for own in self.words[place : place + count])

    def range_of(self, start: int, end: int) -> Range | None:
        return self.trimmed(bisect_right(self._ends, start), bisect_left(self._starts, end))

    def offsets(self, value: Range) -> tuple[int, int]:
        return self._starts[value[0]], self._ends[value[1] - 1]

    def text_of(self, value: Range) -> str:
        return self.document.text[slice(*self.offsets(value))]

    def holder(self, first: int, end: int) -> Node:
        """The innermost element around these symbols."""
        last = self.nodes[bisect_right(self.nodes, first, key=lambda own: own.first) - 1]
        return next(own for own in last.upwards() if own.end >= end)


@lru_cache(maxsize=10_000)
def _parts(selector: str) -> tuple[str, frozenset[str], str]:
    tag, *marks = re.split(r"(?=[#.])", selector)
    marks = [own for own in marks if not _NUMBERED.search(own)]
    return tag, frozenset(marks), "".join([tag, *sorted(marks)])
