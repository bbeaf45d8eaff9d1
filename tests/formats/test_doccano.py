import json

import pytest

from extraction.document import Comment, Relation, Span
from tests.formats.files import lines, read, read_files, written, zipped
from tests.marked import marked, quoted

TEXT = "Velora is in Tarnby."


def words(*rows, **options):
    content = lines(*({"text": text, "label": [[*pair, "X"] for pair in pairs]} for text, *pairs in rows))
    return [
        own.text[span.start : span.end] for own in read(content, "a.jsonl", **options).only_good() for span in own.spans
    ]


@pytest.mark.parametrize(
    "row",
    [
        {"text": TEXT, "label": [[0, 6, "7"]], "Comments": []},
        {"data": TEXT, "label": [[0, 6, "7"]]},
        {"text": TEXT, "labels": [[0, 6, "7"]], "meta": {}, "annotation_approver": None},
        {"text": TEXT, "annotations": [{"label": 7, "start_offset": 0, "end_offset": 6, "user": 1}]},
        {"text": TEXT, "entities": [{"id": 3, "label": "7", "start_offset": 0, "end_offset": 6}], "relations": []},
    ],
)
def test_each_versions_shape(row):
    document = read(lines({"id": 5, **row, "source": "wire"}), "a.jsonl").one

    assert (document.id, document.spans, document.state) == ("5", (Span(0, 6, "7"),), "done")
    assert document.meta == {"source": "wire"}


@pytest.mark.parametrize("empty", [{}, {"labels": []}])
def test_spans_after_many_rows_without_any(empty):
    rows = [{"text": TEXT, **empty}] * 60 + [{"text": TEXT, "labels": [[0, 6, "ORG"]]}]

    assert read(lines(*rows), "a.jsonl").only_good()[-1].spans == (Span(0, 6, "ORG"),)


def test_relations_name_entities_by_id():
    entities = [{"id": id, "label": "X", "start_offset": at, "end_offset": at + 6} for id, at in [(8, 13), (7, 0)]]
    good, bad = (
        {"text": TEXT, "entities": entities, "relations": [{"from_id": 7, "to_id": to, "type": "in"}]} for to in (8, 9)
    )

    [document], [problem], _ = read(lines(good, bad), "a.jsonl")

    assert (document.relations, problem.line) == ((Relation("in", {"head": (1,), "tail": (0,)}),), 2)


@pytest.mark.parametrize(
    "row",
    [
        ("🚲 Velora grew", (3, 9)),
        ("🚲 Velora grew", (2, 8)),
        ("🚲 Velora", (3, 9)),
        ("👩\u200d🔬 Velora grew a lot", (2, 8)),
        ("Memo\r\n\r\nVelora grew", (8, 14)),
    ],
    ids=["utf-16", "code points", "only one fits", "graphemes", "crlf"],
)
def test_the_text_settles_the_unit(row):
    assert words(row) == ["Velora"]


def test_imported_and_drawn_spans_can_differ_in_one_document():
    assert words(("🚲 Velora is in Tarnby now", (2, 8), (16, 22))) == ["Velora", "Tarnby"]


def test_where_it_does_not_the_file_does_or_the_user_is_asked():
    unclear = "🚲星河公司北京", (2, 4)

    [problem] = read(lines({"text": unclear[0], "label": [[2, 4, "X"]]}), "a.jsonl").problems

    assert problem.option == "offsets"
    assert "'河公' in code-points or '星河' in utf-16" in problem.cause
    assert words(unclear, offsets="code-points") == ["河公"]
    assert words(unclear, ("🚲 Velora grew", (3, 9))) == ["星河", "Velora"]


def test_it_is_written_in_the_units_of_its_editor():
    assert json.loads(written([marked("🚲 [Velora|ORG]")], "doccano", has_relations=False)[0])["label"] == [
        [3, 9, "ORG"]
    ]


def test_every_row_is_written_with_the_same_keys():
    documents = [marked("🚲 [Velora|ORG]", id="1", meta={"year": 1}, comments=(Comment("Hm"),)), marked("None")]

    first, second = map(json.loads, written(documents, "doccano")[0].splitlines())

    assert first.keys() == second.keys()


def test_a_file_for_each_member_gives_a_sheet_for_each():
    def member(*labels, comments=()):
        return lines(
            *(
                {"id": n, "text": TEXT, "label": own, "Comments": [*comments] if n == 1 else []}
                for n, own in enumerate(labels, 1)
            )
        )

    files = {
        "ada.jsonl": member([[0, 6, "ORG"]], [[0, 6, "ORG"]], [], comments=["A firm?"]),
        "bo.jsonl": member([[0, 6, "PER"]], [], []),
    }

    both, one, untouched = read(zipped(files), "export.zip").only_good()

    assert [(own.annotator, quoted(TEXT, own.spans), own.comments) for own in both.sheets] == [
        ("ada", [("Velora", "ORG")], (Comment("A firm?", "ada"),)),
        ("bo", [("Velora", "PER")], ()),
    ]
    assert [(own.state, len(own.spans), own.annotator) for own in (both, one, untouched)] == [
        ("open", 0, ""),
        ("done", 1, "ada"),
        ("open", 0, ""),
    ]


def test_files_of_different_documents_are_not_a_team():
    files = {f"{name}.jsonl": lines({"id": 1, "text": name, "label": [[0, 1, "X"]]}) for name in ("train", "test")}

    assert [(own.text, own.annotator) for own in read_files(files).only_good()] == [("train", ""), ("test", "")]
