"""What has been read so far, and what that says of the rest."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from extraction.retrieval.classifier import Classifier, Pieces, pieces_of
from extraction.retrieval.postings import Ids, Postings
from extraction.retrieval.recall import Degrees

SCAN, FILTER, EXPANSION, QXTRACT = "scan", "filter", "expansion", "qxtract"
PROBE = "probe"
WINDOW, MOST_LEARNED = 30_000, 4_500  # documents
PROBED, FLOOR = 5_000, 0.2  # documents that probes are drawn from; of the mean promise, what even the dullest gets
RECENCY, ASSUMED = 3, 10  # how fast probes go out of date; how many are assumed to have kept their promise

Values = tuple[str, ...]


class Visit(NamedTuple):
    plan: str  # that chose the document
    promise: float = 0  # of a probe, when it was drawn


class Corpus(Protocol):
    @property
    def total(self) -> int: ...

    def at_random(self, first: int, count: int) -> Sequence[int]:
        """A stretch of one fixed, random order."""

    def texts(self, ids: Sequence[int]) -> Sequence[str]:
        """One that is gone is empty."""

    def postings(self, keys: Iterable[int]) -> Mapping[int, Postings]: ...


class Described(NamedTuple):
    ids: Ids
    pieces: Pieces
    lengths: np.ndarray

    def only(self, texts: np.ndarray) -> "Described":
        return Described(self.ids[texts], self.pieces.of_texts(texts), self.lengths[texts])


@dataclass
class Notes:
    """What need not be worked out again in each round. Losing it costs only time."""

    corpus: Corpus
    window: int = 0  # the stretch of the random order that is being filtered
    results: dict[str, Ids] = field(default_factory=dict)  # of set expansion's queries
    _described: dict[str, Described] = field(default_factory=dict)

    def described(self, purpose: str, wanted: Sequence[int] | Ids) -> Described:
        """It keeps each purpose's last answer, and fetches only what none of those has."""
        ids = np.array(wanted, np.int64)
        if (last := self._described.get(purpose)) and np.array_equal(last.ids, ids):
            return last
        parts, missing = [], ids
        for known in self._described.values():
            if len(kept := np.flatnonzero(np.isin(known.ids, missing))):
                parts.append(known.only(kept))
                missing = np.setdiff1d(missing, known.ids)
        for own in np.array_split(missing, len(missing) // 500 + 1):
            texts = self.corpus.texts(own.tolist())
            parts.append(Described(own, pieces_of(texts), np.array([*map(len, texts)], np.int64)))
        found, lengths = np.concatenate([own.ids for own in parts]), np.concatenate([own.lengths for own in parts])
        whole = Described(found, Pieces.joined([own.pieces for own in parts]), lengths)
        self._described[purpose] = whole.only(np.argsort(found)[np.searchsorted(np.sort(found), ids)])
        return self._described[purpose]


class Offer(NamedTuple):
    """Unread documents."""

    ids: Ids
    mentions: np.ndarray  # of facts, that each is expected to have
    lengths: np.ndarray

    def only(self, chosen: np.ndarray) -> "Offer":
        return Offer(*(own[chosen] for own in self))

    def by_promise(self) -> "Offer":
        usual = self.lengths.sum() / max(len(self.ids), 1)
        return self.only(np.argsort(-self.mentions / (self.lengths + 3 * usual + 1), kind="stable"))


@dataclass(frozen=True, eq=False)
class Survey:
    notes: Notes
    read: Mapping[int, Visit]  # by document, in the order of reading
    facts: Mapping[Values, Mapping[int, int]]  # each with its documents, in that order, and where each says so
    seeds: Sequence[Values]

    @cached_property
    def read_ids(self) -> Ids:
        return np.fromiter(self.read, np.int64, len(self.read))

    @property
    def unread(self) -> int:
        return max(self.notes.corpus.total - len(self.read), 0)

    @cached_property
    def yields(self) -> np.ndarray:
        """How many facts each document that was read has."""
        counts = dict.fromkeys(self.read, 0)
        for id in (id for own in self.facts.values() for id in own):
            counts[id] += 1
        return np.array(list(counts.values()), np.int64)

    @cached_property
    def lessons(self) -> np.ndarray:
        """Positions among those read. The latest are like what is left, and the random ones are like all the rest."""
        is_random = np.array([own.plan == SCAN for own in self.read.values()])
        return np.union1d(
            np.flatnonzero(is_random)[-MOST_LEARNED // 3 :], np.arange(len(self.read))[-2 * MOST_LEARNED // 3 :]
        )

    @cached_property
    def _classifier(self) -> Classifier:
        ids, (rows, starts, counts), _ = self.notes.described("lessons", self.read_ids[self.lessons])
        owners, numbers = np.repeat(np.arange(len(ids)), counts), {id: number for number, id in enumerate(ids.tolist())}
        places = [
            numbers[id] << 32 | offset for own in self.facts.values() for id, offset in own.items() if id in numbers
        ]
        yields = np.bincount(np.searchsorted(owners << 32 | starts, places, "right").clip(1) - 1, minlength=len(owners))
        return Classifier.trained(rows, np.minimum(yields, 4) ** 0.5, owners)

    @cached_property
    def _worth(self) -> float:
        """The mentions that unread documents have for each unit of promise, from the latest probes.

        The other documents cannot say: each was chosen for looking good, and so holds more than its promise shows.
        """
        promises = np.array([visit.promise for visit in self.read.values()])
        probes = np.flatnonzero(promises)
        recency = (probes / len(promises)) ** RECENCY
        return float((recency @ (self.yields[probes] / promises[probes]) + ASSUMED) / (recency.sum() + ASSUMED))

    def offer(self, purpose: str, ids: Sequence[int] | Ids) -> Offer:
        """Those of them that are unread, in the same order."""
        found, pieces, lengths = self.notes.described(purpose, ids)
        mentions = pieces.by_text(self._classifier.chances(pieces.rows)) * self._worth
        return Offer(found, mentions, lengths).only(~np.isin(found, self.read_ids))

    def probes(self, count: int) -> dict[int, Visit]:
        """Unread documents, each drawn with a chance in proportion to its promise (Hansen and Hurwitz, 1943)."""
        chooser, corpus = np.random.default_rng(len(self.read)), self.notes.corpus
        first = int(chooser.integers(max(corpus.total - PROBED, 1)))
        offer = self.window() if corpus.total <= WINDOW else self.offer("probes", corpus.at_random(first, PROBED))
        if not len(offer.ids):
            return {}
        promises = (offer.mentions + offer.mentions.mean() * FLOOR) / (1 + FLOOR) / self._worth + 1e-9
        drawn = chooser.choice(len(promises), min(count, len(promises)), False, promises / promises.sum())
        return {int(offer.ids[own]): Visit(PROBE, float(promises[own])) for own in drawn}

    def window(self) -> Offer:
        return self.offer("window", self.notes.corpus.at_random(self.notes.window * WINDOW, WINDOW))

    @property
    def windows(self) -> int:
        return -(-self.notes.corpus.total // WINDOW)

    def next_window(self) -> Offer:
        self.notes.window = (self.notes.window + 1) % self.windows
        return self.window()

    @cached_property
    def sample(self) -> Offer:
        """Unread documents that stand for all such. They come from every window, so plans use them up like the rest."""
        if (total := self.notes.corpus.total) <= WINDOW:
            return self.window()
        return self.offer("sample", self.notes.corpus.at_random(0, total)[:: -(-2 * total // WINDOW)])

    @cached_property
    def unread_mentions(self) -> float:
        return float(self.sample.mentions.sum()) * self.unread / max(len(self.sample.ids), 1)

    @cached_property
    def degrees(self) -> Degrees:
        """Set expansion asks for facts that are known, so their coming up again there says nothing."""
        counts = [1 + sum(self.read[id].plan != EXPANSION for id in list(own)[1:]) for own in self.facts.values()]
        return Degrees.of(counts, self.unread_mentions)
