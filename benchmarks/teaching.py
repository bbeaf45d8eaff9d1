"""What the benchmarks that teach a model have in common."""

import random
from collections.abc import Sequence

from extraction.document import Document, Span
from extraction.scoring.spans import Tally, overall
from extraction.tagging.kinds import kinds_of
from extraction.tagging.model import Model, Recipe
from extraction.text.pretrained import default_encoder, models_of

Predictions = list[tuple[Span, ...]]


def recipe_for(documents: Sequence[Document], language: str = "en") -> Recipe:
    """The default for a project with these documents' labels."""
    labels = sorted({span.label for document in documents for span in document.spans})
    return Recipe("crf", models_of(default_encoder(language)), kinds_of(labels))


def shuffled(documents: Sequence[Document], seed: int = 0) -> list[Document]:
    return random.Random(seed).sample(documents, len(documents))


def predictions(model: Model, test: Sequence[Document]) -> Predictions:
    return list(model.tag_all(document.text for document in test))


def f1(test: Sequence[Document], found: Predictions) -> float:
    tally = Tally.for_gold(test)
    for document, predicted in zip(test, found, strict=True):
        tally.add(document, predicted)
    return 100 * overall(tally.by_label().values()).f1
