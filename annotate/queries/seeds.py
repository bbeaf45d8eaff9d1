"""What helps a person to pick seeds."""

from functools import lru_cache
from typing import NamedTuple

from django.core.files.storage import default_storage

from annotate.models import FactVerdict, RelationType, Search
from annotate.queries import facts
from annotate.queries.facts import FactView
from annotate.queries.knowledge import roles_of
from extraction.relations.catalogue import Catalogue, Entry
from extraction.relations.facts import identity_of

SHOWN, DIAGNOSED = 100, 10


class Seed(NamedTuple):
    fact: FactView
    reason: str  # why no sentence has it, once that is known
    near: list[Entry]


def search_of(type: RelationType) -> Search:
    return Search.objects.filter(type=type).defer("arrays").first() or Search(type=type)


def catalogue_of(search: Search) -> Catalogue:
    try:
        return _read(str(search.catalogue.name)) if search.catalogue else Catalogue()
    except FileNotFoundError:  # another has just replaced it, or a backup has been restored
        return Catalogue()


@lru_cache(maxsize=4)
def _read(name: str) -> Catalogue:
    with default_storage.open(name) as file:
        return Catalogue.from_bytes(file.read())


def seeds(search: Search) -> list[Seed]:
    """The latest first."""
    rows = search.type.verdicts.filter(status=FactVerdict.Status.SEED).order_by("-pk")[:SHOWN]
    views = facts.describe(search.type, list(rows), quotes=1)
    missing = [own.key for own in views if not own.documents][:DIAGNOSED]
    return [
        Seed(own, search.reasons.get(own.key, ""), catalogue_of(search).near(own.values) if own.key in missing else [])
        for own in views
    ]


def proposals(search: Search, typed: str) -> list[Entry]:
    judged = {identity_of(values) for values in search.type.verdicts.values_list("values", flat=True)}
    return catalogue_of(search).proposals(typed, judged, are_alike=has_like_roles(search.type))


def has_like_roles(type: RelationType) -> bool:
    return len({role.labels for role in roles_of(type)}) == 1
