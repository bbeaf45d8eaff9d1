from collections import Counter

import pytest
from django.urls import reverse

from annotate.actions import accounts, projects
from annotate.models import Rank
from annotate.queries import blind, exports
from extraction.document import Document, Span
from tests.site.conftest import NORVIK, ORSK, TARNBY, TEXT, VELORA, import_documents, link, work
from tests.site.test_queue import Annotator
from tests.site.test_undo import undo_from_message


def set_blind(client, project, percent=100, annotators=2, suggesting="unless_blind"):
    form = {"blind_percent": percent, "blind_annotators": annotators, "suggesting": suggesting}
    client.post(reverse("set-blind", args=[project.slug]), form, follow=True)


@pytest.fixture
def team(client, project):
    set_blind(client, project)
    import_documents(project, [Document(TEXT, name, suggestions=(Span(*ORSK, "LOC", 0.9),)) for name in "abc"])
    return [Annotator(project, name) for name in ("ada", "bob", "cy")]


def test_the_share_is_taken_from_untouched_documents(client, project, editor, org):
    editor.edit("add", place=[*VELORA, org])
    import_documents(project, [Document(str(number)) for number in range(400)])

    counts = []
    for percent in (25, 100, 0):
        set_blind(client, project, percent)
        counts.append(project.sheets.filter(is_blind=True).count())

    assert counts == [pytest.approx(100, abs=25), 400, 0]


def test_blind_documents_are_spread_over_the_random_order(client, project):
    set_blind(client, project, 20)
    import_documents(project, [Document(TEXT, str(number)) for number in range(400)])

    assert 10 < sum(project.sheets.order_by("lot").values_list("is_blind", flat=True)[:100]) < 30


def test_each_document_goes_to_just_so_many_people(team):
    drawn = {person: [person.draw()] for person in team}
    assert list(drawn.values()) == [["a"], ["a"], ["b"]]

    for person, titles in drawn.items():
        person.finish(titles[0])
        titles += person.work_through()

    assert Counter(title for titles in drawn.values() for title in titles) == dict.fromkeys("abc", 2)
    assert all(len(set(titles)) == len(titles) for titles in drawn.values())


@pytest.mark.parametrize("rank", Rank)
def test_nothing_reveals_an_annotators_work(team, project, org, loc, based_in, rank):
    ada = team[0].editor("a")
    other = Annotator(project, "other", rank)
    api = {"Authorization": f"Token {accounts.issue_token('other')}"}
    page, theirs = project.get_absolute_url(), other.editor("a")

    def everything_seen():
        work()
        urls = [
            f"{page}?label=span-{org}",
            f"{page}history/",
            f"{theirs.page}history/",
            f"{based_in.get_absolute_url()}",
        ]
        return [
            theirs.state(),
            [sheet.pk for sheet in other.client.get(urls[0]).context["page"].sheets],
            [change.pk for change, *_ in other.client.get(urls[1]).context["changes"]],
            other.client.get(urls[2]).context["lines"],
            other.client.get(urls[3]).context["tabs"],
            other.client.get("/api/projects/news/documents/a/", headers=api).json(),
            other.client.get(reverse("adjudicate", args=[project.slug, theirs.sheet.document_id])).status_code,
            list(exports.documents(project)),
            project.versions.count(),
        ]

    before = everything_seen()
    ada.edit("link", **link(based_in, [*VELORA, org], [*TARNBY, loc]))
    ada.edit("apply", label=org, targets=[[team[0].editor("b").sheet.document_id, *VELORA]])
    assert len(team[0].finish("a")["spans"]) == 2

    assert everything_seen() == before


@pytest.mark.parametrize(("suggesting", "count"), [("unless_blind", 0), ("never", 0), ("always", 1)])
def test_suggestions_can_be_switched_off(client, team, project, suggesting, count):
    set_blind(client, project, suggesting=suggesting)

    assert len(team[0].editor("a").state()["suggestions"]) == count


@pytest.fixture
def annotated(team, org, loc, based_in):
    """They agree on b. On a, they differ on Orsk and on a relation."""
    ada, bob, _ = team
    ada.editor("a").edit("link", **link(based_in, [*VELORA, org], [*TARNBY, loc]))
    ada.finish("a", [*NORVIK, org], [*ORSK, loc])
    bob.finish("a", [*VELORA, org], [*TARNBY, loc], [*NORVIK, org], [*ORSK, org])
    for person in (ada, bob):
        person.finish("b", [*VELORA, org])
    return reverse("adjudicate", args=[ada.project.slug, ada.editor("a").sheet.document_id])


def test_agreement_by_pair_and_label(client, project, annotated):
    shown = client.get(reverse("agreement", args=[project.slug]), {"person": ["ada", "bob"]}).context

    [(pair, documents, span_f1, relation_f1, alpha)] = shown["pairs"]
    assert (pair, documents, span_f1, relation_f1) == (("ada", "bob"), 2, 0.8, 0)
    assert 0.8 < alpha < 1
    assert [(label.name, f1) for label, f1, _ in shown["labels"]] == [("ORG", 6 / 7), ("LOC", 2 / 3), ("PER", None)]


def test_adjudication_merges_what_agrees_and_asks_about_the_rest(client, project, team, annotated):
    client.post(reverse("merge-agreed", args=[project.slug]), follow=True)
    assert [document.state for document in exports.documents(project)] == ["open", "done", "open"]
    shown = client.get(annotated).context
    assert (shown["agreed_count"], len(shown["cards"])) == (3, 2)
    form = {"seen": shown["case"].fingerprint, "dispute-0": 1}
    assert "difference 2" in client.post(annotated, form).text

    response = client.post(annotated, form | {"dispute-1": 0}, follow=True)

    merged = next(exports.documents(project))
    assert [span.label for span in merged.spans] == ["ORG", "LOC", "ORG", "ORG"]
    assert (len(merged.relations), merged.complete_labels) == (1, {"ORG", "LOC", "PER"})
    undo_from_message(client, response)
    assert next(exports.documents(project)).spans == ()
    assert team[2].client.get(f"{team[2].editor('a').page}history/").context["lines"] == []
    assert client.get(annotated).status_code == 200


def test_adjudication_notices_a_change_and_a_late_edit_stays_private(client, project, team, annotated, org):
    ada, choices = team[0].editor("a"), {"dispute-0": 0, "dispute-1": 0}
    seen = client.get(annotated).context["case"].fingerprint
    ada.edit("describe", place=[*VELORA, org], note="Late")
    assert "changed their sheet" in client.post(annotated, choices | {"seen": seen}).text

    client.post(annotated, choices | {"seen": client.get(annotated).context["case"].fingerprint})
    ada.edit("remove", place=[*VELORA, org], isPrivate=True)

    assert next(exports.documents(project)).spans[0].note == "Late"


def test_a_curator_who_is_still_annotating_cannot_peek(project, annotated, org):
    curator = Annotator(project, "curator", Rank.CURATOR)
    curator.editor("a").edit("add", place=[*VELORA, org])

    assert curator.client.get(annotated).status_code == 302


def test_an_annotator_cannot_improve_their_sheet_after_seeing_the_merge(client, project, team, annotated):
    client.post(annotated, {"dispute-0": 0, "dispute-1": 0, "seen": client.get(annotated).context["case"].fingerprint})
    bob, before = team[1], blind.agreement(project).span_f1()

    bob.client.post(
        reverse(
            "revert",
            args=[project.slug, project.changes.filter(author=bob.user, action="Finish a document").first().pk],
        )
    )

    assert blind.agreement(project).span_f1() == before


def test_an_edit_to_a_document_that_stopped_being_blind_is_not_hidden(client, project, team, org):
    set_blind(client, project, percent=0)

    assert team[0].editor("a").edit("add", place=[*VELORA, org], isPrivate=True)["spans"] == [[*VELORA, org]]


def test_a_removed_member_gives_up_their_place(project, team, org):
    ada, bob, cy = team
    ada.editor("a").edit("add", place=[*VELORA, org])
    bob.finish("a")

    projects.set_member(project, ada.user, None, by=bob.user)

    assert cy.draw() == "a"
