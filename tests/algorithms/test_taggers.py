"""The contract that every tagger keeps."""

from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.document import Document, Span
from extraction.errors import InputError, NotEnoughLabels
from extraction.scoring import held_out
from extraction.tagging import model_file
from extraction.tagging.model import Model, Recipe
from extraction.tagging.tagger import TAGGERS
from extraction.text.tokens import Batch
from tests.algorithms.taught import tag, train, update
from tests.marked import marked, quoted


@pytest.fixture(scope="module", params=TAGGERS)
def kind(request):
    return request.param


@pytest.fixture(scope="module")
def tagger(kind, demo):
    return train(demo[:200], kind)


def f1(tagger, documents, label=None):
    def places(spans_by_text):
        return {
            (i, span.place) for i, spans in enumerate(spans_by_text) for span in spans if label in (None, span.label)
        }

    gold, found = places(each.spans for each in documents), places(tag(tagger, [each.text for each in documents]))
    return 2 * len(gold & found) / (len(gold) + len(found))


def test_learns_to_tag_unseen_documents(kind, tagger, demo):
    assert f1(tagger, demo[200:]) > max(0.8, f1(train(demo[:15], kind), demo[200:]) + 0.1)


def test_tags_unknown_words_by_their_shape(kind):
    codes = [
        marked(f"Send [{letter}{number}|CODE] to the {thing}")
        for letter, number, thing in zip(
            "ABCDEF", range(10, 16), ["mill", "dock", "yard", "shop", "bank", "farm"], strict=True
        )
    ]

    [spans] = tag(train(codes, kind), ["Send Z99 to the quay"])

    assert quoted("Send Z99 to the quay", spans) == [("Z99", "CODE")]


def test_takes_empty_input(tagger):
    assert list(tag(tagger, [])) == []
    assert list(tag(tagger, ["", " \n"])) == [(), ()]


@given(st.lists(st.text() | st.just("🚲 Velora, based in Tarnby"), max_size=3))
def test_spans_lie_in_their_text_in_order_with_a_probability(tagger, texts):
    for text, spans in zip(texts, tag(tagger, texts), strict=True):
        offsets = [0, *(offset for span in spans for offset in span[:2]), len(text)]
        assert offsets == sorted(offsets)
        assert all(span.start < span.end and 0 <= span.probability <= 1 for span in spans)


def test_a_text_is_tagged_alike_whatever_it_is_batched_with(tagger, demo):
    texts = [document.text for document in demo]
    assert list(tag(tagger, texts)) == [spans for text in texts for spans in tag(tagger, [text])]


def test_decodes_around_what_a_person_has_marked(tagger):
    sheet = marked("[Velora|PER] is based in Tarnby", state="open")

    spans = tagger.opinion_of(Batch.of([sheet.text])).corrected(sheet, tagger.tag(sheet.text))

    assert quoted(sheet.text, spans) == [("Tarnby", "LOC")]


def test_likelier_spans_are_more_often_right(kind, demo):
    found = zip(demo[30:], tag(train(demo[:30], kind), [each.text for each in demo[30:]]), strict=True)
    ranked = sorted((span.probability, Span(*span.place) in own.spans) for own, spans in found for span in spans)

    doubtful, sure = (np.mean(half[:, 1]) for half in np.array_split(np.array(ranked), 2))

    assert sure > doubtful + 0.15


@pytest.mark.parametrize("documents", [[], [marked("Nothing here")], [Document("No sheet")]])
def test_needs_a_span(kind, documents):
    with pytest.raises(NotEnoughLabels):
        held_out.train(documents, Recipe(kind))


def test_takes_awkward_spans(kind):
    nested = Document("Orsk Bank  grew", spans=(Span(0, 4, "LOC"), Span(1, 8, "ORG"), Span(9, 11, "GAP")), state="done")

    [spans] = tag(train([nested, marked("It grew")] * 3, kind), [nested.text])

    assert quoted(nested.text, spans) == [("Orsk Bank", "ORG")]


def test_a_later_label_is_not_outvoted_by_earlier_sheets(kind, demo):
    earlier = [
        replace(
            each,
            spans=tuple(span for span in each.spans if span.label != "PER"),
            complete_labels=frozenset({"ORG", "LOC"}),
        )
        for each in demo[:180]
    ]
    as_negatives = [replace(each, complete_labels=None) for each in earlier]

    assert f1(train(earlier + demo[180:210], kind), demo[210:], "PER") > 0.5
    assert f1(train(as_negatives + demo[180:210], kind), demo[210:], "PER") < 0.45


def test_a_label_with_one_example_is_rarely_suggested(kind, demo):
    example = marked("[Snow|WEATHER] fell", complete_labels=frozenset({"WEATHER"}))

    found = tag(train([*demo[:200], example], kind), [each.text for each in demo[200:]])

    assert sum(span.label == "WEATHER" for spans in found for span in spans) < 5


def test_partial_sheets_help(kind, demo):
    partial = [
        replace(each, state="open", spans=each.spans[number % 2 :: 2]) for number, each in enumerate(demo[20:200])
    ]

    assert f1(train(demo[:20] + partial, kind), demo[200:]) > f1(train(demo[:20], kind), demo[200:]) + 0.05


def test_learns_from_one_span_on_an_open_sheet(kind):
    [spans] = tag(
        train([marked("We met [Velora|ORG] at the dock.", state="open")], kind), ["We met Velora at the dock."]
    )

    assert [span.place for span in spans] == [(7, 13, "ORG")]


def test_a_warm_start_keeps_what_it_knew_and_takes_new_labels(tagger, demo):
    before = list(tag(tagger, [demo[250].text]))
    lessons = [
        marked(f"The vessel [{code}|SHIP] docked.", complete_labels=frozenset({"SHIP"}))
        for code in ("KX7", "MB2", "QT9")
    ]

    updated = update(tagger, lessons * 3 + demo[:20])

    assert quoted("The vessel MB2 docked.", next(tag(updated, ["The vessel MB2 docked."]))) == [("MB2", "SHIP")]
    assert f1(updated, demo[200:]) > f1(tagger, demo[200:]) - 0.05
    assert list(tag(tagger, [demo[250].text])) == before


def saved(tagger):
    return model_file.to_bytes(tagger)


def test_is_the_same_after_saving_and_loading(tagger, demo):
    loaded, texts = model_file.load(BytesIO(saved(tagger)), Model), [document.text for document in demo[200:]]

    assert list(tag(loaded, texts)) == list(tag(tagger, texts))
    assert list(tag(update(loaded, demo[:9]), texts)) == list(tag(update(tagger, demo[:9]), texts))


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-200], lambda data: data[:900] + b"xxxx" + data[904:]]
)
def test_a_damaged_file_is_refused(tagger, damage):
    with pytest.raises(InputError, match="damaged"):
        model_file.load(BytesIO(damage(saved(tagger))), Model)


def test_a_later_format_is_refused(tagger, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(model_file, "FORMAT", 99)
        data = saved(tagger)

    with pytest.raises(InputError, match="format 99"):
        model_file.load(BytesIO(data), Model)
