"""Gives a project the labels and relation types that an import uses."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django.db import IntegrityError, transaction

from annotate.actions.history import Entry
from annotate.actions.labels import add_label
from annotate.actions.playback import Overtaken, play_backwards
from annotate.actions.relation_types import allow_labels
from annotate.models import Change, DocumentLabel, Label, Project, RelationType, Role, Suggestions
from extraction.document import PAIR_ROLES, check_label_count
from extraction.formats.inventory import Inventory
from extraction.formats.labelled.brat import TRIGGER


def extend_schema(entry: Entry, project: Project, inventory: Inventory) -> None:
    """What exists stays as it is, and its spelling wins. Call this under the project's lock."""
    labels = _add_labels(entry, project, inventory)
    _add_document_labels(entry, project, inventory)
    types = {type.name: type for type in project.relation_types.all()}
    inventory.types.prefer(types)
    for name, type in types.items():
        inventory.roles_of(name).prefer(role.name for role in type.roles.all())
    fixed = {name for name, type in types.items() if not _can_grow(type)}

    def role_of(type_name: str, name: str, is_symmetric: bool = False, is_key: bool = False) -> Role | None:
        type_name, name = inventory.types[type_name], inventory.roles_of(type_name)[name]
        if type_name in fixed:
            return None
        if type_name not in types:
            types[type_name] = entry.create(RelationType(project=project, name=type_name, is_symmetric=is_symmetric))
        if role := types[type_name].roles.filter(name=name).first():
            return role
        types[type_name].facts.all().delete()
        return entry.create(Role(relation_type=types[type_name], name=name, is_key=is_key))

    for stated in _stated(inventory, "relation_types"):
        for wanted in stated["roles"]:
            if role := role_of(stated["name"], wanted["name"], stated["is_symmetric"], wanted["is_key"]):
                allow_labels(entry, role, [labels[inventory.labels[name]] for name in wanted["labels"]])
        fixed.add(inventory.types[stated["name"]])
    for type_name, role_name, label in inventory.fillers:
        # A format that names no roles gives way to one in the same import that does.
        is_unnamed = role_name in PAIR_ROLES and inventory.roles_of(type_name).distinct() == 4
        if not is_unnamed and (role := role_of(type_name, role_name)):
            allow_labels(entry, role, [labels[inventory.labels[label]]])


def _stated(inventory: Inventory, part: str) -> list[Any]:
    return [item for schema in inventory.schemas for item in schema[part]]


def _add_labels(entry: Entry, project: Project, inventory: Inventory) -> Mapping[str, Label]:
    labels, stated = {label.name: label for label in project.labels.all()}, _stated(inventory, "labels")
    inventory.labels.prefer([*labels, *(label["name"] for label in stated)])
    of_roles = (
        name for type in _stated(inventory, "relation_types") for role in type["roles"] for name in role["labels"]
    )
    for wanted in [*stated, *({"name": name} for name in [*inventory.labels.counts, *of_roles])]:
        if (name := inventory.labels[wanted["name"]]) not in labels:
            labels[name] = add_label(entry, project, **wanted | {"name": name})
    return labels


def _add_document_labels(entry: Entry, project: Project, inventory: Inventory) -> None:
    held, spellings = set(project.document_labels.values_list("name", flat=True)), inventory.document_labels
    spellings.prefer(held)
    wanted = dict.fromkeys(spellings[name] for name in [*_stated(inventory, "document_labels"), *spellings.counts])
    check_label_count(len(held.union(wanted)))
    entry.create_all([DocumentLabel(project=project, name=name) for name in wanted if name not in held])


def _can_grow(type: RelationType) -> bool:
    """Each file of events shows only some of their roles. A verdict has a value for each role, and so fixes them."""
    is_judged = type.verdicts.exists() or (type.rejections.exists() and type.roles.count() == 2)
    return type.roles.filter(name=TRIGGER).exists() and not is_judged


def remove_unused_schema(change: Change, entry: Entry) -> None:
    """All of the labels and types that an import added or, if any has been used or changed since, none."""
    if Suggestions.objects.filter(document__project=change.project, source=Suggestions.Source.IMPORTED).exists():
        return  # they name labels without a foreign key
    with suppress(Overtaken, IntegrityError), transaction.atomic():
        undone = Entry(entry.by)
        for part in change.parts.order_by("-pk"):
            play_backwards(undone, part.steps)
        entry.steps += undone.steps
