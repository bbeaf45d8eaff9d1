"""Cross-validation: each done document is tagged by a model that never saw its text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple
from zlib import crc32

import numpy as np

from extraction.batches import in_batches
from extraction.document import Document, Span
from extraction.errors import NotEnoughLabels
from extraction.kernels import Flags, Floats
from extraction.overlaps import clear_of
from extraction.tagging import calibration
from extraction.tagging.model import BATCH_CHARACTERS, Model, Recipe, has_plenty
from extraction.text.tokens import Batch

FOLDS = 5
FEWEST_DOCUMENTS = 5
ENOUGH_SPANS = 2_000  # further folds would narrow the error by too little to be worth their time


class Trial(NamedTuple):
    """A model's answer for one done document, in the labels that the document is complete for."""

    document: Document
    spans: list[Span]
    evidence: Floats  # for each of them
    is_right: Flags
    strays: list[Span]  # people's spans where it sees none, each with the chance that there is none


class Fold(NamedTuple):
    training: list[Document]  # in an arbitrary order, so that its beginning is a fair sample
    test: list[Document]


def folds_of(documents: Sequence[Document]) -> list[Fold]:
    """None, if too few are done."""
    shuffled = sorted(documents, key=lambda document: crc32(document.text.encode()))
    texts = list(dict.fromkeys(document.text for document in shuffled if document.state == "done"))
    held = [set(texts[fold::FOLDS]) for fold in range(FOLDS if len(texts) >= FEWEST_DOCUMENTS else 0)]
    return [
        Fold(
            [document for document in shuffled if document.text not in own],
            [document for document in shuffled if document.text in own and document.state == "done"],
        )
        for own in held
    ]


def trials_of(model: Model, documents: Sequence[Document]) -> Iterator[Trial]:
    for group in in_batches(documents, lambda document: len(document.text), BATCH_CHARACTERS):
        opinion = model.opinion_of(batch := Batch.of([document.text for document in group]))
        found, evidence = opinion.decode(batch)
        own_evidence, emptiness = np.split(evidence, found.first_spans[1:-1]), opinion.emptiness()
        for text, (document, spans, rows) in enumerate(zip(group, found.by_text(), own_evidence, strict=True)):
            judged = [number for number, span in enumerate(spans) if document.is_complete_for(span.label)]
            right = {span.place for span in document.spans}
            is_right = np.array([spans[number].place in right for number in judged], np.bool_)
            unseen = [span for span in clear_of(spans, document.spans) if span.label in model.tagger.scheme.labels]
            ranges = batch.tokens_under(*np.array([(text, *span[:2]) for span in unseen], np.int32).reshape(-1, 3).T)
            strays = [
                span._replace(probability=float(emptiness[first:end].min(initial=1)))
                for span, first, end in zip(unseen, *ranges, strict=True)
            ]
            yield Trial(document, [spans[number] for number in judged], rows[judged], is_right, strays)


def guesses(documents: Sequence[Document]) -> list[tuple[Span, ...]]:
    """For each done document, what a tagger on word features finds that has not seen it."""
    found = dict[str, tuple[Span, ...]]()
    for training, test in folds_of(documents):
        texts = [own.text for own in test]
        found |= zip(texts, Recipe().trained_on(training).tag_all(texts), strict=True)
    return [found.get(own.text, ()) for own in documents]


def calibration_from(prior: Floats, trials: Sequence[Trial]) -> Floats:
    if not trials:
        return prior
    evidence, is_right = np.vstack([own.evidence for own in trials]), np.concatenate([own.is_right for own in trials])
    return calibration.fitted(prior, evidence, is_right)


def train(documents: Sequence[Document], recipe: Recipe) -> Model:
    """With probabilities that are fitted to held-out documents."""
    if not any(document.spans for document in documents):
        raise NotEnoughLabels
    model, trials = recipe.trained_on(documents), list[Trial]()
    if recipe.prior is calibration.WITH_WORDS and has_plenty(documents):
        return replace(model, calibration=calibration.WITH_PLENTY)
    for training, test in folds_of(documents):
        trials += trials_of(recipe.trained_on(training), test)
        if sum(len(own.spans) for own in trials) >= ENOUGH_SPANS:
            break
    return replace(model, calibration=calibration_from(recipe.prior, trials))
