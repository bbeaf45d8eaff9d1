"""A record lies within a few pages, so a long document is read in sections, and costs no more than its parts."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from extraction.document import Document, Span, normalised
from extraction.records.form import Form
from extraction.records.variants import are_variants
from extraction.text.passages import Passages
from extraction.text.sentences import sentence_ends
from extraction.text.tokens import LOWER, Batch

PASSAGES = 6  # to a section: some 2,500 tokens


class Link(NamedTuple):
    """A span's part in a record that a person drew or rejected."""

    span: Span
    record: int
    role: int | None  # a rejected record does not say


@dataclass(frozen=True, eq=False)
class Section:
    """Its spans count from its own start."""

    offset: int
    text: str
    language: str
    marked: Sequence[Span]
    suggested: Sequence[Span]
    rejected: Sequence[Span]
    drawn: Sequence[Link]
    refused: Sequence[Link]
    is_complete: bool  # it has no record but those drawn
    closed_labels: frozenset[str]  # it has no span of these but those marked

    @property
    def teaches(self) -> bool:
        return bool(self.is_complete or self.drawn or self.refused or self.rejected)

    @cached_property
    def batch(self) -> Batch:
        return Batch.of([self.text])

    @cached_property
    def sentences(self) -> np.ndarray:
        """The number of each token's."""
        return np.searchsorted(sentence_ends(self.text, self.language), self.batch.starts, side="right")

    @cached_property
    def aliases(self) -> list[Link]:
        """Spans that are marked but not linked, and are variants of a filler."""
        linked = {self.wording(own.span): own for own in self.drawn}
        return [
            link._replace(span=span)
            for span in self.marked
            if (own := self.wording(span)) not in linked
            for wording, link in linked.items()
            if span.label == link.span.label and are_variants(own, wording)
        ]

    @cached_property
    def repeats(self) -> list[Link]:
        """Wherever a filler's words stand, unless they fill several roles: who takes one post may leave another."""
        starts, ends = self.batch.starts.tolist(), self.batch.ends.tolist()
        words, roles = self.batch.attributes[:, LOWER], defaultdict[tuple[int, ...], dict[int | None, Link]](dict)
        for link, (first, end) in zip(self.drawn, self.tokens_under([own.span for own in self.drawn]), strict=True):
            roles[tuple(words[first:end].tolist())][link.role] = link
        return [
            link._replace(span=Span(starts[first], ends[first + len(phrase) - 1], link.span.label))
            for phrase, links in roles.items()
            if phrase and len(links) == 1
            for link in links.values()
            for first in np.flatnonzero(words == np.uint64(phrase[0]))
            if tuple(words[first : first + len(phrase)].tolist()) == phrase
        ]

    def wording(self, span: Span) -> str:
        return normalised(self.text[span.start : span.end])

    def tokens_under(self, spans: Sequence[Span]) -> list[tuple[int, int]]:
        starts, ends = np.array([span[:2] for span in spans], np.int32).reshape(-1, 2).T
        firsts, stops = self.batch.tokens_under(np.zeros_like(starts), starts, ends)
        return list(zip(firsts.tolist(), stops.tolist(), strict=True))


def sections_of(document: Document, form: Form, language: str) -> list[Section]:
    """A record that crosses from one to the next is two."""
    batch, labels = Batch.of([document.text]), frozenset[str]().union(*(role.labels for role in form.roles))
    starts = [0, *batch.starts[Passages.of(batch).firsts[PASSAGES::PASSAGES]].tolist()]
    ends = [*starts[1:], len(document.text)]

    def dealt(links: Iterable[Link]) -> dict[int, list[Link]]:
        hands = defaultdict(list)
        for (start, end, label, probability, *_), record, role in links:
            if end <= ends[own := bisect_right(starts, start) - 1]:
                hands[own].append(Link(Span(start - starts[own], end - starts[own], label, probability), record, role))
        return hands

    rejected = [span for span in document.rejected if span.label in labels]
    spans = [dealt(Link(span, 0, None) for span in own) for own in (document.spans, document.suggestions, rejected)]
    drawn, refused = dealt(_drawn(document, form)), dealt(_refused(document, form))
    types = document.complete_relations
    is_complete = document.state == "done" and (types is None or form.type in types)
    closed = frozenset(filter(document.is_complete_for, labels))
    sections = []
    for number, (start, end) in enumerate(zip(starts, ends, strict=True)):
        marked, suggested, rejected = ([link.span for link in own[number]] for own in spans)
        said = marked, suggested, rejected, drawn[number], refused[number]
        sections.append(Section(start, document.text[start:end], language, *said, is_complete, closed))
    return sections


def _drawn(document: Document, form: Form) -> Iterable[Link]:
    return (
        Link(document.spans[index], record, number)
        for record, relation in enumerate(document.relations)
        if relation.label == form.type
        for number, role in enumerate(form.roles)
        for index in relation.args.get(role.name, ())
        if document.spans[index].label in role.labels
    )


def _refused(document: Document, form: Form) -> Iterable[Link]:
    return (
        Link(Span(*place), record, None)
        for record, (type, places) in enumerate(document.rejected_relations)
        if type == form.type
        for place in places
    )
