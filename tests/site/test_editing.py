from uuid import uuid4

import pytest

from annotate.actions.labels import create_document_labels, create_labels
from annotate.actions.projects import create_project
from annotate.actions.relation_types import RoleSpec, save_relation_type
from annotate.models import Rejection, RelationType, Sheet, StoredSpan
from annotate.queries import exports
from extraction.document import Document
from tests.marked import marked
from tests.site.conftest import NORVIK, ORSK, TARNBY, VELORA, Editor, import_documents, link


def test_a_span_records_its_author_and_origin(editor, org, loc, owner):
    editor.edit("add", place=[*VELORA, org])
    editor.edit("add", place=[*TARNBY, loc], accepted=True)
    state = editor.edit("finish", labels=[org, loc], places=[[*NORVIK, org]])

    assert state["spans"] == [[*VELORA, org], [*TARNBY, loc], [*NORVIK, org]]
    assert list(StoredSpan.objects.order_by("start").values_list("origin", "author")) == [
        (origin, owner.pk) for origin in ("drawn", "accepted", "bulk")
    ]


def test_an_edit_sent_twice_is_made_once(editor, org):
    first = {"id": uuid4().hex, "place": [*VELORA, org]}
    editor.edit("add", **first)
    editor.edit("remove", place=[*VELORA, org])

    assert editor.edit("add", **first)["spans"] == []
    assert editor.sheet.parts.count() == 2


def test_a_burst_of_edits_leaves_one_retrain(editor, project, org):
    for offsets in (VELORA, TARNBY, NORVIK):
        editor.edit("add", place=[*offsets, org])

    assert project.jobs.filter(kind="retrain").count() == 1


@pytest.mark.parametrize(
    ("kind", "edit", "cause"),
    [
        ("add", lambda org, type: {"place": [5, 5, org]}, "does not fit"),
        ("add", lambda org, type: {"place": [0, 999, org]}, "does not fit"),
        ("add", lambda org, type: {"place": [6, 7, org]}, "white space"),
        ("add", lambda org, type: {"place": [0, 6, 999]}, "no longer in the project"),
        ("add", lambda org, type: {"place": ["0", 6.5, org]}, "malformed"),
        ("add", lambda org, type: {"id": 3}, "malformed"),
        ("reshape", lambda org, type: {"place": [0, 6, org], "pieces": [[5, 9], [0, 6]]}, "in order"),
        ("apply", lambda org, type: {"label": org, "targets": [[999, 0, 6]]}, "does not fit"),
        ("explode", lambda org, type: {}, "malformed"),
        ("relabel", lambda org, type: {"place": [0, 6, org], "label": org}, "removed elsewhere"),
        ("link", lambda org, type: link(type, [*VELORA, org], [*NORVIK, org]), "does not take ORG"),
        ("finish", lambda org, type: {"labels": [org], "places": [[*VELORA, org], [0, 999, org]]}, "does not fit"),
    ],
)
def test_a_bad_edit_changes_nothing_and_says_why(editor, org, based_in, kind, edit, cause):
    before = editor.state()

    response = editor.post(kind, **edit(org, based_in))

    assert response.status_code == 422
    assert cause in response.json()["problem"]
    assert (editor.state(), editor.sheet.parts.count()) == (before, 0)


def test_relations_follow_their_spans(editor, org, loc, based_in):
    for _ in range(2):
        assert len(editor.edit("link", **link(based_in, [*VELORA, org], [*TARNBY, loc]))["relations"]) == 1

    [relation] = editor.edit("relabel", place=[*TARNBY, loc], label=org)["relations"]
    assert relation == link(based_in, [*VELORA, org], [*TARNBY, org])
    [relation] = editor.edit("reshape", place=[*TARNBY, org], pieces=[[10, 12], ORSK])["relations"]
    assert relation == link(based_in, [*VELORA, org], [10, 42, org])

    state = editor.edit("remove", place=[*VELORA, org])
    assert (state["relations"], state["spans"]) == ([], [[10, 42, org]])


def test_a_stale_rejection_does_not_remove_a_span(editor, org):
    editor.edit("add", place=[*VELORA, org])

    assert editor.edit("reject", place=[*VELORA, org])["spans"] == [[*VELORA, org]]
    assert not Rejection.objects.exists()


def test_a_stale_page_does_not_override_a_colleague(editor, org, loc):
    editor.edit("add", place=[*VELORA, loc], insteadOf=org)
    editor.edit("reject", place=[*ORSK, org])

    editor.edit("finish", labels=[org], places=[[*VELORA, org], [*NORVIK, org], [*ORSK, org]])
    state = editor.edit("skip")

    assert (state["state"], state["spans"]) == ("done", [[*VELORA, loc], [*NORVIK, org]])


def test_done_vouches_only_for_the_labels_that_were_on_screen(editor, project, org, loc, based_in, owner):
    create_labels(project, ["DATE"], by=owner)

    editor.edit("finish", labels=[org, loc], places=[])

    sheet = Sheet.objects.get()
    assert (sheet.state, sheet.complete_labels, sheet.complete_relations) == ("done", [org, loc], [])
    assert editor.edit("reopen")["completeLabels"] == []


def test_next_goes_on_in_order_and_then_starts_over(client, project, editor):
    import_documents(project, [Document("Two", "n2", state="skipped"), Document("Three", "n3")])
    last = client.get(f"{editor.page}next/").url

    assert "Three" in client.get(last).text
    assert client.get(f"{last}next/").url == editor.page


def test_a_span_takes_a_note_attributes_and_pieces(editor, org):
    editor.edit("add", place=[*VELORA, org])
    editor.edit("describe", place=[*VELORA, org], note="Why?", attributes={"listed": True, "size": "big"})
    editor.edit("describe", place=[*VELORA, org], attributes={"size": None})

    state = editor.edit("reshape", place=[*VELORA, org], pieces=[VELORA, NORVIK])

    assert state["marks"] == [
        {"place": [0, 31, org], "pieces": [[0, 6], [25, 31]], "attributes": {"listed": True}, "note": "Why?"}
    ]


def test_a_relation_of_three_roles_is_built_a_role_at_a_time(editor, project, org, loc, owner):
    roles = [RoleSpec(name, project.labels.all()) for name in ("firm", "from", "to")]
    move = save_relation_type(RelationType(project=project), "move", roles, by=owner)
    two, three = (link(move, [*VELORA, org], middle, [*ORSK, loc]) for middle in (None, [*TARNBY, loc]))
    editor.edit("link", **two)

    assert editor.edit("link", **three, extending=two["args"])["relations"] == [three]
    assert editor.edit("unlink", **three)["relations"] == []


def test_a_document_takes_labels_which_are_exported(editor, project, owner):
    create_document_labels(project, ["Relevant", "Odd"], by=owner)
    relevant, odd = project.document_labels.all()
    for label, is_on in [(relevant, True), (odd, True), (relevant, True), (odd, False)]:
        editor.edit("classify", label=label.pk, isOn=is_on)

    [document] = exports.documents(project)
    assert document.document_labels == {"Relevant"}
    import_documents(copy := create_project("Copy", by=None), [document])
    assert list(exports.documents(copy)) == [document]


def test_other_occurrences_are_previewed_applied_and_undone_as_one(client, project, editor, org, loc):
    import_documents(
        project, [Document("Velora, VELORA, Veloras and Velora.", "n2"), marked("[Velora|LOC] Velora", id="n3")]
    )
    second = Editor(client, project, "n2")
    second.edit("reject", place=[28, 34, org])
    editor.edit("add", place=[*VELORA, org])

    def preview(scope):
        query = {"start": 0, "end": 6, "label": org, "scope": scope}
        return client.get(f"{editor.page}occurrences/", query).context["occurrences"]

    found = preview("project")
    assert [(each.title, each.start, each.is_exact) for each in found] == [
        ("n2", 0, True),
        ("n2", 8, False),
        ("n3", 7, True),
    ]
    assert preview("document") == []

    editor.edit(
        "apply", label=org, targets=[[each.document_id, each.start, each.end] for each in found if each.is_exact]
    )
    assert (editor.message, second.state()["spans"]) == ("Labelled 2 more as ORG.", [[*VELORA, org]])

    assert editor.edit("undo")["spans"] == [[*VELORA, org]]
    assert preview("project") == found


def test_an_edit_waits_for_its_own_author(editor, org, member):
    response = editor.post("add", place=[*VELORA, org], user=member(None).pk)

    assert (response.status_code, editor.state()["spans"]) == (401, [])
