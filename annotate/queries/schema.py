"""A project's labels and relation types, by name."""

from typing import Any

from annotate.models import Project, RelationType


def of(project: Project) -> dict[str, list[Any]]:
    return {
        "labels": list(project.labels.values("name", "key", "colour")),
        "document_labels": list(project.document_labels.values_list("name", flat=True)),
        "relation_types": [relation_type(type) for type in project.relation_types.prefetch_related("roles__labels")],
    }


def relation_type(type: RelationType) -> dict[str, Any]:
    roles = [
        {"name": role.name, "labels": [label.name for label in role.labels.all()], "is_key": role.is_key}
        for role in type.roles.all()
    ]
    return {"name": type.name, "is_symmetric": type.is_symmetric, "roles": roles}
