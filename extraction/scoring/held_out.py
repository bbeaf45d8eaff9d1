"""Scores from cross-validation: each document is tagged by a model that never saw its text."""

from collections.abc import Iterator, Sequence
from zlib import crc32

from extraction.document import Document
from extraction.scoring.spans import Tally
from extraction.tagging.tagger import tag, train

FOLDS = 5
FEWEST_DOCUMENTS = 5
ENOUGH_SPANS = 2_000  # further folds would narrow the error by too little to be worth their time


def cross_validate(documents: Sequence[Document], model: str) -> Iterator[Tally]:
    """Yields the running tally after each fold, and nothing if too few documents are done."""
    texts = sorted({each.text for each in documents if each.state == "done"}, key=lambda text: crc32(text.encode()))
    if len(texts) < FEWEST_DOCUMENTS:
        return
    tally = Tally.for_gold(documents)
    for fold in range(FOLDS):
        held_out = set(texts[fold::FOLDS])
        training = [document for document in documents if document.text not in held_out]
        test = [document for document in documents if document.text in held_out]
        can_learn = any(document.spans for document in training)
        predictions = tag(train(training, model), (each.text for each in test)) if can_learn else [()] * len(test)
        for document, predicted in zip(test, predictions, strict=True):
            tally.add(document, predicted)
        yield tally
        if tally.gold.total() >= ENOUGH_SPANS:
            return
