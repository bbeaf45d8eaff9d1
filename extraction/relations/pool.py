"""A corpus's candidates as arrays, so that they can be ranked again and again without their texts."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from io import BytesIO
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from extraction.document import Span
from extraction.kernels import Flags, Floats, Ints
from extraction.relations.contexts import Contexts, Rarities
from extraction.relations.doubts import DOUBTS
from extraction.relations.facts import Identity, Pair, Role

Numbers = NDArray[np.float64]
Positions = NDArray[np.intp]

BACKGROUND = 300  # pairs


@dataclass(frozen=True, eq=False)
class Pool:
    roles: Sequence[Role]
    is_symmetric: bool
    identities: list[Identity]  # of each fact
    values: list[tuple[str, ...]]  # as they were first spelled
    labels: list[str]
    wordings: list[str]
    contexts: list[Contexts]  # of words and, where the language has a stemmer, of stems
    # The rest have a row for each pair.
    fact_of: Positions
    wording_of: Positions
    documents: NDArray[np.int64]
    sentences: Ints  # start, end
    places: Ints  # for each role: start, end, label
    shapes: Ints
    trust: Floats  # in its spans
    doubts: NDArray[np.int8]
    is_stated: Flags  # a person has drawn it
    is_complete: Flags  # a person has drawn all that its document states
    is_background: Flags  # a random sample
    states: NDArray[np.int8]  # no columns until the encoder has read the corpus

    def __len__(self) -> int:
        return len(self.fact_of)

    @property
    def is_unstated(self) -> Flags:
        return self.is_complete & ~self.is_stated

    @cached_property
    def facts(self) -> dict[Identity, int]:
        return {identity: number for number, identity in enumerate(self.identities)}

    @cached_property
    def sentence_of(self) -> Positions:
        return numbered(self.documents, self.sentences[:, 0])

    @cached_property
    def sources(self) -> list[Positions]:
        """Two numberings of the pairs. Those of one fact share a number if they share a sentence, or their context."""
        vectors = self.contexts[0].vectors
        sums = vectors @ np.random.default_rng(0).random(vectors.shape[1])
        return [numbered(self.fact_of, self.sentence_of), numbered(self.fact_of, numbered(sums))]

    def independent(self, strengths: Numbers) -> Positions:
        """The strongest pair from each source. A story that is printed twice is one piece of evidence."""
        counted = np.argsort(-strengths, kind="stable")
        for source in self.sources:
            counted = counted[np.sort(np.unique(source[counted], return_index=True)[1])]
        return counted

    def among(self, identities: Iterable[Identity]) -> Flags:
        """By fact."""
        flags = np.zeros(len(self.identities), np.bool_)
        flags[[self.facts[identity] for identity in identities if identity in self.facts]] = True
        return flags

    def by_fact(self, pairs: Positions, weights: Any = None) -> Numbers:
        return np.bincount(self.fact_of[pairs], weights, len(self.identities)).astype(float)

    def pair(self, number: int) -> Pair:
        first, second = (Span(start, end, self.labels[label]) for start, end, label in self.places[number].tolist())
        start, end = self.sentences[number].tolist()
        return Pair(str(self.documents[number]), (first, second), (start, end), DOUBTS[self.doubts[number]])

    def subset(self, pairs: Positions) -> "Pool":
        """With only these pairs, and their facts."""
        facts, fact_of = np.unique(self.fact_of[pairs], return_inverse=True)
        rows: dict[str, Any] = {name: column[pairs] for name, column in self._columns().items()} | {"fact_of": fact_of}
        return replace(
            self,
            identities=[self.identities[fact] for fact in facts.tolist()],
            values=[self.values[fact] for fact in facts.tolist()],
            contexts=[own._replace(vectors=own.vectors[pairs]) for own in self.contexts],
            **rows,
        )

    def _columns(self) -> dict[str, np.ndarray]:
        found = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: own for name, own in found.items() if isinstance(own, np.ndarray)}

    def to_bytes(self) -> bytes:
        lists = json.dumps([self.identities, self.values, self.labels, self.wordings]).encode()
        contexts = (
            part
            for vectors, rarities in self.contexts
            for part in (vectors.data, vectors.indices, vectors.indptr, *rarities)
        )
        np.savez(
            file := BytesIO(), *contexts, allow_pickle=False, lists=np.frombuffer(lists, np.uint8), **self._columns()
        )
        return file.getvalue()

    @classmethod
    def read(cls, file: IO[bytes], roles: Sequence[Role], is_symmetric: bool) -> "Pool":
        arrays, contexts = dict(np.load(file)), list[Contexts]()
        identities, values, labels, wordings = json.loads(arrays.pop("lists").tobytes())
        while f"arr_{(first := 5 * len(contexts))}" in arrays:
            *parts, terms, weights = (arrays.pop(f"arr_{first + part}") for part in range(5))
            vectors = sparse.csr_array(tuple(parts), (len(arrays["fact_of"]), len(terms)))
            contexts.append(Contexts(vectors, Rarities(terms, weights)))
        return cls(
            roles, is_symmetric, [*map(tuple, identities)], [*map(tuple, values)], labels, wordings, contexts, **arrays
        )


def numbered(column: np.ndarray, second: np.ndarray | None = None) -> Positions:
    """The same number for the same values. With a second column, both must be whole numbers of 31 bits."""
    keys = column if second is None else column.astype(np.int64) << 32 | second
    return np.unique(keys, return_inverse=True)[1]


def sampled(items: Positions, count: int) -> Positions:
    """At random, and the same each time."""
    return items if len(items) <= count else np.sort(np.random.default_rng(0).choice(items, count, replace=False))
