"""What people have said about a relation type, in the bootstrapper's terms."""

from annotate.models import FactVerdict, RelationType
from extraction.document import Place
from extraction.relations.facts import Identity, Role, identity_of
from extraction.relations.snowball import Knowledge


def roles_of(type: RelationType) -> list[Role]:
    return [
        Role(str(role.pk), frozenset(str(label.pk) for label in role.labels.all()), role.is_key)
        for role in type.roles.prefetch_related("labels")
    ]


def verdicts_on(type: RelationType) -> Knowledge:
    """Without the relations that people have drawn, which come with their documents."""
    true: set[Identity] = set()
    false: set[Identity] = set()
    for values, status in type.verdicts.values_list("values", "status"):
        (false if status == FactVerdict.Status.REJECTED else true).add(identity_of(values, type.is_symmetric))
    rejections = type.rejections.filter(sheet__annotator=None).values_list("sheet__document", "places")
    not_stated = [(str(document), _place(places[0]), _place(places[1])) for document, places in rejections]
    return Knowledge(true, false, not_stated=not_stated)


def _place(packed: list[int]) -> Place:
    return packed[0], packed[1], str(packed[2])
