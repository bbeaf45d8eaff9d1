import re
from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple

from django.db.models import Q, QuerySet

from annotate.actions import jobs
from annotate.actions.facts import judge_facts, pool_verdicts
from annotate.actions.findings import forget_files
from annotate.actions.history import Entry, acting
from annotate.actions.writing import announce, locked
from annotate.models import (
    Event,
    FactVerdict,
    JoiningPhrase,
    Label,
    Project,
    RelationType,
    Rivalry,
    Role,
    RoleLabel,
    User,
)
from annotate.queries.knowledge import rivals_of
from extraction.document import check_name, normalised
from extraction.errors import InputError
from extraction.formats.facts import check_role_names


class RoleSpec(NamedTuple):
    name: str
    labels: Sequence[Label]
    is_key: bool = False
    least: float | None = None
    most: float | None = None
    takes_phrases: bool = False

    @classmethod
    def of(cls, role: Role) -> "RoleSpec":
        labels = [label for label in role.labels.all() if not label.is_phrase]
        return cls(role.name, labels, role.is_key, role.least, role.most, len(labels) < len(role.labels.all()))


def save_relation_type(
    relation_type: RelationType,
    name: str,
    roles: Sequence[RoleSpec],
    *,
    by: User | None,
    method: str | None = None,
    rivals: Sequence[RelationType] | None = None,
    is_synonymy: bool | None = None,
) -> RelationType:
    """Creates it, or changes its name and its roles. The number of roles stays as it was created."""
    project, name = relation_type.project, check_name(name, "a relation type")
    names = [check_name(role.name, "a role") for role in roles]
    check_role_names(names)
    if any(role.least is not None and role.most is not None and role.least > role.most for role in roles):
        raise InputError("A role's lowest value cannot be above its highest.")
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
            entry.update(role, name=role_name, is_key=wanted.is_key, least=wanted.least, most=wanted.most)
            labels = [*wanted.labels, *([_phrase_label(entry, project)] if wanted.takes_phrases else [])]
            entry.delete(RoleLabel.objects.filter(role=role).exclude(label__in=labels))
            allow_labels(entry, role, labels)
        entry.update(relation_type, method=method or relation_type.method)
        if is_synonymy not in (None, relation_type.is_synonymy):
            if len(roles) > 2:
                raise InputError("Only a relation type with two roles can hold synonyms.")
            entry.update(relation_type, is_synonymy=is_synonymy)
            jobs.request_link(project)
        pool_verdicts(project)  # the roles' labels say whose entities count
        if rivals is not None and set(rivals) != set(rivals_of(relation_type)):
            jobs.request_bootstrap(project)
            entry.delete(_rivalries(relation_type))
            entry.create_all([Rivalry(type=relation_type, other=own) for own in rivals if own != relation_type])
        jobs.request_round(relation_type, is_urgent=True)
    return relation_type


def _phrase_label(entry: Entry, project: Project) -> Label:
    from annotate.actions.labels import add_label  # which needs this module

    known = (
        own for own in project.labels.order_by("-is_phrase") if own.is_phrase or normalised(own.name) == "noun phrase"
    )
    entry.update(label := next(known, None) or add_label(entry, project, "Noun phrase"), is_phrase=True)
    return label


def _rivalries(relation_type: RelationType) -> QuerySet[Rivalry]:
    return Rivalry.objects.filter(Q(type=relation_type) | Q(other=relation_type))


def adopt_phrase(phrase: JoiningPhrase, *, by: User) -> RelationType:
    """A new relation type, named after the phrase, with its examples as seeds."""
    project, labels = phrase.project, [phrase.first, phrase.second]
    stem = "_".join(re.findall(r"\w+", phrase.wording))[:60]
    names = [
        labels[0].name.lower(),
        f"other {labels[1].name.lower()}"[:100] if labels[0] == labels[1] else labels[1].name.lower(),
    ]
    with locked(project):
        taken = {normalised(own.name) for own in project.relation_types.all()}
        name = next(
            own for own in chain([stem], (f"{stem}_{number}" for number in count(2))) if normalised(own) not in taken
        )
        roles = [RoleSpec(own, [label]) for own, label in zip(names, labels, strict=True)]
        type = save_relation_type(RelationType(project=project), name, roles, by=by)
        judge_facts(type, phrase.examples, FactVerdict.Status.SEED, by=by)
    return type


def allow_labels(entry: Entry, role: Role, labels: Sequence[Label]) -> None:
    for label in sorted(set(labels) - set(role.labels.all()), key=lambda label: label.pk):
        entry.create(RoleLabel(role=role, label=label))


def delete_relation_type(relation_type: RelationType, *, by: User) -> None:
    with acting(relation_type.project, f"Delete the relation type {relation_type.name}", by=by) as entry:
        if (
            held := relation_type.relations.count()
            + relation_type.verdicts.count()
            + relation_type.pattern_verdicts.count()
        ):
            raise InputError(
                f"{relation_type.name} is kept, as it holds people's relations, seeds or verdicts ({held:,})."
            )
        forget_files(relation_type)
        entry.delete([*relation_type.rules.all(), *relation_type.rejections.all(), *_rivalries(relation_type)])
        entry.delete([*RoleLabel.objects.filter(role__relation_type=relation_type), *relation_type.roles.all()])
        entry.delete([relation_type])
        announce(relation_type.project, Event.Topic.FACTS)
