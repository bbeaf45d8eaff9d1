from dataclasses import replace

import pytest
from django.urls import reverse

from annotate.actions.labels import create_document_labels
from annotate.models import Rank
from annotate.queries import exports, listing
from extraction.document import Document, Span
from tests.marked import marked
from tests.site.conftest import Editor, import_documents, signed_in
from tests.site.test_undo import undo_from_message


@pytest.fixture
def listed(client, project, member, org):
    guess = (Span(0, 6, "ORG", 0.5),)
    import_documents(
        project,
        [
            marked("[Orsk|LOC] is cold", id="a", meta={"year": 2024, "desk": ["Nörth"], "-1": 0}),
            Document("Velora grew", "b", {"year": 2023}, suggestions=guess, document_labels=frozenset({"Odd"})),
            Document("Norvik grew", "c", suggestions=guess),
            Document("Nothing", "d", state="skipped"),
        ],
    )
    Editor(signed_in(member(Rank.ANNOTATOR)), project, "c").edit("add", place=[0, 6, org])

    def listed(**query):
        return "".join(
            sheet.document.public_id for sheet in client.get(project.get_absolute_url(), query).context["page"].sheets
        )

    return listed


def test_filters(listed, project, loc):
    assert listed() == listed(state="odd", label="x", after="y") == "abcd"
    assert listed(state="open") == listed(search="GREW") == "bc"
    assert listed(label=f"span-{loc}") == listed(meta_key="year", meta_value="2024") == "a"
    assert listed(meta_key="Desk", meta_value="NÖRTH") == listed(meta_key="-1") == "a"
    assert listed(meta_key="year") == "ab"
    assert listed(meta_key='y"ear') == listed(meta_key="0") == ""
    assert listed(label=f"document-{project.document_labels.get().pk}") == "b"
    assert listed(person="member-20") == "c"
    assert listed(has_suggestions="on") == "b"  # c's only one is settled


def test_pages_follow_on(client, project, demo):
    import_documents(project, [replace(each, spans=(), relations=(), state="open") for each in demo[:60]])
    seen, after = [], 0
    while after is not None:
        sheets, after, _ = client.get(project.get_absolute_url(), {"after": after}).context["page"]
        seen += [sheet.document.public_id for sheet in sheets]

    assert seen == [each.id for each in demo[:60]]


def test_a_filter_that_no_index_answers_stops_and_goes_on_from_there(client, project, listed, monkeypatch):
    monkeypatch.setattr(listing, "REACH", 1)

    first = client.get(project.get_absolute_url(), {"has_suggestions": "on"})

    assert (first.context["page"].sheets, "Look further" in first.text) == ([], True)
    assert listed(has_suggestions="on", after=first.context["page"].next_after) == "b"


@pytest.mark.parametrize("action", ["finish", "skip", "label", "unlabel"])
def test_a_bulk_action_takes_what_matches_and_is_undone_as_one(client, project, listed, owner, action):
    create_document_labels(project, ["New"], by=owner)
    odd, new = project.document_labels.all()
    before = list(exports.documents(project))
    form = {
        "action": {"label": f"label-{new.pk}", "unlabel": f"unlabel-{odd.pk}"}.get(action, action),
        "scope": "matching",
    }

    response = client.post(reverse("bulk", args=[project.slug]) + "?search=grew", form, follow=True)

    changed = [new.id for old, new in zip(before, exports.documents(project), strict=True) if old != new]
    assert changed == (["b"] if action == "unlabel" else ["b", "c"])
    undo_from_message(client, response)
    assert list(exports.documents(project)) == before


def test_a_bad_filter_or_no_tick_changes_nothing(client, project, listed):
    url = reverse("bulk", args=[project.slug])

    assert "valid choice" in client.post(f"{url}?state=odd", {"action": "skip", "scope": "matching"}, follow=True).text
    assert "Tick some" in client.post(url, {"action": "skip", "scope": "ticked"}, follow=True).text
    assert listed(state="skipped") == "d"
