"""What each kind of tagger can do that the others cannot."""

import random
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from numpy.testing import assert_allclose

from annotate.jobs.steps import outcome_of
from extraction.document import Document
from extraction.scoring import comparing
from extraction.tagging import model_file, window
from extraction.tagging.entries import Entries, own_texts
from extraction.tagging.examples import Examples
from extraction.tagging.methods import METHODS
from extraction.tagging.model import Model, Recipe
from extraction.tagging.scheme import Scheme
from extraction.tagging.tagger import TAGGERS
from extraction.text.tokens import LOWER, Batch
from tests.algorithms.taught import train
from tests.marked import marked, quoted


def words(count, seed=0):
    chooser = random.Random(seed)
    return ["".join(chooser.choices("bcdfghklmnprstvz", k=6)) for _ in range(count)]


def found(model, text):
    return quoted(text, model.tag(text))


def test_every_method_has_a_tagger():
    assert list(METHODS) == list(TAGGERS)


def test_the_hmm_splits_a_label_only_where_its_places_differ():
    def states(*orders):
        documents = [marked(" ".join(f"[x|{own}]" for own in order)) for order in orders * 20]
        tagger = train(documents, "hmm").tagger
        return np.count_nonzero(tagger.structure.kinds == 2 * tagger.scheme.labels.index("M") + 2), tagger

    (split, tagger), (merged, _) = states("AMC", "BMD"), states("AMC", "BMC")

    assert (split, merged) == (2, 1)
    assert_allclose(np.exp(tagger.structure.transitions()).sum(axis=1), 1, atol=1e-5)


def test_the_hmm_reads_a_word_by_the_one_before():
    documents = [marked(f"go {cue} [{own}|{cue.upper()}] now") for own in words(20) for cue in ("to", "from")]

    assert [found(train(documents, "hmm"), f"go {cue} qqqqqq now") for cue in ("to", "from")] == [
        [("qqqqqq", "TO")],
        [("qqqqqq", "FROM")],
    ]


@pytest.mark.parametrize(("method", "source"), [("hmm", "raw"), ("hmm", "entries"), ("semi-crf", "entries")])
def test_a_word_is_learned_from_raw_text_or_a_table(method, source):
    fruit, towns = words(30, 1), words(30, 2)
    labelled = [
        marked(f"{cue} [{own}|{label}]")
        for label, listed, first in [("FRUIT", fruit, "eat"), ("TOWN", towns, "visit")]
        for own, cue in zip(listed[:24], [first, "see"] * 12, strict=True)
    ]
    given = {
        "raw": [Document(f"{cue} {own}") for cue, listed in [("eat", fruit), ("visit", towns)] for own in listed[24:]]
        * 3,
        "entries": [(own, label) for label, listed in [("FRUIT", fruit), ("TOWN", towns)] for own in listed],
    }

    def right(model):
        asked = [(own, label) for label, listed in [("FRUIT", fruit), ("TOWN", towns)] for own in listed[24:]]
        return sum(found(model, f"see {own}") == [(own, label)] for own, label in asked)

    assert right(Recipe(method, **{source: given[source]}).trained_on(labelled)) == 12
    assert right(Recipe(method).trained_on(labelled)) < 11


def test_likeness_to_an_entry_grows_with_the_words_shared():
    entries = Entries().including(Examples.of([marked("[red lion inn|HOTEL]")], Scheme()))
    batch = Batch.of(["the Red Lion Inn"])

    grades = entries.nearest(batch.attributes[:, LOWER], own_texts(batch, held_out=False), 4)[3] % 6

    assert grades.tolist() == [1, 3, 5, 3]  # fifths of 1/3, 2/3, 3/3 and 3/4


def test_the_semi_markov_crf_counts_a_spans_words():
    def line(first, second):
        return f"[{'x ' * (first - 1)}x|A] [{'x ' * (second - 1)}x|B]"

    model = train([marked(line(7, rest)) for rest in range(6, 20)] * 3, "semi-crf")

    assert [len(text.split()) for text, _ in found(model, marked(line(7, 22)).text)] == [7, 22]


def test_the_windows_gradient_is_that_of_its_odds():
    rng = np.random.default_rng(0)
    tokens, weights = rng.normal(size=(6, 6)).astype(np.float32), rng.normal(size=(6, 3, 2)).astype(np.float32)

    def odds(tokens):
        return window._odds(tokens, np.zeros((3, 2), np.float32), np.array([0, 2, 6]))

    is_legal = np.isfinite(odds(tokens))
    steps = np.eye(36, dtype=np.float32).reshape(-1, 6, 6)
    slopes = [(odds(tokens + own)[is_legal] - odds(tokens)[is_legal]) @ weights[is_legal] for own in steps]

    assert_allclose(window._by_token(weights * is_legal).ravel(), slopes, atol=1e-4)


def test_boundaries_are_shown_as_patterns():
    documents = [
        marked(f"{a} {b} with [{c} {d}|WHO] today {a}") for a, b, c, d in zip(*[iter(words(120))] * 4, strict=True)
    ]

    tagger = train(documents, "boundaries").tagger

    assert [tagger.patterns("WHO", of_ends=own)[0][0] for own in (False, True)] == ["with [", "with _ _ ]"]


FILLER = " It was a long and quiet day, and nothing else happened in it at all." * 6


def test_a_repeat_of_a_word_follows_its_clearer_use():
    names = words(40)
    documents = [
        marked(f"They drank [{a}|DRINK] there. They saw [{a}|DRINK] and {b}. They saw {b} too.{FILLER}")
        for a, b in zip(names[:20], names[20:], strict=True)
    ]
    documents += [marked(f"They saw {own} and {own}x.{FILLER}") for own in words(20, 5)]
    text = f"They drank qqqqqq there. They saw qqqqqq and wwwwww.{FILLER}"

    assert [len(found(train(documents, method), text)) for method in ("crf", "chain")] == [2, 1]


def test_a_cell_follows_its_column():
    def table(rows):
        return "".join(f"{one}\t{other}\n" for one, other in rows) + FILLER

    def chance(model, separator):
        text = table([*((f"{own} ltd", own[::-1]) for own in words(4, 9)), ("qqqqqq", "wwwwww")]).replace(
            "\t", separator
        )
        batch = Batch.of([text])
        scores = model.tagger.scores(batch)[batch.starts == text.index("qqqqqq")][0]
        return scores[1] - scores[0]

    documents = [marked(table((f"[{own} ltd|FIRM]", own[::-1]) for own in words(4, seed))) for seed in range(5)]
    linked, alone = train(documents, "crf"), train(documents, "chain")

    assert chance(linked, "\t") > chance(alone, "\t") + 2
    assert chance(linked, " ") == pytest.approx(chance(alone, " "))


def test_a_name_with_two_labels_keeps_the_taggers():
    hours = [f"{own}:30" for own in range(1, 10)]
    documents = [marked(f"From [{a}|START] until [{b}|END]") for a in hours[:6] for b in hours[3:]]
    documents += [marked("From [4:30|START]")] * 3

    assert found(Recipe().trained_on(documents), "From 1:30 until 4:30") == [("1:30", "START"), ("4:30", "END")]


def test_a_method_is_recommended_only_if_it_is_clearly_better(demo):
    class Forgetful(Recipe):
        def trained_on(self, documents):
            return super().trained_on(documents[:2])

    def recommended(first, second, count=60):
        return [own.is_recommended for own in outcome_of(comparing.compare({"a": first, "b": second}, demo[:count]))]

    assert recommended(Forgetful(), Recipe()) == [False, True]
    assert recommended(Recipe(), Recipe()) == recommended(Recipe(), Forgetful()) == [False, False]
    assert recommended(Forgetful(), Recipe(), 8) == [False, False]
    assert recommended(Forgetful(), Recipe(), 3) == []


def authors(count, seed):
    """The surname is a span inside the author's."""
    for first, last in zip(words(count, seed), words(count, seed + 1), strict=True):
        outer = marked(f"Written by [{first.title()} {last.title()}|AUTHOR] in the spring.")
        yield replace(outer, spans=(*outer.spans, outer.spans[0]._replace(start=18, label="SURNAME")))


@pytest.mark.parametrize("method", METHODS)
def test_nested_labels_get_a_layer_each(method):
    model = Recipe(method).trained_on([*authors(20, 0)]).updated([*authors(3, 4)]).renamed({"SURNAME": "LAST"})
    model, [asked] = model_file.load(BytesIO(model_file.to_bytes(model)), Model), authors(1, 9)

    assert model.layers == {"LAST": 1}
    assert [span.place for span in model.tag(asked.text)] == [(11, 24, "AUTHOR"), (18, 24, "LAST")]


def test_a_correction_in_one_layer_leaves_the_other_alone():
    model, [asked] = Recipe().trained_on([*authors(20, 0)]), authors(1, 9)
    sheet = Document(asked.text, spans=(asked.spans[0]._replace(start=8),))

    spans = model.opinion_of(Batch.of([sheet.text])).corrected(sheet, model.tag(sheet.text))

    assert [span.label for span in spans] == ["SURNAME"]


def test_layers_can_be_chosen_and_a_rare_nesting_makes_none(demo):
    assert Recipe(layers={"AUTHOR": 0, "SURNAME": 0}).trained_on([*authors(9, 0)]).layers == {}
    assert Recipe(layers={"LOC": 2}).trained_on(demo[:9]).layers == {"LOC": 2}
    assert Recipe().trained_on([*authors(1, 0)]).layers == {}


def test_one_layer_tells_the_other(monkeypatch):
    model, [asked] = Recipe().trained_on([*authors(20, 0)]), authors(1, 9)

    def odds():
        return model.tagger.scores(Batch.of([asked.text]))[3, 2 * model.scheme.labels.index("SURNAME") + 1]

    told = odds()
    monkeypatch.setattr("extraction.tagging.layered.STRENGTH", 0)

    assert told > odds() + 0.5
