"""The job that groups one label's variants into entities."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Sum

from annotate.actions import mentions
from annotate.actions.mentions import Group, Member
from annotate.jobs.steps import Steps, counted
from annotate.models import Alias, Card, Entity, FactVerdict, Job, Label
from annotate.queries.tables import referents_in, tables_of
from extraction.document import normalised
from extraction.linking.matching.items import Item, Verdicts
from extraction.linking.matching.matcher import Matcher, canonical
from extraction.linking.referents import LONGEST_NAME, Referent, row_of
from extraction.linking.tables.table import Table
from extraction.linking.values.finding import value_of

MOST_MATCHED = 200_000  # the commonest variants; the rest stand alone

Said = tuple[Referent, Referent, bool]


class Held(NamedTuple):
    id: int
    key: str
    value: str
    mentions: float
    item: Item

    @property
    def is_real(self) -> bool:
        """Whether it is more than an unlikely reading of some text."""
        return self.mentions >= 0.5 or bool(self.item.table)


def link(job: Job) -> Steps:
    project = job.project
    if not (label := project.labels.filter(pk=int(job.subject)).first()):
        return "Its label has been deleted."
    tables = [own for own in tables_of(project) if own.labels[own.main] == str(label.pk)]
    said, cards = list(_verdicts(label)), list(label.cards.all())
    named = [
        *(own for first, second, _ in said for own in (first, second)),
        *(Referent(own.key, own.spelling) for own in cards),
        *(own for table in tables for own in referents_in(table)),
    ]
    yield from (0 for _ in mentions.keep_variants(label, {own.key: own for own in named if project.is_linking}))
    variants = _variants(label, tables, {own.key for own in named})
    yield 0.1
    groups, chances, doubts = _grouped(label, variants, said, _are_constraining(tables))
    yield 0.8
    members = defaultdict[object, list[tuple[Held, float]]](list)
    for variant, group, chance in zip(variants, groups, chances, strict=True):
        members[group].append((variant, round(chance, 2)))
    found = _entities(label, list(members.values()), {own.key: own for own in cards})
    yield from (0.9 for _ in mentions.store_groups(label, found, doubts))
    return f"Made {counted(len(found), 'group')} of {counted(len(variants), 'name')}."


def _verdicts(label: Label) -> Iterator[Said]:
    """A synonym relation's true facts come first, so that a split overrules them."""
    synonyms = FactVerdict.objects.filter(type__is_synonymy=True, type__roles__labels=label).exclude(status="rejected")
    for values in dict(synonyms.order_by("pk").values_list("pk", "said")).values():
        first, second = map(Referent.of_name, values[:2])
        if all(0 < len(own.key) <= LONGEST_NAME for own in (first, second)):
            yield first, second, True
    for own in label.name_verdicts.all():
        yield Referent(own.first, own.spellings[0]), Referent(own.second, own.spellings[1]), own.is_same


def _variants(label: Label, tables: Sequence[Table], named: set[str]) -> list[Held]:
    """Those that people or tables name, and then the commonest."""
    fields = {
        (table.name, id): dict(zip(table.columns, row, strict=True))
        for table in tables
        for id, row in zip(table.ids, table.rows, strict=True)
    }
    rows = label.variants.annotate(sum=Sum("mentions__probability", default=0.0)).order_by("pk")
    found = []
    for pk, key, spelling, value, context, total in rows.values_list(
        "pk", "key", "spelling", "value", "context", "sum"
    ):
        row = row_of(key)
        item = Item(
            spelling, max(round(total), 1), context.split(), (row and fields.get(row)) or {}, row[0] if row else ""
        )
        found.append(Held(pk, key, value or ("" if row else _value(label, spelling)), round(total, 2), item))
    return sorted(found, key=lambda own: (own.key not in named, -own.mentions)) if len(found) > MOST_MATCHED else found


def _value(label: Label, spelling: str) -> str:
    value = not label.kind and any(map(str.isdigit, spelling)) and value_of(spelling, label.project.language)
    return Referent.of_value(value).spelling if value and not value.is_ambiguous else ""


def _are_constraining(tables: Sequence[Table]) -> bool:
    return any(sum(map(bool, (*own.labels, *own.references))) > 1 for own in tables)


def _grouped(
    label: Label, variants: list[Held], said: list[Said], rows_need_proof: bool
) -> tuple[list[object], list[float], list[tuple[int, int, float]]]:
    """Equal values are one, however they are spelled, and unequal ones only if a person says so."""
    judged = {own.key for first, second, _ in said for own in (first, second)}
    values = {own.value for own in variants if own.key in judged} - {""}
    matched = [own for own in variants if not own.value or own.value in values][:MOST_MATCHED]
    groups: dict[int, tuple[object, float]] = {own.id: (own.value or own.id, 1) for own in variants}
    if not matched:
        return *_columns(groups), []
    position, chiefs = {own.key: number for number, own in enumerate(matched)}, dict[str, int]()
    equal = [(chiefs.setdefault(own.value, at), at, True) for at, own in enumerate(matched) if own.value]
    pairs = [(position[a.key], position[b.key], is_same) for a, b, is_same in said if {a.key, b.key} <= position.keys()]
    aliases = Alias.objects.filter(variant__label=label).values_list("variant__key", "key").distinct()
    hinted = sorted((position[a], position[b]) for a, b in aliases if a != b and {a, b} <= position.keys())
    matcher = _matcher(json.dumps([own.item for own in matched]), label.kind)
    linking = matcher.linked(Verdicts.of([*equal, *pairs], hinted))
    for own, group, chance in zip(matched, linking.groups.tolist(), linking.chances.tolist(), strict=True):
        # Where a row's other cells can contradict a mention, a like name is not enough to join it.
        groups[own.id] = ((group, rows_need_proof and chance < 1 and not own.item.table), chance)
    asked = ((matched[a], matched[b], chance) for a, b, chance in linking.questions)
    return *_columns(groups), [(a.id, b.id, chance) for a, b, chance in asked if a.is_real and b.is_real]


def _columns(groups: dict[int, tuple[object, float]]) -> tuple[list[object], list[float]]:
    return [group for group, _ in groups.values()], [chance for _, chance in groups.values()]


@lru_cache(maxsize=2)
def _matcher(items: str, kind: str) -> Matcher:
    """Kept, so that the next verdict has only to be learned."""
    return Matcher.of([Item(*own) for own in json.loads(items)], kind)


def _entities(label: Label, groups: list[list[tuple[Held, float]]], cards: dict[str, Card]) -> list[Group]:
    found = []
    for members in groups:
        variants = [own for own, _ in members]
        chief = variants[canonical([own.item for own in variants]) if len(variants) > 1 else 0]
        described = sorted((cards[own.key] for own in variants if own.key in cards), key=lambda own: -own.pk)
        entity = Entity(
            id=chief.id,
            label=label,
            name=next((own.name for own in described if own.name), chief.value or chief.item.name),
            identifier=next(
                (own.identifier for own in described if own.identifier), (row_of(chief.key) or ("", ""))[1]
            ),
            mentions=round(sum(own.mentions for own in variants), 2),
        )
        found.append(
            Group(entity, [Member(1 if own is chief else chance, own.mentions, own.id) for own, chance in members])
        )
    namesakes = Counter(normalised(own.entity.name) for own in found)
    for entity, _ in found:
        if namesakes[normalised(entity.name)] > 1 and entity.identifier:
            entity.name = f"{entity.name} ({entity.identifier})"
    return found
