"""Runs jobs. Each is safe to run twice."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from threading import Thread
from uuid import uuid4

from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import F
from django.utils import timezone

from annotate.actions import jobs
from annotate.actions.writing import announce, locked
from annotate.jobs import (
    accepting,
    bootstrapping,
    choosing,
    comparing,
    downloading,
    filling,
    gathering,
    growing,
    importing,
    indexing,
    linking,
    reranking,
    rules,
    runs,
    spreading,
    suggesting,
    sweeping,
    training,
    wrapping,
)
from annotate.jobs.steps import Steps
from annotate.models import Chunk, Event, Heartbeat, Job, Project
from annotate.models.jobs import LEASE, SILENCE, JobQuerySet
from extraction.errors import InputError

RUNNERS: dict[str, Callable[[Job], Steps]] = {
    "retrain": training.retrain,
    "rerank": reranking.rerank,
    "suggest": suggesting.suggest,
    "download": downloading.download,
    "import": importing.import_upload,
    "index": indexing.index,
    "accept": accepting.accept,
    "bootstrap": bootstrapping.bootstrap,
    "explore": bootstrapping.explore,
    "grow": growing.grow,
    "wrap": wrapping.wrap,
    "gather": gathering.gather,
    "link": linking.link,
    "fill": filling.fill,
    "whisk": rules.learn_rules,
    "compare": comparing.compare,
    "read": suggesting.read_on,
    "refit": training.refit,
    "choose": choosing.choose,
    "encode": training.encode,
    "run": runs.read_promising,
    "sweep": sweeping.sweep,
    "verify": sweeping.verify,
    "refine": bootstrapping.refine,
}
MOST_ATTEMPTS = 4
STEP_SECONDS = 0.4  # between reports of progress, and so between chances to stop

logger = logging.getLogger(__name__)


class Worker:
    def __init__(self, queue: str) -> None:
        self.queue, self.name = queue, uuid4().hex
        self.is_ready = self.is_draining = False
        self.running: list[int] = []  # several, while one gives way to another

    @staticmethod
    @cache
    def of(queue: str) -> "Worker":
        return Worker(queue)

    def start(self) -> None:
        Thread(target=self._keep_beating, daemon=True).start()
        if self.queue == "interactive":
            suggesting.warm_up()
        self.is_ready = True

    def retire(self) -> None:
        """Hand over at once, without waiting for leases to run out."""
        Heartbeat.objects.filter(worker=self.name).delete()
        self._own_jobs().update(due_at=timezone.now(), attempts=F("attempts") - 1)
        Chunk.objects.filter(worker=self.name).update(due_at=timezone.now(), worker="")

    def drain(self) -> None:
        self.is_draining = True
        try:
            while self._run_first(Job.objects.due(self.queue)) or (self._helps and spreading.help_out(self.name)):
                pass
        except (InterfaceError, OperationalError):
            logger.exception("The database is not answering. Jobs will resume when it does.")
            connection.close()
        finally:
            self.is_draining = False

    @property
    def _helps(self) -> bool:
        return self.queue == "bulk"

    def _has_work(self) -> bool:
        return Job.objects.due(self.queue).exists() or (self._helps and spreading.on_offer().exists())

    def beat(self) -> None:
        now = timezone.now()
        with transaction.atomic():
            self._own_jobs().update(due_at=now + LEASE)
            if self.is_draining:
                Chunk.objects.filter(worker=self.name, result=None).update(due_at=now + LEASE)
            Heartbeat.objects.filter(at__lt=now - 10 * SILENCE).delete()
            Heartbeat(self.name, self.queue, self.is_ready, now).save()

    def _keep_beating(self) -> None:
        """Also the sweeper: it makes up for lost messages, and wakes the worker for jobs that have come due."""
        last_beat, was_ready = float("-inf"), False
        while True:
            try:
                if time.monotonic() - last_beat > 2 or was_ready != self.is_ready:
                    last_beat, was_ready = time.monotonic(), self.is_ready
                    self.beat()
                if self.is_ready and not self.is_draining and self._has_work():
                    jobs.wake(self.queue)
            except (InterfaceError, OperationalError) as error:
                logger.warning("The database is not answering: %s", error)
                connection.close()
            time.sleep(0.5)

    def _own_jobs(self) -> JobQuerySet:
        return Job.objects.filter(pk__in=list(self.running), worker=self.name, state=Job.State.RUNNING)

    def _run_first(self, due: JobQuerySet) -> bool:
        job = due.select_related("project").first()
        if job and self._claim(job):
            self._run(job)
        return job is not None

    def _claim(self, job: Job) -> bool:
        now = timezone.now()
        with locked(job.project):
            taken = {"state": Job.State.RUNNING, "worker": self.name, "due_at": now + LEASE}
            is_claimed = Job.objects.due(self.queue).filter(pk=job.pk).update(attempts=F("attempts") + 1, **taken)
            announce(job.project, Event.Topic.JOBS)
        job.worker = self.name
        job.project.refresh_from_db()
        return bool(is_claimed)

    def _run(self, job: Job) -> None:
        self.running.append(job.pk)
        try:
            if job.attempts >= MOST_ATTEMPTS:
                raise InputError(f"It was broken off {MOST_ATTEMPTS} times. The worker may be running out of memory.")
            state, message = Job.State.DONE, self._step_through(job)
        except InputError as error:
            state, message = Job.State.FAILED, str(error)
        except (InterfaceError, OperationalError):
            raise  # its lease runs out, and it starts again
        except Exception as error:
            if not Job.objects.filter(pk=job.pk).exists():  # a backup has been restored under it
                return
            logger.exception("The job %r failed", job.title)
            state, message = Job.State.FAILED, f"Unexpected {type(error).__name__}. The server's log has the details."
        finally:
            self.running.pop()
        with suppress(Project.DoesNotExist):
            jobs.finish(job, state, message, worker=self.name)
        if job.kind == "import":
            importing.tidy_up(job)

    def _step_through(self, job: Job) -> str:
        steps, last_step = RUNNERS[job.kind](job), time.monotonic()
        while True:
            start = timezone.now()
            try:
                progress = next(steps)
            except StopIteration as end:
                return end.value
            finally:
                job.duration += timezone.now() - start
            if is_time := time.monotonic() - last_step > STEP_SECONDS:
                with locked(job.project):
                    if not self._own_jobs().filter(pk=job.pk).update(progress=progress):
                        return ""  # cancelled, or taken over
                    announce(job.project, Event.Topic.JOBS)
            if is_time or self.queue == "interactive":
                self._run_first(Job.objects.due(self.queue).filter(priority__lt=job.priority))
            last_step = time.monotonic() if is_time else last_step
