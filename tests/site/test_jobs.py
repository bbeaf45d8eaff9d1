from datetime import timedelta

import pytest
from django.db import OperationalError
from django.urls import reverse
from django.utils import timezone

from annotate.actions import jobs
from annotate.jobs import worker
from annotate.jobs.worker import Worker
from annotate.models import Heartbeat, Job
from annotate.queries import status
from tests.site.conftest import work


@pytest.fixture
def running(monkeypatch):
    """Puts a generator in the place of a kind of job. Every step is a chance to stop or give way."""
    monkeypatch.setattr(worker, "STEP_SECONDS", -1)
    return lambda kind, steps: monkeypatch.setitem(worker.RUNNERS, kind, steps)


def test_a_leased_job_and_its_twin_wait_until_the_lease_runs_out(project):
    jobs.request(project, "sweep")
    first = Job.objects.get()
    assert Worker("bulk")._claim(first)
    jobs.request(project, "sweep")

    assert not Worker("bulk")._claim(first)
    assert not Job.objects.due("bulk").exists()

    Job.objects.filter(pk=first.pk).update(due_at=timezone.now())
    assert Job.objects.due("bulk").first() == first


def test_a_job_that_keeps_killing_its_worker_fails_with_a_reason(project):
    jobs.request(project, "sweep")
    for _ in range(worker.MOST_ATTEMPTS):
        Worker("bulk")._claim(Job.objects.get())
        Job.objects.update(due_at=timezone.now())

    work()

    assert Job.objects.get().state == "failed"
    assert "broken off" in Job.objects.get().message


def test_a_bug_fails_the_job_and_the_worker_goes_on(project, running):
    running("refit", lambda job: (1 / 0 for _ in "x"))
    jobs.request(project, "refit")
    jobs.request(project, "sweep")

    work(may_crash=True)

    assert dict(Job.objects.values_list("kind", "state")) == {"refit": "failed", "sweep": "done"}
    assert "ZeroDivisionError" in Job.objects.get(kind="refit").message


def test_a_job_outlasts_a_database_that_is_away(project, running, monkeypatch):
    def sweep(job):
        yield 0.5
        raise OperationalError

    running("sweep", sweep)
    monkeypatch.setattr(worker.connection, "close", lambda: None)
    jobs.request(project, "sweep")

    Worker("bulk").drain()

    assert Job.objects.values_list("state", "progress").get() == ("running", 0.5)


def test_a_long_job_gives_way_between_its_steps(project, running):
    order = []

    def steps(job):
        order.append(f"{job.kind} starts")
        if job.kind == "sweep":
            jobs.request(project, "bootstrap", 1)
        yield 0.5
        order.append(f"{job.kind} ends")
        return ""

    running("sweep", steps)
    running("bootstrap", steps)
    jobs.request(project, "sweep")

    work()

    assert order == ["sweep starts", "bootstrap starts", "bootstrap ends", "sweep ends"]


def test_a_job_that_has_waited_long_goes_first(project):
    jobs.request(project, "sweep")
    jobs.request(project, "bootstrap", 1)
    assert Job.objects.due("bulk").first().kind == "bootstrap"

    Job.objects.filter(kind="sweep").update(due_at=timezone.now() - timedelta(minutes=1))

    assert Job.objects.due("bulk").first().kind == "sweep"


def test_a_cancelled_job_stops_at_its_next_step(client, project, running):
    taken = []

    def sweep(job):
        for step in range(3):
            taken.append(step)
            client.post(reverse("cancel-job", args=[project.slug, job.pk]))
            yield step / 3

    running("sweep", sweep)
    jobs.request(project, "sweep")

    work()

    assert (taken, Job.objects.get().state) == ([0], "cancelled")


def test_health_and_pages_say_when_a_worker_is_gone(client, project):
    for queue in ("interactive", "bulk"):
        Heartbeat.objects.create(worker=queue, queue=queue, is_ready=True, at=timezone.now())
    assert client.get("/health/").status_code == 200
    assert status.activity(project).text == "Up to date"

    Heartbeat.objects.filter(queue="bulk").update(at=timezone.now() - timedelta(minutes=1))

    assert client.get("/health/").status_code == 503
    assert "The bulk worker is not running" in client.get(project.get_absolute_url()).text
