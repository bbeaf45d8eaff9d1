"""The extractors that a field's examples suggest, each with how far it is to be trusted on other pages."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice, pairwise, product, takewhile
from typing import NamedTuple

from extraction.rules.wrappers.extractors import Delimiters, Extractor, Path, Scope, Step, Steps
from extraction.rules.wrappers.pages import Node, Page, Range, Symbols

LONGEST, DEEPEST = 12, 10  # symbols in a delimiter; steps in a path
NAMED_STEPS = 4  # nearest to a value, which may be told apart by their words or their place
# A place among siblings shifts wherever a field is missing, and then gives a wrong value in place of none.
NAMED, BY_WORDS, BY_DELIMITERS, BY_PLACE = 1.005, 0.97, 0.95, 0.6


class Example(NamedTuple):
    scope: Scope
    values: list[Range]  # in order, and at least one


def proposals(examples: Sequence[Example]) -> dict[Extractor, float]:
    return dict(sorted([*_paths(examples), *_delimiters(examples)], key=lambda own: own[1]))


def common_steps(nodes: Sequence[Node], scopes: Sequence[Node]) -> list[tuple[Node, ...]]:
    """These nodes and their ancestors, for as long as all have one tag and are within their scopes."""

    def is_alike(level: tuple[Node, ...]) -> bool:
        is_within = all(own.parent and own.first >= scope.first for own, scope in zip(level, scopes, strict=True))
        return is_within and len({own.tag for own in level}) == 1

    return list(islice(takewhile(is_alike, zip(*(own.upwards() for own in nodes), strict=False)), DEEPEST))


def loosened(levels: list[tuple[Node, ...]]) -> Iterator[tuple[Steps, float]]:
    """The whole path that they share, then with fewer steps or marks."""
    steps = tuple(Step(own[0].tag, frozenset.intersection(*(node.marks for node in own))) for own in levels)
    for length in sorted({own for own in (1, 2, 3, 5, len(steps)) if own <= len(steps)}, reverse=True):
        trust = (
            1 if length == len(steps) else (0.99 if any(own.marks for own in steps[:length]) else 0.9) + length / 1_000
        )
        yield steps[:length], trust
        for marks in [*(frozenset([own]) for own in sorted(steps[0].marks)[:4]), frozenset[str]()]:
            if marks != steps[0].marks:
                yield (steps[0]._replace(marks=marks), *steps[1:length]), trust * (0.9 if marks else 0.5)


def _paths(examples: Sequence[Example]) -> Iterator[tuple[Path, float]]:
    placed = [(scope, value, scope.page.holder(*value)) for scope, values in examples for value in values]
    kinds = Counter((own.tag, own.marks) for *_, holder in placed for own in list(holder.upwards())[:2])
    for tag, marks in [*dict(kinds.most_common(4)), *dict.fromkeys((tag, frozenset[str]()) for tag, _ in kinds)]:
        found = [
            next((own for own in inner.upwards() if own.tag == tag and marks <= own.marks), None)
            for *_, inner in placed
        ]
        holders = [own for own in found if own]
        if len(holders) < len(placed) or not (levels := common_steps(holders, [own[0].node for own in placed])):
            continue
        pages = [scope.page for scope, *_ in placed]
        trims = dict.fromkeys(_trims(pages, holders, [value for _, value, _ in placed]))
        for (steps, trust), trim in product(loosened(levels), trims):
            trust *= 0.99 ** sum(map(bool, trim))
            yield Path(steps, *trim), trust
            for number, level in enumerate(levels[: min(len(steps), NAMED_STEPS)]):
                for step, share in _told_apart(steps[number], pages, level):
                    yield Path((*steps[:number], step, *steps[number + 1 :]), *trim), trust * share * 0.99**number
            places = [level[0].nth if len({own.nth for own in level}) == 1 else 0 for level in levels]
            if len(steps) == len(levels):
                yield (
                    Path(tuple(own._replace(nth=nth) for own, nth in zip(steps, places, strict=True)), *trim),
                    trust / 2,
                )


def _told_apart(step: Step, pages: list[Page], nodes: tuple[Node, ...]) -> Iterator[tuple[Step, float]]:
    placed = list(zip(pages, nodes, strict=True))
    after = _common_end(page.words_before(node.run, 3) for page, node in placed)
    opening = _common_start(page.words_from(node.first, 3) for page, node in placed)
    for length in range(1, 4):
        if length <= len(after):
            yield step._replace(after=after[-length:]), NAMED * _telling(after[-length:])
        if length <= len(opening):
            yield step._replace(opening=opening[:length]), BY_WORDS * _telling(opening[:length])
    if len({own.nth for own in nodes}) == 1:
        yield step._replace(nth=nodes[0].nth), BY_PLACE


def _telling(symbols: Symbols) -> float:
    """A colon alone may stand before any field."""
    return 1 if any(own[0].isalpha() for own in symbols) else 0.85


def _trims(
    pages: list[Page], holders: list[Node], values: list[Range]
) -> Iterator[tuple[Symbols, Symbols, bool, Symbols]]:
    before, after, between, count = [], [], [], 0
    for (page, holder), group in groupby(zip(pages, holders, values, strict=True), lambda own: own[:2]):
        own, count = [value for *_, value in group], count + 1
        between += [tuple(page.symbols[one[1] : other[0]]) for one, other in pairwise(own)]
        if page.trimmed(holder.first, own[0][0]):
            before.append(tuple(page.symbols[max(holder.first, own[0][0] - LONGEST) : own[0][0]]))
        if page.trimmed(own[-1][1], holder.end):
            after.append(tuple(page.symbols[own[-1][1] : min(holder.end, own[-1][1] + LONGEST)]))
    left, right = _past_signs([own[::-1] for own in before])[::-1], _past_signs(after)
    yield (), (), False, _common_start(between)
    lefts = dict.fromkeys(left[-length:] for length in (1, 2, 3, 5))
    for own_left, own_right in product(lefts, dict.fromkeys(right[:length] for length in (0, 1, 2))):
        yield own_left, own_right, len(before) == count, _common_start(between)


def _delimiters(examples: Sequence[Example]) -> Iterator[tuple[Delimiters, float]]:
    placed = [(page.symbols, node, *value) for (page, node), values in examples for value in values]
    left = _common_end(tuple(own[max(node.first, first - LONGEST) : first]) for own, node, first, _ in placed)
    right = _common_start(tuple(own[end : min(node.end, end + LONGEST)]) for own, node, _, end in placed)
    for length, reach in product(range(1, len(left) + 1), range(1, min(len(right), 2) + 1)):
        head, tail = _head_and_tail(examples, length)
        trust = BY_DELIMITERS * max(_telling(left[-length:]), any("." in own[1:] for own in left[-length:]))
        yield Delimiters(left[-length:], right[:reach]), trust
        yield Delimiters(left[-length:], right[:reach], head, tail), trust * 0.8


def _head_and_tail(examples: Sequence[Example], left: int) -> tuple[Symbols, Symbols]:
    """The tags that turn up for the first time just before the values, and just after them."""

    def newcomers(page: Page, first: int, end: int) -> list[str]:
        return [own for own in dict.fromkeys(page.symbols[first:end]) if len(own) > 2 and own[0] == "<"]

    heads = [newcomers(page, node.first, values[0][0] - left + 1)[::-1] for (page, node), values in examples]
    head, tails = _first_shared(heads), []
    for (page, node), values in examples:
        start = page.find(head, node.first, node.end)
        tails.append(newcomers(page, start, node.end)[len(newcomers(page, start, values[-1][1] + LONGEST // 3)) :])
    return head, _first_shared(tails)


def _first_shared(lists: list[list[str]]) -> Symbols:
    shared = set(lists[0]).intersection(*lists)
    return tuple(own for own in lists[0] if own in shared)[:1]


def _past_signs(rows: list[Symbols]) -> Symbols:
    """Their common start, though some may first have a sign that a person left out of a span, such as a full stop."""
    options = ([own[1:] if own[:1] == (sign,) else own for own in rows] for sign in ("", *".!?)("))
    return next(filter(None, map(_common_start, options)), ())


def _common_start(rows: Iterable[Symbols]) -> Symbols:
    return tuple(own[0] for own in takewhile(lambda own: len(set(own)) == 1, zip(*rows, strict=False)))


def _common_end(rows: Iterable[Symbols]) -> Symbols:
    return _common_start(own[::-1] for own in rows)[::-1]
