"""A tagger on word features that learns from a slow one's output, and reads a hundred times as fast."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from extraction.document import Document, Span
from extraction.tagging import calibration
from extraction.tagging.model import Model, Recipe

FEWEST, MOST, SHARE = 100_000, 1_500_000, 0.1  # characters of the sample, and its share of the corpus
HELD_OUT_EVERY = 6
_FIRMNESS = np.full(len(calibration.WITH_WORDS), 10)


def sample_size(characters: int) -> int:
    return int(np.clip(SHARE * characters, FEWEST, MOST))


def taught(teacher: Model, texts: Sequence[str], sheets: Sequence[Document] = ()) -> tuple[Model, float]:
    """With its F1 against the teacher, on texts that it had not seen. `sheets` are people's."""
    labels, tagged = frozenset(teacher.scheme.labels), list(zip(texts, teacher.tag_all(texts), strict=True))
    lessons = [
        Document(text, spans=tuple(Span(*own.place) for own in spans), state="done", complete_labels=labels)
        for text, spans in tagged
    ]

    def trained_on(lessons: list[Document]) -> Model:
        return replace(Recipe("chain", layers=teacher.layers).trained_on([*sheets, *lessons]), terms=teacher.terms)

    held_out = tagged[::HELD_OUT_EVERY]
    trial = trained_on([own for number, own in enumerate(lessons) if number % HELD_OUT_EVERY])
    batches = list(trial.tag_in_batches(text for text, _ in held_out))
    found = (spans for own, _ in batches for spans in own.by_text())
    # A span is as likely as the teacher thinks it, if the teacher has it at all.
    chances = np.array(
        [
            theirs.get(span.place) or 0
            for (_, wanted), spans in zip(held_out, found, strict=True)
            for theirs in [{own.place: own.probability for own in wanted}]
            for span in spans
        ]
    )
    weights = calibration.fitted(calibration.WITH_WORDS, np.vstack([own for _, own in batches]), chances, _FIRMNESS)
    agreement = 2 * np.count_nonzero(chances) / max(len(chances) + sum(len(own) for _, own in held_out), 1)
    return replace(trained_on(lessons), calibration=weights), agreement
