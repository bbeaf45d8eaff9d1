import json
from io import BytesIO
from zipfile import ZipFile

import openpyxl
import pytest
from django.urls import reverse

from annotate.actions.facts import judge_fact
from annotate.forms.transfers import EXPORTS
from annotate.models import Rank
from extraction.document import Document, Span
from extraction.formats.catalogue import WRITABLE
from extraction.tagging import model_file
from extraction.tagging.model import Model
from tests.formats.files import read
from tests.marked import marked
from tests.site.conftest import TARNBY, TEXT, VELORA, Editor, downloaded, import_documents, link, signed_in


def export(client, project, **query):
    return downloaded(client.get(reverse("export-annotations", args=[project.slug]), query))


def losses(client, project, **query):
    return client.get(reverse("export-losses", args=[project.slug]), query).text


def test_the_page_offers_every_format():
    assert set(EXPORTS) == set(WRITABLE)


@pytest.mark.parametrize("format", WRITABLE)
def test_a_relation_in_an_unfinished_document_is_there_or_its_loss_is_shown(
    client, project, editor, based_in, org, loc, format
):
    editor.edit("link", **link(based_in, [*VELORA, org], [*TARNBY, loc]))

    content, shown = export(client, project, to=format), losses(client, project, to=format)

    if format in ("csv", "xlsx", "pubtator", "conll"):
        assert ("Documents left out, as they are not done: 1" if format == "conll" else "Relations dropped: 1") in shown
    elif format != "spacy":
        assert len(read(content, "a.zip" if format == "brat" else "a.json").one.relations) == 1
    assert ("Nothing is left out" in shown) == (format == "jsonl")


def test_suggestions_are_opt_in_and_marked(client, project):
    import_documents(
        project, [Document(TEXT, "n1", spans=(Span(0, 6, "ORG"),), suggestions=(Span(13, 19, "LOC", 0.5),))]
    )

    assert [span.get("probability") for span in json.loads(export(client, project))["spans"]] == [None]
    assert [span.get("probability") for span in json.loads(export(client, project, suggestions=1))["spans"]] == [
        None,
        0.5,
    ]
    assert b"Tarnby,suggested,0.5" in export(client, project, to="csv", suggestions=1)
    assert b"Suggested T2" in read_zip(export(client, project, to="brat", suggestions=1), "n1.ann")


def read_zip(content, name):
    return ZipFile(BytesIO(content)).read(name)


def test_blind_work_and_hidden_suggestions_go_only_to_curators(client, project, member):
    sheets = marked("[Orsk|LOC]", annotator="ada"), marked("[Orsk|ORG]", annotator="bo")
    import_documents(project, [Document("Orsk", "n1", sheets=sheets, suggestions=(Span(0, 4, "PER", 0.5),))])
    annotator = signed_in(member(Rank.ANNOTATOR))

    assert "own sheets left out, as they were not asked for: 2" in losses(client, project)
    assert len(json.loads(export(client, project, sheets=1))["sheets"]) == 2
    assert annotator.get(reverse("export-annotations", args=[project.slug]), {"sheets": 1}).status_code == 403
    assert [len(json.loads(export(own, project, suggestions=1))["spans"]) for own in (client, annotator)] == [1, 0]

    Editor(client, project, "n1").edit("add", place=[0, 4, project.labels.first().pk])
    assert "sheets" not in json.loads(export(client, project, sheets=1))


def test_facts_as_a_workbook(client, project, owner, based_in):
    judge_fact(based_in, ["=1+1", "Tärnby"], "seed", by=owner)

    content = downloaded(client.get(reverse("export-facts", args=[project.slug, based_in.pk]), {"to": "xlsx"}))

    sheet = openpyxl.load_workbook(BytesIO(content)).active
    assert [row[:5] for row in sheet.values] == [
        ("org", "place", "probability", "status", "documents"),
        ("=1+1", "Tärnby", 1, "seed", 0),
    ]
    assert sheet["A2"].data_type == "s"


def test_the_model_comes_out_with_its_labels_names(client, taught, demo):
    tagger = model_file.load(BytesIO(downloaded(client.get(reverse("export-model", args=[taught.slug])))), Model)

    assert {span.place for span in tagger.tag(demo[0].text)} == {span.place for span in demo[0].spans}


def test_without_a_model_the_page_says_so(client, project):
    assert "no model yet" in client.get(reverse("export-model", args=[project.slug]), follow=True).text
