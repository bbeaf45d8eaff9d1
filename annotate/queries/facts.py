"""Facts as people review them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import Count, F, QuerySet
from django.db.models.functions import Substr

from annotate.models import Evidence, Fact, FactVerdict, RelationType

UNREVIEWED = "unreviewed"


class Quote(NamedTuple):
    pieces: list[tuple[str, str | None]]  # text, with its label's colour where it is a span
    document_id: int
    public_id: str
    offset: int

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


def with_status(type: RelationType, status: str) -> QuerySet[Any]:
    if status == UNREVIEWED:
        return type.facts.exclude(key__in=type.verdicts.values("key")).order_by("-probability", "pk")
    return type.verdicts.filter(status=status).order_by("pk" if status == FactVerdict.Status.SEED else "-pk")


def counts(type: RelationType) -> dict[str, int]:
    judged = dict(type.verdicts.values_list("status").annotate(Count("pk")))
    return {UNREVIEWED: with_status(type, UNREVIEWED).count()} | dict.fromkeys(FactVerdict.Status.values, 0) | judged


def describe(type: RelationType, rows: Sequence[Fact | FactVerdict], quotes: int) -> list[FactView]:
    """Each with what the bootstrapper found for it, and its best few quotes."""
    found = {fact.key: fact for fact in type.facts.filter(key__in=[row.key for row in rows])}
    evidence = _quotes(type, [fact.pk for fact in found.values()], quotes) if quotes else {}
    views = []
    for row in rows:
        fact = row if isinstance(row, Fact) else found.get(row.key)
        status = row.status if isinstance(row, FactVerdict) else UNREVIEWED
        numbers = (fact.probability, fact.documents, evidence.get(fact.pk, [])) if fact else (0.0, 0, [])
        views.append(FactView(row.key, row.values, status, *numbers))
    return views


def _quotes(type: RelationType, fact_ids: list[int], most: int) -> dict[int, list[Quote]]:
    colours = dict(type.project.labels.values_list("pk", "colour"))
    best = Evidence.objects.filter(fact__in=fact_ids, rank__lt=3 * most).order_by("rank")
    sentences = best.annotate(text=Substr("document__text", F("start") + 1, F("end") - F("start")))
    quotes: dict[int, list[Quote]] = defaultdict(list)
    for fact, document, public_id, offset, text, places in sentences.values_list(
        "fact", "document", "document__public_id", "start", "text", "places"
    ):
        pieces: list[tuple[str, str | None]] = []
        position = 0
        for start, end, label in sorted(places):
            pieces += [
                (text[position : start - offset], None),
                (text[start - offset : end - offset], colours.get(label)),
            ]
            position = end - offset
        quote = Quote([*pieces, (text[position:], None)], document, public_id, min(places)[0])
        if len(quotes[fact]) < most and all(quote.text != earlier.text for earlier in quotes[fact]):
            quotes[fact].append(quote)
    return quotes
