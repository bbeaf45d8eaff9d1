"""All of a project's facts that are not rejected, for browsing, questions and the database."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from annotate.models import Event, Evidence, FactVerdict, Gathered, Project, RelationType, StoredDocument
from annotate.queries import facts
from annotate.queries.documents import among
from extraction.batches import in_batches
from extraction.linking.values.finding import date_of, value_of
from extraction.linking.values.value import Value, days_of
from extraction.relations.facts import SEVERAL

LONGEST_META = 100  # characters of a value that is worth filtering by


class Known(NamedTuple):
    type: RelationType
    key: str
    values: list[str]
    probability: float  # 1 once a person has said so
    status: str
    documents: list[int]  # the best evidence's first
    quoted: tuple[int, int]  # in that one

    @property
    def fillers(self) -> list[list[str]]:
        """For each role. Only a record's can have none, or several."""
        return [own.split(SEVERAL) if len(self.values) > 2 and own else [own] * bool(own) for own in self.values]


def stamp_of(project: Project) -> tuple[Any, ...]:
    """It changes whenever a fact or a verdict does."""
    number = project.events.filter(topic=Event.Topic.FACTS).values_list("number", flat=True).first()
    return project.created_at, number


def known_facts(project: Project) -> list[Known]:
    """The likeliest first."""
    return _known(project, stamp_of(project))


@lru_cache(maxsize=2)
def _known(project: Project, stamp: object) -> list[Known]:
    return sorted(
        (own for type in project.relation_types.all() for own in facts_of(type)), key=lambda own: -own.probability
    )


def facts_of(type: RelationType) -> Iterator[Known]:
    documents, quoted = defaultdict[str, dict[int, None]](dict), dict[str, tuple[int, int]]()
    evidence = Evidence.objects.filter(fact__type=type).order_by("rank")
    for key, document, start, end in evidence.values_list("fact__key", "document", "start", "end"):
        documents[key][document] = None
        quoted.setdefault(key, (start, end))
    true = (
        type.verdicts.exclude(status=FactVerdict.Status.REJECTED).order_by("pk").values_list("key", "values", "status")
    )
    found = facts.with_status(type, facts.UNREVIEWED).values_list("key", "values", "probability")
    for key, values, status in true:
        yield Known(type, key, values, 1, status, list(documents[key]), quoted.get(key, (0, 0)))
    for key, values, chance in found:
        yield Known(type, key, values, chance, facts.UNREVIEWED, list(documents[key]), quoted.get(key, (0, 0)))


def details_of(project: Project, document_ids: Iterable[int]) -> dict[int, dict[str, str]]:
    """Each document's short metadata, with its date in ISO 8601 and its year where they are known."""
    found = {}
    for ids in in_batches(document_ids, lambda _: 1, 5_000):
        for pk, meta in StoredDocument.objects.filter(pk__in=among(ids)).values_list("pk", "meta"):
            plain = ((key, str(own)) for key, own in meta.items() if isinstance(own, str | int | float))
            found[pk] = {key: own for key, own in plain if 0 < len(own) <= LONGEST_META and key != "line"}
            if day := date_of(meta, project.language):
                found[pk] |= {"date": day.isoformat(), "year": str(day.year)}
    return found


class Background(NamedTuple):
    dates: list[str]  # of each known fact: a year, a month or a day, or nothing
    details: dict[int, dict[str, str]]


def with_background(project: Project) -> tuple[list[Known], Background]:
    return _known(project, stamp := stamp_of(project)), _background(project, stamp)


@lru_cache(maxsize=2)
def _background(project: Project, stamp: object) -> Background:
    """A fact's date is one of its values, or else the first in its sentence, or else its document's."""
    known, dated = _known(project, stamp), dict[int, list[Value]]()
    details = details_of(project, {id for own in known for id in own.documents})
    for ids in in_batches({own.documents[0] for own in known if own.documents}, lambda _: 1, 5_000):
        for id, values in Gathered.objects.filter(pk__in=among(ids)).values_list("pk", "values"):
            dated[id] = [Value(*own) for own in values if own[2] in ("date", "time")]

    def candidates(fact: Known) -> Iterator[str]:
        yield from (_date_in(own, project.language) for own in fact.values if any(map(str.isdigit, own)))
        with suppress(LookupError):
            first, (start, end) = fact.documents[0], fact.quoted
            yield from (_period(own) for own in dated.get(first, ()) if start <= own.start < end)
            yield details[first]["date"] if "year" in details[first] else ""

    return Background([next(filter(None, candidates(own)), "") for own in known], details)


def _date_in(text: str, language: str) -> str:
    value = value_of(text[:LONGEST_META], language)
    return _period(value) if value and value.kind in ("date", "time") else ""


def _period(value: Value) -> str:
    """The shortest of day, month and year that holds it."""
    if value.is_ambiguous or not (days := days_of(value.value)):
        return ""
    first, last = (own.isoformat() for own in days)
    return next((first[:length] for length in (10, 7, 4) if first[:length] == last[:length]), "")
