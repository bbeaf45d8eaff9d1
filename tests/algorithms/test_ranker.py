"""The default method, its questions, and audits."""

import random
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from scipy.stats import binomtest

from annotate.demo import SEEDS
from extraction.relations import asking, ranker, states
from extraction.relations.facts import Knowledge, identity_of
from extraction.relations.judgements import Judgements
from extraction.relations.pool import Pool
from extraction.relations.ranking import rank
from extraction.scoring.audit import count_at, precision_of
from extraction.text import pretrained
from ieweb.cli.encoders import shown
from tests.algorithms.pools import chances, head_offices, numbered, pool_of
from tests.tiny_encoder import FIRMS, TOWNS, checkpoint

KNOWN = Knowledge(set(map(identity_of, SEEDS)))


@pytest.fixture(scope="module")
def pool(demo):
    return pool_of(demo)


def test_a_fact_is_scored_as_by_a_ranker_that_never_saw_it(pool):
    learned = ranker.Ranker.of(pool, Judgements.of(pool, KNOWN))
    kernel, scores = np.linalg.inv(learned.inverse), []
    for number, pair in enumerate(learned.pairs):
        others = pool.fact_of[learned.pairs] != pool.fact_of[pair]
        scores.append(kernel[number, others] @ np.linalg.solve(kernel[np.ix_(others, others)], learned.targets[others]))

    assert np.corrcoef(scores, learned.scores()[learned.pairs])[0, 1] == pytest.approx(1, abs=1e-6)


def test_verdicts_on_its_questions_calibrate_the_rest(pool, demo):
    true, known = head_offices(demo), KNOWN
    before = after = rank(pool, known)
    for _ in range(3):
        asked = {pool.identities[fact] for fact in asking.questions(after, 10)}
        assert len(asked - {*known.true, *known.false}) == 10
        known = Knowledge(
            {*known.true, *asked & true}, {*known.false, *asked - true}, reviewed={*known.reviewed, *asked}
        )
        after = rank(pool, known)

    errors = [
        np.mean(
            [
                (chance - (fact in true)) ** 2
                for fact, chance in chances(own).items()
                if fact not in {*known.true, *known.false}
            ]
        )
        for own in (before, after)
    ]
    assert errors[1] < min(0.06, errors[0] / 2)


def test_finished_documents_calibrate_the_rest(demo):
    unfinished = [replace(own, relations=(), complete_relations=frozenset()) for own in demo[80:]]
    pool, truth = pool_of(demo[:80] + unfinished, stated_as="based_in"), pool_of(demo, stated_as="based_in").is_stated

    evidence = rank(pool, Knowledge(set())).evidence

    assert evidence[~pool.is_complete].sum() == pytest.approx(truth[~pool.is_complete].sum(), rel=0.15)


def test_a_stored_shortlist_ranks_as_its_corpus_does(demo):
    pool = pool_of(demo * 3)
    whole = rank(pool, KNOWN)

    shortlist = Pool.read(BytesIO(whole.shortlist(len(pool) - 100).to_bytes()), pool.roles, False)

    assert len(shortlist) == len(pool) - 100
    assert len(set(list(chances(rank(shortlist, KNOWN)))[:40]) & set(list(chances(whole))[:40])) > 35


def test_states_tell_apart_what_the_words_between_cannot(own_store, tmp_path):
    checkpoint(tmp_path)
    texts = [
        f"we saw [{firm}|ORG] . [{town}|LOC]".replace(" . ", " , ") for firm in (FIRMS[0], FIRMS[1]) for town in TOWNS
    ]
    pool, documents = pool_of(texts), numbered(texts)
    known = Knowledge(pool.identities[:4])

    read = shown(
        states.with_states(pool, pretrained.models_of(str(tmp_path)), lambda ids: [documents[id] for id in ids])
    )

    def gap(pool):
        found = rank(pool, known).probabilities
        return found[4 : len(TOWNS)].mean() - found[len(TOWNS) + 4 :].mean()

    assert gap(read) > 0.02 > abs(gap(replace(read, states=read.states[:, :0])))


@pytest.mark.parametrize("right", [0, 17, 30])
def test_an_audits_interval_is_wilsons_and_closes_on_the_whole(right):
    expected = binomtest(right, 30).proportion_ci(method="wilson")

    assert precision_of(right, 30, 10**9) == pytest.approx((right / 30, *expected), abs=1e-4)
    assert precision_of(right, 30, 30) == pytest.approx([right / 30] * 3)


def test_it_covers_the_truth_as_often_as_it_says():
    chooser, facts = random.Random(0), [True] * 85 + [False] * 15
    found = [precision_of(sum(chooser.sample(facts, 30)), 30, 100) for _ in range(1_000)]

    assert sum(own.least <= 0.85 <= own.most for own in found) > 920
    assert count_at(0.8, [1, 0.9, 0.6, 0.5, 0.5]) == 3
