"""Facts as people review them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce

from annotate.models import Evidence, Fact, FactVerdict, RelationType, Search, StoredDocument
from extraction.document import normalised, page_at
from extraction.relations.facts import WORTH_REVIEWING

UNREVIEWED = "unreviewed"
MOST_COUNTED = 5_000  # facts; of more, the last round's count serves
SORTS = [f"{sign}{name}" for name in ("probability", "documents", "first", "second") for sign in ("", "-")]


class Quote(NamedTuple):
    pieces: list[tuple[str, str | None]]  # text, with its label's colour where it is a span
    document_id: int
    public_id: str
    offset: int
    page: int | None
    places: list[list[int]]
    doubt: str

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.pieces).strip()


class FactView(NamedTuple):
    key: str
    values: list[str]
    status: str
    probability: float
    documents: int
    quotes: list[Quote]
    conflicts: bool = False
    doubt: str = ""
    wording: str = ""
    grounds: Sequence[Sequence[str]] = ()


@dataclass(frozen=True)
class Wanted:
    """Which facts a table shows, and in what order."""

    status: str = UNREVIEWED
    search: str = ""
    least: int = 0  # percent
    flag: str = ""  # conflicts or doubt
    sort: str = ""
    since: date | None = None  # when it was first found


def with_status(type: RelationType, status: str) -> QuerySet[Any]:
    if status == UNREVIEWED:
        listed = type.facts.filter(probability__gte=WORTH_REVIEWING)
        return listed.exclude(key__in=type.verdicts.values("key")).order_by("-probability", "pk")
    return type.verdicts.filter(status=status).order_by("pk" if status == FactVerdict.Status.SEED else "-pk")


def matching(type: RelationType, wanted: Wanted) -> QuerySet[Any]:
    rows = with_status(type, wanted.status)
    if wanted.status != UNREVIEWED:
        found = type.facts.filter(key=OuterRef("key"))
        defaults = {"probability": 0.0, "documents": 0, "conflicts": False, "doubt": ""}
        rows = rows.alias(
            **{name: Coalesce(Subquery(found.values(name)), Value(own)) for name, own in defaults.items()}
        )
    for word in normalised(wanted.search).split()[:10]:
        rows = rows.filter(Q(first__contains=word) | Q(second__contains=word))
    rows = rows.filter(probability__gte=wanted.least / 100) if wanted.least else rows
    if wanted.since:
        new = type.facts.filter(found_on__gte=wanted.since)
        rows = rows & new if wanted.status == UNREVIEWED else rows.filter(key__in=new.values("key"))
    rows = rows.filter({"conflicts": Q(conflicts=True), "doubt": ~Q(doubt="")}.get(wanted.flag, Q()))
    return rows.order_by(wanted.sort, "-probability", "pk") if wanted.sort else rows


def counts(type: RelationType) -> dict[str, int]:
    judged = dict(type.verdicts.values_list("status").annotate(Count("pk")))
    listed = Search.objects.filter(type=type).values_list("listed", flat=True).first()
    if not listed or listed < MOST_COUNTED:
        left = with_status(type, UNREVIEWED).count()
    else:
        left = (
            listed
            - type.verdicts.filter(
                Exists(type.facts.filter(key=OuterRef("key"), probability__gte=WORTH_REVIEWING))
            ).count()
        )
    return {UNREVIEWED: left} | dict.fromkeys(FactVerdict.Status.values, 0) | judged


def describe(type: RelationType, rows: Sequence[Fact | FactVerdict], quotes: int) -> list[FactView]:
    """Each with what the bootstrapper found for it, and its best few quotes."""
    found = {fact.key: fact for fact in type.facts.filter(key__in=[row.key for row in rows])}
    evidence = _quotes(type, [fact.pk for fact in found.values()], quotes) if quotes else {}
    views = []
    for row in rows:
        fact = row if isinstance(row, Fact) else found.get(row.key)
        status = row.status if isinstance(row, FactVerdict) else UNREVIEWED
        numbers = (fact.probability, fact.documents, evidence.get(fact.pk, [])) if fact else (0.0, 0, [])
        why = (fact.conflicts, fact.doubt, fact.wording, fact.grounds) if fact else ()
        views.append(FactView(row.key, row.values, status, *numbers, *why))
    return views


def _quotes(type: RelationType, fact_ids: list[int], most: int) -> dict[int, list[Quote]]:
    """The best sentences that differ."""
    colours = dict(type.project.labels.values_list("pk", "colour"))
    by_document = defaultdict(list)
    for evidence in Evidence.objects.filter(fact__in=fact_ids, rank__lt=3 * most):
        by_document[evidence.document_id].append(evidence)
    found = []
    documents = StoredDocument.objects.filter(pk__in=by_document).values_list("pk", "public_id", "page_starts", "text")
    for document, public_id, page_starts, text in documents.iterator(chunk_size=20):
        for evidence in by_document[document]:
            offset = min(evidence.places)[0]
            quote = Quote(
                _pieces(text, evidence, colours),
                document,
                public_id,
                offset,
                page_at(page_starts, offset),
                evidence.places,
                evidence.doubt,
            )
            found.append((evidence.rank, evidence.fact_id, quote))
    quotes: dict[int, list[Quote]] = defaultdict(list)
    for _, fact, quote in sorted(found, key=lambda row: row[0]):
        if len(quotes[fact]) < most and all(quote.text != earlier.text for earlier in quotes[fact]):
            quotes[fact].append(quote)
    return quotes


def _pieces(text: str, evidence: Evidence, colours: dict[int, str]) -> list[tuple[str, str | None]]:
    pieces: list[tuple[str, str | None]] = []
    position, kept = evidence.start, 240 if len(evidence.places[0]) == 3 else 40  # a record has many gaps
    for start, end, label, *_ in sorted(evidence.places):
        pieces += [
            (_shortened(text[position:start], kept), None),
            (text[max(start, position) : end], colours.get(label)),
        ]
        position = max(position, end)
    return [*pieces, (text[position : evidence.end], None)]


def _shortened(gap: str, kept: int) -> str:
    """A person can link spans that are pages apart."""
    return gap if len(gap) < 2.5 * kept else f"{gap[:kept].rsplit(' ', 1)[0]} … {gap[-kept:].split(' ', 1)[-1]}"
