"""The one interface of all taggers."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol, Self

from extraction.batches import in_batches
from extraction.document import Document, Span
from extraction.kernels import Floats
from extraction.tagging.crf import Crf
from extraction.tagging.hmm import Hmm
from extraction.tagging.scheme import Found, Scheme
from extraction.text.pretrained import models_of
from extraction.text.tokens import Batch

BATCH_CHARACTERS = 30_000  # small enough for a batch's tables to stay in the processor's cache


class Tagger(Protocol):
    """An immutable model that scores tags. The shared lattice does the rest."""

    @property
    def scheme(self) -> Scheme: ...

    @property
    def transitions(self) -> Floats:
        """(previous tag, next tag)"""

    def scores(self, batch: Batch) -> Floats:
        """(tokens, scheme.width)"""

    @classmethod
    def untrained(cls, encoders: tuple[str, ...] = ()) -> Self: ...

    def trained_on(self, documents: Sequence[Document]) -> Self:
        """A new model that starts from this one."""


TAGGERS: dict[str, type[Tagger]] = {"crf": Crf, "hmm": Hmm}


def train(documents: Sequence[Document], model: str = "crf", encoder: str | None = None) -> Tagger:
    return TAGGERS[model].untrained(models_of(encoder)).trained_on(documents)


def find_spans(tagger: Tagger, batch: Batch, mask: Floats | None = None) -> Found:
    """`mask` is added to the scores: -inf rules a tag out."""
    scores = tagger.scores(batch)
    return tagger.scheme.decode(batch, scores if mask is None else scores + mask, tagger.transitions)


def tag_in_batches(tagger: Tagger, texts: Iterable[str]) -> Iterator[Found]:
    return (find_spans(tagger, Batch.of(group)) for group in in_batches(texts, len, BATCH_CHARACTERS))


def tag(tagger: Tagger, texts: Iterable[str]) -> Iterator[tuple[Span, ...]]:
    """Each text's suggested spans."""
    return (spans for found in tag_in_batches(tagger, texts) for spans in found.by_text())
