"""Reading the promising documents first, and with several workers."""

from datetime import timedelta
from itertools import islice

import pytest
from django.urls import reverse
from django.utils import timezone

from annotate.actions import facts, jobs
from annotate.demo import SEEDS
from annotate.jobs import bootstrapping, candidates, spreading
from annotate.jobs.worker import Worker
from annotate.models import Chunk, Fact, Heartbeat, Job, StoredVisit
from annotate.queries import documents
from extraction.document import Document
from tests.site.conftest import import_documents, work
from tests.site.test_api import api_of

RUN = "/api/projects/news/facts/run/"


@pytest.fixture
def seeded(taught, based_in, owner):
    facts.judge_facts(based_in, SEEDS, "seed", by=owner)
    work()
    return based_in


def table(type):
    return dict(type.facts.values_list("key", "probability"))


def test_a_run_passes_over_the_unpromising_can_pause_and_reads_what_comes_later(seeded, project, owner, client, demo):
    import_documents(project, [Document(f"It rained on day {number}, and on the next.") for number in range(1_500)])
    api, page = api_of(owner), reverse("run", args=[project.slug, seeded.pk])
    assert "Name a recall" in client.post(page, {}, follow=True).text
    jobs.cancel(project.jobs.unfinished().get(kind="index"))
    api.post(RUN, {"relation": "based_in", "percent": 70}, "application/json")
    client.post(page, {"pause": ""})
    work()
    assert (api.get(RUN, {"relation": "based_in"}).json()["state"], StoredVisit.objects.count()) == ("paused", 0)

    client.post(page, {"resume": ""})
    work()
    first = api.get(RUN, {"relation": "based_in"}).json()
    assert (first["state"], first["recall"] >= 0.7, first["documents"] < 600) == ("done", True, True)
    assert "estimated recall" in client.get(page).text

    Fact.objects.update(found_on=timezone.localdate() - timedelta(days=2))
    import_documents(project, [Document(own.text, own.id) for own in demo[120:]])
    work()
    assert api.get(RUN, {"relation": "based_in"}).json()["facts"] > first["facts"]
    new = client.get(seeded.get_absolute_url(), {"since": timezone.localdate()}).context["page"].paginator.count
    assert (
        0
        < new
        == seeded.facts.filter(found_on=timezone.localdate(), probability__gte=0.1).count()
        < seeded.facts.count()
    )


@pytest.fixture
def shared(seeded, project, monkeypatch):
    """A search in small chunks that has begun, beside a second worker."""
    monkeypatch.setattr(bootstrapping, "in_chunks", lambda sheets: documents.in_chunks(sheets, 1_000))
    Heartbeat("other", "bulk", True, timezone.now() + timedelta(hours=1)).save()
    job = jobs.request_now(project, "bootstrap", seeded.pk)
    Worker("bulk")._claim(job)
    list(islice(bootstrapping.bootstrap(job), 8))
    return job


def test_workers_share_a_job_and_a_lost_one_loses_only_its_chunk(shared, seeded, monkeypatch):
    alone, lost = table(seeded), spreading._claimed(spreading.on_offer(), "lost")
    while spreading.help_out("other"):
        pass
    finished = list(Chunk.objects.exclude(result=None).values_list("items", flat=True))
    Chunk.objects.filter(pk=lost.pk).update(due_at=timezone.now())
    seeded.facts.all().delete()
    redone, load = [], candidates.loaded
    monkeypatch.setattr(candidates, "loaded", lambda project, ids: redone.append(ids) or load(project, ids))

    work()

    assert (len(finished) > 3, lost.items in redone, any(own in redone for own in finished)) == (True, True, False)
    assert (table(seeded), Chunk.objects.count()) == (alone, 0)


def echo(project, items):
    yield 0
    return bytes(items)


def test_equal_chunks_each_get_their_result(shared):
    results = []

    list(islice(spreading.spread(shared, echo, [[1], [1], [2]], results.append), 200))

    assert results == [b"\1", b"\1", b"\2"]


def test_a_helpers_error_leaves_the_chunk_to_the_jobs_own_worker(shared, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(candidates, "loaded", lambda *_: 1 / 0)
        while spreading.help_out("other"):
            pass

    work()

    assert Job.objects.get(pk=shared.pk).state == "done"


def test_of_too_many_candidates_the_likeliest_stay(seeded, project, monkeypatch):
    best = set(seeded.facts.filter(probability__lt=1).order_by("-probability").values_list("key", flat=True)[:10])
    count = seeded.search.candidates
    monkeypatch.setattr(bootstrapping, "in_chunks", lambda sheets: documents.in_chunks(sheets, 1_000))
    monkeypatch.setattr("extraction.relations.candidates.BACKGROUND", 25)
    for name, value in ("MOST_PAIRS", 80), ("KEPT_PAIRS", 60):
        monkeypatch.setattr(candidates, name, value)

    jobs.request_now(project, "bootstrap", seeded.pk)
    work()

    seeded.refresh_from_db()
    assert (count > 80, seeded.search.candidates) == (True, count)
    assert len(best & table(seeded).keys()) >= 8
