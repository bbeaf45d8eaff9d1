import json

import pytest

from extraction.document import Span
from extraction.formats.catalogue import READABLE
from tests.formats.files import lines, read, written


def test_a_line_with_spans_is_done_for_the_labels_of_its_file():
    org, place = {"start": 0, "end": 1, "label": "ORG"}, {"start": 0, "end": 1, "label": "LOC"}
    lines = [
        {"spans": [org]},
        {"spans": []},
        {},
        {"spans": [place], "done": False},
        {"spans": [org | {"probability": 1}]},
    ]

    found, _, _ = read("\n".join(json.dumps({"text": "x", **line}) for line in lines), "a.jsonl")

    assert [document.state for document in found] == ["done", "done", "open", "open", "open"]
    assert found[1].complete_labels == {"ORG", "LOC"}
    assert (found[4].spans, found[4].suggestions) == ((), (Span(0, 1, "ORG", 1),))


def test_offsets_may_have_a_decimal_point():
    [document], _, _ = read('{"text": "ab", "spans": [{"start": 0.0, "end": 1.0, "label": "A"}]}', "a.jsonl")

    assert json.loads(written([document], "jsonl")[0])["spans"] == [{"start": 0, "end": 1, "label": "A"}]


def test_unknown_keys_are_kept():
    [document], _, _ = read(
        '{"text": "ab", "year": NaN, "spans": [{"start": 0, "end": 1, "label": "A", "kb": 7}]}', "a.jsonl"
    )

    assert (document.meta, document.spans[0].attributes) == ({"year": None}, {"kb": 7})


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": "a', "not valid JSON"),
        (b'"just a string"', "must be a JSON object"),
        (b'{"id": 1}', '"text" is missing'),
        (b'{"text": 5}', '"text" must be a string'),
        (b'{"text": " "}', "empty"),
        (b'{"text": "caf\xe9"}', "not valid UTF-8"),
        (b'{"text": "a\\u0000"}', "NUL"),
        (b'{"text": "a", "meta": {"k": "\\ud800"}}', "not valid UTF-8"),
        (b'{"text": "a", "id": ["x"]}', '"id" must be'),
        (b'{"text": "a", "spans": [[0, 1, "A"]]}', "list of objects"),
        (b'{"text": "a", "spans": [{"start": 0, "end": 2, "label": "A"}]}', "does not fit"),
        (b'{"text": "a", "spans": [{"start": false, "end": 1, "label": "A"}]}', "whole number"),
        (b'{"text": "a", "spans": [{"start": 0, "end": 1}]}', "needs a name"),
        (b'{"text": "ab", "spans": [{"start": 0, "end": 1, "label": "A", "text": "b"}]}', "give 'a', not 'b'"),
        (b'{"text": "a", "spans": [{"start": 0, "end": 1, "label": "A", "probability": 7}]}', "from 0 to 1"),
        (b'{"text": "abc", "spans": [{"start": 0, "end": 3, "label": "A", "fragments": [[0, 1]]}]}', "fragments"),
        (b'{"text": "a", "spans": [], "relations": [{"label": "r", "args": {"a": 0, "b": -1}}]}', "position"),
        pytest.param(b'{"text": "a", "meta": ' + b"[" * 5000 + b"]" * 5000 + b"}", "nested", id="deep"),
    ],
)
def test_a_bad_line_is_reported_and_the_good_ones_are_kept(line, cause):
    found, [problem], _ = read(b'{"text": "one"}\n\n' + line + b'\n{"text": "two"}\n', "a.jsonl")

    assert [document.text for document in found] == ["one", "two"]
    assert problem.line == 3
    assert cause in problem.cause


@pytest.mark.parametrize("format", READABLE)
@pytest.mark.parametrize("content", [b"", b" \n\n", "word O\n".encode("utf-16"), bytes(range(256))])
def test_a_file_with_nothing_readable_is_never_a_success(format, content):
    found, problems, _ = read(content, format=format)

    assert problems
    assert not found


RECORDS = [
    {"id": 1, "text": "One\n]", "meta": {"n": [1]}},
    {"id": 2, "text": "x" * 300_000},
    {"id": 3, "text": "Three"},
]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS),
        "\ufeff" + json.dumps(RECORDS, indent=2).replace("\n", "\r\n"),
        json.dumps({"documents": RECORDS, "count": 3}),
        "\n".join(json.dumps(record, indent=1) for record in RECORDS),
        lines(*({"ID": own["id"], "Text": own["text"], "meta": own.get("meta")} for own in RECORDS)),
    ],
    ids=["array", "indented", "wrapped", "one after another", "letter case"],
)
def test_json_in_any_layout_reads_as_json_lines(content):
    assert read(content, "a.json").only_good() == read(lines(*RECORDS), "a.jsonl").only_good()


def test_an_array_names_the_line_of_each_fault():
    found, problems, _ = read(
        '[\n{"text": "one"},\n{"text": 2},\n"three",\n{"text": oops},\n{"text": "five"}]', "a.json"
    )

    assert [document.text for document in found] == ["one", "three"]
    assert [problem.line for problem in problems] == [3, 5]
    assert "the rest of the file was not read" in problems[1].cause


def test_an_array_that_is_cut_off_is_not_a_success():
    assert read('[{"text": "one"},', "a.json").problems


def test_the_text_can_be_under_another_key():
    content = lines({"question": "Where is Velora based now?", "answer": "It is based in Tarnby."})

    assert "name one of: question, answer" in read(content, "a.jsonl").cause
    assert read(content, "a.jsonl", text_column="Answer").one.meta == {"question": "Where is Velora based now?"}
    assert read(lines({"url": "x", "body": "Hello"}), "a.jsonl").texts == ["Hello"]


@pytest.mark.parametrize(("key", "label"), [("spans", "label"), ("ents", "label"), ("entities", "entity_group")])
def test_another_models_scored_spans_are_suggestions(key, label):
    document = read(lines({"text": "Velora", key: [{"start": 0, "end": 6, label: "ORG", "score": 0.3}]}), "a.jsonl").one

    assert (document.state, document.spans, document.suggestions) == ("open", (), (Span(0, 6, "ORG", 0.3),))


def test_our_words_for_other_things_are_metadata():
    others = {"comments": 12, "schema": "v2", "sheets": ["a"], "annotator": 7, "label": "positive"}

    assert read(lines({"text": "x", **others}), "a.jsonl").one.meta == others
