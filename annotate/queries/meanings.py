"""What a document's words stand for: people's say, and the guesses around it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from django.urls import reverse

from annotate.models import Identification, Project, Sheet, StoredChain, StoredResolver, StoredValue, Variant
from annotate.queries.documents import among
from annotate.queries.suggestions import as_shown
from annotate.queries.tables import referents_in, tables_of
from extraction.batches import in_batches
from extraction.document import Document, Span
from extraction.linking.coreference.resolver import Resolver
from extraction.linking.coreference.said import Said
from extraction.linking.mentions import Meanings, Mention, Reader, RowFinder
from extraction.linking.referents import Referent, row_of
from extraction.linking.tables.joint import Rows
from extraction.linking.values.finding import date_of, values_in
from extraction.linking.values.value import Value

LONGEST_SHOWN = 200_000  # characters of a document whose meanings are worked out while a person waits


def meanings_of(sheet_ids: Iterable[int]) -> dict[int, Meanings]:
    """Of the sheets that have any."""
    ids, chains, values = among(sheet_ids), defaultdict(list), defaultdict(list)
    referents = defaultdict[int, dict[tuple[int, int], Referent]](dict)
    for sheet, mentions in StoredChain.objects.filter(sheet__in=ids).order_by("pk").values_list("sheet", "mentions"):
        chains[sheet].append(tuple(map(tuple, mentions)))
    for own in StoredValue.objects.filter(sheet__in=ids).order_by("start"):
        values[own.sheet_id].append(Value(own.start, own.end, own.kind, own.value, own.unit))
    for row in Identification.objects.filter(sheet__in=ids):
        referents[row.sheet_id][row.start, row.end] = Referent(row.key, row.spelling)
    return {
        own: Meanings(Said(tuple(chains[own])), values[own], referents[own]) for own in {*chains, *values, *referents}
    }


def reader_of(project: Project) -> Reader:
    labels, weights = list(project.labels.all()), StoredResolver.objects.filter(project=project).first()
    return Reader(
        Resolver.from_json(weights.weights) if weights else Resolver(),
        {str(own.pk): own.kind for own in labels if own.kind},
        frozenset(str(own.pk) for own in labels if own.is_list),
        project.language,
        _row_finder(project, project.created_at, project.terms_revision),
    )


@lru_cache(maxsize=2)
def _row_finder(project: Project, *stamp: object) -> RowFinder:
    if not (tables := tables_of(project)):
        return lambda text, spans: ()
    rows, referents = Rows.of(tables), {row_of(own.key): own for table in tables for own in referents_in(table)}

    def find(text: str, spans: Sequence[Span]) -> Iterator[tuple[Span, Referent]]:
        for own in rows.matched(text, spans):
            yield Span(own.start, own.end, own.label, own.probability), referents[own.table, own.id]

    return find


def values_of(document: Document, meanings: Meanings, language: str) -> list[Value]:
    return values_in(document.text, language, date_of(document.meta, language), meanings.values)


def shown_meanings(sheet: Sheet) -> dict[str, Any]:
    """For the editor and the API."""
    project = sheet.project
    if sheet.is_private or sheet.document.length > LONGEST_SHOWN:
        return {"mentions": [], "chains": [], "values": [], "date": None, "is_available": False}
    document, meanings = as_shown(sheet), meanings_of([sheet.pk]).get(sheet.pk, Meanings())
    values, corrected = values_of(document, meanings, project.language), {own[:2] for own in meanings.values}
    mentions, chains = reader_of(project).read(document, meanings, values)
    return {
        "mentions": list(_with_entities(project, mentions)),
        "chains": [{"name": own.name and own.name[:2], "mentions": own.mentions} for own in chains],
        "values": [own._asdict() | {"is_corrected": own[:2] in corrected} for own in values],
        "date": date_of(document.meta, project.language),
        "is_available": True,
    }


def _with_entities(project: Project, mentions: list[Mention]) -> Iterator[dict[str, Any]]:
    variants = Variant.objects.filter(label__in={int(own.span.label) for own in mentions}).select_related("entity")
    batches = in_batches({own.referent.key for own in mentions}, lambda _: 1, 500)
    found = chain.from_iterable(variants.filter(key__in=keys) for keys in batches)
    entities = {(str(own.label_id), own.key): own.entity for own in found}
    for span, referent, reason, chance, is_stand_in, _ in mentions:
        entity = entities.get((span.label, referent.key))
        yield {
            "start": span.start,
            "end": span.end,
            "label": int(span.label),
            "name": entity.name if entity else referent.spelling,
            "identifier": entity.identifier if entity else "",
            "entity": entity and entity.pk,
            "url": entity and reverse("entity", args=[project.slug, entity.pk]),
            "reason": reason,
            "probability": round(chance, 3),
            "is_stand_in": is_stand_in,
        }
