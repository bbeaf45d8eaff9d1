import random

import pytest
from django.urls import reverse

from annotate.actions.labels import create_document_labels
from annotate.models import Rank
from annotate.queries import exports
from tests.marked import marked
from tests.site.conftest import NORVIK, ORSK, TARNBY, VELORA, Editor, import_documents, link, signed_in, work


def content(project):
    return list(exports.documents(project))


def undo_from_message(client, response):
    """Presses the Undo button beside the message that an action left."""
    [message] = response.context["messages"]
    return client.post(message.extra_tags, follow=True)


@pytest.mark.parametrize("seed", range(4))
def test_any_run_of_edits_is_undone_and_redone_step_by_step(editor, project, org, loc, based_in, owner, seed):
    create_document_labels(project, ["Odd"], by=owner)
    chooser = random.Random(seed)
    firms, towns = [[*VELORA, org], [*NORVIK, org]], [[*TARNBY, loc], [*ORSK, loc]]

    def random_edit():
        place, pair = chooser.choice(firms + towns), link(based_in, chooser.choice(firms), chooser.choice(towns))
        return chooser.choice(
            [
                *[(kind, {"place": place}) for kind in ("add", "remove", "reject")],
                *[(kind, pair) for kind in ("link", "link", "unlink", "rejectLink")],
                ("relabel", {"place": place, "label": org + loc - place[2]}),
                ("reshape", {"place": place, "pieces": [place[:2], [42, 43]] if place[1] < 42 else [[38, 40]]}),
                ("describe", {"place": place, "note": "é", "attributes": {"n": chooser.random()}}),
                ("classify", {"label": project.document_labels.get().pk, "isOn": chooser.random() < 0.5}),
                ("finish", {"labels": [org], "places": [place]}),
                ("reopen", {}),
            ]
        )

    states = [content(project)]
    while len(states) < 20:
        kind, edit = random_edit()
        parts = editor.sheet.parts.count()
        editor.post(kind, **edit)
        if editor.sheet.parts.count() > parts:
            states.append(content(project))

    for kind, expected in [("undo", states[-2::-1]), ("redo", states[1:]), ("undo", states[-2:-4:-1])]:
        for state in expected:
            editor.edit(kind)
            assert content(project) == state


def test_new_work_ends_the_chance_to_redo_and_a_repeated_undo_is_one(editor, org):
    for offsets in (VELORA, TARNBY):
        editor.edit("add", place=[*offsets, org])
    for _ in range(2):
        editor.edit("undo", id="0" * 32)
    editor.edit("add", place=[*ORSK, org])

    assert editor.edit("redo")["spans"] == [[*VELORA, org], [*ORSK, org]]
    assert editor.message == "Nothing to redo here."


def test_undo_takes_back_only_ones_own_work_and_spares_what_rests_on_it(project, editor, member, org, loc, based_in):
    colleague = Editor(signed_in(member(Rank.ANNOTATOR)), project, "n1")
    editor.edit("add", place=[*NORVIK, org])
    editor.edit("add", place=[*VELORA, org])
    before = colleague.edit("link", **link(based_in, [*VELORA, org], [*TARNBY, loc]))

    assert editor.edit("undo")["spans"] == before["spans"]
    assert "left alone" in editor.message
    assert editor.edit("undo")["spans"] == [[*VELORA, org], [*TARNBY, loc]]

    theirs = project.changes.get(action="Add a relation")
    assert "cannot be undone" in editor.client.post(reverse("revert", args=[project.slug, theirs.pk]), follow=True).text


def test_the_history_says_who_changed_what(client, editor, org, loc):
    editor.edit("add", place=[*VELORA, org])
    editor.edit("relabel", place=[*VELORA, org], label=loc)
    editor.edit("reshape", place=[*VELORA, loc], pieces=[[0, 9]])
    editor.edit("undo")

    lines = client.get(f"{editor.page}history/").context["lines"]

    assert [(str(change.author), change.title, details) for change, details in lines] == [
        ("owner", "Undo: Resize a span", ["“Velora is” → “Velora”"]),
        ("owner", "Resize a span", ["“Velora” → “Velora is”"]),
        ("owner", "Relabel a span", ["“Velora”: ORG → LOC"]),
        ("owner", "Add a span", ["Added ORG “Velora”"]),
    ]


def test_renaming_keeps_spans_and_deleting_shows_the_count_and_is_undone(client, project):
    import_documents(project, [marked(f"[Velora|FIRM] and [Norvik|FIRM] {number}") for number in range(6)])
    firm = project.labels.get(name="FIRM")
    client.post(
        reverse("change-label", args=[project.slug, firm.pk]),
        {"name": "COMPANY", "key": "f", "colour": "rose"},
        follow=True,
    )
    before, url = content(project), reverse("retire-label", args=[project.slug, firm.pk])
    assert [span.label for document in before for span in document.spans] == ["COMPANY"] * 12
    assert client.get(url).context["usage"] == {"spans": 12, "relations": 0, "documents": 6}

    response = client.post(url, follow=True)
    assert "12 spans" in response.text
    assert not any(document.spans for document in content(project))

    undo_from_message(client, response)
    assert content(project) == before


@pytest.mark.parametrize("form", [{}, {"into": "PER"}], ids=["delete", "merge"])
def test_retiring_a_label_across_many_turns_is_one_change(client, project, demo, org, form):
    import_documents(project, demo[:90])
    before, roles = content(project), list(project.relation_types.values_list("roles__name", "roles__labels"))
    form = {name: project.labels.get(name=label).pk for name, label in form.items()}

    response = client.post(reverse("retire-label", args=[project.slug, org]), form, follow=True)
    work()

    after = content(project)
    assert "ORG" not in {span.label for document in after for span in document.spans}
    assert [len(each.relations) for each in after] == [len(each.relations) if form else 0 for each in before]
    undo_from_message(client, response)
    work()
    assert (content(project), list(project.relation_types.values_list("roles__name", "roles__labels"))) == (
        before,
        roles,
    )


def test_a_merge_joins_twins_and_trusts_only_sheets_done_for_both(client, project, editor, org, loc, based_in):
    person = project.labels.get(name="PER").pk
    editor.edit("link", **link(based_in, [*VELORA, org], [*TARNBY, loc]))
    editor.edit("describe", place=[*VELORA, org], note="Kept")
    editor.edit("add", place=[*VELORA, person])
    editor.edit("finish", labels=[person, loc], places=[])

    client.post(reverse("retire-label", args=[project.slug, org]), {"into": person})

    state = editor.state()
    assert state["relations"] == [link(based_in, [*VELORA, person], [*TARNBY, loc])]
    assert (len(state["spans"]), state["marks"][0]["note"], state["completeLabels"]) == (2, "Kept", [loc])


def test_a_deletion_is_not_undone_onto_a_label_that_took_its_name(client, project, editor, org):
    editor.edit("add", place=[*VELORA, org])
    deleted = client.post(reverse("retire-label", args=[project.slug, org]), follow=True)
    client.post(reverse("add-labels", args=[project.slug]), {"names": "ORG"}, follow=True)

    assert "cannot be taken back" in undo_from_message(client, deleted).text
    assert not project.changes.get(action="Delete the label ORG").is_reverted


def test_a_redo_that_could_not_finish_deletes_nothing(client, project, editor, demo, org):
    import_documents(project, demo[:60])
    undo_from_message(client, client.post(reverse("retire-label", args=[project.slug, org]), follow=True))
    editor.edit("add", place=[*VELORA, org])
    before, undone = content(project), project.changes.get(direction="undo")

    assert "have changed since" in client.post(reverse("revert", args=[project.slug, undone.pk]), follow=True).text
    assert content(project) == before


def test_undo_does_not_double_a_relation_and_can_be_tried_again(client, project, editor, member, org, loc, based_in):
    colleague, relation = (
        Editor(signed_in(member(Rank.ANNOTATOR)), project, "n1"),
        link(based_in, [*VELORA, org], [*TARNBY, loc]),
    )
    editor.edit("link", **relation)
    editor.edit("unlink", **relation)
    colleague.edit("link", **relation)

    assert editor.edit("undo")["relations"] == [relation]

    assert colleague.edit("undo")["relations"] == []
    client.post(
        reverse("revert", args=[project.slug, project.changes.get(action="Remove a relation", direction="do").pk])
    )
    assert editor.state()["relations"] == [relation]


def test_a_late_repeat_of_an_undo_that_found_nothing_does_nothing(editor, org):
    editor.edit("undo", id="0" * 32)
    editor.edit("add", place=[*VELORA, org])

    assert editor.edit("undo", id="0" * 32)["spans"] == [[*VELORA, org]]


def test_a_waiting_edit_follows_its_label_into_a_merge(client, project, editor, org, loc):
    client.post(reverse("retire-label", args=[project.slug, org]), {"into": loc})

    assert editor.edit("add", place=[*VELORA, org])["spans"] == [[*VELORA, loc]]
