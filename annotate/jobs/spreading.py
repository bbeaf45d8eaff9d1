"""Spreads a job's chunks over the bulk workers that are idle. Alone, a worker does them without writing any down."""

import logging
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from hashlib import sha256
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from annotate.actions import jobs
from annotate.jobs.steps import outcome_of, part_of
from annotate.models import Chunk, Heartbeat, Job
from annotate.models.jobs import LEASE

AHEAD = 3  # chunks for each worker
MOST_TRIES = 2  # of helpers. Then the job's own worker does it, so that an error becomes the job's.

Task = Callable[..., Generator[float, None, bytes]]  # of a project, a chunk and options, all of them JSON

logger = logging.getLogger(__name__)


def spread(
    job: Job,
    task: Task,
    chunks: Iterable[list[Any]],
    take: Callable[[bytes], object] = len,
    *,
    keep: bool = False,
    **options: Any,
) -> Iterator[float]:
    """Yields how many items are done, and lets `take` have the results in order.

    With `keep`, results are stored until the job ends, so that it loses none if it has to start again.
    """
    source, waiting, done = iter(chunks), deque[tuple[int, list[Any]]](), 0
    while True:
        helpers = Heartbeat.objects.alive().filter(queue=job.queue).exclude(worker=job.worker).count()
        while (
            (helpers or job.chunks.exists()) and len(waiting) < AHEAD * (helpers + 1) and (items := next(source, None))
        ):
            waiting.append((_offered(job, task, items, options), items))
        if not waiting:
            if not (items := next(source, None)):
                return
            take((yield from part_of(task(job.project, items, **options), done, done)))
            done += len(items)
        elif (result := job.chunks.filter(pk=waiting[0][0]).values_list("result", flat=True).first()) is not None:
            pk, items = waiting.popleft()
            take(bytes(result))
            if not keep:
                job.chunks.filter(pk=pk).delete()
            done += len(items)
        elif not job.chunks.filter(pk=waiting[0][0]).exists():  # an equal chunk's result has been taken
            waiting[0] = _offered(job, task, waiting[0][1], options), waiting[0][1]
        elif chunk := _claimed(job.chunks.all(), job.worker):
            try:
                _finish(chunk, (yield from part_of(_steps(chunk), done, done)))
            finally:
                _release(chunk)
        else:
            time.sleep(0.02)
        yield done


def on_offer() -> QuerySet[Chunk]:
    return Chunk.objects.filter(
        job__state=Job.State.RUNNING, tries__lt=MOST_TRIES, result=None, due_at__lte=timezone.now()
    )


def help_out(worker: str) -> bool:
    """Does one chunk of another worker's job, if there is any."""
    if not (chunk := _claimed(on_offer(), worker)):
        return False
    try:
        _finish(chunk, outcome_of(_steps(chunk)))
    except Exception as error:
        logger.warning("A chunk of %r is left to another worker: %s", chunk.job.title, error)
    finally:
        _release(chunk)
    return True


def _offered(job: Job, task: Task, items: list[Any], options: dict[str, Any]) -> int:
    values = {"task": f"{task.__module__}.{task.__name__}", "items": items, "options": options}
    key = sha256(repr(values).encode()).hexdigest()
    if known := job.chunks.filter(key=key).values_list("pk", flat=True).first():
        return known
    made = job.chunks.create(key=key, **values)
    jobs.wake(job.queue)
    return made.pk


def _claimed(chunks: QuerySet[Chunk], worker: str) -> Chunk | None:
    free = chunks.filter(result=None, due_at__lte=timezone.now())
    for pk in free.order_by("job__priority", "pk").values_list("pk", flat=True)[:20]:
        with transaction.atomic():
            if Chunk.objects.filter(pk=pk, result=None, due_at__lte=timezone.now()).update(
                worker=worker, due_at=timezone.now() + LEASE, tries=F("tries") + 1
            ):
                return Chunk.objects.select_related("job__project").get(pk=pk)
    return None


def _steps(chunk: Chunk) -> Generator[float, None, bytes]:
    return import_string(chunk.task)(chunk.job.project, chunk.items, **chunk.options)


def _finish(chunk: Chunk, result: bytes) -> None:
    Chunk.objects.filter(pk=chunk.pk).update(result=result, worker="")


def _release(chunk: Chunk) -> None:
    Chunk.objects.filter(pk=chunk.pk, worker=chunk.worker).update(worker="", due_at=timezone.now())
