"""A frozen, pretrained encoder: a vector for each token, which knows the words around it."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from tokenizers import Tokenizer

from extraction.batches import in_batches
from extraction.kernels import Floats
from extraction.text.checkpoints import DESCRIPTION
from extraction.text.tokens import Batch

WINDOW, MARGIN = 192, 24  # word pieces: those that one pass gives vectors for, and the context on each side of them
PIECES_AT_A_TIME = 1_024
CACHE_BYTES = 64_000_000


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._model = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=min(os.cpu_count() or 1, 4))
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._opening, self._closing = self._tokenizer.encode("").ids
        described = json.loads((folder / DESCRIPTION).read_text())
        self.fingerprint: str = described["fingerprint"]
        self._nothing = np.empty((0, described["dimensions"]), np.float32)
        self._cache: dict[str, NDArray[np.float16]] = {}

    def vectors(self, texts: Sequence[str]) -> Floats:
        """(tokens, dimensions), for the tokens of a Batch of these texts."""
        found = {text: self._cache.pop(text) for text in dict.fromkeys(texts) if text in self._cache}
        if new := [text for text in dict.fromkeys(texts) if text not in found]:
            batch = Batch.of(new)
            vectors = self._encoded(batch).astype(np.float16)
            found |= {
                text: own.copy() for text, own in zip(new, np.split(vectors, batch.first_tokens[1:-1]), strict=True)
            }
        self._cache |= found
        excess = sum(own.nbytes + 200 for own in self._cache.values()) - CACHE_BYTES
        while excess > 0:  # the least lately used go first
            excess -= self._cache.pop(next(iter(self._cache))).nbytes + 200
        return np.concatenate([found[text] for text in texts], dtype=np.float32)

    def _encoded(self, batch: Batch) -> Floats:
        """A token's vector is the mean of the word pieces that it touches."""
        encodings = [self._tokenizer.encode(text, add_special_tokens=False) for text in batch.texts]
        offsets = (np.array(own.offsets, np.int32).reshape(-1, 2) for own in encodings)
        starts, ends = np.concatenate([own + start for own, start in zip(offsets, batch.text_starts, strict=False)]).T
        firsts, stops = np.searchsorted(ends, batch.starts, side="right"), np.searchsorted(starts, batch.ends)
        return _means(self._piece_states([encoding.ids for encoding in encodings]), firsts, stops)

    def _piece_states(self, texts: list[list[int]]) -> Floats:
        windows = sorted(_windows(texts), key=lambda window: len(window[0]))  # alike lengths need little padding
        found: dict[int, Floats] = {}
        for group in in_batches(windows, lambda window: len(window[0]), PIECES_AT_A_TIME):
            output = self._model.forward_batch([[self._opening, *ids, self._closing] for ids, _, _ in group])
            for (_, kept, position), states in zip(group, np.array(output.last_hidden_state), strict=True):
                found[position] = states[1:][kept]
        return np.concatenate([self._nothing, *(found[position] for position in sorted(found))])


def _windows(texts: list[list[int]]) -> Iterator[tuple[list[int], slice, int]]:
    """Each with the part of it whose vectors are kept, and where that stands among all the pieces."""
    position = 0
    for ids in texts:
        for start in range(0, len(ids), WINDOW):
            first, count = max(start - MARGIN, 0), min(WINDOW, len(ids) - start)
            yield ids[first : start + WINDOW + MARGIN], slice(start - first, start - first + count), position
            position += count


def _means(rows: Floats, firsts: np.ndarray, stops: np.ndarray) -> Floats:
    counts = np.maximum(stops - firsts, 0)
    bounds = np.append(0, np.cumsum(counts))
    columns = np.arange(bounds[-1]) + np.repeat(firsts - bounds[:-1], counts)
    shares = np.repeat(1 / np.maximum(counts, 1), counts).astype(np.float32)
    return sparse.csr_array((shares, columns, bounds), shape=(len(firsts), len(rows))) @ rows
