"""What every write has in common: the project's lock, and word to open pages."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import islice
from typing import TypeVar

from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone

from annotate.models import Event, Opening, Project
from annotate.queries.status import last_event

Item = TypeVar("Item")

BULK_TURN = 0.025  # seconds for which bulk work may hold the lock
LONE_TURN = 0.1  # while no one has a document open
LONGEST_TURN = 0.5
LARGEST_TURN = 5_000  # items


@contextmanager
def locked(project: Project) -> Iterator[None]:
    """A transaction. A project's writes take turns on PostgreSQL as on SQLite, so both behave alike."""
    with transaction.atomic():
        if connection.features.has_select_for_update:  # SQLite's transaction has locked everything already
            Project.objects.select_for_update(no_key=True).values_list("pk").get(pk=project.pk)
        yield


def next_revision(project: Project) -> int:
    Project.objects.filter(pk=project.pk).update(revision=F("revision") + 1)
    project.revision = Project.objects.values_list("revision", flat=True).get(pk=project.pk)
    return project.revision


def recount(project: Project, *, before: Iterable[str] = (), after: Iterable[str] = ()) -> None:
    """From the states that some shared sheets had, and those that they have. Call this under the project's lock."""
    (changes := Counter(after)).subtract(before)
    if changed := {str(state): F(state) + count for state, count in changes.items() if count}:
        Project.objects.filter(pk=project.pk).update(**changed)


def announce(project: Project, topic: Event.Topic) -> None:
    """Call this under the project's lock."""
    event = Event(project=project, topic=topic, number=last_event(project) + 1)
    Event.objects.bulk_create(
        [event], update_conflicts=True, unique_fields=["project", "topic"], update_fields=["number"]
    )


def in_turns(project: Project, items: Iterable[Item], write: Callable[[list[Item]], None]) -> Iterator[int]:
    """Write many items in short transactions, yielding how many are done.

    SQLite's lock is not fair: unless bulk work rests for as long as it held it, people's edits wait for seconds.
    """
    waiting, size, done, is_shared = iter(items), 20, 0, _people_are_working()
    least = 0.0  # that a turn has taken, once one has had a single item
    while batch := list(islice(waiting, size)):
        with locked(project):
            start = time.monotonic()
            write(batch)
        held = time.monotonic() - start
        least = held if size == 1 else min(least, held)
        # On a slow database, a turn's own queries can take all of its time. Items must not then go one by one.
        turn = max(BULK_TURN if is_shared else LONE_TURN, min(3 * least, LONGEST_TURN))
        size = max(1, min(2 * size, LARGEST_TURN, int(size * turn / held)))
        done += len(batch)
        yield done
        if is_shared := _people_are_working():
            time.sleep(min(held, 1))


def _people_are_working() -> bool:
    return Opening.objects.filter(at__gt=timezone.now() - timedelta(minutes=3)).exists()
