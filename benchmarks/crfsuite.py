"""The peer: python-crfsuite, with a bias and 17 word features."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import pycrfsuite

Sentence = tuple[list[str], list[str]]  # words and tags

TRAINERS: dict[str, dict[str, float]] = {
    "ap": {"max_iterations": 10},
    "pa": {"max_iterations": 10},
    "arow": {"max_iterations": 10},
    "l2sgd": {"c2": 0.05, "max_iterations": 30},
    "lbfgs": {"c2": 0.05, "max_iterations": 200},
}


class Features:
    """Works out each distinct word's strings once, so that the peer is not held back by slow Python."""

    def __init__(self) -> None:
        self.of_word = cache(self._of_word)

    def __call__(self, words: Sequence[str]) -> list[list[str]]:
        parts = [self.of_word(word) for word in ("", "", *words, "", "")]
        return [
            parts[i + 2][2] + parts[i][0] + parts[i + 1][1] + parts[i + 3][3] + parts[i + 4][4]
            for i in range(len(words))
        ]

    @staticmethod
    def _of_word(word: str) -> list[list[str]]:
        """What the word contributes from each of the five places in a window."""
        lower = word.lower()
        kinds = "".join("X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word)
        far = [lower, re.sub(r"(.)\1+", r"\1", kinds)]
        near = [*far, lower[-3:]]
        own = [*near, word, lower[:3], lower[-2:], lower[-4:], "bias"]
        return [
            [f"{place}{number}={value}" for number, value in enumerate(values)]
            for place, values in enumerate([far, near, own, near, far])
        ]


def train(sentences: Sequence[Sentence], algorithm: str, model: Path) -> pycrfsuite.Tagger:
    trainer, features = pycrfsuite.Trainer(algorithm, TRAINERS[algorithm], verbose=False), Features()
    for words, tags in sentences:
        trainer.append(features(words), tags)
    trainer.train(str(model))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(model))
    return tagger


def tag(tagger: pycrfsuite.Tagger, sentences: Sequence[Sentence]) -> list[list[str]]:
    features = Features()
    return [tagger.tag(features(words)) for words, _ in sentences]
