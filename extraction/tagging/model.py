"""What makes a project's suggestions: a tagger, the names and terms that it knows, and honest probabilities."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from extraction.batches import in_batches
from extraction.document import Document, Span
from extraction.kernels import Floats
from extraction.tagging import calibration
from extraction.tagging.calibration import Sign
from extraction.tagging.crf import Crf
from extraction.tagging.examples import Examples
from extraction.tagging.gazetteer import Gazetteer
from extraction.tagging.opinion import Opinion
from extraction.tagging.scheme import Found, Scheme
from extraction.tagging.tagger import TAGGERS, Tagger
from extraction.text.tokens import Batch

BATCH_CHARACTERS = 30_000  # small enough for a batch's tables to stay in the processor's cache
LESSON_CHARACTERS = 30_000  # an update learns from at most this much that is new, and this much again as a replay
PLENTY_OF_SPANS = 50_000


def has_plenty(documents: Sequence[Document]) -> bool:
    """A tagger that has learned from so many spans knows its own chances, and does better than a list of names."""
    return sum(len(document.spans) for document in documents) >= PLENTY_OF_SPANS


@dataclass(frozen=True, eq=False)
class Model:
    tagger: Tagger
    names: Gazetteer
    terms: Gazetteer
    calibration: Floats

    def __post_init__(self) -> None:
        if self.calibration.shape != calibration.WITH_WORDS.shape:
            raise ValueError("The calibration has another length.")

    @property
    def scheme(self) -> Scheme:
        return self.tagger.scheme.including([*self.names.scheme.labels, *self.terms.scheme.labels])

    @property
    def has_learned(self) -> bool:
        """From a person's span."""
        return bool(self.names.scheme.labels)

    def tag(self, text: str) -> tuple[Span, ...]:
        """Each span has `start`, `end`, `label`, `probability` and `reason`."""
        return next(self.tag_all([text]))

    def tag_all(self, texts: Iterable[str]) -> Iterator[tuple[Span, ...]]:
        return (spans for found, _ in self.tag_in_batches(texts) for spans in found.by_text())

    def tag_in_batches(self, texts: Iterable[str]) -> Iterator[tuple[Found, Floats]]:
        """With the evidence for each span."""
        batches = map(Batch.of, in_batches(texts, len, BATCH_CHARACTERS))
        return (self.opinion_of(batch).decode(batch) for batch in batches)

    def opinion_of(self, batch: Batch) -> Opinion:
        tagger, scheme = self.tagger, self.scheme
        general = tagger.general.scores(batch, tagger.scheme).argmax(axis=1).astype(np.int32)
        matches = np.vstack([self.names.find(batch, scheme, Sign.NAME), self.terms.find(batch, scheme, Sign.TERM)])
        return Opinion(scheme, tagger.scores(batch), tagger.transitions, general, matches, self.calibration)

    def updated(self, new: Sequence[Document], replayed: Sequence[Document] = ()) -> "Model":
        """From these weights. It has learned the `replayed` sheets before, and they keep it from forgetting."""
        tagger, documents = self.tagger, [*new, *replayed]
        if any(own.spans or (tagger.scheme.labels and (own.rejected or own.state == "done")) for own in documents):
            tagger = tagger.trained_on(Examples.of(documents, tagger.scheme))
        return replace(self, tagger=tagger, names=self.names.including(new), terms=self.terms.judged_by(new))

    def renamed(self, names: Mapping[str, str]) -> "Model":
        def rename(part: Any) -> Any:
            return replace(part, scheme=Scheme(tuple(names[label] for label in part.scheme.labels)))

        tagger = rename(self.tagger)
        if isinstance(tagger, Crf):
            labels = tuple(names[label] for label in tagger.general.labels)
            tagger = replace(tagger, general=replace(tagger.general, labels=labels))
        return Model(tagger, rename(self.names), rename(self.terms), self.calibration)


@dataclass(frozen=True, eq=False)
class Recipe:
    """All that a model is made from, apart from sheets."""

    tagger: str = "crf"
    encoders: tuple[str, ...] = ()
    kinds: Mapping[str, str] = field(default_factory=dict)  # what the pretrained tagger offers for each label
    terms: Gazetteer = field(default_factory=Gazetteer.empty)
    hints: Sequence[Document] = ()  # texts that a dictionary has marked, for labels that have few spans yet

    @property
    def prior(self) -> Floats:
        if self.tagger == "hmm":
            return calibration.WITH_HMM
        return calibration.WITH_ENCODER if self.encoders else calibration.WITH_WORDS

    def trained_on(self, documents: Sequence[Document]) -> Model:
        """With no span to learn from, it has only what the pretrained tagger and the terms give it."""
        if not (has_spans := any(document.spans for document in documents)) and not self.hints:
            return Model(
                Crf.untrained(self.encoders, self.kinds), Gazetteer.empty(), self.terms.judged_by(documents), self.prior
            )
        untrained = TAGGERS[self.tagger].untrained(self.encoders, self.kinds)
        examples = Examples.of([*documents, *self.hints], untrained.scheme)
        names = replace(Gazetteer.empty(), scheme=examples.scheme if has_spans else Scheme())
        if has_spans and not has_plenty(documents):
            names = names.including(documents) if self.hints else Gazetteer.of(examples)
        return Model(untrained.trained_on(examples), names, self.terms.judged_by(documents), self.prior)
