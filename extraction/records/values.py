"""What might fill each role in a section. The mentions of one wording are pooled into a value."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from extraction.document import Span
from extraction.kernels import Floats
from extraction.overlaps import clear_of
from extraction.records.form import Form
from extraction.records.sections import Section
from extraction.records.spotting import runs

FAINTEST = 0.01  # the chance of a run that is still considered
MOST_RUNS = 1_000  # in a section, as every two are compared


class Mention(NamedTuple):
    span: Span
    first: int  # token
    end: int
    chance: float  # the role tagger's, of just these tokens
    inside: float  # and that they are in a filler, on average
    trust: float  # that it is a span of its label: 1 for a person's, and 0 where only the role tagger proposes it


@dataclass(frozen=True, eq=False)
class Value:
    role: int
    wording: str
    mentions: tuple[Mention, ...]  # the best first

    @cached_property
    def trust(self) -> float:
        return max(own.trust for own in self.mentions)

    @cached_property
    def chance(self) -> float:
        return max(own.chance for own in self.mentions)


def values_in(section: Section, form: Form, labels: Sequence[str], table: Floats) -> list[Value]:
    """`labels` has the one that each role gives to a span that is new."""
    pooled = defaultdict(list)
    for role, mention in _mentions(section, form, labels, table):
        if form.roles[role].allows(wording := section.wording(mention.span)):
            pooled[role, wording].append(mention)
    return [Value(*key, tuple(sorted(mentions, key=_rank))) for key, mentions in pooled.items()]


def _rank(mention: Mention) -> tuple[bool, float]:
    return mention.trust < 1, -mention.chance - mention.inside


def _mentions(section: Section, form: Form, labels: Sequence[str], table: Floats) -> Iterator[tuple[int, Mention]]:
    starts, ends = section.batch.starts.tolist(), section.batch.ends.tolist()
    proposed: list[dict[tuple[int, int], float]] = [{} for _ in form.roles]
    for number, first, end, chance in nlargest(MOST_RUNS, runs(table, FAINTEST), key=lambda run: run[-1]):
        proposed[number][first, end] = chance
    rejected, taken = {span.place for span in section.rejected}, {span[:2] for span in section.marked}
    sums = np.vstack([np.zeros(len(form.roles)), table.sum(axis=2).cumsum(axis=0, dtype=float)])
    for number, role in enumerate(form.roles):
        marked = [span._replace(probability=1.0) for span in section.marked if span.label in role.labels]
        guesses = [Span(starts[first], ends[end - 1], labels[number], 0) for first, end in proposed[number]]
        guesses += [span for span in section.suggested if span.label in role.labels]
        unjudged = (span for span in guesses if span[:2] not in taken and span.label not in section.closed_labels)
        spans = list(
            {span[:2]: span for span in clear_of(marked, unjudged) + marked if span.place not in rejected}.values()
        )
        for span, (first, end) in zip(spans, section.tokens_under(spans), strict=True):
            if first < end:
                inside = (sums[end, number] - sums[first, number]) / (end - first)
                yield (
                    number,
                    Mention(span, first, end, proposed[number].get((first, end), 0), inside, span.probability or 0),
                )


def overlaps_among(values: Sequence[Value]) -> np.ndarray:
    """(values, values): whether their best mentions do."""
    firsts, ends = np.array([value.mentions[0][1:3] for value in values]).reshape(-1, 2).T
    return (firsts[:, None] < ends) & (firsts < ends[:, None])
