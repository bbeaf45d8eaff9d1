"""A pretrained tagger of people, organisations and places, as the point from which a project's tagger starts."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from extraction.kernels import Flags, Floats
from extraction.tagging.scheme import Scheme
from extraction.text.passages import Passages
from extraction.text.pretrained import encoder_called
from extraction.text.tokens import Batch
from extraction.text.vectors import vectors_of

UNBEGUN = 4  # its tags can continue a span that never began, and those must begin one


@dataclass(frozen=True)
class General:
    """Its log odds are added to the CRF's scores, so the CRF learns only where to differ, and takes over by degrees."""

    models: tuple[str, ...] = ()  # one, or none
    labels: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()  # of each label

    @classmethod
    def of(cls, models: tuple[str, ...], kinds: Mapping[str, str]) -> "General":
        """A kind goes to the first label that wants it."""
        labels = {kind: label for label, kind in reversed(list(kinds.items()))}
        return cls(models, tuple(labels.values()), tuple(labels)) if models and labels else cls()

    def scores(self, batch: Batch, scheme: Scheme, wanted: Flags | None = None) -> Floats:
        """(tokens, width), or no rows if there is no such tagger."""
        scores = np.zeros((len(batch) if self.models else 0, scheme.width), np.float32)
        for model in self.models:
            tags, passages = encoder_called(model).tags, Passages.of(batch, wanted)
            chances = np.zeros((len(batch), len(tags)), np.float32)
            for first, packed in zip(passages.firsts, vectors_of(model, passages.texts), strict=True):
                chances[first : first + len(packed.steps)] = packed.unpacked()
            chances -= logsumexp(chances[:, [tag[2:] not in self.kinds for tag in tags]], axis=1, keepdims=True)
            for label, kind in zip(self.labels, self.kinds, strict=True):
                if {f"B-{kind}", f"I-{kind}"} <= set(tags):
                    begins, continues = (chances[:, tags.index(f"{part}-{kind}")] for part in "BI")
                    column = 2 * scheme.labels.index(label) + 1
                    scores[:, column], scores[:, column + 1] = np.logaddexp(begins, continues - UNBEGUN), continues
        return scores
