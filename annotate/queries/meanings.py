"""What a document's words stand for: people's say, and the guesses around it."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from django.urls import reverse

from annotate.models import Project, Sheet, StoredResolver, Variant
from annotate.queries.documents import with_meanings
from annotate.queries.suggestions import as_shown
from extraction.batches import in_batches
from extraction.document import Span
from extraction.linking.coreference.resolver import Resolver
from extraction.linking.mentions import Mention, Reader, RowFinder
from extraction.linking.referents import ROW, Referent
from extraction.linking.values.finding import date_of

LONGEST_SHOWN = 200_000  # characters of a document whose meanings are worked out while a person waits


def reader_of(project: Project, rows: RowFinder) -> Reader:
    labels, weights = list(project.labels.all()), StoredResolver.objects.filter(project=project).first()
    return Reader(
        Resolver.from_json(weights.weights) if weights else Resolver(),
        {str(own.pk): own.kind for own in labels if own.kind},
        frozenset(str(own.pk) for own in labels if own.is_list),
        project.language,
        rows,
    )


def _stored_rows(sheet: Sheet) -> RowFinder:
    """As the last gathering matched them. Indexing large tables would take a page too long."""
    mentions = sheet.document.mentions.filter(variant__key__startswith=ROW, is_stand_in=False).order_by("probability")
    rows = mentions.values_list("start", "end", "variant__label", "variant__key", "variant__spelling")
    found = [(Span(start, end, str(label), 1), Referent(key, name)) for start, end, label, key, name in rows]
    return lambda text, spans: found


def shown_meanings(sheet: Sheet) -> dict[str, Any]:
    """For the editor and the API."""
    project = sheet.project
    if sheet.is_private or sheet.document.length > LONGEST_SHOWN:
        return {"mentions": [], "chains": [], "values": [], "date": None, "is_available": False}
    [document], reader = with_meanings({sheet.pk: as_shown(sheet)}).values(), reader_of(project, _stored_rows(sheet))
    values, corrected = reader.values_in(document), {own[:2] for own in document.meanings.values}
    mentions, chains = reader.read(document, values)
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
