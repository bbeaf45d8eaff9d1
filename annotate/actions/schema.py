"""Labels and relation types."""

from collections.abc import Sequence
from string import ascii_lowercase
from typing import NamedTuple

from annotate.actions import jobs
from annotate.actions.writing import Entry, acting
from annotate.models import Label, Project, Rejection, RelationType, Role, RoleLabel, StoredSpan, User
from annotate.models.schema import COLOURS
from extraction.document import check_label_count, check_name, normalised
from extraction.errors import InputError
from extraction.formats.facts import check_role_names


class RoleSpec(NamedTuple):
    name: str
    labels: Sequence[Label]
    is_key: bool = False


def create_labels(project: Project, names: Sequence[str], *, by: User | None) -> list[Label]:
    with acting(project, "create labels", by=by) as entry:
        labels = []
        for name in names:
            _check_unused(project, check_name(name, "a label"), key="")
            labels.append(add_label(entry, project, name.strip()))
        return labels


def add_label(entry: Entry, project: Project, name: str) -> Label:
    """It gets the next colour, and the first free key among its own letters."""
    keys = list(project.labels.values_list("key", flat=True))
    check_label_count(len(keys) + 1)
    own_letters = [letter for letter in name.lower() if letter in ascii_lowercase]
    key = next((key for key in [*own_letters, *"1234567890", *ascii_lowercase] if key not in keys), "")
    return entry.create(Label(project=project, name=name, key=key, colour=COLOURS[len(keys) % len(COLOURS)]))


def update_label(label: Label, name: str, key: str, colour: str, *, by: User) -> None:
    name, key = check_name(name, "a label"), key.lower()
    if key and not (key.isalnum() and len(key) == 1):
        raise InputError("A label's key is one letter or digit.")
    with acting(label.project, "update label", by=by) as entry:
        _check_unused(label.project, name, key, but=label)
        entry.update(label, name=name, key=key, colour=colour)


def _check_unused(project: Project, name: str, key: str, but: Label | None = None) -> None:
    for other in project.labels.all():
        if other != but and normalised(other.name) == normalised(name):
            raise InputError(f"There is a label called {other.name} already.")
        if other != but and key and other.key == key:
            raise InputError(f"The key {key} belongs to {other.name}.")


def delete_label(label: Label, *, by: User) -> None:
    with acting(label.project, "delete label", by=by) as entry:
        if spans := StoredSpan.objects.filter(label=label).count():
            raise InputError(f"{label.name} is kept, as {spans:,} {'spans have' if spans > 1 else 'span has'} it.")
        if role := label.roles.first():
            raise InputError(f"{label.name} is kept, as the relation type {role.relation_type.name} uses it.")
        entry.delete([*Rejection.objects.filter(label=label), label])
        jobs.request(label.project, "refit")


def save_relation_type(
    relation_type: RelationType, name: str, roles: Sequence[RoleSpec], *, by: User | None
) -> RelationType:
    """Creates it, or changes its name and its roles. The number of roles stays as it was created."""
    project, name = relation_type.project, check_name(name, "a relation type")
    names = [check_name(role.name, "a role") for role in roles]
    check_role_names(names)
    with acting(project, "save relation type", by=by) as entry:
        if normalised(name) in (
            normalised(other.name) for other in project.relation_types.all() if other != relation_type
        ):
            raise InputError(f"There is a relation type called {name} already.")
        if relation_type.pk:
            entry.update(relation_type, name=name)
            stored = list(relation_type.roles.all())
        else:
            relation_type.name = name
            entry.create(relation_type)
            stored = [entry.create(Role(relation_type=relation_type, name=name)) for name in names]
        for role, role_name, wanted in zip(stored, names, roles, strict=True):
            entry.update(role, name=role_name, is_key=wanted.is_key)
            entry.delete(RoleLabel.objects.filter(role=role).exclude(label__in=wanted.labels))
            allow_labels(entry, role, wanted.labels)
        jobs.request_bootstrap(project)
    return relation_type


def allow_labels(entry: Entry, role: Role, labels: Sequence[Label]) -> None:
    for label in sorted(set(labels) - set(role.labels.all()), key=lambda label: label.pk):
        entry.create(RoleLabel(role=role, label=label))


def delete_relation_type(relation_type: RelationType, *, by: User) -> None:
    with acting(relation_type.project, "delete relation type", by=by) as entry:
        if held := relation_type.relations.count() + relation_type.verdicts.count():
            raise InputError(
                f"{relation_type.name} is kept, as it holds people's relations, seeds or verdicts ({held:,})."
            )
        entry.delete(relation_type.rejections.all())
        entry.delete([*RoleLabel.objects.filter(role__relation_type=relation_type), *relation_type.roles.all()])
        entry.delete([relation_type])
