"""Storing mentions and their grouping. People's verdicts are in other tables, and are not touched."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from django.db import connection
from django.db.models import Exists, F, OuterRef

from annotate.actions import jobs
from annotate.actions.facts import pool_verdicts
from annotate.actions.inserting import insert
from annotate.actions.writing import announce, in_turns, locked
from annotate.models import (
    Alias,
    DoubtfulPair,
    Entity,
    Event,
    Gathered,
    Label,
    Project,
    StoredMention,
    StoredResolver,
    Variant,
)
from annotate.queries.documents import among
from extraction.batches import in_batches
from extraction.linking.coreference.resolver import Resolver
from extraction.linking.mentions import Mention
from extraction.linking.referents import Referent, row_of

CONTEXT, CONTEXTS = 80, 3  # characters on each side of a mention, and mentions


class Read(NamedTuple):
    row: Gathered
    text: str
    mentions: list[Mention]


class Member(NamedTuple):
    chance: float
    total: float
    id: int  # of a variant


class Group(NamedTuple):
    entity: Entity
    members: list[Member]


def store_mentions(project: Project, documents: Iterable[Read]) -> Iterator[int]:
    def write(batch: list[Read]) -> None:
        held = set(project.documents.filter(pk__in=among(own.row.pk for own in batch)).values_list("pk", flat=True))
        batch, wanted = [own for own in batch if own.row.pk in held], defaultdict[str, dict[Referent, list[str]]](dict)
        for _, text, mentions in batch:
            for (start, end, label, *_), referent, *_ in mentions:
                around = f"{text[max(start - CONTEXT, 0) : start]} {text[end : end + CONTEXT]}"
                wanted[label].setdefault(referent, []).append(around)
        ids = {str(own.pk): variant_ids(own, wanted[str(own.pk)]) for own in project.labels.filter(pk__in=list(wanted))}
        found = [
            (it, own, ids[own.span.label][own.referent.key])
            for it in batch
            for own in it.mentions
            if own.span.label in ids
        ]
        _forget(held)
        Gathered.objects.bulk_create(own.row for own in batch)
        rows = (
            (read.row.pk, variant, *span[:2], 1 if span.probability is None else span.probability, bits, is_stand_in)
            for read, (span, _, _, _, is_stand_in, bits), variant in found
        )
        insert(StoredMention, "document_id variant_id start end probability segmentations is_stand_in", rows)
        aliases = {
            (read.row.pk, variant, Referent.of_name(read.text[own.span.start : own.span.end]).key)
            for read, own, variant in found
            if own.reason == "chain" and not own.is_stand_in
        }
        insert(Alias, "document_id variant_id key", aliases)

    return in_turns(project, documents, write)


def forget_mentions(project: Project) -> Iterator[int]:
    return in_turns(
        project, list(project.documents.filter(gathered__isnull=False).values_list("pk", flat=True)), _forget
    )


def _forget(document_ids: Iterable[int]) -> None:
    ids = among(document_ids)
    for table in StoredMention, Alias, Gathered:
        table.objects.filter(document__in=ids).delete()


def variant_ids(label: Label, wanted: Mapping[Referent, Sequence[str]]) -> dict[str, int]:
    """By key, from each referent's contexts. Those that are new are made. Call this under the project's lock."""

    def held() -> dict[str, int]:
        batches = in_batches([own.key for own in wanted], lambda _: 1, 2_000)
        return {key: pk for own in batches for key, pk in label.variants.filter(key__in=own).values_list("key", "pk")}

    ids = held()
    new = {
        key: (label.pk, key, spelling, spelling if is_value else "", " ".join(contexts[:CONTEXTS]), 1)
        for (key, spelling, is_value), contexts in wanted.items()
        if key not in ids
    }
    insert(Variant, "label_id key spelling value context chance", new.values())
    return held() if new else ids


def keep_variants(label: Label, named: Mapping[str, Referent]) -> Iterator[int]:
    """Those that people or tables name exist, and so do those with a mention. The others go."""
    held = dict(label.variants.values_list("key", "spelling"))

    def add(batch: list[Referent]) -> None:
        variant_ids(label, dict.fromkeys(batch, ()))
        for own in (own for own in batch if own.key in held):
            label.variants.filter(key=own.key).update(spelling=own.spelling)

    changed = (own for key, own in named.items() if key not in held or (row_of(key) and held[key] != own.spelling))
    yield from in_turns(label.project, changed, add)
    unused = label.variants.exclude(Exists(StoredMention.objects.filter(variant=OuterRef("pk"))))

    def drop(ids: list[int]) -> None:
        unused.filter(pk__in=among(ids)).delete()

    yield from in_turns(label.project, [pk for pk, key in unused.values_list("pk", "key") if key not in named], drop)


def store_groups(label: Label, groups: Sequence[Group], doubts: Iterable[tuple[int, int, float]]) -> Iterator[int]:
    """Writes only what has changed. If a name has, so do the facts."""
    project, columns = label.project, ["name", "identifier", "mentions"]
    entities = {row[0]: list(row[1:]) for row in label.entities.values_list("pk", *columns)}
    held = {row[-1]: row for row in label.variants.values_list("entity", "chance", "total", "pk")}
    changed = [
        own
        for own in groups
        if entities.get(own.entity.pk) != [getattr(own.entity, name) for name in columns]
        or any(held.get(member.id) != (own.entity.pk, *member) for member in own.members)
    ]
    gone, names = entities.keys() - {own.entity.pk for own in groups}, {pk: own[0] for pk, own in entities.items()}
    is_renamed = any(
        names.get(held[it.id][0]) != own.entity.name for own in changed for it in own.members if it.id in held
    )

    def write(batch: list[Group]) -> None:
        rows = [own.entity for own in batch]
        Entity.objects.bulk_create(rows, update_conflicts=True, unique_fields=["id"], update_fields=columns)
        with connection.cursor() as cursor:
            cursor.executemany(
                f"UPDATE {Variant._meta.db_table} SET entity_id = %s, chance = %s, total = %s WHERE id = %s",
                [(own.entity.pk, *member) for own in batch for member in own.members],
            )

    def delete(ids: list[int]) -> None:
        Entity.objects.filter(pk__in=among(ids)).delete()

    yield from in_turns(project, changed, write)
    yield from in_turns(project, gone, delete)
    with locked(project):
        DoubtfulPair.objects.filter(first__label=label).delete()
        DoubtfulPair.objects.bulk_create(DoubtfulPair(first_id=a, second_id=b, probability=p) for a, b, p in doubts)
        if is_renamed or gone:
            Project.objects.filter(pk=project.pk).update(entities_revision=F("entities_revision") + 1)
            pool_verdicts(project)
            jobs.request_bootstrap(project)
        announce(project, Event.Topic.FACTS)


def store_resolver(project: Project, resolver: Resolver) -> None:
    with locked(project):
        StoredResolver.objects.update_or_create(project=project, defaults={"weights": resolver.to_json()})
