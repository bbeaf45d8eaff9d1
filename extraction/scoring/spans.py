"""Exact-match precision, recall and F1."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from extraction.document import Document, Span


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
        return 2 * self.correct / max(self.predicted + self.gold, 1)


def overall(scores: Iterable[Score]) -> Score:
    """The micro-average."""
    return Score(*map(sum, zip(Score(0, 0, 0), *scores, strict=True)))


@dataclass
class Tally:
    """Counts by label. `labels` are those that the gold standard knows."""

    labels: frozenset[str]
    documents: int = 0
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
        for counter, places in (self.correct, right & given), (self.predicted, given), (self.gold, right):
            counter.update(label for _, _, label in places)

    def by_label(self) -> dict[str, Score]:
        labels = sorted(self.gold | self.predicted)
        return {label: Score(self.correct[label], self.predicted[label], self.gold[label]) for label in labels}
