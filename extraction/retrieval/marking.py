"""Which facts the documents that have been read hold."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from extraction.relations import ranking
from extraction.relations.facts import WORTH_REVIEWING, Knowledge
from extraction.relations.pool import BACKGROUND, Pool, Positions, sampled
from extraction.relations.ranking import Ranking
from extraction.retrieval.survey import SCAN, Values, Visit

FEWEST_AT_RANDOM = 30  # pairs
BEST = 1_000  # facts. Before verdicts, probabilities can be far too low to go by.
TELLING = 0.5  # of its fact's best sentence: what another needs, to count as a mention


def sought(found: Ranking, recall: float | None) -> Positions:
    """The facts that are more likely than not, and at least this `recall`'s share of a table's best."""
    said, chances = found.said, found.probabilities
    listed = found.order[(((chances >= WORTH_REVIEWING) | said.is_true) & ~said.is_false)[found.order]]
    is_best = np.arange(len(listed)) < BEST * max(recall or 0, 0.03)
    return listed[is_best | ((chances >= 0.5) | said.is_true)[listed]]


def mentions_of(found: Ranking, facts: Positions) -> dict[Values, dict[int, int]]:
    """Each fact's documents, with an offset between its two spans there."""
    pool, least = found.pool, np.full(len(found.pool.identities), np.inf)
    least[facts] = TELLING * found.evidence[found.best_pairs(facts)]
    pairs = np.flatnonzero((found.evidence >= least[pool.fact_of]) & ~found.said.is_denied)
    mentions, middles = (
        {fact: dict[int, int]() for fact in facts.tolist()},
        pool.places[pairs, :, :2].sum(axis=(1, 2)) // 4,
    )
    for fact, document, middle in zip(
        pool.fact_of[pairs].tolist(), pool.documents[pairs].tolist(), middles.tolist(), strict=True
    ):
        mentions[fact].setdefault(document, middle)
    return {pool.identities[fact]: own for fact, own in mentions.items()}


def facts_in(
    pool: Pool | None, read: Mapping[int, Visit], known: Knowledge, method: str, recall: float | None
) -> dict[Values, dict[int, int]]:
    """Pairs are judged against those of the random documents, as among the chosen ones true pairs are no exception."""
    if not pool:
        return {}
    at_random = np.flatnonzero(np.isin(pool.documents, [id for id, own in read.items() if own.plan == SCAN]))
    if len(at_random) >= FEWEST_AT_RANDOM:
        pool = replace(pool, is_background=np.isin(np.arange(len(pool)), sampled(at_random, BACKGROUND)))
    found = ranking.rank(pool, known, method)
    return mentions_of(found, sought(found, recall))
