"""Whether these seeds are likely to work: are their contexts unlike those of any other pairs?"""

from collections import Counter
from typing import NamedTuple

import numpy as np

from extraction.relations.judgements import Judgements
from extraction.relations.layout import TOKENS
from extraction.relations.patterns import grouping
from extraction.relations.pool import Pool, Positions, sampled

FEWEST, ENOUGH, MOST = 3, 8, 40  # facts
TRIALS = 60
GOOD, FAIR = 2.6, 1.5  # times the divergence of random pairs


class Outlook(NamedTuple):
    rating: str  # good, fair or poor
    found: int  # true facts that have a sentence
    divergence: float  # bits
    by_chance: float
    advice: list[str]


def outlook(pool: Pool, said: Judgements) -> Outlook:
    pairs = np.flatnonzero(said.is_true[pool.fact_of] & ~said.is_wrong)
    pairs = pairs[np.argsort(pool.shapes[pairs, TOKENS], kind="stable")]
    facts, nearest = np.unique(pool.fact_of[pairs], return_index=True)
    if len(facts) < FEWEST:
        return Outlook("poor", len(facts), 0, 0, [f"Add seeds until at least {FEWEST + 2} are found in a sentence."])
    terms = pool.contexts[-1].vectors.sign()
    background, chooser = terms.sum(axis=0) / terms.nnz, np.random.default_rng(0)
    seeds = sampled(pairs[nearest], MOST)

    def divergence(pairs: Positions) -> float:
        """A term that only one sentence has is no sign of anything, so those count as one."""
        counts = (
            (grouping(np.unique(pool.sentence_of[pairs], return_inverse=True)[1]) @ terms[pairs]).sign().sum(axis=0)
        )
        shares, expected = counts[counts > 1] / counts.sum(), background[counts > 1]
        shares, expected = (np.append(own, 1 - own.sum()).clip(1e-9) for own in (shares, expected))
        return float(shares @ np.log2(shares / expected))

    own, by_chance = (
        divergence(seeds),
        np.mean([divergence(chooser.choice(len(pool), len(seeds))) for _ in range(TRIALS)]),
    )
    rating = "good" if own > GOOD * by_chance else "fair" if own > FAIR * by_chance else "poor"
    return Outlook(rating, len(facts), own, float(by_chance), _advice(pool, facts, rating))


def _advice(pool: Pool, facts: Positions, rating: str) -> list[str]:
    advice = [f"More seeds would help: about {ENOUGH + 2} are enough."] if len(facts) < ENOUGH else []
    [(value, count)] = Counter(value for fact in facts for value in pool.values[fact]).most_common(1)
    if count > max(2, len(facts) / 2):
        advice.append(f"{count} of the seeds name {value}. Add some that do not, or it learns the name.")
    if rating != "good":
        advice.append(
            "Their sentences share little wording. Add seeds that a text states outright, or give a few verdicts."
        )
    return advice
