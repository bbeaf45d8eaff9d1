"""Where rows hold ids: in keys, and inside JSON. A project that joins another installation gets new ones."""

from collections.abc import Callable
from functools import cache
from typing import Any

from django.apps import apps
from django.db.models import Model

from annotate.archives.copying import Row
from annotate.models import Label, RelationType

Renumber = Callable[[type[Model], int], int]

_LISTS_OF_IDS = {
    "merged_ids": Label,
    "complete_labels": Label,
    "slot_labels": Label,
    "complete_relations": RelationType,
}
_LISTS_OF_PLACES = ("places", "spans")  # [start, end, label id, ...]


def renumbered(table: type[Model], row: Row, new: Renumber) -> Row:
    """The row may have only some of its columns, as in a step of the history."""
    row = dict(row)
    for name, change in _changes(table):
        if row.get(name) is not None:
            row[name] = change(row[name], new)
    return row


@cache
def _changes(table: type[Model]) -> list[tuple[str, Callable[[Any, Renumber], Any]]]:
    def key_of(target: Any) -> Callable[[Any, Renumber], Any]:
        return lambda id, new: new(target, id)

    def keys_of(target: Any) -> Callable[[Any, Renumber], Any]:
        return lambda ids, new: [new(target, id) for id in ids]

    changes: list[tuple[str, Callable[[Any, Renumber], Any]]] = []
    for field in table._meta.concrete_fields:
        if field.is_relation or field.primary_key:
            changes.append((field.attname, key_of(field.related_model or table)))
        elif field.name in _LISTS_OF_IDS:
            changes.append((field.name, keys_of(_LISTS_OF_IDS[field.name])))
        elif field.name in _LISTS_OF_PLACES:
            changes.append((field.name, lambda places, new: [_place(place, new) for place in places]))
        elif field.name == "steps":
            changes.append((field.name, lambda steps, new: [_step(step, new) for step in steps]))
    return changes


def _place(place: list[Any], new: Renumber) -> list[Any]:
    return [*place[:2], new(Label, place[2]), *place[3:]]


def _step(step: Row, new: Renumber) -> Row:
    table = apps.get_model("annotate", step["table"])
    sides = {side: step[side] and renumbered(table, step[side], new) for side in ("before", "after")}
    return (
        step
        | sides
        | {"id": new(table, step["id"])}
        | ({"place": _place(step["place"], new)} if "place" in step else {})
    )
