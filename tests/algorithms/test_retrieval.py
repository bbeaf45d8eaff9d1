import random
from collections import Counter
from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import lambertw

from benchmarks.texts import Texts
from extraction.retrieval import postings, qxtract, survey
from extraction.retrieval.planner import Goal, next_step
from extraction.retrieval.plans import PLANS
from extraction.retrieval.recall import Degrees, reachability
from extraction.retrieval.survey import Notes, Survey
from extraction.rules.language import literal


@given(st.lists(st.lists(st.sampled_from(["a", "A", "b", "c"]), min_size=1, max_size=9), min_size=1, max_size=9))
def test_scores_are_bm25s(documents):
    [(key,)], counts = literal("a"), [Counter(map(str.lower, own))["a"] for own in documents]
    mean, having = sum(map(len, documents)) / len(documents), np.flatnonzero(counts)
    rarity = log(1 + (len(documents) - len(having) + 0.5) / (len(having) + 0.5))

    found = Texts([" ".join(own) for own in documents]).postings([key])[key]

    assert found.documents.tolist() == having.tolist()
    expected = [rarity * counts[i] * 2.2 / (counts[i] + 1.2 * (0.25 + 0.75 * len(documents[i]) / mean)) for i in having]
    assert found.scores == pytest.approx(expected, rel=0.03)
    assert found.best(2).tolist() == sorted(having, key=lambda i: -found.scores[having == i][0])[:2]
    assert postings.in_all([found, postings.NOTHING]).documents.size == 0


@pytest.mark.parametrize("degree", [0.5, 1.5, 4])
def test_reachability_is_the_giant_components_share(degree):
    assert reachability(degree) == pytest.approx(1 + lambertw(-degree * np.exp(-degree)).real / degree, abs=1e-6)


@pytest.mark.parametrize("share", [0.2, 0.6])
def test_recall_is_estimated_from_the_degrees_of_a_sample(share):
    chooser = np.random.default_rng(0)
    degrees = chooser.geometric(0.6, 5_000)
    seen = chooser.binomial(degrees, share)

    estimate = Degrees.of(seen[seen > 0].tolist(), (degrees - seen).sum())

    assert estimate.recall == pytest.approx(np.mean(seen > 0), abs=0.04)
    assert estimate.recall_after(np.array([0.5, 1])) == pytest.approx(
        [1 - np.mean(((1 - share) / 2) ** degrees), 1], abs=0.04
    )


@pytest.fixture(scope="module")
def news():
    """A tenth of the texts state a fact."""
    chooser, facts, texts = random.Random(0), {}, []
    for number in range(2_000):
        words = [f"w{chooser.randrange(300)}" for _ in range(20)]
        if number % 10 == 0:
            facts[number] = fact = f"firm{chooser.randrange(60)}", f"town{chooser.randrange(60)}"
            words += [fact[0], "is", chooser.choice(["based", "based", "seated"]), "in", fact[1]]
        texts.append(" ".join(words))
    return texts, facts


def read_until(news, goal, only=""):
    (texts, stated), read, facts = news, {}, {}
    notes = Notes(Texts(texts))
    while (step := next_step(Survey(notes, read, facts, [*stated.values()][:10]), goal, only)).batch:
        assert not step.batch.keys() & read.keys()
        read, goal = (
            read | step.batch,
            goal._replace(characters=goal.characters - sum(len(texts[id]) for id in step.batch)),
        )
        for id in step.batch.keys() & stated.keys():
            facts.setdefault(stated[id], {})[id] = 0
    return read, len(facts) / len(set(stated.values())), step


@pytest.mark.parametrize("window", [30_000, 600])
@pytest.mark.parametrize("plan", ["", *PLANS])
def test_each_plan_stops_near_its_goal_and_only_a_scan_reads_much(news, plan, window, monkeypatch):
    monkeypatch.setattr(survey, "WINDOW", window)

    read, recall, step = read_until(news, Goal(0.7), plan)

    assert step.recall >= 0.7 or plan == "expansion"  # it can run out of queries
    assert recall >= 0.6
    assert (len(read) > 750) == (plan == "scan")


def test_a_time_budget_holds_and_full_recall_reads_everything(news):
    assert len(read_until(news, Goal(characters=20_000))[0]) == pytest.approx(20_000 / 105, rel=0.15)
    assert read_until((news[0][:300], {id: own for id, own in news[1].items() if id < 300}), Goal())[1] == 1


def test_qxtract_learns_the_telling_words(news):
    texts, facts = news

    queries = qxtract.learned(texts[:500], np.array([number in facts for number in range(500)]))

    assert queries[0].words[0] in ("is", "in")
    assert {("based",), ("seated",)} <= {own.words for own in queries}
