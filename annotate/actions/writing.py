"""What every write has in common: the project's lock, a history entry, and word to open pages."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import F, Max, Model
from django.utils import timezone

from annotate.models import Change, Event, Opening, Project, User

Row = TypeVar("Row", bound=Model)
Item = TypeVar("Item")

BULK_TURN = 0.025  # seconds for which bulk work may hold the lock


@contextmanager
def locked(project: Project) -> Iterator[None]:
    """A transaction. A project's writes take turns on PostgreSQL as on SQLite, so both behave alike."""
    with transaction.atomic():
        Project.objects.select_for_update(no_key=True).values_list("pk").get(pk=project.pk)
        yield


def next_revision(project: Project) -> int:
    Project.objects.filter(pk=project.pk).update(revision=F("revision") + 1)
    project.refresh_from_db(fields=["revision"])
    return project.revision


def announce(project: Project, *topics: Event.Topic) -> None:
    """Call this under the project's lock."""
    number = (project.events.aggregate(last=Max("number"))["last"] or 0) + 1
    events = [Event(project=project, topic=topic, number=number) for topic in topics]
    Event.objects.bulk_create(
        events, update_conflicts=True, unique_fields=["project", "topic"], update_fields=["number"]
    )


class Entry:
    """Writes rows, and notes each one's before and after."""

    def __init__(self, by: User | None) -> None:
        self.by = by
        self.steps: list[dict[str, Any]] = []

    def create(self, row: Row) -> Row:
        row.save(force_insert=True)
        self._note(row, None, _values(row))
        return row

    def create_all(self, rows: list[Row]) -> None:
        for row in type(rows[0])._default_manager.bulk_create(rows) if rows else ():
            self._note(row, None, _values(row))

    def update(self, row: Model, **values: Any) -> None:
        if changed := {name: value for name, value in values.items() if getattr(row, name) != value}:
            self._note(row, {name: getattr(row, name) for name in changed}, changed)
            for name, value in changed.items():
                setattr(row, name, value)
            row.save(update_fields=changed)

    def delete(self, rows: Iterable[Model]) -> None:
        """Delete people's rows that point at these first, or the entry would not hold them."""
        for row in rows:
            self._note(row, _values(row), None)
            row.delete()

    def _note(self, row: Model, before: dict[str, Any] | None, after: dict[str, Any] | None) -> None:
        self.steps.append({"table": row._meta.model_name, "id": row.pk, "before": before, "after": after})


def _values(row: Model) -> dict[str, Any]:
    return {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields if not field.primary_key}


@contextmanager
def acting(project: Project, action: str, *, by: User | None) -> Iterator[Entry]:
    with locked(project):
        entry = Entry(by)
        yield entry
        if entry.steps:
            Change.objects.create(project=project, author=by, action=action, steps=entry.steps)


def in_turns(project: Project, items: Iterable[Item], write: Callable[[list[Item]], None]) -> Iterator[int]:
    """Write many items in short transactions, yielding how many are done.

    SQLite's lock is not fair: unless bulk work rests for as long as it held it, people's edits wait for seconds.
    """
    waiting, size, done = iter(items), 20, 0
    while batch := [item for _, item in zip(range(size), waiting, strict=False)]:
        with locked(project):
            start = time.monotonic()
            write(batch)
        held = time.monotonic() - start
        size = max(1, min(2 * size, int(size * BULK_TURN / held)))
        done += len(batch)
        yield done
        if Opening.objects.filter(at__gt=timezone.now() - timedelta(minutes=3)).exists():
            time.sleep(min(held, 1))
