"""How the background work is going."""

from datetime import timedelta
from itertools import chain
from typing import NamedTuple

from django.core.files.storage import default_storage
from django.db.models import Case, F, Max, Q, When
from django.utils import timezone

from annotate.models import Heartbeat, Job, ModelVersion, Project
from annotate.models.jobs import QUEUES, JobQuerySet

_DOING = {
    "import": "Importing…",
    **dict.fromkeys(["bootstrap", "explore", "fill"], "Finding facts…"),
    "index": "Indexing…",
    "wrap": "Wrapping…",
    **dict.fromkeys(["gather", "link"], "Linking…"),
    "compare": "Comparing…",
    "download": "Downloading…",
    **dict.fromkeys(["read", "run", "encode", "sweep", "verify", "refine"], "Reading…"),
}


class Activity(NamedTuple):
    tone: str
    text: str


def workers() -> dict[str, str]:
    """Each queue's state: ready, starting or stopped."""
    alive = Heartbeat.objects.alive().order_by("is_ready")
    states = {heartbeat.queue: "ready" if heartbeat.is_ready else "starting" for heartbeat in alive}
    return {queue: states.get(queue, "stopped") for queue in QUEUES}


def has_the_files() -> bool:
    """Whether this host sees what the others have stored."""
    names = list(ModelVersion.objects.order_by("-pk").values_list("file", flat=True)[:20])
    return not names or any(map(default_storage.exists, names))


def activity(project: Project) -> Activity:
    """One line for the top of every page."""
    states = workers()
    if stopped := [queue for queue, state in states.items() if state == "stopped"]:
        return Activity(
            "bad", "No worker is running" if len(stopped) > 1 else f"The {stopped[0]} worker is not running"
        )
    if "starting" in states.values():
        return Activity("busy", "Getting ready…")
    if job := project.jobs.unfinished().order_by("-queue", "priority").first():
        return Activity("busy", _DOING.get(job.kind, "Learning…"))
    if project.jobs.filter(state=Job.State.FAILED).exclude(kind__in=["import", "download", "grow"]).exists():
        return Activity("bad", "A job failed")
    return Activity("good", "Up to date")


def recent_jobs(project: Project) -> list[Job]:
    return list(_jobs(project).order_by(F("finished_at").desc(nulls_first=True), "priority", "pk")[:30])


def latest_job(project: Project, kind: str) -> Job | None:
    return _jobs(project).filter(kind=kind).order_by("pk").last()


def recent_imports(project: Project) -> list[Job]:
    """Those under way, those of the last hour that had problems, and the latest few of the rest."""
    imports = _jobs(project).filter(kind="import").order_by("-pk")
    lately = imports.filter(finished_at__gt=timezone.now() - timedelta(hours=1))
    groups = imports.unfinished().reverse()[:5], lately.exclude(state=Job.State.DONE, problems=[]), lately[:3]
    jobs, kept = sorted(set(chain(*groups)), key=lambda job: -job.pk), set(project.uploads.values_list("pk", flat=True))
    for job in jobs:
        job.kept_upload = job.arguments["upload"] if job.is_finished and job.arguments["upload"] in kept else None
    return jobs


def _jobs(project: Project) -> JobQuerySet:
    stopped = [queue for queue, state in workers().items() if state == "stopped"]
    is_held_up = Q(finished_at=None, queue__in=stopped)
    return project.jobs.annotate(is_held_up=Case(When(is_held_up, then=True), default=False))


def last_event(project: Project) -> int:
    return project.events.aggregate(last=Max("number"))["last"] or 0
