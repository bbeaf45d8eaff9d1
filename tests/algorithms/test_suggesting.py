"""Names, terms, corrections and the choice of what to label."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.document import Document, Reason, Span
from extraction.overlaps import clear_of, is_corrected
from extraction.tagging import calibration, choosing, growing
from extraction.tagging.gazetteer import Gazetteer
from extraction.tagging.model import Recipe
from extraction.tagging.opinion import Opinion
from extraction.tagging.scheme import Scheme
from extraction.text.tokens import Batch
from tests.algorithms.taught import train
from tests.marked import marked, quoted


@pytest.fixture(scope="module")
def model(demo):
    return Recipe().trained_on(demo[:100])


def reasons(model, text):
    return [(text[span.start : span.end], span.label, span.reason) for span in model.tag(text)]


def test_one_confirmed_name_is_suggested_wherever_it_recurs_until_it_is_rejected_as_often(model):
    text = "They said that the weekly plan was fine."
    taught = model.updated([marked("It was [the weekly plan|ORG] again.", state="open")])
    objection = Document("No, the weekly plan.", rejected=(Span(4, 19, "ORG"),))

    assert reasons(model, text) == []
    assert reasons(taught, text) == [("the weekly plan", "ORG", Reason.NAME)]
    assert Reason.NAME not in [span.reason for span in taught.updated([objection]).tag(text)]


def test_a_name_of_one_word_needs_its_letter_case_and_cuts_into_no_longer_span(model):
    taught = model.updated([marked("Ask [Will|PER] about [Shipping|PER].", state="open")])

    assert ("will", "PER", Reason.NAME) not in reasons(taught, "It will rain.")
    assert reasons(taught, "Norvik Shipping, based in Tarnby, grew.")[0][:2] == ("Norvik Shipping", "ORG")


@pytest.mark.parametrize("in_one_go", [True, False])
def test_each_spelling_has_the_label_that_it_is_given_most_often(in_one_go):
    sheets = [
        marked(text)
        for text in ["Mr [Orsk|PER] .", *(f"Day {day} in [Orsk|LOC] ." for day in range(4)), "Ms [Orsk|PER] ."]
    ] + [marked("Buy [Plum|ORG] ."), marked("Eat a [plum|Food] .")]
    names = Gazetteer.empty()
    for group in [sheets] if in_one_go else [[sheet] for sheet in sheets]:
        names = names.including(group)

    found = names.find(Batch.of(["Orsk Plum plum PLUM"]), names.scheme, calibration.Sign.NAME)

    assert [names.scheme.labels[tag >> 1] for tag in found[:, 2]] == ["LOC", "ORG", "Food"]


def test_terms_need_no_tagger_and_match_in_any_case_unless_they_are_abbreviations():
    terms = Gazetteer.listed([("Aspirin", "Drug"), ("folic  acid", "Drug"), ("ALL", "Disease"), ("acid", "Other")])
    text = "All took ASPIRIN, aspirins or Folic\nacid for ALL."

    assert reasons(Recipe(terms=terms).trained_on([]), text) == [
        (words, label, Reason.TERM)
        for words, label in [("ASPIRIN", "Drug"), ("Folic\nacid", "Drug"), ("ALL", "Disease")]
    ]


def test_a_term_that_done_sheets_leave_unmarked_is_dropped_but_not_by_sheets_that_came_before_its_label():
    recipe, sheets = Recipe(terms=Gazetteer.listed([("lead", "Metal")])), [marked("They lead ."), marked("We lead .")]
    earlier = [replace(sheet, complete_labels=frozenset()) for sheet in sheets]

    assert [len(recipe.trained_on(own).tag("lead")) for own in (sheets, earlier)] == [0, 1]


def opinion(*rows):
    """Each row has a token's scores for outside, B-A, I-A, B-B and I-B."""
    scores = np.pad(np.array(rows, np.float32), ((0, 0), (0, 3)))
    nothing = np.empty((0, 5), np.int32)
    return Opinion(
        Scheme(("A", "B")),
        scores,
        np.zeros((5, 5), np.float32),
        nothing[:, 0],
        nothing,
        calibration.WITH_WORDS,
        np.zeros(2, np.int32),
    )


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        (Document("x y z", spans=(Span(0, 3, "A"),)), [("z", "B")]),
        (Document("x y z", spans=(Span(0, 3, "New"),)), [("z", "B")]),
        (Document("x y z", spans=(Span(4, 5, "B"),)), [("x y", "A")]),
        (Document("x y z", rejected=(Span(0, 5, "A"),)), [("z", "B")]),
    ],
)
def test_a_correction_brings_out_the_next_best_reading(sheet, expected):
    held = opinion([0, 9, 0, -9, -9], [0, -9, 9, -9, -9], [0, -9, 9, 6, -9])
    [before] = held.decode(Batch.of([sheet.text]))[0].by_text()

    after = held.corrected(sheet, before)

    assert (quoted(sheet.text, before), is_corrected(sheet, before)) == ([("x y z", "A")], True)
    assert (quoted(sheet.text, after), after[0].reason) == (expected, Reason.CORRECTION)
    assert not is_corrected(replace(sheet, spans=before, rejected=()), before)


@given(st.data())
def test_no_sheet_makes_decoding_fail_or_contradict_it(model, demo, data):
    text = demo[150].text
    offsets = st.tuples(st.integers(0, len(text) - 21), st.integers(1, 20), st.sampled_from(["ORG", "LOC", "New"]))
    spans = st.lists(offsets.map(lambda own: Span(own[0], own[0] + own[1], own[2])), max_size=6).map(tuple)
    sheet = Document(text, spans=data.draw(spans), rejected=data.draw(spans))

    found = model.opinion_of(Batch.of([text])).corrected(sheet, model.tag(text))

    assert clear_of(sheet.spans, found) == found
    assert not {span.place for span in found} & {span.place for span in sheet.rejected}


def test_the_queue_prefers_short_doubtful_texts_and_does_not_repeat_itself():
    def promise(words, doubt, effort):
        return choosing.Promise(np.array(words, np.uint64), np.full(len(words), doubt, np.float32), effort)

    known, long, best, twin, other = (
        promise([1, 2], 0.01, 12),
        promise([3, 4], 0.5, 200),
        *[promise([5, 6], 0.5, 12)] * 2,
        promise([7, 8], 0.4, 12),
    )

    assert choosing.best_first([known, long, best, twin, other], 9) == [2, 4, 3, 1, 0]


def test_an_unknown_name_is_more_doubtful_than_a_text_that_was_learned(demo):
    tagger = train(demo[:30]).tagger

    assert choosing.best_first(choosing.promises(tagger, [demo[0].text, "", "Ask Zed Quorn of Xy."]), 1) == [2]


@pytest.mark.parametrize(("drawn", "expected"), [(0, "abcd1efgh2i3"), (3, "a1bcde2fghi3")])
def test_every_fifth_document_is_random(drawn, expected):
    order = list(choosing.mixed("abcdefghi", "123", drawn))

    assert order == [(item, item.isalpha()) for item in expected]


def test_five_terms_grow_into_more(demo):
    texts = [own.text for own in demo]
    towns = list(dict.fromkeys(words for own in demo for words, label in quoted(own.text, own.spans) if label == "LOC"))
    lessons = list(growing.lessons(growing.finder(towns[:5], []), texts))

    found = [
        own.term for own in growing.proposals(Recipe().trained_on(lessons), {own.lower() for own in towns[:5]}, texts)
    ]

    assert len(set(found[:10]) & set(towns[5:])) >= 7
    assert not set(found) & set(towns[:5])
