"""Versions, likely mistakes, accepting the surest suggestions, and the order of the queue."""

from dataclasses import replace

import pytest
from django.urls import reverse

import ieweb
from annotate.actions import bulk, jobs, labels, learning, projects, undoing
from annotate.jobs.choosing import RESERVED_FROM
from annotate.models import Origin, Rank, StoredSpan
from annotate.queries import quality, sure, taggers
from annotate.queries.learning import teaching, to_learn
from annotate.queries.mistakes import likely_mistakes
from extraction.document import Document, Span
from tests.marked import marked, quoted
from tests.site.conftest import Editor, downloaded, import_documents, work
from tests.site.test_queue import Annotator

ODD = "They said that the weekly plan was fine."


def url(name, project):
    return reverse(name, args=[project.slug])


def test_a_pinned_version_serves_until_it_is_unpinned_and_can_be_downloaded(client, taught, org, tmp_path):
    number = taught.versions.refits().last().number
    import_documents(taught, [marked("It was [the weekly plan|ORG] again.", id="lesson"), Document(ODD, "odd")])
    work()
    editor = Editor(client, taught, "odd")
    assert editor.state()["suggestions"]

    client.post(url("versions", taught), {"pin": number})
    for _ in range(5):
        jobs.retrain_now(taught)
        work()
    assert editor.state()["suggestions"] == []
    assert quality.quality(taught).version.number == number

    def saved(query):
        (path := tmp_path / "news.model").write_bytes(downloaded(client.get(url("export-model", taught), query)))
        return quoted(ODD, ieweb.load_model(path).tag(ODD))

    assert (saved({}), saved({"version": taught.versions.last().number})) == ([], [("the weekly plan", "ORG")])

    client.post(url("versions", taught), {"pin": ""})
    work()
    assert [own[2] for own in editor.state()["suggestions"]] == [org]


def test_a_pinned_version_follows_a_merge_of_its_label(client, taught, owner, demo):
    learning.pin(taught, taught.versions.refits().last().number)
    editor = Editor(client, taught, demo[60].id)
    before, old = editor.state()["suggestions"], taught.labels.get(name="ORG")
    [new], old_id = labels.create_labels(taught, ["Maker"], by=owner), old.pk

    labels.merge_label(old, new, by=owner)
    work()

    assert [own[2] == new.pk for own in editor.state()["suggestions"]] == [own[2] == old_id for own in before]
    assert old_id in [own[2] for own in before]
    assert set(taggers.named_model(taught).scheme.labels) == {"Maker", "LOC", "PER"}


def test_milestones_are_kept_and_compared(client, project, demo):
    for start, end in (0, 10), (10, 11), (11, 40), (40, 41), (41, 42), (42, 43), (43, 44):
        import_documents(project, [replace(own, relations=()) for own in demo[start:end]])
        work()

    page = client.get(url("versions", project), {"compare": [1, 7]}).text

    assert list(project.versions.refits().values_list("number", "documents")) == [
        (1, 10),
        (3, 40),
        (5, 42),
        (6, 43),
        (7, 44),
    ]
    assert "<th>Version 1</th><th>Version 7</th>" in page
    with pytest.raises(ValueError, match="no longer kept"):
        learning.pin(project, 2)


def test_an_update_forgets_at_once_what_was_undone(client, taught, org):
    import_documents(taught, [Document("It was the weekly plan again.", "lesson"), Document(ODD, "odd")])
    work()
    lesson, odd = Editor(client, taught, "lesson"), Editor(client, taught, "odd")
    found = []
    for edit in {"kind": "add", "place": [7, 22, org]}, {"kind": "undo"}:
        lesson.edit(**edit)
        odd.state()
        work("interactive")
        found.append(len(odd.state()["suggestions"]))

    assert found == [1, 0]


def test_a_correction_changes_its_neighbours_before_any_job_has_run(client, taught, org):
    import_documents(taught, [Document(text := "It bought Zenta Labs Brightwater Foods, based in Tarnby.", "two")])
    (editor := Editor(client, taught, "two")).state()
    work("interactive")
    assert editor.state()["suggestions"][0][:2] == [10, 38]

    editor.edit("add", place=[10, 20, org])

    first = client.get(editor.url).json()["suggestions"][0]
    assert (text[slice(*first["place"][:2])], first["reason"]) == ("Brightwater Foods", "correction")


@pytest.mark.parametrize("is_model_right", [True, False])
def test_likely_mistakes_are_listed_until_they_are_settled(client, project, demo, is_model_right):
    documents = [replace(own, relations=()) for own in demo]
    for turn, number in enumerate([number for number, own in enumerate(demo) if own.spans][:120:4]):
        first, *others = demo[number].spans
        start = demo[number].text.find(" in ") + 1
        spoilt = [
            [],
            [first._replace(label="PER" if first.label != "PER" else "LOC")],
            [first._replace(end=first.end - 1)],
            [first, *[Span(start, start + 2, "ORG")] * (turn == 3)],
        ]
        documents[number] = replace(documents[number], spans=(*spoilt[turn % 4], *others))
    import_documents(project, documents)
    work()
    spoilt_ids = {own.id for own, right in zip(documents, demo, strict=True) if own.spans != right.spans}
    chosen = {own.kind: own for own in likely_mistakes(project)[::-1] if own.public_id in spoilt_ids}
    assert chosen.keys() == {"missed", "label", "edges", "stray"}
    assert "Keep as marked" in client.get(url("mistakes", project)).text

    for own in chosen.values():
        place = {
            "document": own.document_id,
            "start": own.subject.start,
            "end": own.subject.end,
            "label": own.subject.label.pk,
            "replaced": str(own.places),
        }
        client.post(url("mistakes", project), place | {"is_stray": not own.proposed, "is_model_right": is_model_right})

    assert not [own for own in likely_mistakes(project) if own in chosen.values()]
    expected = {own.id: {span.place for span in own.spans} for own in (demo if is_model_right else documents)}
    for own in chosen.values():
        stored = StoredSpan.objects.filter(sheet__document=own.document_id).values_list("start", "end", "label__name")
        assert set(stored) == expected[own.public_id]


def test_settling_a_mistake_replaces_no_span_that_was_not_shown(editor, org, loc):
    editor.edit("add", place=[0, 6, org])

    refused = editor.post("settle", place=[0, 9, loc], places=[[0, 6, loc]], isModelRight=True)

    assert "left alone" in refused.text
    assert editor.state()["spans"] == [[0, 6, org]]


def test_accepting_the_surest_does_what_it_showed_teaches_nothing_and_can_be_undone(client, taught, owner, demo):
    offer, before = next(own for own in sure.offers(taught) if own.percent == 95), StoredSpan.objects.count()
    assert f"Accept {offer.suggestions}<" in client.get(url("accept-sure", taught), {"counts": ""}).text

    client.post(url("accept-sure", taught), {"percent": 95})
    work()

    gold = {(own.id, *span.place) for own in demo for span in own.spans}
    added = set(
        StoredSpan.objects.filter(origin=Origin.UNSEEN).values_list(
            "sheet__document__public_id", "start", "end", "label__name"
        )
    )
    assert len(added) == offer.suggestions > 30
    assert len(added - gold) <= offer.expected_errors + 2 < 0.05 * len(added) + 2
    assert teaching(taught).count() == 60
    assert sum(len(own.spans) for own in to_learn(list(taught.sheets.values_list("pk", flat=True)))) == before

    taught.rank = Rank.OWNER
    undoing.revert(taught, taught.changes.last(), by=owner)
    assert StoredSpan.objects.count() == before


def test_undoing_that_leaves_a_document_that_someone_has_finished_since(taught, owner):
    bulk.start_accepting(taught, 80, by=owner)
    work()
    change, sheet = taught.changes.last(), StoredSpan.objects.filter(origin=Origin.UNSEEN).first().sheet
    finished = Annotator(taught, "ada").finish(sheet.document.public_id)

    taught.rank = Rank.OWNER
    undoing.revert(taught, change, by=owner)

    assert StoredSpan.objects.filter(origin=Origin.UNSEEN).count() == sheet.spans.count() == len(finished["spans"]) > 0


def test_nothing_is_accepted_unseen_before_probabilities_have_been_checked(client, project, editor, org):
    editor.edit("add", place=[0, 6, org])
    work()

    assert "once five documents are done" in client.post(url("accept-sure", project), {"percent": 95}, follow=True).text
    assert not project.jobs.filter(kind="accept").exists()


@pytest.mark.parametrize("order", ["useful", "random", "file"])
def test_each_order_hands_out_every_document_once(taught, owner, order):
    projects.update_project(taught, by=owner, order=order)
    waiting = taught.sheets.filter(state="open")
    lots, in_file = (
        list(waiting.order_by(key).values_list("document__public_id", flat=True)) for key in ("lot", "document")
    )
    ada, drawn = Annotator(taught, "ada"), []
    for _ in range(60):
        ada.draw()
        drawn.append(title := taught.documents.get(pk=ada.after).public_id)
        ada.editor(title).edit("skip")
        if len(drawn) == 7:
            work()

    assert (sorted(drawn), ada.draw()) == (sorted(in_file), None)
    assert (drawn == lots, drawn == in_file) == (order == "random", order == "file")


def test_the_useful_order_has_every_fifth_at_random_and_only_those_are_scored(taught):
    ada = Annotator(taught, "ada")
    for _ in range(10):
        ada.draw()
        ada.finish(taught.documents.get(pk=ada.after).public_id)
    work()

    picks = taught.picks.filter(is_drawn=True).order_by("pk").values_list("is_chosen", "document__sheets__lot")
    assert [(is_chosen, lot < RESERVED_FROM) for is_chosen, lot in picks] == ([(True, True)] * 4 + [(False, False)]) * 2
    assert (quality.quality(taught).documents, quality.quality(taught).held_out) == (62, 70)
