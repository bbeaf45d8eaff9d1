"""The default method: the ranker's scores, the patterns' matches and the sentence's layout, weighed by the verdicts."""

import numpy as np
from scipy.special import expit

from extraction.relations import doubts, layout
from extraction.relations.patterns import greatest
from extraction.relations.pool import Numbers, numbered, sampled
from extraction.relations.ranker import Ranker
from extraction.relations.scorers import APPROVED, Matches
from extraction.relations.snowball import SUREST
from extraction.tagging.calibration import fitted

# What each sign adds to a pair's log odds where no verdict says otherwise, and how firmly that is held.
PRIOR, FIRMNESS = np.array(
    [
        (-2.85, 0.15),  # a constant
        (1.25, 3),  # the ranker's score
        (1.25, 30),  # a pattern's match
        (1.25, 30),  # trust in the spans and in the sentence
        (-0.25, 50),  # how far it is behind the best pair of its first span,
        (0, 50),  # of its second span,
        (-0.125, 50),  # and of its sentence
        (-0.31, 50),  # the ways in which its sentence could be paired
        (-0.19, 50),  # the spans between
    ]
).T
WITH_WORDS_ALONE = 0.75  # what is left of all but the constant
USUAL_SEED, DOUBTED = 1.6, 4  # a hidden seed's score, and how many such are assumed
SHARPNESS = 2.4  # the higher, the less a fact gains from any pair but its best
MOST_FINISHED = 1_000  # pairs of finished documents that are weighed like verdicts


def combined(matches: Matches) -> tuple[Numbers, Numbers]:
    """The probabilities of facts, and of pairs."""
    pool, said, signs = matches.pool, matches.said, _signs(matches)
    prior = np.append(PRIOR[0], PRIOR[1:] * (1 if pool.states.size else WITH_WORDS_ALONE))
    prior[1] *= _worth(matches, signs[:, 1])
    judged = np.flatnonzero(said.is_reviewed[pool.fact_of] & (said.weights > 0))
    judged = judged[np.argsort(-signs[judged] @ prior, kind="stable")]
    facts, best = np.unique(pool.fact_of[judged], return_index=True)
    # Relations that are drawn here and there are all true, and would make every pair look likely.
    finished = sampled(np.flatnonzero(pool.is_complete), MOST_FINISHED)
    answers = np.append(said.is_true[facts], pool.is_stated[finished])
    weights = fitted(prior, signs[np.append(judged[best], finished)], answers, FIRMNESS)
    weights[1] = max(weights[1], 0.1)  # a few unlucky verdicts must not turn the ranking round
    odds = signs @ weights
    counted = pool.independent(odds)
    counted = counted[said.weights[counted] > 0]
    of_facts = pool.by_fact(counted, np.exp(SHARPNESS * odds[counted].clip(-50, 50))) ** (1 / SHARPNESS)
    floor = APPROVED * said.is_approved * said.weights
    floors = greatest(pool.fact_of, floor, len(of_facts)) * said.discounts
    of_facts *= said.discounts
    return SUREST * np.maximum(of_facts / (1 + of_facts), floors), SUREST * np.maximum(expit(odds), floor) * (
        said.weights > 0
    )


def _worth(matches: Matches, scores: Numbers) -> float:
    """How telling the ranker is here, as against the usual. If hidden seeds score like any pair, it says little."""
    pool, said = matches.pool, matches.said
    seeds = greatest(pool.fact_of, scores, len(said.is_true), -np.inf)[said.is_true & ~said.is_reviewed]
    return float(np.clip((seeds.sum() / USUAL_SEED + DOUBTED) / (len(seeds) + DOUBTED), 0.2, 1.3))


def _signs(matches: Matches) -> Numbers:
    pool, said, scores = matches.pool, matches.said, Ranker.of(matches.pool, matches.said).scores()
    is_judged = (said.is_true | said.is_false)[pool.fact_of]  # a pattern is sure of the facts that made it
    matched = np.where(
        is_judged, np.minimum(matches.evidence, matches.evidence[~is_judged].max(initial=0) / 2), matches.evidence
    )
    groups = [*(numbered(pool.documents, pool.places[:, role, 0]) for role in (0, 1)), pool.sentence_of]
    return np.column_stack(
        [
            np.ones(len(pool)),
            scores,
            -np.log1p(-matched),
            np.log(np.maximum(pool.trust * doubts.WEIGHTS[pool.doubts], 1e-3)),
            *(greatest(group, scores, len(pool), -np.inf)[group] - scores for group in groups),
            np.log(pool.shapes[:, layout.PAIRINGS]),
            np.log1p(pool.shapes[:, layout.SPANS]),
        ]
    )
