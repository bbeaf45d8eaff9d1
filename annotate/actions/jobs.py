"""Asking for background work."""

from datetime import timedelta
from functools import partial
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from annotate.actions.writing import announce, locked
from annotate.models import Event, Job, Project, RelationType, User
from annotate.models.jobs import KINDS

SHORTEST_REST = timedelta(seconds=2)


def request(project: Project, kind: str, subject: str | int = "", *, by: User | None = None, **arguments: Any) -> None:
    """Call this under the project's lock. However often it is called, one job waits."""
    now, twins = timezone.now(), project.jobs.filter(kind=kind, subject=subject)
    # The update locks the row, so no worker can start the job before it can see the caller's write.
    if twins.filter(state=Job.State.WAITING).update(requested_at=now):
        return
    _, queue, priority, rests = KINDS[kind]
    due_at = now
    if rests and (last := twins.filter(state=Job.State.DONE).order_by("id").last()) and last.finished_at:
        due_at = last.finished_at + max(SHORTEST_REST, 3 * last.duration)
    project.jobs.create(
        kind=kind, subject=subject, arguments=arguments, author=by, queue=queue, priority=priority, due_at=due_at
    )
    if queue != "interactive":  # those start at once, and say so then
        announce(project, Event.Topic.JOBS)
    if due_at <= now:
        transaction.on_commit(partial(wake, queue))


def wake(queue: str) -> None:
    import_string(settings.WAKE_WORKER)(queue)


def request_bootstrap(project: Project, only: RelationType | None = None) -> None:
    for relation_type in [only] if only else project.relation_types.all():
        request(project, "bootstrap", relation_type.pk, name=f"for {relation_type.name}")


def retrain_now(project: Project) -> Job:
    with locked(project):
        request(project, "refit")
        waiting = project.jobs.filter(kind="refit", state=Job.State.WAITING)
        waiting.update(due_at=timezone.now())
        return waiting.get()


def cancel(job: Job) -> None:
    """A running job stops at its next step, and keeps what it has stored."""
    finish(job, Job.State.CANCELLED, "Cancelled. What it had stored by then is kept.")


def dismiss(job: Job) -> None:
    with locked(job.project):
        job.delete()
        announce(job.project, Event.Topic.JOBS)


def finish(job: Job, state: Job.State, message: str, **unless_changed: Any) -> None:
    with locked(job.project):
        unfinished = Job.objects.unfinished().filter(pk=job.pk, **unless_changed)
        now = timezone.now()
        if unfinished.update(
            state=state,
            message=message,
            problems=job.problems,
            notes=job.notes,
            counts=job.counts,
            duration=job.duration,
            finished_at=now,
        ):
            job.project.jobs.filter(kind=job.kind, subject=job.subject, finished_at__lt=now).delete()
            announce(job.project, Event.Topic.JOBS)
