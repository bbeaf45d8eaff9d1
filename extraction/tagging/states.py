"""Encoders' vectors as a tagger's features."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from extraction.batches import in_batches
from extraction.errors import InputError
from extraction.kernels import Floats
from extraction.text.pretrained import encoder_called
from extraction.text.tokens import Batch

STEPS = 24  # to a standard deviation, in one byte
LENGTH = 4  # of a typical vector, which sets how fast its weights learn beside the words'
_CHARACTERS = 100_000  # encoded at a time

States = NDArray[np.int8]


@dataclass(frozen=True, eq=False)
class Embedder:
    """Some encoders side by side, or none, with each dimension standardised."""

    models: tuple[str, ...]
    fingerprints: tuple[str, ...]
    centre: Floats
    spread: Floats

    @classmethod
    def of(cls, models: tuple[str, ...] = ()) -> "Embedder":
        return cls(models, (), np.empty(0, np.float32), np.empty(0, np.float32))

    @property
    def unit(self) -> float:
        """What one step of a state is worth."""
        return LENGTH / STEPS / max(len(self.centre), 1) ** 0.5

    def fitted_to(self, batch: Batch) -> "Embedder":
        """Once: the weights that are learned afterwards depend on it."""
        if self.fingerprints or not self.models:
            return self
        sample = self._vectors(next(in_batches(batch.texts, len, _CHARACTERS)))
        fingerprints = tuple(encoder_called(model).fingerprint for model in self.models)
        spread = sample.std(axis=0)
        # A handful of tokens says little about any one dimension.
        return replace(
            self, fingerprints=fingerprints, centre=sample.mean(axis=0), spread=spread + 0.05 * np.median(spread) + 1e-3
        )

    def states(self, batch: Batch) -> States:
        """(tokens, dimensions)"""
        for model, fingerprint in zip(self.models, self.fingerprints, strict=True):
            if encoder_called(model).fingerprint != fingerprint:
                raise InputError(f"The encoder {model} is not the one that this model was trained with.")
        states, done = np.empty((len(batch), len(self.centre)), np.int8), 0
        for texts in in_batches(batch.texts, len, _CHARACTERS) if self.models else ():
            vectors = (self._vectors(texts) - self.centre) * (STEPS / self.spread)
            states[done : (done := done + len(vectors))] = np.rint(vectors.clip(-127, 127))
        return states

    def _vectors(self, texts: list[str]) -> Floats:
        return np.hstack([encoder_called(model).vectors(texts) for model in self.models])
