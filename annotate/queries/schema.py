"""A project's labels and relation types, by name."""

from collections.abc import Mapping
from typing import Any

from annotate.models import Project, RelationType
from annotate.queries.knowledge import rivals_of
from extraction.relations.facts import DEFAULT


def of(project: Project) -> dict[str, list[Any]]:
    return {
        "labels": [*map(_set, project.labels.values("name", "key", "colour", "layer"))],
        "document_labels": list(project.document_labels.values_list("name", flat=True)),
        "relation_types": [relation_type(type) for type in project.relation_types.prefetch_related("roles__labels")],
    }


def relation_type(type: RelationType) -> dict[str, Any]:
    roles = [
        {"name": role.name, "labels": [label.name for label in role.labels.all()], "is_key": role.is_key}
        for role in type.roles.all()
    ]
    return {"name": type.name, "is_symmetric": type.is_symmetric, "roles": roles}


def with_constraints(type: RelationType) -> dict[str, Any]:
    """A relation type, and how its facts are found, as far as that is not as usual."""
    described = relation_type(type)
    for own, role in zip(described["roles"], type.roles.all(), strict=True):
        takes_phrases = any(label.is_phrase for label in role.labels.all())
        own |= _set({"least": role.least, "most": role.most, "takes_phrases": takes_phrases or None})
    rivals = [own.name for own in rivals_of(type)]
    described |= _set({"is_synonymy": type.is_synonymy or None})
    return described | _set({"method": None if type.method == DEFAULT else type.method, "rivals": rivals or None})


def _set(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}
