"""Grows a dictionary: a tagger learns from the texts that have its terms, and proposes what it finds in others."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from extraction.batches import in_batches
from extraction.document import Document, Span, normalised
from extraction.tagging.gazetteer import Gazetteer
from extraction.tagging.model import BATCH_CHARACTERS, Model, Recipe
from extraction.tagging.scheme import OUTSIDE
from extraction.text.phrases import context_of
from extraction.text.sentences import by_sentence
from extraction.text.tokens import Batch

EAGERNESS = 4.0  # a person looks at each proposal, so it is worth making doubtful ones
MOST_PROPOSALS = 100
HINTING = 3.5  # the eagerness for hints
HINTS_FROM, HINTS_ON, LONGEST_HINT = 3_000, 8_000, 600  # characters
_TERM, _REFUSED = "term", "refused"


class Proposal(NamedTuple):
    term: str
    example: tuple[str, str, str]


def finder(terms: Collection[str], refused: Collection[str]) -> Model:
    listed = Gazetteer.listed([*((term, _REFUSED) for term in refused), *((term, _TERM) for term in terms)])
    return Recipe(terms=listed).trained_on([])


def lessons(finder: Model, texts: Sequence[str]) -> Iterator[Document]:
    """The texts that have any of its terms. They are not done, as they may hold terms that are yet to be found."""
    for text, spans in zip(texts, finder.tag_all(texts), strict=True):
        if spans:
            marked, rejected = (
                tuple(Span(*own[:2], _TERM) for own in spans if own.label == label) for label in (_TERM, _REFUSED)
            )
            yield Document(text, spans=marked, rejected=rejected)


def sentences_with(
    terms: Gazetteer, labels: Collection[str], texts: Sequence[str], language: str
) -> Iterator[Document]:
    """The sentences that have terms of these labels, with those marked."""
    for text, spans in zip(texts, Recipe(terms=terms).trained_on([]).tag_all(texts), strict=True):
        if found := [span for span in spans if span.label in labels]:
            for start, end, own in by_sentence(text, found, language):
                if end - start <= LONGEST_HINT:
                    marked = tuple(Span(span.start - start, span.end - start, span.label) for span in own)
                    yield Document(text[start:end], spans=marked)


def hints(encoders: tuple[str, ...], sentences: Sequence[Document], others: Iterable[str]) -> list[Document]:
    """Texts marked by a tagger that has seen a few `sentences_with` terms. From more, it would learn only those."""
    if not (taught := next(in_batches(varied(sentences), lambda own: len(own.text), HINTS_FROM), [])):
        return []
    model, texts = Recipe("crf", encoders).trained_on(taught), [*(own.text for own in taught), *others]
    return [
        Document(
            text,
            spans=tuple(Span(*own.place) for own in spans),
            state="done",
            complete_labels=frozenset(model.scheme.labels),
        )
        for text, spans in zip(texts, _eagerly(model, texts, HINTING), strict=True)
    ]


def varied(lessons: Sequence[Document]) -> list[Document]:
    """In an order that gives every term a turn before any has a second."""
    turns = Counter[str]()

    def turn(lesson: Document) -> int:
        turns.update(terms := {normalised(lesson.text[own.start : own.end]) for own in lesson.spans + lesson.rejected})
        return min(turns[term] for term in terms)

    return sorted(lessons, key=turn)


def proposals(model: Model, known: Collection[str], texts: Sequence[str]) -> list[Proposal]:
    """Best first, without the `known` ones. The model has learned from the lessons."""
    found: dict[str, list[tuple[float, str, Span]]] = defaultdict(list)
    for text, spans in zip(texts, _eagerly(model, texts, EAGERNESS), strict=True):
        for span in spans:
            found[normalised(text[span.start : span.end])].append((span.probability or 0, text, span))
    new = [own for name, own in found.items() if name not in known and any(map(str.isalnum, name))]
    return [_proposal(own) for own in sorted(new, key=_promise, reverse=True)[:MOST_PROPOSALS]]


def _eagerly(model: Model, texts: Sequence[str], eagerness: float) -> Iterator[tuple[Span, ...]]:
    for group in in_batches(texts, len, BATCH_CHARACTERS):
        opinion = model.opinion_of(batch := Batch.of(group))
        opinion.scores[:, OUTSIDE] -= eagerness
        yield from replace(opinion, matches=opinion.matches[:0]).decode(batch)[0].by_text()


def _promise(occurrences: list[tuple[float, str, Span]]) -> float:
    """A term that recurs is worth more, but a common word must not win by its count alone."""
    return fmean(chance for chance, _, _ in occurrences) * len(occurrences) ** 0.15


def _proposal(occurrences: list[tuple[float, str, Span]]) -> Proposal:
    [(term, _)] = Counter(" ".join(text[span.start : span.end].split()) for _, text, span in occurrences).most_common(1)
    _, text, best = max(occurrences, key=lambda occurrence: occurrence[0])
    return Proposal(term, context_of(text, best.start, best.end, reach=50))
