"""The peer: python-crfsuite, with a bias and 17 word features."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pycrfsuite

from extraction.document import Document, Span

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


def spans_after(training: Sequence[Document], test: Sequence[Document]) -> list[tuple[Span, ...]]:
    """With L-BFGS."""
    words = [_words(document) for document in test]
    with TemporaryDirectory() as folder:
        model = train([_as_tagged(document) for document in training], "lbfgs", Path(folder) / "model")
        found = tag(model, [([word[0] for word in own], []) for own in words])
    return [_spans(own, tags) for own, tags in zip(words, found, strict=True)]


def _words(document: Document) -> list[re.Match[str]]:
    """A corpus's own or, in running text, runs of letters and single signs."""
    return list(re.finditer(r"\w+|\S" if document.meta.get("is_running") else r"\S+", document.text))


def _as_tagged(document: Document) -> Sentence:
    words = _words(document)
    tags = {
        word.start(): f"{'I' if word.start() > span.start else 'B'}-{span.label}"
        for span in document.spans
        for word in words
        if word.end() > span.start and word.start() < span.end
    }
    return [word[0] for word in words], [tags.get(word.start(), "O") for word in words]


def _spans(words: list[re.Match[str]], tags: list[str]) -> tuple[Span, ...]:
    spans: list[Span] = []
    for word, previous, own in zip(words, ["O", *tags], tags, strict=False):
        if own[0] == "I" and previous[2:] == own[2:]:
            spans[-1] = spans[-1]._replace(end=word.end())
        elif own != "O":
            spans.append(Span(*word.span(), own[2:]))
    return tuple(spans)
