"""A project's label settings, as the first line of a native file carries them."""

from extraction.document import check_name
from extraction.errors import InputError
from extraction.formats.facts import check_role_names
from extraction.formats.json_values import Json, get, objects
from extraction.nesting import MOST_LAYERS


def checked_schema(value: Json) -> Json:
    """With every key present."""
    return {
        "labels": [_label(label) for label in objects(value, "labels")],
        "document_labels": _names(value, "document_labels"),
        "relation_types": [_relation_type(type) for type in objects(value, "relation_types")],
    }


def _label(value: Json) -> Json:
    name = check_name(value.get("name"), "a label")
    if (layer := value.get("layer")) and (type(layer) is not int or not 1 <= layer <= MOST_LAYERS):
        raise InputError(f"a label's layer is a number from 1 to {MOST_LAYERS}")
    label = {"name": name, "key": get(value, "key", str, ""), "colour": get(value, "colour", str, "")}
    return label | {"layer": layer} if layer else label


def _relation_type(value: Json) -> Json:
    name = check_name(value.get("name"), "a relation type")
    roles = [
        {
            "name": check_name(role.get("name"), "a role"),
            "labels": _names(role, "labels"),
            "is_key": get(role, "is_key", bool, False),
        }
        for role in objects(value, "roles")
    ]
    check_role_names([str(role["name"]) for role in roles])
    if len(roles) < 2:
        raise InputError(f"the relation type {name} needs at least two roles")
    return {"name": name, "is_symmetric": get(value, "is_symmetric", bool, False), "roles": roles}


def _names(value: Json, key: str) -> list[str]:
    return [check_name(name, "a label") for name in get(value, key, list, [])]
