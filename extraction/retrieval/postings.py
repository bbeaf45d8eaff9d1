"""An inverted index of the tagger's own tokens, in buckets small enough for a database row each."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, reduce
from hashlib import blake2b
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from extraction.batches import in_batches
from extraction.document import normalised
from extraction.kernels import Floats
from extraction.rules.language import Choice, Field, Pattern, Word
from extraction.text.tokens import LOWER, Batch

BUCKET_BITS = 10
K1, B = 1.2, 0.75  # Okapi BM25's
_STEPS = 255 / (K1 + 1)  # a weight is stored in a byte

Ids = NDArray[np.int64]


class Postings(NamedTuple):
    documents: Ids  # ascending
    scores: Floats

    def only(self, chosen: Any) -> "Postings":
        return Postings(self.documents[chosen], self.scores[chosen])

    def best(self, count: int) -> Ids:
        """Of equally good ones, the first."""
        least = np.partition(self.scores, -count)[-count] if count < len(self.scores) else -np.inf
        chosen = np.append(np.flatnonzero(self.scores > least), np.flatnonzero(self.scores == least)[:count])
        return self.documents[chosen[np.argsort(-self.scores[chosen], kind="stable")][:count]]


NOTHING = Postings(np.empty(0, np.int64), np.empty(0, np.float32))


def bucket_of(key: int) -> int:
    return key >> 64 - BUCKET_BITS


@lru_cache(maxsize=4096)
def meta_key(name: str, value: str = "") -> int:
    """Metadata is indexed like words: once by its name, and once with each value."""
    return int.from_bytes(blake2b(f"{normalised(name)}\n{normalised(value)}".encode(), digest_size=8).digest())


def meta_keys(meta: Mapping[str, Any]) -> set[int]:
    listed = ((name, own if isinstance(own, list) else [own]) for name, own in meta.items() if own is not None)
    return {meta_key(name, value) for name, items in listed for item in items for value in ("", str(item))}


def packed(ids: Sequence[int], texts: Sequence[str], metas: Sequence[Mapping[str, Any]]) -> dict[int, bytes]:
    """By bucket: the first id and the number of keys; the keys; their bounds; and each posting's id and weight."""
    batches = (
        (own.attributes[:, LOWER].copy(), own.first_tokens) for own in map(Batch.of, in_batches(texts, len, 10**5))
    )
    words, bounds = zip(*batches, strict=True)
    lengths, extra = np.concatenate([np.diff(own) for own in bounds]), [*map(meta_keys, metas)]
    keys = np.concatenate([*words, np.array([key for own in extra for key in own], np.uint64)])
    owners = np.concatenate([np.repeat(np.arange(len(ids)), counts) for counts in (lengths, [*map(len, extra)])])
    keys, numbers = np.unique(keys, return_inverse=True)
    pairs, counts = np.unique(numbers * len(ids) + owners, return_counts=True)
    numbers, owners = np.divmod(pairs, len(ids))
    weights = counts * (K1 + 1) / (counts + K1 * (1 - B + B * lengths[owners] / max(lengths.mean(), 1)))
    steps, offsets = np.ceil(weights * _STEPS).astype(np.uint8), (np.array(ids) - ids[0]).astype(np.uint32)[owners]
    starts = np.searchsorted(numbers, np.arange(len(keys) + 1))
    buckets, firsts = np.unique(keys >> np.uint64(64 - BUCKET_BITS), return_index=True)

    def row(first: int, end: int) -> bytes:
        own, head = slice(starts[first], starts[end]), np.array([ids[0], end - first], np.int64)
        parts = head, keys[first:end], starts[first : end + 1].astype(np.int64) - own.start, offsets[own], steps[own]
        return b"".join(part.tobytes() for part in parts)

    return {bucket: row(*own) for bucket, own in zip(buckets.tolist(), pairwise([*firsts, len(keys)]), strict=True)}


def unpacked(key: int, rows: Iterable[bytes | memoryview], total: int) -> Postings:
    """From its bucket's rows, in the order of their documents. Scores are BM25's, among so many documents."""
    documents, steps = [NOTHING.documents], [np.empty(0, np.uint8)]
    for row in rows:
        origin, count = np.frombuffer(row, np.int64, 2).tolist()
        for position in np.flatnonzero(np.frombuffer(row, np.uint64, count, 16) == np.uint64(key)).tolist():
            bounds, at = np.frombuffer(row, np.int64, count + 1, 16 + 8 * count), 24 + 16 * count
            own = slice(bounds[position], bounds[position + 1])
            documents.append(np.frombuffer(row, np.uint32, bounds[-1], at)[own] + np.int64(origin))
            steps.append(np.frombuffer(row, np.uint8, bounds[-1], at + 4 * bounds[-1])[own])
    found = np.concatenate(documents)
    rarity = np.log1p((max(total - len(found), 0) + 0.5) / (len(found) + 0.5))
    return Postings(found, np.concatenate(steps) * np.float32(rarity / _STEPS))


def in_all(parts: Sequence[Postings]) -> Postings:
    def both(fewer: Postings, more: Postings) -> Postings:
        places = np.searchsorted(more.documents, fewer.documents).clip(max=len(more.documents) - 1)
        is_shared = more.documents[places] == fewer.documents
        return Postings(fewer.documents[is_shared], (fewer.scores + more.scores[places])[is_shared])

    return reduce(both, sorted(parts, key=lambda own: len(own.documents)))


def in_any(parts: Sequence[Postings]) -> Postings:
    ids, scores = (np.concatenate(own) for own in zip(NOTHING, *parts, strict=True))
    documents, places = np.unique(ids, return_inverse=True)
    return Postings(documents, np.bincount(places, scores).astype(np.float32))


def with_words_of(pattern: Pattern, postings: Mapping[int, Postings]) -> Postings | None:
    """The documents that have the words that it needs. None if it needs none."""
    parts = []
    for element in pattern:
        if isinstance(element, Word):
            parts.append(postings[element.key])
        elif isinstance(element, Field):
            parts += filter(None, [with_words_of(element.pattern, postings)])
        elif isinstance(element, Choice) and all(options := [with_words_of(own, postings) for own in element.options]):
            parts.append(in_any([own for own in options if own]))
    return in_all(parts) if parts else None
