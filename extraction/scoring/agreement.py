"""How far annotators agree: F1 on spans and on relations, and Krippendorff's alpha on characters."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise, permutations
from typing import Any

from extraction.document import Document
from extraction.merging import links_of
from extraction.scoring.spans import Score, overall

Units = Iterable[tuple[Sequence[Hashable], int]]  # the values that a unit was given, and how many such units there are
People = tuple[str, str]
Verdict = tuple[frozenset[str], frozenset[str] | None]  # a person's labels on a character, and those looked for


def alpha(units: Units) -> float | None:
    """Krippendorff's alpha for nominal values. None where all values are the same, as it is then undefined."""
    totals: dict[Hashable, float] = defaultdict(float)
    disagreements = 0.0
    for values, count in units:
        for one, other in permutations(values, 2):
            totals[one] += count / (len(values) - 1)
            disagreements += (one != other) * count / (len(values) - 1)
    if len(totals) < 2:
        return None
    everything = sum(totals.values())
    return 1 - (everything - 1) * disagreements / (everything**2 - sum(total**2 for total in totals.values()))


@dataclass
class Agreement:
    """Two sheets are compared only on the labels that both are complete for."""

    symmetric: Collection[str] = ()
    documents: Counter[People] = field(default_factory=Counter)
    total: int = 0
    _spans: dict[tuple[People, str], Score] = field(default_factory=dict)
    _relations: dict[tuple[People, str], Score] = field(default_factory=dict)
    _characters: Counter[tuple[tuple[str, Verdict], ...]] = field(default_factory=Counter)

    def add(self, sheets: Mapping[str, Document]) -> None:
        """Done sheets on one text, by person."""
        self.total += 1
        people = sorted(sheets)
        labels = {span.label for sheet in sheets.values() for span in sheet.spans}
        for pair in combinations(people, 2):
            both = [sheets[person] for person in pair]
            self.documents[pair] += 1
            judged = {label for label in labels if all(sheet.is_complete_for(label) for sheet in both)}
            spans = [
                {(span.label, span[:2], span.fragments) for span in sheet.spans if span.label in judged}
                for sheet in both
            ]
            _tally(self._spans, pair, spans)
            links = [
                {
                    link
                    for link in links_of(sheet, self.symmetric)
                    if all(place[2] in judged for _, place in link.fillers)
                }
                for sheet in both
            ]
            _tally(self._relations, pair, links)
        looked_for = [sheets[person].complete_labels for person in people]
        for values, count in _stretches([sheets[person] for person in people]):
            self._characters[tuple(zip(people, zip(values, looked_for, strict=True), strict=True))] += count

    def span_f1(self, label: str | None = None, pair: People | None = None) -> float | None:
        return _f1(self._spans, label, pair)

    def relation_f1(self, type: str | None = None, pair: People | None = None) -> float | None:
        return _f1(self._relations, type, pair)

    def alpha(self, label: str | None = None, pair: People | None = None) -> float | None:
        """For one label a character is in or out. For all, its value is the set of labels on it."""

        def values(verdicts: list[Verdict]) -> Sequence[Hashable]:
            if label:
                return [label in given for given, looked_for in verdicts if looked_for is None or label in looked_for]
            limits = [looked_for for _, looked_for in verdicts if looked_for is not None]
            return [given.intersection(*limits) for given, _ in verdicts]

        return alpha(
            (values([verdict for person, verdict in unit if pair is None or person in pair]), count)
            for unit, count in self._characters.items()
        )


def _tally(scores: dict[tuple[People, str], Score], pair: People, items: Sequence[set[Any]]) -> None:
    """Each item starts with its label."""
    both, first, second = (Counter(item[0] for item in own) for own in (items[0] & items[1], *items))
    for label in first | second:
        scores[pair, label] = overall(
            [scores.get((pair, label), Score(0, 0, 0)), Score(both[label], first[label], second[label])]
        )


def _f1(scores: dict[tuple[People, str], Score], label: str | None, pair: People | None) -> float | None:
    chosen = [score for (people, own), score in scores.items() if label in (None, own) and pair in (None, people)]
    return overall(chosen).f1 if chosen else None


def _stretches(sheets: Sequence[Document]) -> Iterator[tuple[list[frozenset[str]], int]]:
    """For each stretch between two span edges: every sheet's labels on it, and its characters other than spaces."""
    text, edges = sheets[0].text, defaultdict(list)
    for number, sheet in enumerate(sheets):
        for span in sheet.spans:
            for start, end in span.fragments or [span[:2]]:
                edges[start].append((number, span.label, 1))
                edges[end].append((number, span.label, -1))
    depths: list[Counter[str]] = [Counter() for _ in sheets]
    for start, end in pairwise(sorted({0, *edges, len(text)})):
        for number, label, step in edges[start]:
            depths[number][label] += step
        if count := sum(map(len, text[start:end].split())):
            yield [frozenset(+own) for own in depths], count
