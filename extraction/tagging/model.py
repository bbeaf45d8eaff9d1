"""What makes a project's suggestions: a tagger, the names and terms that it knows, and honest probabilities."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any

import numpy as np

from extraction.batches import in_batches
from extraction.document import Document, Span
from extraction.errors import InputError
from extraction.kernels import Floats
from extraction.linking.tables.guide import Guide
from extraction.linking.tables.shelf import Shelf
from extraction.linking.tables.table import Table
from extraction.nesting import Layers, layers_in
from extraction.tagging import calibration
from extraction.tagging.alternatives import Alternative, alternatives_of
from extraction.tagging.calibration import Sign
from extraction.tagging.crf import Crf
from extraction.tagging.examples import Entry, Examples
from extraction.tagging.gazetteer import Gazetteer
from extraction.tagging.layered import Layered
from extraction.tagging.methods import DEFAULT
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
    tagger: Tagger | Layered
    names: Gazetteer
    terms: Gazetteer
    calibration: Floats
    guide: Guide | None = None  # from people's tables

    def __post_init__(self) -> None:
        if self.calibration.shape != calibration.WITH_WORDS.shape:
            raise ValueError("The calibration has another length.")

    @property
    def scheme(self) -> Scheme:
        return self.tagger.scheme.including([*self.names.scheme.labels, *self.terms.scheme.labels])

    @property
    def parts(self) -> tuple[Tagger, ...]:
        """A tagger for each layer."""
        return self.tagger.parts if isinstance(self.tagger, Layered) else (self.tagger,)

    @property
    def layers(self) -> Layers:
        return self.tagger.layers if isinstance(self.tagger, Layered) else {}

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

    def alternatives(self, texts: Iterable[str], most: int = 5) -> Iterator[list[Alternative]]:
        """Each text's best few segmentations, with their probabilities. The first is what `tag` suggests."""
        if most < 1:
            raise InputError("At least one segmentation must be asked for.")
        batches = map(Batch.of, in_batches(texts, len, BATCH_CHARACTERS))
        return (own for batch in batches for own in alternatives_of(self.opinion_of(batch), batch, most))

    def opinion_of(self, batch: Batch) -> Opinion:
        tagger, scheme = self.tagger, self.scheme
        general = tagger.general.scores(batch, tagger.scheme).argmax(axis=1).astype(np.int32)
        matches = np.vstack([self.names.find(batch, scheme, Sign.NAME), self.terms.find(batch, scheme, Sign.TERM)])
        layers = np.array([self.layers.get(label, 0) for label in scheme.labels], np.int32)
        opinion = Opinion(scheme, tagger.scores(batch), tagger.transitions, general, matches, self.calibration, layers)
        return self.guide.applied_to(opinion, batch) if self.guide else opinion

    def updated(self, new: Sequence[Document], replayed: Sequence[Document] = ()) -> "Model":
        """From these weights. It has learned the `replayed` sheets before, and they keep it from forgetting."""
        tagger, documents = self.tagger, [*new, *replayed]
        if any(own.spans or (tagger.scheme.labels and (own.rejected or own.state == "done")) for own in documents):
            tagger = tagger.trained_on(Examples.of(documents, tagger.scheme))
        return replace(self, tagger=tagger, names=self.names.including(new), terms=self.terms.judged_by(new))

    def with_tables(self, tables: Sequence[Table]) -> "Model":
        """These instead of its own, at once. How far to trust them is learned at the next training."""
        return replace(self, guide=Guide.of(Shelf.of(tables), self.guide) if _have_labels(tables) else None)

    def renamed(self, names: Mapping[str, str]) -> "Model":
        return _renamed(self, names)


def _have_labels(tables: Sequence[Table]) -> bool:
    return any(label for table in tables for label in table.labels)


def _renamed(value: Any, names: Mapping[str, str]) -> Any:
    """Labels stand only in fields called `labels`."""
    if isinstance(value, tuple):
        return tuple(_renamed(own, names) for own in value)
    if not is_dataclass(value) or isinstance(value, type):
        return value
    parts = {own.name: _renamed(getattr(value, own.name), names) for own in fields(value)}
    if "labels" in parts:
        parts["labels"] = tuple(names.get(label, label) for label in parts["labels"])
    return replace(value, **parts)


@dataclass(frozen=True, eq=False)
class Recipe:
    """All that a model is made from, apart from sheets."""

    tagger: str = DEFAULT
    encoders: tuple[str, ...] = ()
    kinds: Mapping[str, str] = field(default_factory=dict)  # what the pretrained tagger offers for each label
    terms: Gazetteer = field(default_factory=Gazetteer.empty)
    hints: Sequence[Document] = ()  # texts that a dictionary has marked, for labels that have few spans yet
    layers: Layers = field(default_factory=dict)  # that people have chosen; the rest follow from the spans
    entries: Sequence[Entry] = ()  # the terms, for a tagger that learns from their words
    raw: Sequence[Document] = ()  # unlabelled, for the HMM
    tables: Sequence[Table] = ()

    @property
    def prior(self) -> Floats:
        if self.tagger == "hmm":
            return calibration.WITH_HMM
        return calibration.WITH_ENCODER if self.encoders and self.tagger != "boundaries" else calibration.WITH_WORDS

    def trained_on(self, documents: Sequence[Document]) -> Model:
        """With no span to learn from, it has only what the pretrained tagger and the terms give it."""
        model = self._unguided(documents)
        if not _have_labels(self.tables):
            return model
        from extraction.linking.tables.weighing import guide_for  # here, as its optimiser is slow to import

        guide = guide_for(Shelf.of(self.tables), documents, lambda part: self._unguided(part).opinion_of)
        return replace(model, guide=guide)

    def _unguided(self, documents: Sequence[Document]) -> Model:
        if not (has_spans := any(document.spans for document in documents)) and not self.hints:
            return Model(
                Crf.untrained(self.encoders, self.kinds), Gazetteer.empty(), self.terms.judged_by(documents), self.prior
            )
        kind, given, layers = TAGGERS[self.tagger], (self.encoders, self.kinds), layers_in(documents, self.layers)
        untrained = Layered.of(kind, *given, layers) if layers else kind.untrained(*given)
        examples = replace(Examples.of([*documents, *self.hints, *self.raw], untrained.scheme), entries=self.entries)
        names = replace(Gazetteer.empty(), scheme=examples.scheme if has_spans else Scheme())
        if has_spans and not has_plenty(documents):
            names = names.including(documents) if self.hints else Gazetteer.of(examples)
        return Model(untrained.trained_on(examples), names, self.terms.judged_by(documents), self.prior)
