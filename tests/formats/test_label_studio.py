import json

import pytest

from extraction.document import Comment, Relation, Span
from tests.formats.files import read, written
from tests.marked import marked

TEXT = "Velora is in Tarnby."


def region(id, start, end, *labels, **more):
    return {
        "id": id,
        "type": "labels",
        "to_name": "body",
        "value": {"start": start, "end": end, "labels": [*labels], **more},
    }


def task(*annotations, text=TEXT, **more):
    return read(
        json.dumps([{"id": 4, "data": {"body": text, "summary": "Of a firm"}, "annotations": annotations, **more}]),
        "a.json",
    )


def test_spans_relations_and_choices():
    results = [
        region("a", 0, 6, "ORG", "BRAND", text="stale"),
        region("b", 13, 19, "LOC"),
        {"id": "b", "type": "choices", "from_name": "size", "value": {"start": 13, "end": 19, "choices": ["small"]}},
        {"type": "relation", "from_id": "b", "to_id": "a", "direction": "left", "labels": ["in"]},
        {"type": "relation", "from_id": "a", "to_id": "b", "direction": "bi"},
        {"type": "choices", "value": {"choices": ["News"]}},
        {"type": "textarea", "value": {"text": ["A summary"]}},
    ]

    result = task(
        {"completed_by": {"email": "ada@example.org"}, "result": results}, comments=[{"text": "Hm", "created_by": 2}]
    )

    document, pair = result.one, {"head": (0,), "tail": (2,)}
    assert document.spans == (Span(0, 6, "ORG"), Span(0, 6, "BRAND"), Span(13, 19, "LOC", attributes={"size": "small"}))
    assert document.relations == (Relation("in", pair), Relation("related", pair, {"direction": "both"}))
    assert (document.id, document.meta, document.document_labels) == ("4", {"summary": "Of a firm"}, {"News"})
    assert (document.annotator, document.comments) == ("ada@example.org", (Comment("Hm", "annotator 2"),))
    assert result.notes == {
        "results of the kind 'textarea' passed over": 1,
        "spans kept by their offsets, though their text differs": 1,
    }


@pytest.mark.parametrize(
    ("annotations", "state"),
    [([], "open"), ([{"result": []}], "done"), ([{"result": [], "was_cancelled": True}], "skipped")],
)
def test_states(annotations, state):
    assert task(*annotations).one.state == state


def test_several_annotations_are_a_sheet_each():
    document = task(
        *(
            {"completed_by": user, "result": [region("a", 0, 6, label)]}
            for user, label in [(1, "A"), (2, "B"), (2, "C")]
        )
    ).one

    assert document.spans == ()
    assert [(own.annotator, own.spans[0].label) for own in document.sheets] == [
        ("annotator 1", "A"),
        ("annotator 2", "B"),
        ("annotator 2 (2)", "C"),
    ]


def test_predictions_are_suggestions():
    document = task(predictions=[17, {"score": 0.8, "result": [region("a", 0, 6, "ORG")]}]).one

    assert (document.state, document.spans, document.suggestions) == ("open", (), (Span(0, 6, "ORG", 0.8),))


@pytest.mark.parametrize("offsets", [(2, 8), (3, 9)])
def test_the_quoted_text_settles_the_unit(offsets):
    assert task({"result": [region("a", *offsets, "ORG", text="Velora")]}, text="🚲 Velora grew").one.spans == (
        Span(2, 8, "ORG"),
    )


def test_spans_on_another_field_are_counted_and_not_moved():
    result = task({"result": [region("a", 0, 6, "ORG"), region("b", 5, 9, "KIND") | {"to_name": "summary"}]})

    assert (result.one.spans, list(result.notes.values())) == ((Span(0, 6, "ORG"),), [1])


def test_spans_in_html_are_refused():
    assert "not in a plain text" in task({"result": [region("a", "/p[1]", "/p[1]", "ORG")]}).cause


def test_json_min():
    rows = [
        {
            "id": 4,
            "text": TEXT,
            "annotator": user,
            "annotation_id": user,
            "mood": f"Mood {user}",
            "label": [{"start": 0, "end": 6, "labels": ["ORG"]}],
        }
        for user in (1, 2)
    ]

    sheets = read(json.dumps(rows), "a.json").one.sheets

    assert [(*own.spans, *own.document_labels) for own in sheets] == [(Span(0, 6, "ORG"), f"Mood {n}") for n in (1, 2)]


def test_relations_on_one_pair_are_written_as_one():
    relations = tuple(Relation(label, {"head": (0,), "tail": (1,)}) for label in ("in", "near"))

    [own] = json.loads(written([marked("[A|X] [B|X]", relations=relations)], "label-studio")[0])

    assert [result["labels"] for result in own["annotations"][0]["result"] if result["type"] == "relation"] == [
        ["in", "near"]
    ]
