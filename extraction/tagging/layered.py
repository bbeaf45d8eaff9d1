"""A factorial model, trained piecewise: a tagger for each layer, and a table of the tags that share a token."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np

from extraction.kernels import Floats, Ints
from extraction.nesting import Layers, in_layer
from extraction.tagging import messages
from extraction.tagging.examples import Examples
from extraction.tagging.general import General
from extraction.tagging.lanes import pad
from extraction.tagging.scheme import OUTSIDE, Scheme
from extraction.tagging.tagger import Tagger
from extraction.text.tokens import Batch

ROUNDS, STRENGTH = 2, 0.5  # the layers see the same words, so each has part of what the others tell it


@dataclass(frozen=True, eq=False)
class Layered:
    """Each layer's scores are taken against its own outside tag, so that one table holds them all."""

    scheme: Scheme
    parts: tuple[Tagger, ...]
    placed: Scheme  # the labels that are not in the first layer
    places: Ints
    together: Floats  # counts of pairs of rows: one for each layer's outside tag, then the scheme's other tags
    general = General()

    @classmethod
    def of(cls, kind: type[Tagger], encoders: tuple[str, ...], kinds: Mapping[str, str], layers: Layers) -> "Layered":
        parts = tuple(
            kind.untrained(encoders, {label: own for label, own in kinds.items() if layers.get(label, 0) == layer})
            for layer in range(max(layers.values()) + 1)
        )
        scheme = Scheme().including(label for part in parts for label in part.scheme.labels)
        return cls(scheme, parts, Scheme(tuple(layers)), np.array([*layers.values()], np.int32), np.zeros((0, 0), "f4"))

    @property
    def layers(self) -> Layers:
        return dict(zip(self.placed.labels, self.places.tolist(), strict=True))

    @property
    def encoders(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(own for part in self.parts for own in part.encoders))

    def trained_on(self, examples: Examples) -> "Layered":
        model, parts, seen = replace(self, scheme=examples.scheme), list(self.parts), []
        for layer, part in enumerate(parts):
            documents = [in_layer(own, self.layers, layer) for own in examples.documents]
            if any(own.spans or (part.scheme.labels and own.has_work) for own in documents):
                entries = [own for own in examples.entries if self.layers.get(own[1], 0) == layer]
                own = replace(Examples.of(documents, part.scheme), entries=entries)
                parts[layer] = part.trained_on(own)
                seen.append((model._rows(layer, own.scheme)[own.path], own.mask_numbers < own.scheme.tags))
        together = pad(self.together, size := len(parts) + examples.scheme.tags - 1, size, 0)
        for rows, is_known in seen:
            for others, is_also in seen:
                np.add.at(together, (rows[is_known & is_also], others[is_known & is_also]), 1)
        return replace(model, parts=tuple(parts), together=together)

    @property
    def transitions(self) -> Floats:
        table = np.zeros((self.scheme.tags,) * 2, np.float32)
        for part in self._taught().values():
            table[np.ix_(*[self._tags(part.scheme)] * 2)] = part.transitions - part.transitions[OUTSIDE, OUTSIDE]
        return table

    def scores(self, batch: Batch) -> Floats:
        parts = self._taught()
        chains = [(own.scores(batch), own.transitions + own.scheme.legal_steps()) for own in parts.values()]
        rows = [self._rows(layer, own.scheme) for layer, own in parts.items()]

        def send(beliefs: list[Floats]) -> list[Floats]:
            told = [np.zeros_like(own) for own in beliefs]
            for to, source in permutations(range(len(beliefs)), 2):
                told[to] += STRENGTH * np.log(beliefs[source].astype(float) @ self._lifts(rows[source], rows[to]))
            return told

        table = np.full((len(batch), self.scheme.width), -np.inf, np.float32)
        told = messages.passed(chains, batch.first_tokens, send, ROUNDS)
        for part, (scores, _), own in zip(parts.values(), chains, told, strict=True):
            own = own + scores[:, : part.scheme.tags]
            table[:, self._tags(part.scheme)] = own - own[:, :1]
        return table

    def _lifts(self, given: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """How much likelier each wanted tag is, given each of the other layer's."""
        counts = self.together[np.ix_(given, wanted)]
        usual = (counts.sum(axis=0) + 1) / (counts.sum() + len(wanted))
        return (counts + usual) / (counts.sum(axis=1, keepdims=True) + 1) / usual

    def _taught(self) -> dict[int, Tagger]:
        return {layer: part for layer, part in enumerate(self.parts) if part.scheme.labels}

    def _tags(self, part: Scheme) -> np.ndarray:
        return np.array([OUTSIDE, *(2 * self.scheme.labels.index(own) + tag for own in part.labels for tag in (1, 2))])

    def _rows(self, layer: int, part: Scheme) -> np.ndarray:
        return np.append(layer, self._tags(part)[1:] + len(self.parts) - 1)
