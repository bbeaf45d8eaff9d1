"""Learns how far to trust each clue, from what a tagger gets wrong on texts that it has not seen."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np
from scipy.optimize import minimize

from extraction.document import Document
from extraction.kernels import Floats, Ints
from extraction.linking.tables.clues import LENGTHS, PRIOR, WEIGHTS, Clues
from extraction.linking.tables.guide import Guide, beliefs_of, lattice_of
from extraction.linking.tables.records import Records
from extraction.linking.tables.shelf import Shelf
from extraction.linking.tables.words import words_of
from extraction.tagging.examples import path_of
from extraction.tagging.opinion import Opinion
from extraction.tagging.scheme import Scheme
from extraction.text.tokens import Batch

FOLDS, ENOUGH, LONGEST = 4, 10_000, 2_500  # and characters that are held out: in all, and of one text
SPREAD = 0.7  # how far all labels' weights may stray from the prior together, and one label's from those
SAMPLED, ALIKE, RELEVANT = 50, 0.6, 0.3  # a label's spans, their likeness to a cell, and the share for full trust
FAITH, FAITH_SPREAD, LEAST_FAITH = 0.8, 0.3, 0.3  # the factor on a tagger's scores, which is too sure of new text

Teach = Callable[[Sequence[Document]], Callable[[Batch], Opinion]]


class Lesson(NamedTuple):
    """Held-out texts, in one layer."""

    clues: Clues
    places: list[int]  # of the clues' labels on the shelf
    scores: Floats
    mask: Floats
    bounds: Ints


def guide_for(shelf: Shelf, documents: Sequence[Document], teach: Teach) -> Guide:
    """Where too few sheets are done, it has the prior."""
    lessons = list(_lessons(shelf, documents, teach))
    relevance = np.array([[_relevance(shelf.rows.records, label, documents)] for label in shelf.labels])
    spreads = np.append(np.full((len(shelf.labels) + 1) * WEIGHTS, SPREAD), FAITH_SPREAD)

    def unpacked(point: np.ndarray) -> tuple[np.ndarray, float]:
        offsets = (point * spreads)[:-1].reshape(-1, WEIGHTS)
        return relevance * (PRIOR + offsets[0] + offsets[1:]), FAITH + point[-1] * FAITH_SPREAD

    def objective(point: np.ndarray) -> tuple[float, np.ndarray]:
        loss, by_weights, by_faith = loss_of(lessons, *unpacked(point))
        by_weights *= relevance
        slopes = np.concatenate([by_weights.sum(axis=0), by_weights.ravel(), [by_faith]])
        return loss + point @ point / 2, slopes * spreads + point

    limits = [*[(-8, 8)] * (len(spreads) - 1), ((LEAST_FAITH - FAITH) / FAITH_SPREAD, 8)]
    best = minimize(objective, np.zeros(len(spreads)), jac=True, bounds=limits, options={"maxfun": 30, "ftol": 1e-4})
    weights, faith = unpacked(best.x)
    return Guide(shelf, (weights / faith).astype(np.float32), relevance.ravel().astype(np.float32))


def loss_of(lessons: Sequence[Lesson], weights: np.ndarray, faith: float) -> tuple[float, np.ndarray, float]:
    """With its gradients: the lattice run free, less the lattice tied to people's spans."""
    loss, by_weights, by_faith = 0.0, np.zeros_like(weights), 0.0
    for clues, places, scores, mask, bounds in lessons:
        tags, closing = clues.scores(weights[places], scores.shape[1] // 2)
        tags += np.float32(faith) * scores
        free, tied = (lattice_of(own, closing, bounds).expected for own in (tags, tags + mask))
        loss += free.log_partition - tied.log_partition
        by_weights[places] += clues.gradient(free.tags - tied.tags, free.spans - tied.spans)
        by_faith += float(((free.tags - tied.tags) * scores).sum())
    return loss, by_weights, by_faith


def _relevance(records: Records, label: str, documents: Sequence[Document]) -> float:
    """From 0 to 1. Columns that hold none of people's spans would only add noise, which few texts cannot unlearn."""
    marked = [own.text[span.start : span.end] for own in documents for span in own.spans if span.label == label]
    sample = marked[:: len(marked) // SAMPLED + 1]
    columns = [records.columns[field] for field in records.fields if field.label == label]
    held = sum(any(column.likeness(text) >= ALIKE for column in columns) for text in sample)
    return min(1, (held + RELEVANT) / (len(sample) + 1) / RELEVANT)


def _lessons(shelf: Shelf, documents: Sequence[Document], teach: Teach) -> Iterator[Lesson]:
    done = {own.text: own for own in documents if own.state == "done"}
    texts, room = sorted(done, key=lambda text: crc32(text.encode())), ENOUGH
    for fold in range(FOLDS):
        held = []
        for text in texts[fold::FOLDS]:
            if room > 0:
                held.append(done[text])
                room -= min(len(text), LONGEST)
        unseen = {own.text for own in held}
        training = [own for own in documents if own.text not in unseen]
        if held and any(own.spans for own in training):
            held = [*map(_beginning, held)]
            batch = Batch.of([own.text for own in held])
            for labels, scores in beliefs_of(teach(training)(batch), batch, shelf.labels) if len(batch) else ():
                yield _lesson(shelf, held, batch, labels, scores)


def _beginning(document: Document) -> Document:
    end = min([LONGEST, *(own.start for own in document.spans if own.start < LONGEST < own.end)])
    return replace(document, text=document.text[:end], spans=tuple(own for own in document.spans if own.end <= end))


def _lesson(shelf: Shelf, held: Sequence[Document], batch: Batch, labels: tuple[str, ...], scores: Floats) -> Lesson:
    path = path_of([[span for span in own.spans if span.label in labels] for own in held], batch, Scheme(labels))
    is_open = np.array([[False, *(not own.is_complete_for(label) for label in labels for _ in "BI")] for own in held])
    is_allowed = (path[:, None] == np.arange(scores.shape[1])) | (
        is_open[batch.text_of_tokens()] & (path == 0)[:, None]
    )
    words, bounds = words_of(batch), batch.first_tokens
    parts = [Clues.of(shelf.rows.records, labels, words[slice(*own)]) for own in pairwise(bounds)]
    lengths = min(LENGTHS, np.diff(bounds).max() + 1)
    stretches = [
        np.pad(own.stretches, ((0, 0), (0, lengths - own.stretches.shape[1]), (0, 0), (0, 0))) for own in parts
    ]
    clues = Clues(parts[0].labels, np.concatenate([own.words for own in parts]), np.concatenate(stretches))
    places = [shelf.labels.index(labels[own]) for own in clues.labels]
    return Lesson(clues, places, scores, np.where(is_allowed, 0, -np.inf).astype(np.float32), bounds)
