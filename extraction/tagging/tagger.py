"""The one interface of all taggers."""

from collections.abc import Mapping
from typing import Protocol, Self

from extraction.kernels import Floats
from extraction.tagging.boundaries import Boundaries
from extraction.tagging.crf import ChainCrf, Crf
from extraction.tagging.examples import Examples
from extraction.tagging.general import General
from extraction.tagging.hmm import Hmm
from extraction.tagging.memm import Memm
from extraction.tagging.scheme import Scheme
from extraction.tagging.semi_markov import SemiCrf
from extraction.tagging.window import Window
from extraction.text.tokens import Batch


class Tagger(Protocol):
    """An immutable model that scores tags. The shared lattice does the rest."""

    @property
    def scheme(self) -> Scheme: ...

    @property
    def general(self) -> General: ...

    @property
    def encoders(self) -> tuple[str, ...]:
        """The pretrained models that read a text before it can be scored."""

    @property
    def transitions(self) -> Floats:
        """(previous tag, next tag)"""

    def scores(self, batch: Batch) -> Floats:
        """(tokens, scheme.width)"""

    @classmethod
    def untrained(cls, encoders: tuple[str, ...] = (), kinds: Mapping[str, str] | None = None) -> Self: ...

    def trained_on(self, examples: Examples) -> Self:
        """A new model that starts from this one. The examples' scheme begins with its own."""


TAGGERS: dict[str, type[Tagger]] = {
    "crf": Crf,
    "chain": ChainCrf,
    "semi-crf": SemiCrf,
    "hmm": Hmm,
    "memm": Memm,
    "window": Window,
    "boundaries": Boundaries,
}
