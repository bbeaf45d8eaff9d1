"""A project with a tiny encoder that has a tagger's head."""

import shutil
from dataclasses import replace

import pytest
from django.urls import reverse

from annotate.actions import dictionaries, facts, jobs, learning
from annotate.jobs import bootstrapping, encoding, suggesting, sweeping, training
from annotate.jobs.steps import outcome_of
from annotate.jobs.worker import Worker
from annotate.models import FactVerdict, Job, RelationType, Search, Suggestions
from annotate.models.learning import SKIMMED
from extraction.document import Document
from extraction.errors import Unavailable
from extraction.text import fetching, pretrained, vector_cache, vectors
from tests.site.conftest import Editor, import_documents, work
from tests.tiny_encoder import FIRMS, TOWNS, checkpoint, lessons

RAW = [Document(f"we saw {firm} we saw {town} .", f"raw-{firm}") for firm, town in zip(FIRMS, TOWNS, strict=True)]


@pytest.fixture(autouse=True)
def tiny(own_store, tmp_path, monkeypatch):
    checkpoint(tmp_path, is_tagger=True)
    monkeypatch.setenv("IEWEB_ENCODER", str(tmp_path))


def models_tab(client, project):
    return client.get(reverse("models", args=[project.slug])).text


def run(project, kind):
    Worker(jobs.request_now(project, kind).queue)._run_first(project.jobs.unfinished().filter(kind=kind))


def test_raw_text_and_five_seeds_give_facts(client, project, owner, based_in, org, loc):
    import_documents(project, RAW)
    RelationType.objects.update(method="snowball")  # every pair is true, so the ranker has no background
    for seed in zip(FIRMS[:5], TOWNS, strict=False):
        facts.judge_fact(based_in, seed, FactVerdict.Status.SEED, by=owner)

    work()

    assert {tuple(fact.values) for fact in based_in.facts.all()} == set(zip(FIRMS, TOWNS, strict=True))
    suggested = client.get(Editor(client, project, RAW[9].id).url).json()["suggestions"]
    assert [(mark["place"][2], mark["reason"]) for mark in suggested] == [(org, "pretrained"), (loc, "pretrained")]
    assert "With a chosen encoder" in models_tab(client, project)


def test_facts_come_before_the_encoder_has_read_their_sentences_and_are_then_refined(
    project, owner, based_in, monkeypatch
):
    monkeypatch.setattr(bootstrapping, "UNREAD", 0)
    import_documents(project, RAW)
    work()
    facts.judge_facts(based_in, zip(FIRMS[:5], TOWNS, strict=False), FactVerdict.Status.SEED, by=owner)

    Worker("bulk")._run_first(project.jobs.unfinished().filter(kind="bootstrap"))
    assert (Search.objects.get().has_states, based_in.facts.count()) == (False, len(RAW))

    work()
    assert Search.objects.get().has_states


def test_the_tagger_learns_a_new_label_from_its_terms_and_keeps_it_through_an_edit(client, project, owner, org):
    project.labels.update(kind="")
    import_documents(project, [Document(own.text, own.id) for own in lessons()])
    dictionaries.add_terms(project.labels.get(pk=org), FIRMS[:4], by=owner)
    work()
    editor = Editor(client, project, project.documents.filter(text__contains=FIRMS[-1])[0].public_id)

    Editor(client, project, project.documents.first().public_id).edit("skip")
    editor.state()
    work("interactive")

    assert "learned" in [mark["reason"] for mark in client.get(editor.url).json()["suggestions"]]


def test_the_pretrained_labels_can_be_mapped_to_others(client, project, org, loc):
    import_documents(project, RAW)
    work()

    refused = client.post(reverse("sources", args=[project.slug]), {"ORG": loc, "LOC": loc}, follow=True)
    client.post(reverse("sources", args=[project.slug]), {"LOC": org})
    work()

    assert "only one of" in refused.text
    assert [own[:3] for own in Editor(client, project, RAW[0].id).state()["suggestions"]] == [[21, 27, org]]


def test_word_features_serve_while_the_encoder_cannot_be_had_and_the_tab_says_so(client, project, monkeypatch):
    def offline(*_):
        raise Unavailable("The encoder could not be downloaded.")

    with monkeypatch.context() as patch:
        patch.setattr(fetching, "_fetch", offline)
        import_documents(project, lessons())
        work("bulk")
        assert "The encoder is downloading" in models_tab(client, project)
        work()

    assert project.versions.last().encoders == []
    assert "could not be downloaded" in (page := models_tab(client, project))
    assert "With word features alone, for now" in page

    client.post(reverse("retrain", args=[project.slug]))
    work()

    assert len(project.versions.last().encoders) == 2
    assert "word features alone" not in models_tab(client, project)


def test_word_features_serve_until_many_labelled_documents_have_been_read(client, project, monkeypatch):
    monkeypatch.setattr(training, "UNREAD_IN_REFIT", 100)
    fetching.fetch(pretrained.models_of(pretrained.default_encoder("en")), pretrained.store())
    import_documents(project, lessons())

    run(project, "refit")
    assert project.versions.last().encoders == []
    assert "once it has read the labelled documents" in models_tab(client, project)

    work()
    assert project.versions.last().encoders


def test_a_model_whose_encoder_has_gone_is_replaced(client, project, org, monkeypatch):
    import_documents(project, [*lessons(), *RAW])
    work()
    shutil.rmtree(pretrained.store())
    monkeypatch.setenv("IEWEB_ENCODER", "none")

    (editor := Editor(client, project, RAW[0].id)).edit("add", place=[7, 13, org])
    work("interactive")

    assert project.versions.last().encoders == []
    assert editor.state()["learnedFrom"] == editor.state()["revision"]


@pytest.mark.parametrize("is_pinned", [True, False])
def test_an_encoder_that_has_gone_is_fetched_again(client, project, org, is_pinned):
    import_documents(project, RAW)
    work()
    learning.pin(project, project.versions.last().number if is_pinned else None)
    shutil.rmtree(pretrained.store())
    assert "no longer on this machine" in models_tab(client, project)

    Editor(client, project, RAW[0].id).edit("skip")
    work()

    assert "With a chosen encoder" in models_tab(client, project)


def test_of_a_large_corpus_the_encoder_reads_only_the_best_facts_documents(project, based_in, owner, monkeypatch):
    for name in "WORTH_SKIMMING", "READ_IN_FULL":
        monkeypatch.setattr(sweeping, name, 100)
    RelationType.objects.update(method="snowball")
    import_documents(project, RAW + [Document(f"we saw {firm} .") for firm in FIRMS * 8])
    work()
    skimmed = Suggestions.objects.filter(version=SKIMMED, is_empty=False)
    assert skimmed.filter(document__public_id__startswith="raw").count() > len(RAW) - 5
    assert "F1 against the encoder" in project.jobs.get(kind="sweep").message

    facts.judge_facts(based_in, zip(FIRMS[:5], TOWNS, strict=False), FactVerdict.Status.SEED, by=owner)
    work()

    assert not skimmed.filter(document__public_id__startswith="raw").exists()
    assert skimmed.count() > 7 * len(FIRMS)


def test_a_helper_on_another_machine_hands_over_what_it_has_read(project):
    import_documents(project, RAW)
    work()
    encoders, passages = project.versions.serving().encoders, ["we saw nothing new ."]

    result = outcome_of(encoding._read(project, passages, encoders, "elsewhere"))
    vector_cache.locate("", 50)
    assert vectors.are_read(encoders, passages) == [False]
    vectors.take_in(result)

    assert vectors.are_read(encoders, passages) == [True]


def test_a_long_document_gets_its_first_suggestions_before_it_is_read_to_the_end(client, project, monkeypatch):
    monkeypatch.setattr(suggesting, "FIRST_SCREENS", 100)
    import_documents(project, lessons())
    work()
    import_documents(
        project,
        [
            Document(
                "".join(f"we saw {FIRMS[0]} .{' ' * (number % 7 + number // 99)}\n" for number in range(900)), "long"
            )
        ],
    )
    editor = Editor(client, project, "long")
    editor.state()

    work("interactive")
    assert 0 < len(editor.state()["suggestions"]) < 300

    Worker("bulk")._run_first(project.jobs.unfinished().filter(kind="read"))
    assert len(editor.state()["suggestions"]) == 900


def test_an_update_does_not_wait_for_much_to_be_read(project, monkeypatch):
    import_documents(project, lessons()[:8])
    work()
    monkeypatch.setattr(training, "UNREAD_IN_UPDATE", 0)
    import_documents(project, [replace(own, text=own.text + " we saw") for own in lessons()[8:]])
    before = suggesting.serving(project)[1]

    run(project, "retrain")

    assert project.jobs.get(kind="retrain").state == Job.State.DONE
    assert len(suggesting.serving(project)[1].names.spellings) == len(before.names.spellings) == 8


@pytest.mark.parametrize(("language", "bundle"), [("en", "english"), ("en-GB", "english"), ("pt", "multilingual")])
def test_the_default_follows_the_language(language, bundle, monkeypatch):
    monkeypatch.delenv("IEWEB_ENCODER")

    assert pretrained.default_encoder(language) == bundle
