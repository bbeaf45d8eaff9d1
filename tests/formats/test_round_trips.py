"""What a format can hold comes back from it, with no option set. What it cannot is counted."""

import csv
from dataclasses import replace
from io import BytesIO, StringIO

import openpyxl
import pytest
import spacy
from bioc import brat, pubtator
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape
from spacy.tokens import DocBin

from extraction.document import Comment, Document, Relation, Span
from extraction.formats.catalogue import WRITABLE
from extraction.formats.labelled import brat_writer
from extraction.formats.losses import Writing
from extraction.formats.spreadsheets import unescaped
from tests.formats.files import there_and_back, written
from tests.formats.strategies import documents, tricky_text
from tests.marked import marked, quoted

one_line = tricky_text.map(lambda text: " ".join(text.split())).filter(bool)
BLANK = spacy.blank("en")


def plain(found):
    """Without what a reader works out from the whole file, and whatever the order of the relations."""
    return [
        replace(own, complete_labels=None, complete_relations=None, relations=sorted(own.relations, key=str))
        for own in found
    ]


@given(documents("everything", "attributes", "note", "pairs", "events", "document labels", "meta", "suggestions"))
def test_json_lines(originals):
    assert there_and_back(originals, "jsonl") == originals


@given(documents("pairs", "document labels", "meta", "suggestions"))
def test_doccano_with_relations(originals):
    assert plain(there_and_back(originals, "doccano")) == plain(originals)


@given(documents("meta"))
def test_doccano_without_relations(originals):
    assert plain(there_and_back(originals, "doccano", has_relations=False)) == plain(originals)


@given(documents("note", "pairs", "meta", "suggestions"))
def test_label_studio(originals):
    assert plain(there_and_back(originals, "label-studio")) == plain(originals)


@given(documents("attributes", "pairs", "document labels", "meta", "suggestions"))
def test_prodigy(originals):
    assert plain(there_and_back(originals, "prodigy")) == plain(originals)


@given(documents("trimmed", "attributes", "note", "pairs", "events"))
def test_brat(originals):
    assert plain(there_and_back(originals, "brat")) == plain(originals)


@given(documents(texts=one_line))
def test_pubtator(originals):
    assert [replace(own, meta={}) for own in plain(there_and_back(originals, "pubtator"))] == plain(originals)


@given(
    st.lists(
        st.lists(st.sampled_from(["a", "#", "O", "北", "[b c|ORG]", "[🚲|LOC]", "[7|ORG]"]), min_size=1), min_size=1
    )
)
def test_conll(sentences):
    originals = [marked("The " + " ".join(words)) for words in sentences]

    assert [(own.text, own.spans) for own in there_and_back(originals, "conll")] == [
        (own.text, own.spans) for own in originals
    ]


@pytest.mark.parametrize("format", ["csv", "xlsx"])
@given(originals=documents())
def test_tables_of_spans(format, originals):
    content, _ = written(originals, format)

    if format == "csv":
        rows = [[*map(unescaped, row)] for row in csv.reader(StringIO(content.decode(), newline=""))]
    else:
        rows = [[unescape(str(cell)) for cell in row] for row in openpyxl.load_workbook(BytesIO(content)).active.values]
    assert [row[:5] for row in rows[1:]] == [
        [own.id, str(start), str(end), label, own.text[start:end]]
        for own in originals
        for start, end, label, *_ in own.spans
    ]


@given(documents("suggestions"))
def test_spacy_reads_our_docbin(originals):
    docs = list(DocBin().from_bytes(written(originals, "spacy")[0]).get_docs(BLANK.vocab))

    for doc, original in zip(docs, originals, strict=True):
        places = {
            name: [(own.start_char, own.end_char, own.label_) for own in group] for name, group in doc.spans.items()
        }
        assert (doc.text, doc.user_data["id"]) == (original.text, original.id)
        assert places["sc"] == [span.place for span in original.spans]
        assert places.get("suggestions", []) == [span.place for span in original.suggestions]
        assert {(own.start_char, own.end_char, own.label_) for own in doc.ents} <= set(places["sc"])


def test_a_docbin_has_spacys_own_tokens_and_knows_what_is_unchecked():
    content, _ = written([marked("[Norvik|ORG]s can't"), marked("[Orsk|LOC] or so", state="open")], "spacy")

    done, unfinished = DocBin().from_bytes(content).get_docs(BLANK.vocab)
    assert [(token.text, token.ent_iob_) for token in done] == [("Norvik", "B"), ("s", "O"), ("ca", "O"), ("n't", "O")]
    assert [token.ent_iob_ for token in unfinished] == ["B", "", ""]


@given(documents("trimmed", "attributes", "note", "pairs", "events", texts=one_line))
def test_bioc_reads_our_brat(originals):
    files = dict(brat_writer.files(originals, Writing()))

    for own in originals:
        theirs = brat.loads(files[f"{own.id}.txt"], files[f"{own.id}.ann"])
        assert [(entity.text, entity.type) for entity in theirs.entities] == quoted(own.text, own.spans)
        assert [entity.total_span for entity in theirs.entities] == [span[:2] for span in own.spans]
        assert len(theirs.relations) + len(theirs.events) == len(own.relations)


@given(documents("trimmed", texts=one_line))
def test_bioc_reads_our_pubtator(originals):
    theirs = pubtator.loads(written(originals, "pubtator")[0].decode())

    assert [(own.pmid, [(a.start, a.end, a.type) for a in own.annotations]) for own in theirs] == [
        (own.id, [span.place for span in own.spans]) for own in originals
    ]


@pytest.mark.parametrize("format", ["label-studio", "prodigy"])
def test_annotators_sheets_come_back(format):
    sheets = marked("[Orsk|LOC] Bank", annotator="ada"), marked("[Orsk Bank|ORG]", annotator="bo")

    [back] = there_and_back([Document("Orsk Bank", "n1", sheets=sheets)], format)

    assert (back.spans, [sheet.spans for sheet in back.sheets]) == ((), [sheet.spans for sheet in sheets])


LOST = {
    "jsonl": "",
    "brat": "comments labels rejections two-roles",
    "doccano": "attributes discontinuous notes rejections two-roles",
    "label-studio": "attributes comments discontinuous rejections two-roles",
    "prodigy": "comments discontinuous notes rejections two-roles",
    "spacy": "attributes comments discontinuous notes overlapping rejections two-roles",
    "pubtator": "attributes comments discontinuous labels notes rejections relations",
    "conll": "attributes comments discontinuous labels notes overlapping rejections relations",
    "csv": "comments discontinuous labels rejections relations",
    "xlsx": "comments discontinuous labels rejections relations",
}


@pytest.mark.parametrize("format", WRITABLE)
def test_each_format_counts_what_it_cannot_hold(format):
    spans = Span(0, 18, "ITEM", None, ((0, 3), (13, 18)), {"big": True}, "why"), Span(4, 7, "AND"), Span(19, 22, "VERB")
    event = Relation("trio", {"a": (0,), "b": (1,), "c": (2,)})
    extras = {"rejected": (Span(0, 3, "X"),), "comments": (Comment("Hm"),), "document_labels": frozenset("A")}

    _, losses = written(
        [Document("red and blue kites fly", spans=spans, relations=(event,), state="done", **extras)], format
    )

    assert sorted(losses.values()) == [1] * len(LOST[format].split())
    assert all(any(word.replace("-", " ") in loss for loss in losses) for word in LOST[format].split())
