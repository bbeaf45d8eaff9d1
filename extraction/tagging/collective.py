"""Edges between the repeats of a word in a text, and between the cells of a column."""

import re
from collections.abc import Iterator
from itertools import groupby

import numpy as np
from scipy.sparse import csr_array

from extraction.kernels import Floats
from extraction.tagging import messages
from extraction.tagging.examples import Examples
from extraction.tagging.scheme import runs_of
from extraction.text.tokens import LOWER, WORD, Batch

SHORTEST_TEXT = 400  # characters; less has too few repeats to be worth a pass
SHORTEST_WORD = 4  # characters, in lower case
FEWEST_ROWS = 3
LONGEST_NAME = 8  # tokens. That a word stands in a longer span, such as a title, says little of its repeats.
_ROW = re.compile(r"^[^\t\n]*?\S(?:\t| {2}).*\S", re.MULTILINE)
_CELL = re.compile(r"\S+(?: \S+)*")

Edges = tuple[np.ndarray, np.ndarray]  # tokens, and the number of the group that each is in


def agreement_in(examples: Examples) -> Floats:
    """(kind of edge, label, 2): how often a labelled token's partners have its label, and of how many tokens."""
    classes, labels = (examples.path + 1) >> 1, len(examples.scheme.labels)
    firsts, ends = runs_of(examples.path)
    is_name = np.zeros(len(classes), np.bool_)
    is_name[classes > 0] = np.repeat(ends - firsts <= LONGEST_NAME, ends - firsts)
    table = np.zeros((2, labels + 1, 2), np.float32)
    for own, (tokens, groups) in zip(table, _edges(examples.batch), strict=True):
        is_known = examples.mask_numbers[tokens] < examples.scheme.tags
        tokens, groups = tokens[is_known], groups[is_known]
        _, alike, counts = np.unique(groups * (labels + 1) + classes[tokens], return_inverse=True, return_counts=True)
        partners = np.bincount(groups)[groups] - 1
        rows = np.stack([is_name[tokens] * (counts[alike] - 1) / np.maximum(partners, 1), partners > 0], axis=1)
        np.add.at(own, classes[tokens], rows.astype(np.float32))
    return table[:, 1:]


def add_messages(batch: Batch, scores: Floats, transitions: Floats, agreement: Floats) -> None:
    edges = _edges(batch)
    if not any(len(tokens) for tokens, _ in edges):
        return
    trust = (agreement[:, :, 0] + 4) / (agreement[:, :, 1] + 5)
    # Only the texts that have an edge are solved twice.
    owners = batch.text_of_tokens()
    texts = np.unique(owners[np.concatenate([tokens for tokens, _ in edges])])
    rows, bounds = np.flatnonzero(np.isin(owners, texts)), np.append(0, np.cumsum(np.diff(batch.first_tokens)[texts]))
    edges = [(np.searchsorted(rows, tokens), groups) for tokens, groups in edges]

    def send(beliefs: list[Floats]) -> list[Floats]:
        inside, told = beliefs[0][:, 1::2] + beliefs[0][:, 2::2], np.zeros_like(beliefs[0])
        for (tokens, groups), own in zip(edges, trust, strict=True):
            told[tokens, 1:] += _message(inside[tokens], groups, own).repeat(2, axis=1)
        return [told]

    chains = [(scores[rows], transitions)]
    scores[rows, : len(transitions)] += messages.passed(chains, bounds.astype(np.int32), send, rounds=1)[0]


def _message(chances: Floats, groups: np.ndarray, trust: Floats) -> Floats:
    """The mean of a token's partners' chances raises a label's odds. Nothing lowers them: taggers overlook much."""
    members = csr_array((np.ones(len(groups)), groups, np.arange(len(groups) + 1)), (len(groups), len(groups) + 1))
    others = ((members.T @ chances)[groups] - chances).clip(0) / (np.bincount(groups)[groups, None] - 1)
    return np.log1p(others * trust / (1 - trust)).astype(np.float32)


def _edges(batch: Batch) -> list[Edges]:
    texts = np.flatnonzero(np.diff(batch.text_starts) > SHORTEST_TEXT)
    if not len(texts):
        return [(texts, texts)] * 2
    words, owners = batch.attributes[:, LOWER], batch.text_of_tokens()
    is_telling = (batch.ends - batch.starts >= SHORTEST_WORD) | (batch.attributes[:, WORD] != words)
    tokens = np.flatnonzero(is_telling & (np.diff(batch.text_starts) > SHORTEST_TEXT)[owners])
    cells = np.array(
        [(text, *cell) for text in texts.tolist() for cell in _cells(batch.texts[text])], np.int32
    ).reshape(-1, 4)
    firsts, ends = batch.tokens_under(*cells.T[:3])
    in_cells = np.repeat(ends - np.cumsum(ends - firsts), ends - firsts) + np.arange((ends - firsts).sum())
    columns = np.repeat(cells[:, 3] + batch.text_starts[cells[:, 0]], ends - firsts)
    return [_grouped(tokens, words[tokens] + owners[tokens].astype(np.uint64)), _grouped(in_cells, columns)]


def _grouped(tokens: np.ndarray, keys: np.ndarray) -> Edges:
    _, groups, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    is_joined = sizes[groups] > 1
    return tokens[is_joined], (np.cumsum(sizes > 1) - 1)[groups[is_joined]]


def _cells(text: str) -> Iterator[tuple[int, int, int]]:
    """Each with where its column starts. A table is a run of lines with as many cells, between tabs or wide gaps."""
    if "\t" not in text and "  " not in text:
        return
    rows, end, table = [], 0, 0
    for line in _ROW.finditer(text):
        table, end = table + bool(text[end : line.start()].strip()), line.end()
        rows.append((table, [cell.span() for cell in _CELL.finditer(text, *line.span())]))
    for _, run in groupby(rows, lambda row: (row[0], len(row[1]))):
        if len(lines := [cells for _, cells in run]) >= FEWEST_ROWS:
            yield from ((*cell, top[0]) for cells in lines for cell, top in zip(cells, lines[0], strict=True))
