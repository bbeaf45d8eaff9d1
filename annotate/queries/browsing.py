"""Facts of every type, narrowed by facets."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from annotate.models import Project, Variant
from annotate.queries import facts
from annotate.queries.facts import FactView
from annotate.queries.known import Known, with_background
from extraction.document import normalised

CHOICES, KEYS = 8, 4  # that a facet shows, and of the metadata


@dataclass(frozen=True)
class Facets:
    relation: str = ""
    entity: str = ""
    date: str = ""  # a year, a month or a day
    meta: str = ""  # key=value
    least: int = 25  # percent


class Dated(NamedTuple):
    fact: Known
    date: str
    details: set[tuple[str, str]]  # of its documents


def matching(project: Project, wanted: Facets) -> list[Dated]:
    known, (dates, details) = with_background(project)
    relation, (key, _, value) = normalised(wanted.relation), wanted.meta.partition("=")
    names = wanted.entity and _names_for(project, wanted.entity)
    found = (
        Dated(own, date, {item for id in own.documents for item in details.get(id, {}).items()})
        for own, date in zip(known, dates, strict=True)
        if 100 * own.probability >= wanted.least
        and date.startswith(wanted.date)
        and relation in ("", normalised(own.type.name))
        and (not names or _has_any(own, names))
    )
    return [own for own in found if not key or (key, value) in own.details]


def _names_for(project: Project, typed: str) -> set[str]:
    """Any of an entity's variants finds its facts."""
    variants = Variant.objects.filter(label__project=project, key=normalised(typed), entity__isnull=False)
    return {*map(normalised, [typed, *variants.values_list("entity__name", flat=True)])}


def _has_any(fact: Known, names: Collection[str]) -> bool:
    return any(normalised(name) in names for own in fact.fillers for name in own)


def of_entity(known: list[Known], name: str) -> list[Known]:
    return [own for own in known if _has_any(own, [normalised(name)])]


def facets(found: list[Dated], wanted: Facets) -> list[tuple[str, str, list[tuple[str, str, int]]]]:
    """Each as its title, its parameter, and its commonest choices: the value to ask for, its name and its count."""

    def commonest(values: Iterable[str], prefix: str = "") -> list[tuple[str, str, int]]:
        return [(prefix + own, own, count) for own, count in Counter(values).most_common(CHOICES)]

    by_key = defaultdict[str, list[str]](list)
    for key, value in (item for own in found for item in own.details if item[0] not in ("date", "year")):
        by_key[key].append(value)
    telling = sorted(key for key, values in by_key.items() if len(set(values)) <= max(len(values) / 2, 1))[:KEYS]
    return [
        ("Type", "relation", commonest(own.fact.type.name for own in found)),
        ("Entity", "entity", commonest(name for own in found for names in own.fact.fillers for name in names)),
        ("Date", "date", sorted(commonest(period for period, _ in _by_period(found, wanted.date)))),
        *((key.capitalize(), "meta", commonest(sorted(by_key[key]), f"{key}=")) for key in telling),
    ]


def timeline(found: list[Dated], within: str) -> list[tuple[str, list[Known]]]:
    periods = defaultdict(list)
    for period, fact in _by_period(found, within):
        periods[period].append(fact)
    return sorted(periods.items())


def _by_period(found: list[Dated], within: str) -> list[tuple[str, Known]]:
    """By year, month or day: the longest that tells them apart."""
    dated = [own for own in found if own.date]
    lengths = (own for own in (4, 7) if own > len(within) and len({it.date[:own] for it in dated}) > 1)
    length = next(lengths, 10)
    return [(own.date[:length], own.fact) for own in dated]


def described(found: list[Known]) -> list[tuple[Known, list[tuple[str, list[str]]], FactView | None]]:
    """Each with its roles' fillers and its best quote."""
    views, roles = dict[Any, FactView](), {}
    for type in {own.type for own in found}:
        rows = list(type.facts.filter(key__in=[own.key for own in found if own.type == type]))
        views |= {(type, own.key): own for own in facts.describe(type, rows, quotes=1)}
        roles[type] = list(type.roles.values_list("name", flat=True))
    return [(own, [*zip(roles[own.type], own.fillers, strict=False)], views.get((own.type, own.key))) for own in found]
