from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.urls import reverse

from annotate.actions import learning
from annotate.jobs import suggesting, training
from annotate.models import Job, StoredSpan, Suggestions
from annotate.queries import learning as lessons
from annotate.queries import quality, taggers
from extraction.document import Document
from extraction.tagging.hmm import Hmm
from tests.site.conftest import VELORA, Editor, import_documents, work

FIVE = "Velora, based in Tarnby, hired Ruta Kalnina from Nimbrel, based in Corvane."


@pytest.fixture
def suggested(client, taught):
    import_documents(taught, [Document(FIVE, "five")])
    editor = Editor(client, taught, "five")
    client.get(editor.page)
    work("interactive")
    return editor


def places(state):
    return [suggestion[:3] for suggestion in state["suggestions"]]


def test_accepting_one_suggestion_leaves_the_others_until_they_are_replaced(suggested):
    first, *others = places(suggested.state())
    assert len(others) == 4

    assert places(state := suggested.edit("add", place=first, accepted=True)) == others
    assert state["learnedFrom"] < state["revision"]

    work("interactive")
    assert places(state := suggested.state()) == others
    assert state["learnedFrom"] == state["revision"]


@pytest.mark.parametrize("kinds", [["reject"], ["add", "remove"]])
def test_a_verdict_outlives_retraining(suggested, kinds):
    place = places(suggested.state())[1]
    for kind in kinds:
        suggested.edit(kind, place=place)

    work()

    assert place not in places(suggested.state())


def test_guesses_never_become_peoples_work(taught, demo):
    assert Suggestions.objects.count() == 120
    assert StoredSpan.objects.count() == sum(len(document.spans) for document in demo[:60])


def test_a_done_sheet_gets_suggestions_only_for_labels_that_it_lacks(suggested, org, loc):
    state = suggested.edit("finish", labels=[org, loc], places=[])

    assert [FIVE[start:end] for start, end, _ in places(state)] == ["Ruta Kalnina"]


def test_retraining_with_no_labels_says_so(client, project, editor):
    client.post(reverse("retrain", args=[project.slug]))
    work()

    assert "Not enough labels" in client.get(reverse("models", args=[project.slug])).text
    assert not project.jobs.filter(state=Job.State.FAILED).exists()


def test_removing_the_last_span_removes_the_model(project, editor, org):
    editor.edit("add", place=[*VELORA, org])
    work()
    file = project.versions.last().file.name
    assert default_storage.exists(file)

    editor.edit("remove", place=[*VELORA, org])
    work()

    assert not project.versions.exists()
    assert not Suggestions.objects.exists()


def test_the_interactive_queue_reads_and_tags_a_bounded_amount(suggested, taught, monkeypatch):
    monkeypatch.setattr(lessons, "SHEETS", 10)
    before = places(suggested.state())

    suggested.edit("add", place=before[0])
    work("interactive")

    assert taught.jobs.get(kind="retrain").message == "Learned from 11 documents."
    assert Suggestions.objects.filter(version=taught.versions.last().pk).count() <= 1 + lessons.NEXT_IN_LINE
    assert places(suggested.state()) == before[1:]


def test_a_refit_catches_up_with_edits_made_while_it_ran(suggested, taught):
    refit = training.refit(Job(project=taught))
    next(refit)
    revision = suggested.edit("add", place=places(suggested.state())[0])["revision"]
    work("interactive")
    updated = taught.versions.last()

    list(refit)

    assert taught.versions.last().pk > updated.pk
    assert taught.versions.last().revision == revision


def test_older_results_never_replace_newer_ones(suggested, taught):
    older, tagger = suggesting.serving(taught)
    suggested.edit("add", place=places(suggested.state())[0])
    work("interactive")
    state = suggested.state()

    list(learning.store_suggestions(taught, older, [learning.Tagged(suggested.sheet.document_id, [])]))

    assert suggested.state() == state
    assert not learning.publish([(older, tagger)], replacing=older)


def test_a_damaged_model_file_is_rebuilt(suggested, taught):
    Path(taught.versions.last().file.path).write_bytes(b"cut off")
    taggers._read.cache_clear()

    suggested.edit("add", place=places(suggested.state())[0])
    work("interactive")

    assert len(places(state := suggested.state())) == 4
    assert state["learnedFrom"] == state["revision"]


def test_the_models_tab_scores_held_out_documents(client, taught):
    correct, _, gold = quality.quality(taught).overall.score

    assert gold == StoredSpan.objects.count()
    assert 0.6 * gold < correct < gold  # the serving model knows its training text by heart
    assert "On 60 done documents" in client.get(reverse("models", args=[taught.slug])).text


def test_the_hmm_can_be_chosen(client, suggested, taught):
    client.post(
        reverse("settings", args=[taught.slug]), {"name": "News", "language": "en", "tagger": "hmm", "order": "file"}
    )
    work()

    taught.refresh_from_db()
    assert isinstance(suggesting.serving(taught)[1].tagger, Hmm)
    assert places(suggested.state())


def test_new_raw_text_is_tagged_without_a_refit(client, taught, demo):
    before = taught.versions.last()

    import_documents(taught, [Document(demo[200].text, "new")])
    work()

    assert taught.versions.last() == before
    assert Editor(client, taught, "new").state()["suggestions"]
