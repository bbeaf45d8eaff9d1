"""Chooses a field's extractors: those that make the fewest errors on the labelled records, and do best on the rest."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from extraction.rules.wrappers.extractors import Delimiters, Extractor, Path, Scope
from extraction.rules.wrappers.pages import Range
from extraction.rules.wrappers.proposing import Example, proposals

RIVALS, CLOSE = 2, 0.9  # extractors that differ from the best and are nearly as good
INEXACT = 0.95  # the trust in one that differs from the marks in signs
PROPOSED_FROM = 30  # examples


class Lesson(NamedTuple):
    scope: Scope
    values: list[Range]
    judged: Range  # where any other value is wrong
    wrong: frozenset[Range]  # wherever they are

    def errors(self, found: list[Range]) -> int:
        (first, end), core = self.judged, self.scope.page.core
        marked, cores = set(map(core, self.values)), set(map(core, found))
        wrong = sum(own in self.wrong or (core(own) not in marked and first <= own[0] < end) for own in found)
        return wrong + 3 * len(marked - cores)


class Look(NamedTuple):
    """What a field's values are like."""

    digits: tuple[float, float]  # the least and the most, as shares
    lengths: tuple[int, int]

    @classmethod
    def of(cls, values: Sequence[str]) -> "Look":
        digits, lengths = [*map(_digits, values)], [*map(len, values)]
        return cls((min(digits) - 0.4, max(digits) + 0.4), (min(lengths) // 12, 8 * max(lengths) + 60))

    def fits(self, value: str) -> bool:
        return self.lengths[0] <= len(value) <= self.lengths[1] and self.digits[0] <= _digits(value) <= self.digits[1]


class Choice(NamedTuple):
    extractors: tuple[Extractor, ...]  # each is tried where those before it find nothing
    rivals: tuple[Extractor, ...]
    errors: int
    tried: int

    def values(self, scope: Scope) -> list[Range]:
        return next(filter(None, (own.values(scope) for own in self.extractors)), [])


def choices_for(lessons: Sequence[Lesson], others: Sequence[Scope], look: Look) -> list[Choice]:
    """One, or one for each of the places that the field has in the template."""
    whole = _best(lessons, others, look)
    if whole and not whole.errors:
        return [whole]
    places, parts = defaultdict[object, set[tuple[int, Range]]](set), list[Choice]()
    for number, (scope, values, *_) in enumerate(lessons):
        for value in values:
            places[tuple((own.tag, own.marks) for own in scope.page.holder(*value).upwards())].add((number, value))
    for place in list(places.values())[:5] if len(places) > 1 else ():
        own = [
            lesson._replace(values=[value for value in lesson.values if (number, value) in place])
            for number, lesson in enumerate(lessons)
        ]
        parts += filter(None, [_best(own, others, look)])
    return parts if not whole or (parts and sum(own.errors for own in parts) < whole.errors) else [whole]


def _best(lessons: Sequence[Lesson], others: Sequence[Scope], look: Look) -> Choice | None:
    examples = [Example(own.scope, own.values) for own in lessons if own.values]
    trusts = proposals(examples[:: len(examples) // PROPOSED_FROM + 1])
    errors = {own: sum(lesson.errors(own.values(lesson.scope)) for lesson in lessons) for own in trusts}
    least, most = min(errors.values(), default=0), max(len(own.values) for own in lessons)
    if not errors or least >= 3 * sum(len(own.values) for own in lessons):
        return None
    is_partial = any(own.judged != (own.scope.node.first, own.scope.node.end) for own in lessons)

    @cache
    def fit(scope: Scope, values: tuple[Range, ...]) -> float:
        alike = sum(look.fits(scope.page.text_of(own)) for own in values[:50]) / max(len(values[:50]), 1)
        return alike * (1 if is_partial or len(values) <= 2 * most + 4 else 0.5)

    for own in (own for own in trusts if errors[own] == least):
        if not all(set(lesson.values) <= set(own.values(lesson.scope)) for lesson in lessons):
            trusts[own] *= INEXACT
    outputs, scores, bar = dict[Extractor, list[tuple[Range, ...]]](), dict[Extractor, float](), 0.0
    for own in sorted((own for own in trusts if errors[own] == least), key=lambda own: -trusts[own]):
        score, outputs[own] = trusts[own], []
        for scope in takewhile(lambda _: score >= bar, others):  # noqa: B023
            outputs[own].append(values := tuple(own.values(scope)))
            score -= trusts[own] * (1 - fit(scope, values)) / (1 + len(others))
        if score >= bar:
            scores[own], bar = score, max(bar, CLOSE * score)
    best, *rest = sorted(scores, key=lambda own: -scores[own])
    same = [best, *(own for own in rest if outputs[own] == outputs[best])]
    firsts = (next((own for own in same if isinstance(own, kind)), None) for kind in (Delimiters, Path))
    close = (own for own in reversed(rest) if scores[own] >= CLOSE * scores[best] and own not in same)
    rivals = sorted({str(outputs[own]): own for own in close}.values(), key=lambda own: -scores[own])
    return Choice(tuple(filter(None, firsts)), tuple(rivals[:RIVALS]), least, len(trusts))


def _digits(value: str) -> float:
    return sum(map(str.isdigit, value)) / (len(value) + 3)
