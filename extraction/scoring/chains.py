"""MUC, B-cubed and CEAF: how well chains of mentions agree with the true ones."""

from collections import Counter
from collections.abc import Hashable, Iterable
from statistics import fmean
from typing import NamedTuple

from scipy.sparse import csr_array
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

Chains = Iterable[Iterable[Hashable]]
METRICS = "muc", "b_cubed", "ceaf_e", "ceaf_m"


class Credit(NamedTuple):
    """The numerators and denominators of recall and precision, which add up over documents."""

    recalled: float = 0
    gold: float = 0
    right: float = 0
    predicted: float = 0

    @property
    def recall(self) -> float:
        return self.recalled / max(self.gold, 1)

    @property
    def precision(self) -> float:
        return self.right / max(self.predicted, 1)

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)


def chain_scores(documents: Iterable[tuple[Chains, Chains]]) -> dict[str, Credit]:
    """By metric, from each document's true and predicted chains. Chains of one mention count where they are given."""
    totals = dict.fromkeys(METRICS, Credit())
    for gold, predicted in documents:
        for metric, credit in zip(METRICS, _credits(gold, predicted), strict=True):
            totals[metric] = Credit(*map(sum, zip(totals[metric], credit, strict=True)))
    return totals


def mean_f1(scores: dict[str, Credit]) -> float:
    """The CoNLL score."""
    return fmean(scores[metric].f1 for metric in ("muc", "b_cubed", "ceaf_e"))


def _credits(gold: Chains, predicted: Chains) -> tuple[Credit, ...]:
    key, response = _chain_of(gold), _chain_of(predicted)
    true, given = Counter(key.values()), Counter(response.values())
    shared = Counter((chain, response[mention]) for mention, chain in key.items() if mention in response)
    links = shared.total() - len(shared)
    recalled = sum(count**2 / true[chain] for (chain, _), count in shared.items())
    right = sum(count**2 / given[chain] for (_, chain), count in shared.items())
    entities = _best_alignment({(a, b): 2 * count / (true[a] + given[b]) for (a, b), count in shared.items()})
    mentions = _best_alignment({pair: float(count) for pair, count in shared.items()})
    return (
        Credit(links, len(key) - len(true), links, len(response) - len(given)),
        Credit(recalled, len(key), right, len(response)),
        Credit(entities, len(true), entities, len(given)),
        Credit(mentions, len(key), mentions, len(response)),
    )


def _chain_of(chains: Chains) -> dict[Hashable, int]:
    """A mention that is given twice counts in its first chain."""
    numbers: dict[Hashable, int] = {}
    for number, chain in enumerate(chains):
        for mention in chain:
            numbers.setdefault(mention, number)
    return numbers


def _best_alignment(similarities: dict[tuple[int, int], float]) -> float:
    """The greatest sum over pairs that use no chain twice."""
    if not similarities:
        return 0
    height, width = (max(numbers) + 1 for numbers in zip(*similarities, strict=True))
    # The solver matches every row and takes zero for no edge, so each row has a spare column and all edges gain one.
    edges = {(row, width + row): 0.0 for row in range(height)} | similarities
    graph = csr_array(([value + 1 for value in edges.values()], tuple(zip(*edges, strict=True))))
    rows, columns = min_weight_full_bipartite_matching(graph, maximize=True)
    return sum(edges[pair] for pair in zip(rows.tolist(), columns.tolist(), strict=True))
