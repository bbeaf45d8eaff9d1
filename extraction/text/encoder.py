"""A frozen, pretrained model: a vector for each token, which knows the words around it."""

import json
import os
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import log_softmax
from tokenizers import Tokenizer

from extraction.batches import in_batches
from extraction.kernels import Floats
from extraction.text.casing import recased
from extraction.text.tokens import Batch

DESCRIPTION, HEAD = "encoder.json", "head.npy"
WINDOW, MARGIN = 192, 24  # word pieces: those that one pass gives vectors for, and the context on each side of them
PIECES_AT_A_TIME = 1_024


class Encoder:
    """For a tagger, which has `tags`, a token's vector is their log probabilities."""

    def __init__(self, folder: Path) -> None:
        self._folder, described = folder, json.loads((folder / DESCRIPTION).read_text())
        self.fingerprint: str = described["fingerprint"]
        self.tags: list[str] = described.get("tags", [])
        self._width: int = described["dimensions"]
        self.dimensions = len(self.tags) or self._width
        self._pieces_of = lru_cache(50_000)(
            lambda word: self._tokenizer.encode(f" {word}", add_special_tokens=False).ids
        )

    def recased(self, text: str) -> str:
        return recased(text, self._pieces_of)

    def vectors(self, texts: Sequence[str]) -> list[Floats]:
        """For each text, (tokens, dimensions). A token has the mean state of the word pieces that it touches."""
        batch = Batch.of(texts)
        encodings = [self._tokenizer.encode(self.recased(text), add_special_tokens=False) for text in texts]
        offsets = (np.array(own.offsets, np.int32).reshape(-1, 2) for own in encodings)
        starts, ends = np.concatenate([own + start for own, start in zip(offsets, batch.text_starts, strict=False)]).T
        firsts, stops = np.searchsorted(ends, batch.starts, side="right"), np.searchsorted(starts, batch.ends)
        states = self._piece_states([encoding.ids for encoding in encodings])
        if self.tags:  # taggers are trained on a word's first piece
            head = np.load(self._folder / HEAD)
            vectors = log_softmax(_means(states, firsts, np.minimum(stops, firsts + 1)) @ head[:-1] + head[-1], axis=1)
        else:
            vectors = _means(states, firsts, stops)
        return np.split(vectors, batch.first_tokens[1:-1])

    @cached_property
    def _model(self) -> Any:
        import ctranslate2  # slow to import, and not needed for what the cache has

        threads = int(os.environ.get("IEWEB_THREADS") or min(os.cpu_count() or 1, 8))
        return ctranslate2.Encoder(str(self._folder), compute_type="int8", intra_threads=threads)

    @cached_property
    def _tokenizer(self) -> Any:
        tokenizer = Tokenizer.from_file(str(self._folder / "tokenizer.json"))
        tokenizer.no_truncation()
        tokenizer.no_padding()
        return tokenizer

    def _piece_states(self, texts: list[list[int]]) -> Floats:
        opening, closing = self._tokenizer.encode("").ids
        windows = sorted(_windows(texts), key=lambda window: len(window[0]))  # alike lengths need little padding
        found = {-1: np.empty((0, self._width), np.float32)}
        for group in in_batches(windows, lambda window: len(window[0]), PIECES_AT_A_TIME):
            output = self._model.forward_batch([[opening, *ids, closing] for ids, _, _ in group])
            for (_, kept, position), states in zip(group, np.array(output.last_hidden_state), strict=True):
                found[position] = states[1:][kept]
        return np.concatenate([found[position] for position in sorted(found)])


def _windows(texts: list[list[int]]) -> Iterator[tuple[list[int], slice, int]]:
    """Each with the part of it whose vectors are kept, and where that stands among all the pieces."""
    position = 0
    for ids in texts:
        size = -(-len(ids) // max(round(len(ids) / WINDOW), 1))  # even, so that none is mostly margin
        for start in range(0, len(ids), size or 1):
            first, count = max(start - MARGIN, 0), min(size, len(ids) - start)
            yield ids[first : start + size + MARGIN], slice(start - first, start - first + count), position
            position += count


def _means(rows: Floats, firsts: np.ndarray, stops: np.ndarray) -> Floats:
    counts = np.maximum(stops - firsts, 0)
    bounds = np.append(0, np.cumsum(counts))
    columns = np.arange(bounds[-1]) + np.repeat(firsts - bounds[:-1], counts)
    shares = np.repeat(1 / np.maximum(counts, 1), counts).astype(np.float32)
    return sparse.csr_array((shares, columns, bounds), shape=(len(firsts), len(rows))) @ rows
