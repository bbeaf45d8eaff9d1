import json
from dataclasses import replace
from uuid import uuid4

import pytest
from django.test import TestCase
from django.urls import reverse

from annotate.actions import projects
from annotate.actions.adjudicating import adjudicate
from annotate.actions.importing import Import
from annotate.actions.labels import merge_label, update_label
from annotate.models import Rank, StoredSpan
from annotate.queries import blind, exports
from extraction.document import Comment, Document, Relation, Span
from extraction.errors import InputError
from extraction.formats.reading import Found
from tests.formats import test_brat
from tests.formats.files import lines, read_files, written
from tests.marked import marked
from tests.site.conftest import NORVIK, TARNBY, TEXT, VELORA, Editor, exported, import_documents, import_files, link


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

    assert exported(project) == [*demo[:40], odd]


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


def test_another_letter_case_is_the_projects_own_name(project, based_in):
    relation = Relation("Based_In", {"ORG": (0,), "Place": (1,)})

    import_documents(
        project, [marked("[Velora|org] [Orsk|Loc] [May|Date] [June|DATE] [July|DATE]", relations=(relation,))]
    )

    [document] = exported(project)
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


def test_letter_case_does_not_count_towards_the_limit_of_labels(project):
    import_documents(project, [marked(" ".join(f"[a|{case}{number}]" for number in range(150) for case in "Ll"))])

    assert project.labels.count() == 153


def test_an_export_brings_its_label_settings_to_a_new_project(project, owner, editor, org, loc, based_in):
    update_label(project.labels.get(pk=org), "Firm", "7", "pink", by=owner)
    based_in.roles.filter(name="org").update(is_key=True)
    editor.edit("link", **link(based_in, [*VELORA, org], [*TARNBY, loc]))
    editor.edit("rejectLink", **link(based_in, [*NORVIK, org], [*TARNBY, loc]))

    import_documents(copy := projects.create_project("Copy", by=None), exports.documents(project))

    assert list(exports.documents(copy)) == list(exports.documents(project))
    assert copy.labels.values_list("name", "key", "colour").first() == ("Firm", "7", "pink")
    assert [len(own.spans + own.relations + own.rejected_relations) for own in exported(copy)] == [4]


@pytest.mark.parametrize("head", [0, 1])
def test_a_format_without_role_names_fills_the_roles_that_its_labels_fit(project, based_in, head):
    pair = marked("[Velora|ORG] [Orsk|LOC]", relations=(Relation("based_in", {"head": (head,), "tail": (1 - head,)}),))

    import_files(project, {"a.jsonl": written([pair], "doccano")[0]})

    assert exported(project)[0].relations == (Relation("based_in", {"org": (0,), "place": (1,)}),)


def test_rows_that_are_numbered_afresh_in_each_file_are_all_kept_once(project):
    files = {"a.csv": "id,text\n1,One\n1,One", "b.csv": "id,text\n1,Two"}

    assert import_files(project, files).summary() == "2 added, 1 there already."
    assert import_files(project, files).summary() == "3 there already."


def test_brat_is_stored_whole_and_stays_editable(client, project, owner):
    files = {"n1.ann": test_brat.STANDOFF, "n1.txt": test_brat.TEXT}
    import_files(project, files)
    [original], [stored] = read_files(files).documents, exported(project)
    assert replace(stored, complete_labels=None) == replace(original, complete_labels=None)
    editor, ids = Editor(client, project, "n1"), dict(project.labels.values_list("name", "pk"))

    editor.edit("relabel", place=[9, 27, ids["ITEM"]], label=ids["ORG"])
    editor.edit("remove", place=[0, 3, ids["PER"]])
    merge_label(project.labels.get(name="ORG"), project.labels.get(name="ITEM"), by=owner)

    [edited] = exported(project)
    assert edited.spans == original.spans[1:]
    assert [relation.label for relation in edited.relations] == ["Fall"]


def test_removing_an_inner_event_leaves_the_outer_one_and_can_be_undone(client, project):
    import_files(project, {"n1.ann": test_brat.STANDOFF, "n1.txt": test_brat.TEXT})
    before, editor = exported(project), Editor(client, project, "n1")

    editor.edit("unlink", **{key: editor.state()["relations"][1][key] for key in ("type", "args")})
    assert [(own.label, own.inner) for own in exported(project)[0].relations][:2] == [("Say", {}), ("Owns", {})]

    editor.edit("undo")
    assert replace(exported(project)[0], rejected_relations=()) == before[0]


def test_a_later_file_of_events_can_add_a_role(project):
    spans = "T1\tFall 0 4\tfell\nT2\tLOC 5 9\tOrsk\n"
    for name, role in ("a", "Theme"), ("b", "Place"):
        import_files(project, {f"{name}.txt": "fell Orsk", f"{name}.ann": f"{spans}E1\tFall:T1 {role}:T2"})

    assert [list(own.relations[0].args) for own in exported(project)] == [["trigger", "Theme"], ["trigger", "Place"]]


@pytest.fixture
def team(project, member):
    """Two annotators' files. One is a member; the other's name is that of someone outside the project."""
    names = member(Rank.ANNOTATOR).username, member(None).username
    rows = ({"id": 1, "text": TEXT, "label": [[0, 6, label]], "Comments": [f"{label}?"]} for label in ("ORG", "PER"))
    files = {f"{name}.jsonl": lines(row) for name, row in zip(names, rows, strict=True)}
    assert import_files(project, files).summary() == "1 added."
    return files


def test_a_teams_export_waits_for_adjudication(project, owner, team):
    assert import_files(project, team).summary() == "1 there already."
    assert [str(sheet.annotator) for sheet in project.sheets.order_by("pk")] == [
        "None",
        "member-20",
        "member-None (imported)",
    ]
    assert exported(project)[0].spans == ()
    case = blind.case_of(project, document := project.documents.get().pk, owner)

    adjudicate(project, document, {0: 0}, case.fingerprint, by=owner)

    [merged] = exported(project)
    assert (merged.spans, [comment.text for comment in merged.comments]) == ((Span(0, 6, "ORG"),), ["ORG?", "PER?"])


def test_a_teams_sheets_move_to_another_project(project, team):
    whole = list(exports.documents(project, exports.Extras(sheets=True)))

    import_documents(copy := projects.create_project("Copy", by=None), whole)

    assert list(exports.documents(copy, exports.Extras(sheets=True))) == whole
    assert [sheet.annotator for sheet in whole[0].sheets] == ["member-20", "member-None"]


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
