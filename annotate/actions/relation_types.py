from collections.abc import Sequence
from typing import NamedTuple

from annotate.actions import jobs
from annotate.actions.history import Entry, acting
from annotate.models import Label, RelationType, Role, RoleLabel, User
from extraction.document import check_name, normalised
from extraction.errors import InputError
from extraction.formats.facts import check_role_names


class RoleSpec(NamedTuple):
    name: str
    labels: Sequence[Label]
    is_key: bool = False


def save_relation_type(
    relation_type: RelationType, name: str, roles: Sequence[RoleSpec], *, by: User | None
) -> RelationType:
    """Creates it, or changes its name and its roles. The number of roles stays as it was created."""
    project, name = relation_type.project, check_name(name, "a relation type")
    names = [check_name(role.name, "a role") for role in roles]
    check_role_names(names)
    with acting(project, f"Define the relation type {name}", by=by) as entry:
        if normalised(name) in (
            normalised(other.name) for other in project.relation_types.all() if other != relation_type
        ):
            raise InputError(f"There is a relation type called {name} already.")
        if relation_type.pk:
            entry.update(relation_type, name=name)
            if len(stored := list(relation_type.roles.all())) != len(roles):
                raise InputError(f"{name} keeps its {len(stored)} roles.")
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
    with acting(relation_type.project, f"Delete the relation type {relation_type.name}", by=by) as entry:
        if held := relation_type.relations.count() + relation_type.verdicts.count():
            raise InputError(
                f"{relation_type.name} is kept, as it holds people's relations, seeds or verdicts ({held:,})."
            )
        entry.delete(relation_type.rejections.all())
        entry.delete([*RoleLabel.objects.filter(role__relation_type=relation_type), *relation_type.roles.all()])
        entry.delete([relation_type])
