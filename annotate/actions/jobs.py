"""Asking for background work."""

from collections.abc import Iterable
from datetime import timedelta
from functools import partial
from itertools import compress
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from annotate.actions.writing import announce, locked
from annotate.models import Event, Job, Label, Project, RelationType, Run, User
from annotate.models.jobs import KINDS
from annotate.queries.encoders import wanted_encoders
from annotate.queries.knowledge import finder_of, rivals_of
from extraction.text.pretrained import are_fetched

SHORTEST_REST, LONGEST_REST = timedelta(seconds=2), timedelta(minutes=10)


def request(project: Project, kind: str, subject: str | int = "", *, by: User | None = None, **arguments: Any) -> None:
    """Call this under the project's lock. However often it is called, one job waits."""
    now, twins = timezone.now(), project.jobs.filter(kind=kind, subject=subject)
    # The update locks the row, so no worker can start the job before it can see the caller's write.
    if twins.filter(state=Job.State.WAITING).update(requested_at=now):
        return
    _, queue, priority, rests = KINDS[kind]
    due_at = now
    if rests and (last := twins.filter(state=Job.State.DONE).order_by("id").last()) and last.finished_at:
        due_at = last.finished_at + min(max(SHORTEST_REST, 3 * last.duration), LONGEST_REST)
    project.jobs.create(
        kind=kind, subject=subject, arguments=arguments, author=by, queue=queue, priority=priority, due_at=due_at
    )
    if queue != "interactive":  # those start at once, and say so then
        announce(project, Event.Topic.JOBS)
    if due_at <= now:
        transaction.on_commit(partial(wake, queue))


def wake(queue: str) -> None:
    import_string(settings.WAKE_WORKER)(queue)


def request_bootstrap(project: Project) -> None:
    for type in project.relation_types.all():
        request(project, finder_of(type), type.pk, name=f"for {type.name}")


def request_rereading(project: Project) -> None:
    """After a change to documents or their spans, by the readers that are turned on."""
    are_on = Project.objects.values_list("is_wrapping", "is_linking").get(pk=project.pk)
    for kind in compress(("wrap", "gather"), are_on):
        request(project, kind)


def request_link(project: Project, labels: Iterable[Label] | None = None, *, is_urgent: bool = True) -> None:
    for label in project.labels.all() if labels is None else labels:
        (request_now if is_urgent else request)(project, "link", label.pk, name=f"of {label.name}")


def request_round(type: RelationType, *, is_urgent: bool = False) -> None:
    """After a verdict: its shortlist at once, and the corpus after a rest. Call this under the project's lock."""
    for own in type, *rivals_of(type):
        if (finder := finder_of(own)) == "bootstrap":
            request(type.project, "rerank", own.pk, name=f"for {own.name}")
        (request_now if is_urgent else request)(type.project, finder, own.pk, name=f"for {own.name}")
    if type.is_synonymy:
        request_link(type.project, Label.objects.filter(roles__relation_type=type).distinct(), is_urgent=False)
    announce(type.project, Event.Topic.FACTS)


def request_now(project: Project, kind: str, subject: str | int = "", **arguments: Any) -> Job:
    """Without the rest that it would take."""
    with locked(project):
        request(project, kind, subject, **arguments)
        waiting = project.jobs.filter(kind=kind, subject=subject, state=Job.State.WAITING)
        waiting.filter(due_at__gt=timezone.now()).update(due_at=timezone.now())
        return waiting.get()


def request_download(project: Project) -> None:
    """Call this under the project's lock."""
    if not are_fetched(wanted := wanted_encoders(project)):
        request(project, "download")
        project.jobs.filter(kind="download", state=Job.State.WAITING).update(arguments={"encoders": list(wanted)})


def retrain_now(project: Project) -> Job:
    """A download that failed is tried again too."""
    with locked(project):
        if not project.jobs.unfinished().filter(kind="download").exists():
            request_download(project)
        return request_now(project, "refit")


def cancel(job: Job) -> None:
    """A running job stops at its next step, and keeps what it has stored."""
    if job.kind == "run":  # or the next import would start it again
        Run.objects.filter(type=int(job.subject)).update(is_paused=True)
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
            job.chunks.all().delete()
            job.project.jobs.filter(kind=job.kind, subject=job.subject, finished_at__lt=now).delete()
            announce(job.project, Event.Topic.JOBS)
