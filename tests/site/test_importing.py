import json
from dataclasses import replace

import pytest

from annotate.actions import projects
from annotate.actions.adjudicating import adjudicate
from annotate.actions.labels import merge_label, update_label
from annotate.models import Rank
from annotate.queries import blind, exports
from extraction.document import Document, Relation, Span
from extraction.errors import InputError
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
