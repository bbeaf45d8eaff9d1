"""Which facts to ask about."""

from itertools import islice

import numpy as np

from extraction.kernels import Flags
from extraction.relations.facts import WORTH_REVIEWING
from extraction.relations.pool import Positions
from extraction.relations.ranker import likeness
from extraction.relations.ranking import Ranking

CONSIDERED = 300
MOST_TELLING = 0.6  # the probability: a yes teaches more than a no, as there are noes enough in the background
VARIETY = 1.0
EVERY = (
    3  # after so many comes one at random, or nothing would show whether the unlikely ones are as unlikely as thought
)


def questions(ranking: Ranking, count: int, allowed: Flags | None = None) -> Positions:
    """The facts whose verdicts would teach most: doubtful ones, unlike each other."""
    said, facts = ranking.said, ranking.order
    is_open = ~said.is_true & ~said.is_false & (ranking.probabilities > 0)
    facts = facts[(is_open if allowed is None else is_open & allowed)[facts]]
    chances = ranking.probabilities[facts]
    worth = chances**MOST_TELLING * (1 - chances) ** (1 - MOST_TELLING)
    at_random = iter(np.random.default_rng(len(facts)).permutation(facts[chances >= WORTH_REVIEWING])[:count].tolist())
    best = np.argsort(-worth, kind="stable")[:CONSIDERED]
    facts, worth, pairs = facts[best], worth[best], ranking.best_pairs(facts[best])
    alike = likeness(ranking.pool, pairs, pairs)
    alike = (alike / np.sqrt(np.outer(np.diag(alike), np.diag(alike)))).clip(0, 0.99)
    chosen = []
    for _ in range(min(count, len(facts))):
        chosen.append(own := int(worth.argmax()))
        worth = worth * (1 - alike[own] ** 2) ** VARIETY
        worth[chosen] = -1
    mixed = (
        own
        for turn, fact in enumerate(facts[chosen].tolist(), 1)
        for own in (fact, *islice(at_random, turn % EVERY == 0))
    )
    return np.array(list(dict.fromkeys(mixed))[:count], np.intp)
