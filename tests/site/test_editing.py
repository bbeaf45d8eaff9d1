from uuid import uuid4

import pytest
from django.apps import apps

from annotate.actions import schema
from annotate.models import Argument, Change, Rejection, Sheet, StoredRelation, StoredSpan
from extraction.document import Document
from tests.site.conftest import NORVIK, ORSK, TARNBY, VELORA, import_documents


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
    assert editor.sheet.changes.count() == 2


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
        ("explode", lambda org, type: {}, "malformed"),
        ("relabel", lambda org, type: {"place": [0, 6, org], "label": org}, "removed elsewhere"),
        ("link", lambda org, type: {"type": type, "places": [[*VELORA, org], [*NORVIK, org]]}, "does not take ORG"),
        ("finish", lambda org, type: {"labels": [org], "places": [[*VELORA, org], [0, 999, org]]}, "does not fit"),
    ],
)
def test_a_bad_edit_changes_nothing_and_says_why(editor, org, based_in, kind, edit, cause):
    before = editor.state()

    response = editor.post(kind, **edit(org, based_in.pk))

    assert response.status_code == 422
    assert cause in response.json()["problem"]
    assert (editor.state(), editor.sheet.changes.count()) == (before, 0)


def test_relations_follow_their_spans(editor, org, loc, based_in):
    link = {"type": based_in.pk, "places": [[*VELORA, org], [*TARNBY, loc]]}
    editor.edit("link", **link)
    assert len(editor.edit("link", **link)["relations"]) == 1

    [relation] = editor.edit("relabel", place=[*TARNBY, loc], label=org)["relations"]
    assert relation["places"] == [[*VELORA, org], [*TARNBY, org]]

    state = editor.edit("remove", place=[*VELORA, org])
    assert (state["relations"], state["spans"]) == ([], [[*TARNBY, org]])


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
    schema.create_labels(project, ["DATE"], by=owner)

    editor.edit("finish", labels=[org, loc], places=[])

    sheet = Sheet.objects.get()
    assert (sheet.state, sheet.complete_labels, sheet.complete_relations) == ("done", [org, loc], [])
    assert editor.edit("reopen")["completeLabels"] == []


def test_next_goes_on_in_order_and_then_starts_over(client, project, editor):
    import_documents(project, [Document("Two", "n2", state="skipped"), Document("Three", "n3")])
    last = client.get(f"{editor.page}next/").url

    assert "Three" in client.get(last).text
    assert client.get(f"{last}next/").url == editor.page


def test_history_holds_enough_to_undo_every_edit(editor, org, loc, based_in):
    def snapshot():
        tables = StoredSpan, Rejection, StoredRelation, Argument
        return [list(table.objects.order_by("pk").values()) for table in tables], editor.state()["state"]

    edits = [
        ("reject", {"place": [*ORSK, loc]}),
        ("link", {"type": based_in.pk, "places": [[*NORVIK, org], [*ORSK, loc]]}),
        ("add", {"place": [*VELORA, org], "insteadOf": loc}),
        ("relabel", {"place": [*VELORA, org], "label": loc}),
        ("remove", {"place": [*ORSK, loc]}),
        ("finish", {"labels": [org], "places": [[*TARNBY, loc]]}),
    ]
    snapshots = []
    for kind, edit in edits:
        snapshots.append(snapshot())
        editor.edit(kind, **edit)

    for change, before in zip(Change.objects.filter(sheet=editor.sheet).order_by("-pk"), snapshots[::-1], strict=True):
        for step in reversed(change.steps):
            table = apps.get_model("annotate", step["table"]).objects
            if step["before"] is None:
                table.filter(pk=step["id"]).delete()
            else:
                table.update_or_create(pk=step["id"], defaults=step["before"])
        assert snapshot() == before
