"""A text's best few segmentations."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.special import softmax

from extraction.document import Span
from extraction.tagging.alternatives import alternatives_of, best_paths, tempered
from extraction.tagging.chain import Chain
from extraction.tagging.examples import path_of
from extraction.tagging.gazetteer import Gazetteer
from extraction.tagging.methods import METHODS
from extraction.tagging.model import Recipe
from extraction.text.tokens import Batch
from tests.algorithms.tables import INNS, TAUGHT, UNSEEN, stored, wrong


def every_path(scores, transitions):
    paths = np.array(list(product(range(len(transitions)), repeat=len(scores))))
    before = np.pad(paths, ((0, 0), (1, 0)))[:, :-1]
    return paths, scores[np.arange(len(scores)), paths].sum(axis=1) + transitions[before, paths].sum(axis=1)


@pytest.mark.parametrize("seed", range(5))
def test_the_best_paths_are_those_of_enumeration(seed):
    dice = np.random.default_rng(seed)
    scores, transitions = dice.normal(size=(6, 3)), dice.normal(size=(3, 3))
    transitions[0, 2] = -np.inf

    paths, totals = best_paths(Chain(scores, transitions, np.array([0, 5, 6], np.int32)), 7)

    every, sums = every_path(scores[:5], transitions)
    assert paths[:, :5].tolist() == every[np.argsort(-sums)[:7]].tolist()
    assert totals[:, 0] == pytest.approx(np.sort(sums)[::-1][:7], abs=1e-4)
    assert np.isfinite(totals[:, 1]).sum() == 2


def test_all_alternatives_together_give_the_calibrated_probabilities():
    model = Recipe(terms=Gazetteer.listed([("quartz", "ROCK")])).trained_on(TAUGHT)
    opinion = model.opinion_of(batch := Batch.of(["abel tovik sarn quartz"]))
    [suggested] = opinion.decode(batch)[0].by_text()
    chain = tempered(opinion, batch, [suggested])
    paths, sums = every_path(chain.scores, chain.transitions[:7, :7])
    expected = {tuple(path): chance for path, chance in zip(paths.tolist(), softmax(sums), strict=True) if chance}

    [found] = alternatives_of(opinion, batch, 200)

    assert {tuple(path_of([own], batch, model.scheme).tolist()): chance for chance, own in found} == pytest.approx(
        expected, abs=1e-4
    )
    assert "ROCK" in [span.label for span in suggested]
    for span in suggested:
        together = sum(chance for chance, spans in found if span.place in [own.place for own in spans])
        assert together == pytest.approx(span.probability, abs=0.05)


@pytest.mark.parametrize("method", METHODS)
def test_every_tagger_takes_tables_and_has_alternatives_in_layers(method):
    nested = [
        replace(own, spans=(*own.spans, Span(own.spans[0].start, own.spans[0].start + 6, "WORD"))) for own in TAUGHT[:6]
    ]
    model = stored(Recipe(method, layers={"WORD": 1}, tables=INNS).trained_on(nested[:4]).updated(nested[4:], nested))
    texts = [UNSEEN[0].text, "", TAUGHT[0].text]

    assert model.layers
    assert wrong(model, UNSEEN[:6]) < wrong(model.with_tables([]), UNSEEN[:6])
    for text, found in zip(texts, model.alternatives(texts, 4), strict=True):
        chances = [chance for chance, _ in found]
        assert found[0][1] == model.tag(text)
        assert len({tuple(span.place for span in spans) for _, spans in found}) == len(found) == (4 if text else 1)
        assert chances[1:] == sorted(chances[1:], reverse=True)
        assert 0 < sum(chances) <= 1
