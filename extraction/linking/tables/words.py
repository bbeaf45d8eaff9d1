"""Which of a column's words a text's word may stand for: itself, misspelt, cut short or contracted."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import OSA, LCSseq
from rapidfuzz.process import extract

from extraction.text.tokens import Batch

MOST_ALIKE = 8
CUT_SHORT, CONTRACTED, INITIAL = 0.8, 0.6, 0.75  # how alike Pitts, dt and J are to Pittsburgh, downtown and John
ACRONYM = 0.9
SHORTEST_CUT, SHORTEST_MISSPELT, LONGEST_CONTRACTION, LONGEST_WORD = 3, 4, 4, 40  # characters
_NUMBER = re.compile(r"(?P<whole>[1-9]\d{0,2}(?P<mark>[,.])\d{3}(?:(?P=mark)\d{3})*|\d+)(?:[,.](?P<fraction>\d+))?")


@lru_cache(maxsize=65_536)
def folded(word: str) -> str:
    """Without letter case, Latin accents, or the stops of U.S. A number is written in one way."""
    letters = unicodedata.normalize("NFKD", word[:LONGEST_WORD]).casefold()
    plain = "".join(own for own in letters if not "\u0300" <= own <= "\u036f") or word
    if number := _NUMBER.fullmatch(plain):
        return f"{re.sub('[,.]', '', number['whole'])}.{number['fraction'] or ''}".rstrip("0").rstrip(".")
    return plain.replace(".", "") if plain[0].isalpha() else plain


def words_of(batch: Batch, tokens: np.ndarray | slice = slice(None)) -> list[str]:
    """As they are written."""
    text, starts, ends = "\n".join(batch.texts), batch.starts[tokens].tolist(), batch.ends[tokens].tolist()
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]


class Lexicon:
    def __init__(self, words: Sequence[str], counts: np.ndarray) -> None:
        self._numbers, self._by_initial = {word: number for number, word in enumerate(words)}, defaultdict(list)
        for number in np.argsort(-counts, kind="stable").tolist():  # so that the commoner word wins a tie
            self._by_initial[words[number][0]].append(words[number])
        self.alike = lru_cache(maxsize=65_536)(self._alike)

    def _alike(self, word: str) -> dict[int, float]:
        """The likeness of the few likest words, by their numbers. A word that the column has is seldom another."""
        found = _numbers_like(word) if word[0].isdigit() else _words_like(word, self._by_initial.get(word[0], []))
        doubt = 0.5 if word in self._numbers else 1
        known = {own: doubt * likeness for own, likeness in found.items()} | {word: 1}
        best = sorted((own for own in known if own in self._numbers), key=lambda own: -known[own])
        return {self._numbers[own]: known[own] for own in best[:MOST_ALIKE]}


def _numbers_like(word: str) -> dict[str, float]:
    """A number that differs by a digit is another number, but 1999a and 99 may be 1999."""
    years = [f"19{word}", f"20{word}"] if len(word) == 2 else []
    return dict.fromkeys(years, CONTRACTED) | ({word[:-1]: CUT_SHORT} if word[-1].isalpha() else {})


def _words_like(word: str, others: Sequence[str]) -> dict[str, float]:
    if len(word) < 2:
        return {}
    found = {word[:length]: CONTRACTED for length in range(SHORTEST_CUT + 1, len(word))}
    for other, _, _ in extract(word, others, scorer=LCSseq.similarity, score_cutoff=len(word), limit=None):
        if len(word) >= SHORTEST_CUT and other.startswith(word):
            found[other] = CUT_SHORT
        elif len(word) <= LONGEST_CONTRACTION and len(other) > len(word) + 1:
            found[other] = CONTRACTED
    if len(word) >= SHORTEST_MISSPELT:
        near = extract(word, others, scorer=OSA.normalized_similarity, score_cutoff=0.75, limit=MOST_ALIKE)
        found |= {other: max(likeness, found.get(other, 0)) for other, likeness, _ in near}
    return found
