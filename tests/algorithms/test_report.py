from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit

from extraction.document import Span
from extraction.scoring import held_out, report
from extraction.scoring.spans import Tally, overall
from extraction.tagging import calibration
from extraction.tagging.model import Recipe
from tests.marked import marked


def assessed(documents, is_fair=lambda _: True):
    steps = report.assess(Recipe(), documents, is_fair)
    while True:
        try:
            assert 0 <= next(steps) <= 1
        except StopIteration as end:
            return end.value[1]


def test_cross_validation_cannot_score_by_memory():
    """Each document has a label of its own, and a twin. Only a model that had seen its text could get it right."""
    found = assessed([marked(f"See [{word}|{word.upper()}] now") for word in ["ab", "cd", "ef", "gh", "ij", "kl"] * 2])

    correct, _, gold, *_ = found["overall"]
    assert (found["documents"], gold, correct) == (12, 12, 0)
    assert [point[1] for point in found["curve"]] == [0] * 4


def test_too_few_documents_give_no_score(demo):
    assert assessed(demo[:4]) is None


def test_the_parts_agree_and_the_curve_rises(demo):
    found = assessed(demo[:100])

    correct, predicted, gold, least, most = found["overall"]
    assert gold == sum(len(own.spans) for own in demo[:100])
    assert least < 2 * correct / (predicted + gold) < most < least + 0.15
    assert [sum(column) for column in zip(*found["labels"].values(), strict=True)][:3] == [correct, predicted, gold]
    counts = [
        sum(count for one, other, count in found["confusion"] if keeps(one, other))
        for keeps in (str.__eq__, lambda _, other: other, lambda one, _: one)
    ]
    assert counts == [correct, predicted, gold]
    assert [sum(column) for column in zip(*found["reliability"], strict=True)][::2] == [predicted, correct]
    assert [point[0] for point in found["curve"]] == [10, 20, 40, 80]
    assert found["curve"][0][1] < found["curve"][-1][1] == correct


def test_documents_that_a_model_chose_are_not_scored_while_there_are_others(demo):
    fair, unfair = (assessed(demo[:40], lambda own, count=count: own in demo[:count]) for count in (10, 4))

    assert (fair["documents"], fair["is_fair"], fair["overall"][2]) == (
        10,
        True,
        sum(len(own.spans) for own in demo[:10]),
    )
    assert (unfair["documents"], unfair["is_fair"]) == (40, False)


def test_intervals_cover_the_true_f1_about_as_often_as_they_say():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(200):
        correct, wrong, missed = rng.poisson([2, 0.5, 0.5], (30, 3)).T
        *_, least, most = report._with_interval(np.c_[correct, correct + wrong, correct + missed])
        covered += least <= 0.8 <= most

    assert 180 <= covered <= 198
    assert report._with_interval(np.array([[1, 1, 1]] * 2))[3] < 0.7  # two right spans prove little


def test_planted_mistakes_are_found(demo):
    documents, planted = list(demo), set()
    for number in [number for number, own in enumerate(demo) if own.spans][::14][:20]:
        first, *others = demo[number].spans
        changed = [] if number % 2 else [first._replace(label="LOC" if first.label != "LOC" else "PER")]
        documents[number] = replace(demo[number], spans=(*changed, *others))
        planted.add((demo[number].id, first.place, False))
    stray = Span(start := demo[1].text.index(" in ") + 1, start + 2, "ORG")
    documents[1] = replace(demo[1], spans=(*demo[1].spans, stray))

    found = {mistake[1:] for mistake in assessed(documents)["mistakes"]}

    assert len(found & planted) >= 14
    assert (demo[1].id, stray.place, True) in found
    assert len(found - planted) < len(planted)


@pytest.mark.parametrize("count", [0, 30, 20_000])
def test_calibration_is_the_most_probable_fit(count):
    rng = np.random.default_rng(0)
    evidence = calibration.evidence_of(expit(rng.normal(2, 3, count)).astype(np.float32), rng.integers(8, size=count))
    is_right, prior = rng.random(count) < expit(evidence @ [-2, 0.3, 0, 1, -1]), calibration.WITH_WORDS

    def loss(weights):
        odds = evidence.astype(float) @ weights
        return (
            np.logaddexp(0, np.where(is_right, -odds, odds)).sum() + calibration._FIRMNESS @ (weights - prior) ** 2 / 2
        )

    assert calibration.fitted(prior, evidence, is_right) == pytest.approx(
        minimize(loss, prior.astype(float)).x, abs=0.01
    )


def test_probabilities_hold_on_unseen_documents(demo):
    model = held_out.train(demo[:100], Recipe())

    judged = [(span.probability, Span(*span.place) in own.spans) for own in demo[100:] for span in model.tag(own.text)]

    promised, right = np.mean(judged, axis=0)
    assert right - 0.1 < promised < right + 0.02
    assert np.mean([is_right for chance, is_right in judged if chance >= 0.95]) >= 0.95


def test_updates_with_deletions_end_near_a_model_from_scratch(demo):
    """Over three orders, as one span is worth half a point."""
    assert np.mean([loss_of_updates(demo[shift:] + demo[:shift]) for shift in (0, 100, 200)]) < 0.015


def loss_of_updates(demo):
    sheets, model = list(demo[:20]), Recipe().trained_on(demo[:20])
    for start in range(20, 200, 5):
        model = model.updated([replace(demo[start], spans=(Span(0, 2, "PER"),))], sheets)
        model = model.updated(demo[start : start + 5], sheets)
        sheets += demo[start : start + 5]

    def f1(own):
        tally = Tally.for_gold(demo[200:])
        for document in demo[200:]:
            tally.add(document, own.tag(document.text))
        return overall(tally.by_label().values()).f1

    return f1(Recipe().trained_on(sheets)) - f1(model)
