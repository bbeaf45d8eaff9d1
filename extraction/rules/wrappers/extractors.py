"""The two ways to find a field's values: between delimiters, and along a path through the tree."""

from typing import NamedTuple

from extraction.rules.wrappers.pages import Node, Page, Range, Symbols


class Scope(NamedTuple):
    """A page, or the element around one record of a list."""

    page: Page
    node: Node


class Delimiters(NamedTuple):
    left: Symbols
    right: Symbols
    head: Symbols = ()  # nothing before it counts
    tail: Symbols = ()  # nor after it

    def values(self, scope: Scope) -> list[Range]:
        page, found, at, end = scope.page, list[Range](), scope.node.first, scope.node.end
        if (at := page.find(self.head, at, end)) < 0:
            return []
        last = tail if self.tail and (tail := page.find(self.tail, at, end)) >= 0 else end
        while (first := page.find(self.left, at, last)) >= 0:
            first += len(self.left)
            if (at := page.find(self.right, first, end)) < 0 or at > last:
                break
            found += filter(None, [page.trimmed(first, at)])
        return found

    def __str__(self) -> str:
        parts = {"from": self.head, "between": self.left, "and": self.right, "until": self.tail}
        return " ".join(f"{name} {_shown(own)}" for name, own in parts.items() if own)


class Step(NamedTuple):
    tag: str
    marks: frozenset[str]
    nth: int = 0  # any
    after: Symbols = ()  # the words before it, or before the row that it is in
    opening: Symbols = ()  # and its own first ones

    def takes(self, page: Page, node: Node) -> bool:
        return (
            node.tag == self.tag
            and self.marks <= node.marks
            and self.nth in (0, node.nth)
            and (not self.after or page.words_before(node.run, len(self.after)) == self.after)
            and (not self.opening or page.words_from(node.first, len(self.opening)) == self.opening)
        )

    def __str__(self) -> str:
        words = (f" {name} {_shown(own)}" for name, own in (("after", self.after), ("opening", self.opening)) if own)
        return "".join([self.tag, *sorted(self.marks), f"[{self.nth}]" if self.nth else "", *words])


Steps = tuple[Step, ...]  # from an element outwards


def nodes_at(steps: Steps, scope: Scope) -> list[Node]:
    return [node for node, _ in _walks(steps, scope)]


def _walks(steps: Steps, scope: Scope) -> list[tuple[Node, Node]]:
    """Each from its first step's element to its last one's. Many paths begin alike, so the page keeps them."""
    page = scope.page
    if (found := page.walks.get(key := (steps, scope.node))) is None:
        if len(steps) > 1:
            reached = [(node, last.parent) for node, last in _walks(steps[:-1], scope) if last.parent]
        elif steps[0] != (plain := Step(*steps[0][:2])):
            reached = _walks((plain,), scope)
        else:
            reached = [(own, own) for own in page.tagged(plain.tag, scope.node)]
        found = page.walks[key] = [own for own in reached if steps[-1].takes(page, own[1])]
    return found


class Path(NamedTuple):
    steps: Steps
    # Within the element, where a value is only a part of it.
    left: Symbols = ()
    right: Symbols = ()
    needs_left: bool = False
    separator: Symbols = ()

    def values(self, scope: Scope) -> list[Range]:
        page, found = scope.page, list[Range]()
        for node in nodes_at(self.steps, scope):
            if (at := page.find(self.left, node.first, node.end)) < 0 and self.needs_left:
                continue
            if not (value := page.trimmed(node.first if at < 0 else at + len(self.left), node.end)):
                continue
            first, end = value
            if self.right and (at := page.find(self.right, first, node.end)) >= 0:
                end = at
            while self.separator and (at := page.find(self.separator, first, end)) >= 0:
                found += filter(None, [page.trimmed(first, at)])
                first = at + len(self.separator)
            found += filter(None, [page.trimmed(first, end)])
        return list(dict.fromkeys(found))

    def __str__(self) -> str:
        parts = {"from": self.left, "up to": self.right, "split at": self.separator}
        return ", ".join([shown_path(self.steps), *(f"{name} {_shown(own)}" for name, own in parts.items() if own)])


Extractor = Delimiters | Path


def shown_path(steps: Steps) -> str:
    last = max((number for number, own in enumerate(steps) if own[2:] != (0, (), ())), default=0)
    shown = steps[: max(last + 1, 3)]
    return " > ".join(["…"] * (len(shown) < len(steps)) + [*map(str, reversed(shown))])


def _shown(symbols: Symbols) -> str:
    return "“" + " ".join(symbols).replace("\n", "↵") + "”"
