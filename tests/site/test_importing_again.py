"""Records that meet documents which are there already, and taking an import back."""

from dataclasses import replace
from uuid import uuid4

import pytest
from django.test import TestCase
from django.urls import reverse

from annotate.actions.importing import Import
from annotate.models import StoredSpan
from annotate.queries import exports
from extraction.document import Comment, Document, Relation, Span
from extraction.formats.reading import Found
from tests.formats.files import lines
from tests.marked import marked
from tests.site.conftest import TEXT, VELORA, Editor, exported, import_documents, import_files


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
    wrong_roles = replace(marked("[A|ORG] [B|LOC]"), relations=(Relation("based_in", {"firm": (0,), "town": (1,)}),))

    result = import_documents(project, [Document("Another", "n1"), Document("A", "x"), Document("B", "x"), wrong_roles])

    assert [(problem.line, problem.cause.split()[-1]) for problem in result.problems] == [
        (1, "'n1'"),
        (3, "'x'"),
        (4, "firm"),
    ]
    assert project.documents.count() == 2


def test_an_interrupted_import_carries_on_under_one_history_entry(project, demo):
    key, (broken_off, resumed) = uuid4(), (Import(print), Import(print))
    for line, document in enumerate(demo, start=1):
        for run in broken_off, resumed:
            run.take(Found("demo.jsonl", line, "jsonl", document))
    next(broken_off.store(project, by=None, edit_id=key))
    assert 0 < project.documents.count() < 300

    list(resumed.store(project, by=None, edit_id=key))

    assert resumed.summary() == "300 added."
    assert exported(project) == demo
    assert project.changes.get(action="Import files").added_documents.count() == 300


def test_rows_that_are_numbered_afresh_in_each_file_are_all_kept_once(project):
    files = {"a.csv": "id,text\n1,One\n1,One", "b.csv": "id,text\n1,Two"}

    assert import_files(project, files).summary() == "2 added, 1 there already."
    assert import_files(project, files).summary() == "3 there already."


def test_a_later_file_of_events_can_add_a_role(project):
    spans = "T1\tFall 0 4\tfell\nT2\tLOC 5 9\tOrsk\n"
    for name, role in ("a", "Theme"), ("b", "Place"):
        import_files(project, {f"{name}.txt": "fell Orsk", f"{name}.ann": f"{spans}E1\tFall:T1 {role}:T2"})

    assert [list(own.relations[0].args) for own in exported(project)] == [["trigger", "Theme"], ["trigger", "Place"]]


def test_undoing_an_import_removes_what_no_one_has_worked_on(client, project, owner, org):
    import_files(project, {"a.jsonl": lines({"id": "n1", "text": TEXT}), "b.html": "<p>Page"})
    import_documents(project, [marked("[May|DATE]")])
    Editor(client, project, "n1").edit("add", place=[*VELORA, org])
    original = project.documents.exclude(source="").get().source

    with TestCase.captureOnCommitCallbacks(execute=True):
        for change in project.changes.filter(action="Import files").order_by("-pk"):
            client.post(reverse("revert", args=[project.slug, change.pk]))

    assert [own.id for own in exported(project)] == ["n1"]
    assert not project.labels.filter(name="DATE").exists()
    assert not original.storage.exists(original.name)


@pytest.mark.parametrize("count", [3, 100])
def test_texts_and_their_annotations_can_come_in_one_import(project, count):
    def rows(**span):
        return lines(
            *(
                {"id": n, "text": "Orsk"} | ({"spans": [span | {"start": 0, "end": 4}]} if span else {})
                for n in range(count)
            )
        )

    files = {"a.jsonl": rows(), "b.jsonl": rows(label="ORG", probability=0.5), "c.jsonl": rows(label="LOC")}

    assert (
        import_files(project, files).summary()
        == f"{count} added, {count} given suggestions, {count} given annotations."
    )
    assert import_files(project, files).summary() == f"{3 * count} there already."


def test_rows_with_one_text_and_other_values_are_different_documents(project):
    files = {
        "jan.csv": "who,text\nann,Fine",
        "feb.csv": "who,text\nbo,Fine",
        "ids.csv": "id,who,text\n1,ann,Yes\n1,bo,Yes",
    }

    assert [import_files(project, files).summary() for _ in range(2)] == ["4 added.", "4 there already."]
    assert (
        import_files(project, {"more.csv": "who,text,age\nann,Fine,7", "new.csv": "id,who,text\n1,cy,Yes"}).summary()
        == "2 there already."
    )


def test_annotations_that_join_a_document_keep_its_comments_and_can_be_undone(client, project):
    import_documents(project, [Document("Orsk", "n1", comments=(Comment("Odd"),))])
    before = exported(project)

    result = import_documents(project, [marked("[Orsk|Town]", id="n1", meta={"year": 1})])

    assert (exported(project)[0].comments, list((+result.notes).values())) == (before[0].comments, [1])
    client.post(reverse("revert", args=[project.slug, project.changes.last().pk]))
    assert (exported(project), project.labels.count()) == (before, 3)


def test_an_import_that_is_wholly_refused_leaves_no_labels(project, editor):
    import_documents(project, [marked("[Another|Town]", id="n1")])

    assert project.labels.count() == 3


def test_an_empty_sheet_is_there_the_second_time(project):
    document = Document("Orsk", "n1", sheets=(Document("Orsk", annotator="ada"),))

    assert [import_documents(project, [document]).summary() for _ in range(2)] == ["1 added.", "1 there already."]
