"""Playing a history entry's steps backwards."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from django.apps import apps
from django.db.models import Model

from annotate.actions.history import Entry
from annotate.models import User

Step = dict[str, Any]


class Overtaken(Exception):
    """Later work rests on what would be reverted."""


def play_backwards(entry: Entry, steps: Sequence[Step]) -> None:
    """A row that is already as it should be is passed over. Steps of one kind go together, for speed."""
    for (name, *_), group in groupby(
        reversed(steps), lambda step: (step["table"], not step["before"], not step["after"])
    ):
        table, alike = apps.get_model("annotate", name), list(group)
        rows, created, deleted = table.objects.in_bulk([step["id"] for step in alike]), [], []
        _check_parents(table, [step["before"] for step in alike if step["before"]])
        for step in alike:
            row, before, after = rows.get(step["id"]), _decoded(table, step["before"]), _decoded(table, step["after"])
            if _is(row, before):
                continue
            if not _is(row, after):
                raise Overtaken
            if before is None:
                deleted.append(row)
            elif after is None:
                created.append(table(pk=step["id"], **before))
            else:
                entry.update(row, **before)
        entry.delete(deleted)
        entry.create_all(created)


def _decoded(table: Any, values: Step | None) -> Step | None:
    return values and {name: table._meta.get_field(name).to_python(value) for name, value in values.items()}


def _is(row: Model | None, values: Step | None) -> bool:
    if row is None or values is None:
        return row is None and values is None
    derived = getattr(row, "DERIVED", ())
    return all(getattr(row, name) == value for name, value in values.items() if name not in derived)


def _check_parents(table: Any, rows: list[Step]) -> None:
    """The database checks foreign keys only when it commits, too late to spare the other sheets."""
    for field in table._meta.concrete_fields:
        if field.is_relation and field.related_model is not User:
            wanted = {row.get(field.attname) for row in rows} - {None}
            if wanted and field.related_model.objects.filter(pk__in=wanted).count() < len(wanted):
                raise Overtaken
