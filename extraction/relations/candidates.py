"""Finds the pairs of spans in one sentence that could be a relation."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from io import BytesIO
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import sparse

from extraction.document import Document, Span, normalised
from extraction.relations import doubts
from extraction.relations.contexts import Rarities, context_counts, spellings, weighted
from extraction.relations.facts import Identity, Naming, Role, identity_of
from extraction.relations.layout import Layout
from extraction.relations.pool import BACKGROUND, Pool, Positions, sampled
from extraction.relations.wordings import wording_of
from extraction.text.sentences import by_sentence

# A pair is at most this many spans apart, or a long list would give a number of pairs that grows with its square.
REACH = 30


class _Found(NamedTuple):
    first: Span
    second: Span
    sentence: tuple[int, int]
    values: tuple[str, ...]
    wording: str
    is_stated: bool = False


@dataclass
class Candidates:
    """Grows batch by batch, and keeps no text."""

    roles: Sequence[Role]
    is_symmetric: bool = False
    language: str = "en"
    stated_as: str | None = None  # the documents' relations with this label are pairs too, however far apart
    naming: Naming = Naming()
    _facts: dict[Identity, int] = field(default_factory=dict)
    _values: list[tuple[str, ...]] = field(default_factory=list)
    _labels: dict[str, int] = field(default_factory=dict)
    _wordings: dict[str, int] = field(default_factory=dict)
    _columns: dict[str, list[np.ndarray]] = field(default_factory=lambda: defaultdict(list))
    _counts: list[list[sparse.csr_array]] = field(default_factory=list)
    # Once pairs have been dropped: how many, and what was usual before.
    _dropped: int = 0
    _background: Positions | None = None
    _rarities: Sequence[Rarities | None] = (None, None)

    def __len__(self) -> int:
        return sum(map(len, self._columns.get("fact_of", ())))

    @property
    def total(self) -> int:
        return len(self) + self._dropped

    def add(self, documents: Sequence[Document]) -> None:
        """Each document's id is a number. People's spans and suggestions count alike."""
        found = [(own, pairs) for own in documents if (pairs := self._with_stated(own, list(self._pairs_in(own))))]
        if not found:
            return
        rows = np.array([self._row(text, pair) for text, (_, pairs) in enumerate(found) for pair in pairs])
        layout = Layout.of([own for own, _ in found], rows[:, [0, 1, 2, 3, 4, 6, 7]].astype(np.int32))
        self._counts.append(
            [context_counts(layout, words, not self.is_symmetric) for words in spellings(layout.batch, self.language)]
        )
        near = (
            np.maximum(layout.earlier[0] - doubts.BEFORE, layout.sentence[0]),
            np.minimum(layout.later[1] + doubts.AFTER, layout.sentence[1]),
        )
        is_complete = np.array([self.stated_as in (own.complete_relations or ()) for own, _ in found])[rows[:, 0]]
        chances = [
            [1 if own.probability is None else own.probability for own in pair[:2]]
            for _, pairs in found
            for pair in pairs
        ]
        columns = {
            "documents": np.array([int(own.id or 0) for own, _ in found])[rows[:, 0]],
            "sentences": rows[:, 1:3].astype(np.int32),
            "places": rows[:, 3:9].reshape(-1, 2, 3).astype(np.int32),
            "fact_of": rows[:, 9],
            "wording_of": rows[:, 10],
            "is_stated": rows[:, 11] == 1,
            "is_complete": is_complete,
            "shapes": layout.shapes(self.roles),
            "trust": np.sqrt(np.prod(chances, axis=1)).astype(np.float32),
            "doubts": doubts.doubts_of(layout.batch, *near, layout.is_name) * self.language.lower().startswith("en"),
        }
        for name, column in columns.items():
            self._columns[name].append(column)

    def pool(self, rarities: Sequence[Rarities | None] = ()) -> Pool | None:
        """None if there is no pair. With `rarities`, terms are as rare as they were in another corpus."""
        if not self._counts:
            return None
        (columns, counts), pairs = self._joined(), np.arange(len(self))
        return Pool(
            self.roles,
            self.is_symmetric,
            list(self._facts),
            list(self._values),
            list(self._labels),
            list(self._wordings),
            list(map(weighted, counts, rarities or self._rarities)),
            is_background=np.isin(pairs, sampled(pairs, BACKGROUND) if self._background is None else self._background),
            states=np.empty((len(pairs), 0), np.int8),
            **columns,
        )

    def keep(self, pairs: Positions, pool: Pool) -> None:
        """Drops the other pairs of its `pool`."""
        self._dropped += len(self) - len(pairs)
        self._background, self._rarities = (
            np.flatnonzero(pool.is_background[pairs]),
            self._rarities if self._background is not None else [own.rarities for own in pool.contexts],
        )
        packed = self.packed(pairs)
        for own in self._facts, self._values, self._wordings, self._columns, self._counts:
            own.clear()
        self.add_packed(packed)

    def packed(self, pairs: Positions | slice = slice(None)) -> bytes:
        """For another process's candidates of the same roles."""
        if not self._counts:
            return b""
        columns, counts = self._joined()
        columns, identities, wordings = (
            {name: own[pairs] for name, own in columns.items()},
            list(self._facts),
            list(self._wordings),
        )
        facts, columns["fact_of"] = np.unique(columns["fact_of"], return_inverse=True)
        used, columns["wording_of"] = np.unique(columns["wording_of"], return_inverse=True)
        lists = [
            [(identities[own], self._values[own]) for own in facts.tolist()],
            [wordings[own] for own in used.tolist()],
            list(self._labels),
            counts[0].shape[1],
        ]
        parts = (part for own in counts for kept in [own[pairs]] for part in (kept.data, kept.indices, kept.indptr))
        np.savez(
            file := BytesIO(),
            *parts,
            allow_pickle=False,
            lists=np.frombuffer(json.dumps(lists).encode(), np.uint8),
            **columns,
        )
        return file.getvalue()

    def add_packed(self, content: bytes) -> None:
        if not content:
            return
        columns = dict(np.load(BytesIO(content)))
        facts, wordings, labels, width = json.loads(columns.pop("lists").tobytes())
        parts = [columns.pop(name) for name in list(columns) if name.startswith("arr_")]
        shape = len(columns["fact_of"]), width
        self._counts.append(
            [sparse.csr_array(tuple(parts[first : first + 3]), shape) for first in range(0, len(parts), 3)]
        )
        columns["fact_of"] = np.array([self._fact(tuple(identity), tuple(values)) for identity, values in facts])[
            columns["fact_of"]
        ]
        columns["wording_of"] = _numbers(self._wordings, wordings)[columns["wording_of"]]
        columns["places"][:, :, 2] = _numbers(self._labels, labels)[columns["places"][:, :, 2]]
        for name, column in columns.items():
            self._columns[name].append(column)

    def _joined(self) -> tuple[dict[str, np.ndarray], list[sparse.csr_array]]:
        counts = [sparse.vstack(own, format="csr") for own in zip(*self._counts, strict=True)]
        return {name: np.concatenate(parts) for name, parts in self._columns.items()}, counts

    def _fact(self, identity: Identity, values: tuple[str, ...]) -> int:
        if (fact := self._facts.setdefault(identity, len(self._facts))) == len(self._values):
            self._values.append(values)
        return fact

    def _row(self, text: int, pair: _Found) -> tuple[int, ...]:
        first, second, sentence, values, wording, is_stated = pair
        fact = self._fact(identity_of(values, self.is_symmetric), values)
        labels, wordings = self._labels, self._wordings
        places = (part for own in (first, second) for part in (*own[:2], labels.setdefault(own.label, len(labels))))
        return text, *sentence, *places, fact, wordings.setdefault(wording, len(wordings)), is_stated

    def _with_stated(self, document: Document, pairs: list[_Found]) -> list[_Found]:
        linked = [
            (document.spans[i], document.spans[j])
            for label, args, *_ in document.relations
            if label == self.stated_as
            for i, j in product(*(args.get(role.name, ()) for role in self.roles))
        ]
        if not linked:
            return pairs
        found, text = {(pair.first.place, pair.second.place): pair for pair in pairs}, document.text
        for first, second in linked:
            places = first.place, second.place
            places = places[::-1] if self.is_symmetric and places[::-1] in found else places
            values = tuple(self.naming([document.value_at(own.place) for own in (first, second)]))
            reach = min(first.start, second.start), max(first.end, second.end)
            apart = _Found(first, second, reach, values, wording_of(text, first, second, (), not self.is_symmetric))
            found[places] = found.get(places, apart)._replace(is_stated=True)
        return list(found.values())

    def _pairs_in(self, document: Document) -> Iterator[_Found]:
        (first_labels, second_labels), text = (role.labels for role in self.roles), document.text
        every = document.spans + document.suggestions
        if sum(span.label in first_labels or span.label in second_labels for span in every) < 2:
            return
        for start, end, spans in by_sentence(text, every, self.language):
            firsts, seconds = ([i for i, own in enumerate(spans) if own.label in role.labels] for role in self.roles)
            others = {j: self.naming.of(document.value_at(spans[j].place), 1) for j in seconds if firsts}
            for i in firsts if seconds else ():
                first = spans[i]
                name = normalised(value := self.naming.of(document.value_at(first.place), 0))
                for j in range(max(i - REACH, 0), min(i + REACH + 1, len(spans))):
                    second = spans[j]
                    if j not in others or name == normalised(others[j]) or first.overlaps(second):
                        continue
                    if self.is_symmetric and j < i and second.label in first_labels and first.label in second_labels:
                        continue  # already found the other way round
                    wording = wording_of(text, first, second, spans[min(i, j) + 1 : max(i, j)], not self.is_symmetric)
                    yield _Found(first, second, (start, end), (value, others[j]), wording)


def _numbers(known: dict[str, int], names: Sequence[str]) -> Positions:
    return np.array([known.setdefault(own, len(known)) for own in names])
