"""Background work. A job's row is the truth; a Celery message only wakes a worker."""

from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from django.core.files.storage import default_storage
from django.db import models
from django.utils import timezone

from annotate.models.accounts import User
from annotate.models.projects import Project
from extraction.formats.records import Source

QUEUES = ("interactive", "bulk")
LEASE = timedelta(seconds=15)
PATIENCE = timedelta(seconds=20)  # after which a waiting job goes first, whatever its priority
SILENCE = timedelta(seconds=7)  # after which a worker counts as gone


class Kind(NamedTuple):
    title: str
    queue: str
    priority: int  # between its steps, a job gives way to those with a lower number
    rests: bool = False  # waits a while before it runs again, as every edit asks for it


KINDS = {
    "retrain": Kind("Learn from edits", "interactive", 1),
    "rerank": Kind("Learn from verdicts", "interactive", 1),
    "suggest": Kind("Suggest for open documents", "interactive", 2),
    "download": Kind("Download the encoder", "interactive", 3),  # here, as only short jobs can interrupt it
    "import": Kind("Import", "bulk", 1),
    "index": Kind("Index for search", "bulk", 1, rests=True),
    "accept": Kind("Accept sure suggestions", "bulk", 1),
    "link": Kind("Group the names", "bulk", 1, rests=True),
    "bootstrap": Kind("Find facts", "bulk", 2, rests=True),
    "explore": Kind("Look for common phrases", "bulk", 2, rests=True),
    "grow": Kind("Find more terms", "bulk", 2),
    "wrap": Kind("Wrap the pages", "bulk", 2, rests=True),
    "whisk": Kind("Learn rules", "bulk", 3),
    "compare": Kind("Compare the methods", "bulk", 5),
    "read": Kind("Read the rest of", "bulk", 3),
    "refit": Kind("Refit and score", "bulk", 4, rests=True),
    "choose": Kind("Order the queue", "bulk", 5, rests=True),
    "encode": Kind("Read the labelled documents", "bulk", 6, rests=True),
    "gather": Kind("Collect the mentions", "bulk", 6, rests=True),
    "run": Kind("Read the promising documents", "bulk", 6, rests=True),
    "sweep": Kind("Suggest for all documents", "bulk", 7, rests=True),
    "verify": Kind("Read the best facts' documents", "bulk", 8, rests=True),
    "fill": Kind("Fill records", "bulk", 7, rests=True),
    "refine": Kind("Read the candidates", "bulk", 7, rests=True),
}


class JobQuerySet(models.QuerySet["Job"]):
    def unfinished(self) -> "JobQuerySet":
        return self.filter(state__in=[Job.State.WAITING, Job.State.RUNNING])

    def due(self, queue: str) -> "JobQuerySet":
        """Waiting jobs, and running ones whose worker has gone quiet. No job runs beside its twin."""
        now = timezone.now()
        twins = Job.objects.filter(
            state=Job.State.RUNNING,
            due_at__gt=now,
            **{field: models.OuterRef(field) for field in ("project", "kind", "subject")},
        )
        jobs = self.unfinished().filter(queue=queue, due_at__lte=now).exclude(models.Exists(twins))
        urgency = models.Case(models.When(due_at__lt=now - PATIENCE, then=0), default=models.F("priority"))
        return jobs.order_by(urgency, "id")


class Job(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=16)
    subject = models.CharField(max_length=255, blank=True)  # tells jobs of one kind apart
    arguments = models.JSONField(default=dict)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    queue = models.CharField(max_length=16)
    priority = models.IntegerField()
    state = models.CharField(max_length=16, choices=State, default=State.WAITING)
    due_at = models.DateTimeField()  # when a worker may take it; while it runs, the end of the lease
    worker = models.CharField(max_length=64, blank=True)
    attempts = models.IntegerField(default=0)
    progress = models.FloatField(default=0)
    message = models.TextField(blank=True)
    problems = models.JSONField(default=list)
    notes = models.JSONField(default=list)
    counts = models.JSONField(default=dict)  # of an import's records, by outcome
    requested_at = models.DateTimeField(default=timezone.now)
    duration = models.DurationField(default=timedelta)  # without the time that it gave to others
    finished_at = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()
    kept_upload: int | None = None  # of a finished import whose files can be read another way

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "kind", "subject"], condition=models.Q(state="waiting"), name="one_waiting_job"
            )
        ]
        indexes = [models.Index(fields=["state", "queue"], name="jobs_by_state")]

    @property
    def title(self) -> str:
        return " ".join(filter(None, [KINDS[self.kind].title, self.arguments.get("name")]))

    @property
    def is_finished(self) -> bool:
        return self.state not in (self.State.WAITING, self.State.RUNNING)


class Chunk(models.Model):
    """A piece of a job that any bulk worker can do."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="chunks")
    key = models.CharField(max_length=64)
    worker = models.CharField(max_length=64, blank=True)
    due_at = models.DateTimeField(default=timezone.now)  # as a job's
    tries = models.IntegerField(default=0)
    task = models.CharField(max_length=255)
    options = models.JSONField()
    items = models.JSONField()
    result = models.BinaryField(null=True)

    class Meta:
        indexes = [models.Index(fields=["due_at"], condition=models.Q(result=None), name="open_chunks")]


class Upload(models.Model):
    """Files that wait to be previewed and imported. They are kept for a day, so that they can be read another way."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads")
    author = models.ForeignKey(User, models.CASCADE, related_name="+")
    files = models.JSONField(default=list)  # [name, name in storage, bytes]
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def title(self) -> str:
        first, *others = dict.fromkeys(name.split("/")[0] for name, _, _ in self.files)
        return f"{first} and {len(others):,} more" if others else first

    @property
    def size(self) -> int:
        return sum(size for _, _, size in self.files)

    def sources(self) -> list[Source]:
        return [Source(name, Path(default_storage.path(stored)), "/" in name) for name, stored, _ in sorted(self.files)]


class HeartbeatQuerySet(models.QuerySet["Heartbeat"]):
    def alive(self) -> "HeartbeatQuerySet":
        return self.filter(at__gt=timezone.now() - SILENCE)


class Heartbeat(models.Model):
    worker = models.CharField(max_length=64, primary_key=True)
    queue = models.CharField(max_length=16)
    is_ready = models.BooleanField()  # false while it loads or compiles its kernels
    at = models.DateTimeField()

    objects = HeartbeatQuerySet.as_manager()


class Event(models.Model):
    """The last time that something changed, by topic. Pages hear the topic and read the fresh state themselves."""

    class Topic(models.TextChoices):
        DOCUMENTS = "documents"
        SHEETS = "sheets"
        SUGGESTIONS = "suggestions"
        FACTS = "facts"
        JOBS = "jobs"

    project = models.ForeignKey(Project, models.CASCADE, related_name="events", db_index=False)
    topic = models.CharField(max_length=16, choices=Topic)
    number = models.BigIntegerField()  # rises within a project, in the order of commits

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "topic"], name="one_event_per_topic")]
