"""Exact-match precision, recall, F and fallout."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import regex

from extraction.document import Document, Span

_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|[^\s\p{Han}\p{Hiragana}\p{Katakana}]+")


class Score(NamedTuple):
    correct: int
    predicted: int
    gold: int

    @property
    def precision(self) -> float:
        return self.correct / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.correct / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return self.f_beta(1)

    def f_beta(self, beta: float) -> float:
        """Recall counts `beta` times as much as precision."""
        return (1 + beta**2) * self.correct / ((self.predicted + beta**2 * self.gold) or 1)

    def fallout(self, words: int) -> float:
        """Wrong spans, as a share of the chances to be wrong: the words that start no true span."""
        return min((self.predicted - self.correct) / max(words - self.gold, 1), 1)


def words_in(text: str) -> int:
    return len(_WORD.findall(text))


def overall(scores: Iterable[Score]) -> Score:
    """The micro-average."""
    return Score(*map(sum, zip(Score(0, 0, 0), *scores, strict=True)))


@dataclass
class Tally:
    """Counts by label. `labels` are those that the gold standard knows."""

    labels: frozenset[str]
    documents: int = 0
    words: int = 0
    correct: Counter[str] = field(default_factory=Counter)
    predicted: Counter[str] = field(default_factory=Counter)
    gold: Counter[str] = field(default_factory=Counter)

    @classmethod
    def for_gold(cls, documents: Iterable[Document]) -> "Tally":
        return cls(frozenset(span.label for document in documents for span in document.spans))

    def add(self, document: Document, predicted: Sequence[Span]) -> None:
        """A sheet cannot judge a label that it is not complete for. A label that no sheet has is always wrong."""
        if document.state != "done":
            return
        unjudged = {label for label in self.labels if not document.is_complete_for(label)}
        right, given = (
            {span.place for span in spans if span.label not in unjudged} for spans in (document.spans, predicted)
        )
        self.documents += 1
        self.words += words_in(document.text)
        for counter, places in (self.correct, right & given), (self.predicted, given), (self.gold, right):
            counter.update(label for _, _, label in places)

    def by_label(self) -> dict[str, Score]:
        labels = sorted(self.gold | self.predicted)
        return {label: Score(self.correct[label], self.predicted[label], self.gold[label]) for label in labels}
