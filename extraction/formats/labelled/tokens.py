"""Tokens for formats that need a span to start and end with one."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from extraction.document import Span


class Token(NamedTuple):
    start: int
    end: int
    has_space: bool  # one follows it; other white space is a token, as in spaCy


def tokens_of(text: str, words: Iterable[tuple[int, int]], spans: Iterable[Span]) -> list[Token]:
    """The words, cut where a span starts or ends inside one."""
    edges = [span[:2] for span in spans]
    starts, ends = {start for start, _ in edges}, {end for _, end in edges}
    tokens: list[Token] = []
    for start, end in pairwise(sorted({0, len(text), *starts, *ends, *(edge for word in words for edge in word)})):
        is_free_space = text[start] == " " and start not in starts and start + 1 not in ends
        if tokens and is_free_space and not tokens[-1].has_space:
            tokens[-1] = tokens[-1]._replace(has_space=True)
            start += 1
        if start < end:
            tokens.append(Token(start, end, False))
    return tokens
