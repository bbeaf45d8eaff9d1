"""A linear classifier of documents or their sentences, which takes about as long as cutting them into tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lsqr
from scipy.special import expit

from extraction.batches import in_batches
from extraction.kernels import Floats, Ints
from extraction.relations.layout import spread
from extraction.tagging.calibration import fitted
from extraction.text.tokens import GLUED, INDENTED_LINE, LOWER, NEW_DOCUMENT, SHAPE, Batch, keys_of

BITS, LONGEST = 20, 50_000  # of a feature's hash; characters of a document that count
LONGEST_PIECE, WEIGHT = 60, 0.07  # tokens; of a feature in a piece
FOLDS, DAMPING = 4, 1.0
_PRIOR, _FIRMNESS = np.array([0, 1.0]), np.array([0.01, 0.3])
_SPREAD = np.uint64(0x9E3779B97F4A7C15)


class Pieces(NamedTuple):
    """Of several texts, in order."""

    rows: sparse.csr_array  # (pieces, hashes)
    starts: np.ndarray  # in their texts
    counts: np.ndarray  # for each text

    @classmethod
    def joined(cls, parts: Sequence["Pieces"]) -> "Pieces":
        rows, starts, counts = zip(*parts, strict=True)
        return cls(sparse.vstack(rows, format="csr"), np.concatenate(starts), np.concatenate(counts))

    def of_texts(self, texts: np.ndarray) -> "Pieces":
        ends = np.cumsum(self.counts)[texts]
        pieces = spread(ends - self.counts[texts], ends)[1]
        return Pieces(self.rows[pieces], self.starts[pieces], self.counts[texts])

    def by_text(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(np.repeat(np.arange(len(self.counts)), self.counts), values, len(self.counts))


def pieces_of(texts: Sequence[str]) -> Pieces:
    """Each is about a sentence, and has its words, its pairs of words, and each word with the shapes beside it."""
    return Pieces.joined([_pieces(Batch.of(own)) for own in list(in_batches(texts, len, 300_000)) or [[]]])


def features(texts: Sequence[str]) -> sparse.csr_array:
    """(texts, hashes), for labels of whole documents."""
    rows, _, counts = pieces_of([own[:LONGEST] for own in texts])
    owners = np.repeat(np.arange(len(texts)), counts)
    whole = (
        sparse.csr_array(
            (np.ones(len(owners), np.float32), (owners, np.arange(len(owners)))), (len(texts), len(owners))
        )
        @ rows
    )
    whole.data = np.repeat(np.diff(whole.indptr).clip(1) ** -0.5, np.diff(whole.indptr)).astype(np.float32)
    return whole


def _pieces(batch: Batch) -> Pieces:
    words, shapes, gaps = batch.attributes[:, LOWER], batch.attributes[:, SHAPE], batch.gaps[:-1]
    is_first = (gaps >= INDENTED_LINE) | (np.roll(np.isin(words, keys_of(".!?。")), 1) & (gaps > GLUED))
    positions = np.arange(len(words))
    is_first |= (positions - np.maximum.accumulate(positions * is_first)) % LONGEST_PIECE == 0
    owners, is_inside = np.cumsum(is_first) - 1, gaps[1:] != NEW_DOCUMENT
    pairs = (
        (one[:-1] * _SPREAD + other[1:])[is_inside] for one, other in ((words, words), (words, shapes), (shapes, words))
    )
    columns = (np.concatenate([words, *pairs]) * _SPREAD >> np.uint64(64 - BITS)).astype(np.int32)
    where = np.concatenate([owners, *[owners[:-1][is_inside]] * 3]).astype(np.int32), columns
    rows = sparse.csr_array((np.ones(len(columns), np.float32), where), (int(is_first.sum()), 1 << BITS))
    rows.data[:] = WEIGHT
    texts = batch.text_of_tokens()[is_first]
    return Pieces(
        rows, batch.starts[is_first] - batch.text_starts[texts], np.bincount(texts, minlength=len(batch.texts))
    )


@dataclass(frozen=True, eq=False)
class Classifier:
    hashes: Ints  # ascending
    weights: Floats
    link: Floats  # a constant and a slope, from scores to log odds

    @classmethod
    def trained(cls, rows: sparse.csr_array, targets: np.ndarray, groups: np.ndarray | None = None) -> "Classifier":
        """By ridge regression. Its chances are of a target above 0, and are fitted to the scores of unseen groups."""
        used, counts = np.unique(rows.indices, return_counts=True)
        used, rarities = used[counts > 1], np.log1p(rows.shape[0] / counts[counts > 1]).astype(np.float32) ** 0.5
        rows, weights, scores = (
            rows[:, used] @ sparse.diags_array(rarities),
            np.zeros(len(used), np.float32),
            np.zeros(len(targets)),
        )
        folds = (np.argsort(np.argsort(targets, kind="stable")) if groups is None else groups) % FOLDS
        for fold in range(FOLDS):
            taught = np.flatnonzero(folds != fold)
            own = lsqr(rows[taught], targets[taught].astype(np.float32), DAMPING, iter_lim=25)[0]
            scores[folds == fold] = rows[np.flatnonzero(folds == fold)] @ own
            weights += own * rarities / FOLDS
        scale = scores.std() + 1e-6
        link = fitted(_PRIOR, np.column_stack([np.ones(len(scores)), scores / scale]), targets > 0, _FIRMNESS)
        link[1] = max(link[1], 0.1) / scale
        return cls(used, weights, link)

    def chances(self, rows: sparse.csr_array) -> Floats:
        weights = np.zeros(1 << BITS, np.float32)
        weights[self.hashes] = self.weights
        return expit(self.link[0] + self.link[1] * (rows @ weights))

    def to_bytes(self) -> bytes:
        np.savez(file := BytesIO(), self.hashes, self.weights, self.link)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Classifier":
        return cls(*np.load(BytesIO(content)).values())
