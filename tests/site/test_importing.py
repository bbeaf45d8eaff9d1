import json
from collections import Counter
from dataclasses import replace
from io import BytesIO
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotate.actions import projects
from annotate.actions.importing import Import
from annotate.models import Job, StoredSpan
from annotate.queries import exports
from extraction.document import Document, Relation, Span
from extraction.errors import InputError
from extraction.formats import native
from tests.marked import marked
from tests.site.conftest import TEXT, VELORA, Editor, import_documents, work


def upload(client, project, *files, format=""):
    files = [SimpleUploadedFile(name, content) for name, content in files]
    return client.post(reverse("upload", args=[project.slug]), {"files": files, "format": format}, follow=True)


def test_what_goes_in_comes_out(project, demo):
    spans = (
        Span(0, 18, "ITEM", None, ((0, 3), (13, 18)), {"negated": True}, "<b>why</b>"),
        Span(4, 7, "ORG"),
        Span(8, 18, "ITEM"),
    )
    odd = Document(
        "red and blue kites\r\n🚲",
        "a/b ü",
        {"date": "2024-03-01", "tags": [1, None]},
        spans,
        (Relation("list", {"word": (1,), "items": (0, 2)}),),
        rejected=(Span(0, 3, "PER"),),
        state="skipped",
        complete_labels=frozenset(),
        complete_relations=frozenset(),
    )

    import_documents(project, [*demo[:40], odd])

    exported = list(exports.documents(project))
    assert exported == [*demo[:40], odd]
    import_documents(copy := projects.create_project("Copy", by=None), exported)
    assert list(exports.documents(copy)) == exported


def test_importing_twice_adds_nothing_and_keeps_repeated_texts(project):
    documents = [marked("[Orsk|LOC] again"), marked("[Orsk|LOC] again"), Document("Other", "7")]

    assert import_documents(project, documents).summary() == "3 added."
    assert import_documents(project, documents).summary() == "3 there already."
    assert (project.documents.count(), StoredSpan.objects.count()) == (3, 2)


def test_annotations_join_an_untouched_document_and_never_replace_work(project, editor, org):
    import_documents(project, [Document("Orsk", "n2")])
    editor.edit("add", place=[*VELORA, org])

    result = import_documents(
        project, [Document(TEXT, "n1", spans=(Span(13, 19, "LOC"),)), marked("[Orsk|LOC]", id="n2")]
    )

    assert result.summary() == "1 given annotations, 1 refused."
    assert [document.spans for document in exports.documents(project)] == [(Span(0, 6, "ORG"),), (Span(0, 4, "LOC"),)]


def test_clashes_are_reported_by_line(project, editor, based_in):
    wrong_roles = replace(marked("[A|ORG] [B|LOC]"), relations=(Relation("based_in", {"head": (0,), "tail": (1,)}),))

    result = import_documents(project, [Document("Another", "n1"), Document("A", "x"), Document("A", "x"), wrong_roles])

    assert [(problem.line, problem.cause.split()[-1]) for problem in result.problems] == [
        (1, "'n1'"),
        (3, "too"),
        (4, "head"),
    ]
    assert project.documents.count() == 2


def test_another_letter_case_is_the_projects_own_name(project, based_in):
    relation = Relation("Based_In", {"ORG": (0,), "Place": (1,)})

    import_documents(
        project, [marked("[Velora|org] [Orsk|Loc] [May|Date] [June|DATE] [July|DATE]", relations=(relation,))]
    )

    [document] = exports.documents(project)
    assert [span.label for span in document.spans] == ["ORG", "LOC", "DATE", "DATE", "DATE"]
    assert document.relations == (Relation("based_in", {"org": (0,), "place": (1,)}),)


def test_predictions_come_in_as_suggestions(client, project, org):
    import_documents(
        project,
        json.dumps({"id": 1, "text": TEXT, "spans": [{"start": 0, "end": 6, "label": "ORG", "probability": 0.5}]}),
    )

    state = Editor(client, project, "1").state()
    assert (state["state"], state["spans"], state["suggestions"]) == ("open", [], [[0, 6, org, 0.5]])


def test_too_many_labels_change_nothing(project):
    with pytest.raises(InputError, match="limit is 200"):
        import_documents(project, [marked(f"[a|L{number}]") for number in range(199)])

    assert (project.labels.count(), project.documents.count()) == (3, 0)


def test_an_interrupted_import_carries_on_under_one_history_entry(project, demo):
    content, key = "".join(native.write(demo, Counter())).encode(), uuid4()
    broken_off, resumed = (Import(BytesIO(content), "demo.jsonl", "jsonl") for _ in range(2))
    list(broken_off.survey())
    next(broken_off.store(project, by=None, edit_id=key))
    assert 0 < project.documents.count() < 300

    list(resumed.survey())
    list(resumed.store(project, by=None, edit_id=key))

    assert resumed.summary() == "300 added."
    assert list(exports.documents(project)) == demo
    assert project.changes.get(action="Import a file").added_documents.count() == 300


def test_an_upload_waits_for_a_worker_and_says_so(client, project):
    assert (
        "worker is not running. This carries on" in upload(client, project, ("a.txt", b"1\n2\n3"), format="lines").text
    )

    work()

    assert "3 added." in client.get(project.get_absolute_url()).text


def test_an_upload_lists_its_bad_records(client, project):
    upload(client, project, ("a.jsonl", b'{"text": "fine"}\n{"text": 1}\n'), ("b.txt", b"caf\xe9"))
    work()

    page = client.get(project.get_absolute_url()).text
    assert "1 added, 1 refused." in page
    assert "Line 2: &quot;text&quot; must be a string" in page
    assert project.jobs.get(arguments__name="b.txt").state == Job.State.FAILED


def test_a_file_of_unknown_format_stops_the_whole_upload(client, project):
    assert "does not tell its format" in upload(client, project, ("a.txt", b"a"), ("b.pdf", b"b")).text
    assert not project.jobs.exists()
