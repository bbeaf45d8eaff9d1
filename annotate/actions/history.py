"""Writing rows so that the write can be undone."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Any, TypeVar

from django.db.models import Model

from annotate.actions.writing import locked
from annotate.models import Change, ChangePart, Project, StoredSpan, User

Row = TypeVar("Row", bound=Model)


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
        for _, group in groupby(rows, key=type):
            alike = list(group)
            type(alike[0])._base_manager.filter(pk__in=[row.pk for row in alike]).delete()
            for row in alike:
                self._note(row, _values(row), None)

    def _note(self, row: Model, before: dict[str, Any] | None, after: dict[str, Any] | None) -> None:
        step = {"table": row._meta.model_name, "id": row.pk, "before": before, "after": after}
        if isinstance(row, StoredSpan):
            step["place"] = row.start, row.end, row.label_id  # so that the history can say which span changed
        self.steps.append(step)


def _values(row: Model) -> dict[str, Any]:
    return {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields if not field.primary_key}


def record(change: Change, entry: Entry) -> None:
    """Add what the entry did to the project. A change is saved only once it has done something."""
    if entry.steps:
        if change.pk is None:
            change.save()
        ChangePart.objects.create(change=change, steps=entry.steps)


@contextmanager
def acting(project: Project, action: str, *, by: User | None) -> Iterator[Entry]:
    with locked(project):
        entry = Entry(by)
        yield entry
        record(Change(project=project, author=by, action=action), entry)
