import json

import pytest

from extraction.document import Relation, Span
from tests.formats.files import lines, read, read_files, written
from tests.marked import marked

TEXT = "Velora is in Port Alden"
ORG, LOC = {"start": 0, "end": 6, "label": "ORG"}, {"start": 13, "end": 23, "label": "LOC"}
TOKENS = [{"start": start, "end": end} for start, end in [(0, 6), (7, 9), (10, 12), (13, 17), (18, 23)]]


def rows(*values):
    return read(lines(*({"text": TEXT, "_input_hash": 1, "answer": "accept", **own} for own in values)), "a.jsonl")


@pytest.mark.parametrize(
    "ends", [{"head": 0, "child": 4}, {"head": 0, "child": 3}, {"head_span": ORG, "child_span": LOC}]
)
def test_a_relations_ends_are_spans_or_any_of_their_tokens(ends):
    document = rows({"tokens": TOKENS, "spans": [ORG, LOC], "relations": [{"label": "in", **ends}]}).one

    assert (len(document.spans), document.relations) == (2, (Relation("in", {"head": (0,), "tail": (1,)}),))


@pytest.mark.parametrize("answer", ["reject", "ignore"])
def test_only_accepted_rows_are_gold(answer):
    result = rows({"spans": [ORG, LOC], "answer": answer, "_view_id": "ner_manual"})

    assert (result.one.state, result.one.spans) == ("skipped", ())
    assert result.notes == {"spans of rejected or ignored rows passed over": 2}


def test_yes_or_no_answers_add_up_to_a_partial_sheet():
    document = rows({"spans": [ORG], "_view_id": "ner"}, {"spans": [LOC], "_view_id": "ner", "answer": "reject"}).one

    assert (document.state, document.spans, document.rejected) == ("open", (Span(0, 6, "ORG"),), (Span(13, 23, "LOC"),))


def test_each_annotator_gets_a_sheet():
    document = rows({"spans": [ORG], "_annotator_id": "ada"}, {"spans": [LOC], "_session_id": "bo"}).one

    assert [(own.annotator, own.spans[0].label) for own in document.sheets] == [("ada", "ORG"), ("bo", "LOC")]


def test_a_file_for_each_annotator_does_too():
    files = {
        f"{name}.jsonl": lines({"text": TEXT, "spans": [ORG], "answer": "accept", "_annotator_id": name})
        for name in "ab"
    }

    assert [own.annotator for own in read_files(files).one.sheets] == ["a", "b"]


def test_scored_spans_that_no_one_has_answered_are_suggestions():
    assert rows({"spans": [ORG | {"score": 0.7}], "answer": None}).one.suggestions == (Span(0, 6, "ORG", 0.7),)


def test_tokens_are_written_as_prodigy_counts_them():
    link = Relation("in", {"head": (0,), "tail": (1,)})

    row = json.loads(written([marked("[Velora|ORG] is in [Port Alden|LOC].", relations=(link,))], "prodigy")[0])

    assert [(token["text"], token["ws"]) for token in row["tokens"][3:]] == [
        ("Port", True),
        ("Alden", False),
        (".", False),
    ]
    assert row["spans"][1] == LOC | {"token_start": 3, "token_end": 4}
    assert (row["relations"][0]["head"], row["relations"][0]["child"], row["answer"]) == (0, 4, "accept")
