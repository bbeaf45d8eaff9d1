"""Entities as people see them."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Greatest, Substr
from rapidfuzz.fuzz import WRatio

from annotate.models import DoubtfulPair, Entity, Label, Project, Row, StoredMention, Variant
from annotate.queries import tables
from annotate.queries.documents import among
from extraction.document import normalised
from extraction.linking.referents import row_of

LIKELY, OFFERED = 0.5, 6
AROUND = 110  # characters on each side of a quoted mention
SAMPLED, COMPANY = 200, 60  # mentions of an entity that are looked at, and the other entities that are kept
LONGEST_COMPANY = 20_000  # characters; to share a longer document means little


class Quote(NamedTuple):
    document_id: int
    offset: int
    before: str
    words: str
    after: str
    probability: float


def listed(label: Label, search: str = "") -> QuerySet[Entity]:
    """The commonest first. Unless they are searched for, without those that only an unlikely reading mentions."""
    rows = label.entities.order_by("-mentions", "pk")
    if not (words := normalised(search).split()[:10]):
        return rows.filter(Q(mentions__gte=LIKELY) | ~Q(identifier=""))
    variants = label.variants.filter(*(Q(key__contains=own) | Q(spelling__icontains=own) for own in words))
    exact = Q(name__iexact=search.strip()) | Q(identifier=search.strip())
    return rows.filter(Q(pk__in=variants.values("entity")) | exact)


def variants_of(entities: Sequence[Entity]) -> dict[int, list[Variant]]:
    """By entity, the chief first."""
    found, ids = defaultdict[int, list[Variant]](list), among(own.pk for own in entities)
    rows = Variant.objects.filter(entity__in=ids)
    for own in sorted(rows.order_by("-total", "pk"), key=lambda own: own.pk != own.entity_id):
        found[own.entity_id or 0].append(own)
    return found


def attributes_of(label: Label, only: Sequence[Entity] | None = None) -> dict[int, dict[str, str]]:
    """By entity: the cells of its rows, and over them what people have written."""
    variants = label.variants.exclude(entity=None) if only is None else label.variants.filter(entity__in=only)
    entities, found = dict(variants.values_list("key", "entity")), defaultdict[int, dict[str, str]](dict)
    by_row = {row: entity for key, entity in entities.items() if (row := row_of(key))}
    for table in tables.naming(label.project, label.pk) if by_row else ():
        columns = [own.name for own in table.columns.all()]
        rows = table.rows.all() if only is None else table.rows.filter(public_id__in=[id for _, id in by_row])
        for id, cells in rows.values_list("public_id", "cells"):
            if entity := by_row.get((table.name, id)):
                found[entity] |= {columns[at]: own for at, own in enumerate(cells) if own and at != table.main}
    for card in label.cards.filter(key__in=variants.values("key")):
        found[entities[card.key]] |= card.attributes
    return found


def mentions_of(entity: Entity) -> QuerySet[StoredMention]:
    return StoredMention.objects.filter(variant__entity=entity, probability__gte=0.1).order_by("document", "start")


def quoted(mentions: QuerySet[StoredMention]) -> list[Quote]:
    """The database cuts the texts, which can be long."""
    first = Greatest(F("start") - AROUND, Value(0))
    text = Substr("document__text", first + 1, F("end") - first + AROUND)
    found = []
    for document, start, end, probability, around in mentions.values_list(
        "document", "start", "end", "probability", text
    ):
        at, after = min(start, AROUND), min(start, AROUND) + end - start
        before = around[:at] if start <= AROUND else "…" + around[:at].partition(" ")[2]
        rest = around[after:] if len(around) < after + AROUND else around[after:].rpartition(" ")[0] + " …"
        found.append(Quote(document, start, before, around[at:after], rest, probability))
    return found


def company_of(entities: Sequence[Entity], sampled: int = SAMPLED) -> dict[int, dict[Label, list[tuple[Entity, int]]]]:
    """For each, by label, the entities that the documents of its first mentions mention too, and how many do."""
    best = {entity: own.most_common(COMPANY) for entity, own in _shared_documents(entities, sampled).items()}
    others = Entity.objects.filter(pk__in=among({id for own in best.values() for id, _ in own})).select_related("label")
    known, found = {own.pk: own for own in others}, defaultdict[int, dict[Label, list[tuple[Entity, int]]]](dict)
    for entity, counts in best.items():
        company = ((known[id], count) for id, count in counts if id in known)
        for other, count in sorted(company, key=lambda own: own[0].label_id):
            found[entity].setdefault(other.label, []).append((other, count))
    return found


def _shared_documents(entities: Sequence[Entity], sampled: int) -> dict[int, Counter[int]]:
    likely = StoredMention.objects.filter(probability__gte=LIKELY, is_stand_in=False, variant__entity__isnull=False)
    documents = likely.values_list("document", flat=True)
    pairs = {(own.pk, id) for own in entities for id in documents.filter(variant__entity=own)[:sampled]}
    present, counts = defaultdict[int, set[int]](set), defaultdict[int, Counter[int]](Counter)
    beside = likely.filter(document__in=among({own for _, own in pairs}), document__length__lte=LONGEST_COMPANY)
    for document, other in beside.values_list("document", "variant__entity"):
        present[document].add(other)
    for entity, document in sorted(pairs):
        counts[entity].update(sorted(present[document] - {entity}))
    return counts


def doubts(label: Label) -> QuerySet[DoubtfulPair]:
    """Without those that have been answered since the last grouping."""
    first, second = OuterRef("first__key"), OuterRef("second__key")
    answers = label.name_verdicts.filter(Q(first=first, second=second) | Q(first=second, second=first))
    return DoubtfulPair.objects.filter(first__label=label).exclude(Exists(answers)).select_related("first", "second")


def with_variant(project: Project, variant_id: int) -> Entity | None:
    return Entity.objects.filter(label__project=project, variants=variant_id).select_related("label").first()


def called(project: Project, names: Sequence[str]) -> dict[str, int]:
    """The commonest entity of each name, by id."""
    variants = Variant.objects.filter(label__project=project, key__in=[*map(normalised, names)])
    rows = Entity.objects.filter(pk__in=variants.values("entity")).order_by("mentions")
    return dict(rows.values_list("name", "pk"))


def like(label: Label, words: str) -> list[Entity]:
    """The few whose names are nearest, among those that share one of its longest words."""
    longest = sorted(re.findall(r"\w+", normalised(words)), key=len)[-2:]
    found = {own for word in longest for own in listed(label, word)[:200]} | set(listed(label, words)[:20])
    return sorted(found, key=lambda own: (-WRatio(normalised(words), normalised(own.name)), own.pk))[:OFFERED]


def cells_of(variant: Variant) -> list[str]:
    """If it is a row: its table, its id and its other cells."""
    if not (place := variant.row):
        return []
    rows = Row.objects.filter(table__project=variant.label.project_id, table__name=place[0], public_id=place[1])
    return [*place, *(own for row in rows for own in row.cells if own and own != variant.spelling)]
