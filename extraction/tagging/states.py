"""Encoders' vectors as a tagger's features."""

from dataclasses import dataclass, replace
from tempfile import TemporaryFile

import numpy as np
from numpy.typing import NDArray

from extraction.errors import InputError
from extraction.kernels import Flags, Floats, kernel
from extraction.text.casing import is_caseless
from extraction.text.passages import Passages
from extraction.text.pretrained import encoder_called
from extraction.text.tokens import Batch
from extraction.text.vectors import vectors_of

STEPS = 24  # to a standard deviation, in one byte
LENGTH = 4  # of a typical vector, which sets how fast its weights learn beside the words'
_SAMPLE = 8_000  # tokens
_IN_MEMORY = 700_000_000  # bytes; more go to a file, which the system can page out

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

    def fitted_to(self, batch: Batch, wanted: Flags) -> "Embedder":
        """Once: the weights that are learned afterwards depend on it."""
        if self.fingerprints or not self.models or not wanted.any():
            return self
        passages = Passages.of(batch, wanted & (np.cumsum(wanted) <= _SAMPLE)).texts
        sample = np.hstack(
            [np.vstack([own.unpacked() for own in vectors_of(model, passages)]) for model in self.models]
        )
        fingerprints = tuple(encoder_called(model).fingerprint for model in self.models)
        spread = sample.std(axis=0)
        # A handful of tokens says little about any one dimension.
        return replace(
            self, fingerprints=fingerprints, centre=sample.mean(axis=0), spread=spread + 0.05 * np.median(spread) + 1e-3
        )

    def states(self, batch: Batch, wanted: Flags | None = None) -> States:
        """(tokens, dimensions). Passages with no `wanted` token are not read, and their rows take no memory."""
        shape = len(batch), len(self.centre)
        if shape[0] * shape[1] < _IN_MEMORY:
            states = np.zeros(shape, np.int8)
        else:
            with TemporaryFile() as file:
                states = np.asarray(np.memmap(file, np.int8, "w+", shape=shape))
        if self.fingerprints:
            self.fill(states, Passages.of(batch, wanted))
        return states

    def recased(self, batch: Batch) -> Batch:
        """So that word features see the capitals that the encoders do."""
        if not self.models or not any(map(is_caseless, batch.texts)):
            return batch
        return batch.respelled([*map(encoder_called(self.models[-1]).recased, batch.texts)])

    def check(self) -> None:
        for model, fingerprint in zip(self.models, self.fingerprints, strict=False):
            if encoder_called(model).fingerprint != fingerprint:
                raise InputError(f"The encoder {model} is not the one that this model was trained with.")
        if self.fingerprints and sum(encoder_called(model).dimensions for model in self.models) != len(self.centre):
            raise InputError("This model does not fit its encoders.")

    def fill(self, states: States, passages: Passages) -> None:
        self.check()
        column = 0
        for model in self.models:
            own = slice(column, column + encoder_called(model).dimensions)
            centre, scale = self.centre[own], np.float32(STEPS) / self.spread[own]
            for first, (lowest, unit, steps) in zip(passages.firsts, vectors_of(model, passages.texts), strict=True):
                _standardise(steps, (lowest - centre) * scale, unit * scale, states[first : first + len(steps)], column)
            column = own.stop

    def add_scores(self, batch: Batch, weights: Floats, scores: Floats) -> None:
        """A few passages at a time, as a long text's states would outweigh everything else."""
        for start, end, passages in Passages.of(batch).in_groups(2_000):
            self.fill(states := np.zeros((end - start, len(self.centre)), np.int8), passages)
            scores[start:end] += states.astype(np.float32) @ (weights * np.float32(self.unit))


@kernel
def _standardise(steps: np.ndarray, lowest: Floats, unit: Floats, states: States, column: int) -> None:
    for token in range(len(states)):
        row = states[token, column : column + len(lowest)]
        for i in range(len(row)):
            value = min(max(lowest[i] + unit[i] * np.float32(steps[token, i]), np.float32(-127)), np.float32(127))
            row[i] = np.int32(np.rint(value))
