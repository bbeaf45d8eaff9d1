"""All that a project has found, as normalised tables."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

from django.db.models import F, QuerySet
from django.db.models.functions import Substr

from annotate.archives.copying import snapshot
from annotate.models import Entity, Evidence, Gathered, Project, Role, StoredMention, Variant
from annotate.queries.entities import attributes_of
from annotate.queries.exports import Download
from annotate.queries.known import facts_of
from extraction.document import normalised
from extraction.formats.databases import Table, write_json_ld, write_sqlite
from extraction.linking.values.finding import date_of

FORMATS = ("sqlite", "jsonld")

Rows = Iterator[tuple[Any, ...]]


def download(project: Project, format: str) -> Download:
    def chunks() -> Iterator[bytes]:
        with TemporaryDirectory() as folder:
            path, base = Path(folder) / "export", f"urn:ieweb:{quote(project.slug)}:"
            with snapshot():
                tables = [*_documents(project), *_entities(project), *_facts(project)]
                write_sqlite(tables, path) if format == "sqlite" else write_json_ld(tables, path, base)
            with path.open("rb") as file:
                yield from iter(partial(file.read, 1 << 20), b"")

    return Download(f"{project.slug}.{format}", chunks())


def _table(name: str, columns: str, rows: Any) -> Table:
    """`columns` is name:kind for each. One that refers to the table of its own name needs no kind."""
    kinds = {column: kind or column for column, _, kind in (own.partition(":") for own in columns.split())}
    return Table(name, kinds, rows)


def _rows(rows: QuerySet[Any], *columns: Any) -> Rows:
    return rows.order_by("pk").values_list(*columns).iterator(2_000)


def _words() -> Substr:
    return Substr("document__text", F("start") + 1, F("end") - F("start"))


def _documents(project: Project) -> Iterator[Table]:
    documents, gathered = project.documents.all(), Gathered.objects.filter(document__project=project)
    rows = (
        (pk, id, (day := date_of(meta, project.language)) and day.isoformat(), text)
        for pk, id, meta, text in _rows(documents, "pk", "public_id", "meta", "text")
    )
    yield _table("document", "id:integer identifier:text date:text text:text", rows)
    meta = ((pk, key, str(value)) for pk, own in _rows(documents, "pk", "meta") for key, value in own.items())
    yield _table("metadata", "document name:text value:text", meta)
    values = ((pk, *own[:5], int(own[6])) for pk, found in _rows(gathered, "pk", "values") for own in found)
    yield _table(
        "value", "document start:integer end:integer kind:text value:text unit:text is_ambiguous:integer", values
    )
    chances = ((pk, *own) for pk, found in _rows(gathered, "pk", "segmentations") for own in enumerate(found))
    yield _table("segmentation", "document number:integer probability:real", chances)


def _entities(project: Project) -> Iterator[Table]:
    entities, variants = (own.objects.filter(label__project=project) for own in (Entity, Variant))
    mentions = StoredMention.objects.filter(document__project=project)
    yield _table("label", "id:integer name:text", _rows(project.labels.all(), "pk", "name"))
    yield _table(
        "entity", "id:integer label name:text identifier:text", _rows(entities, "pk", "label", "name", "identifier")
    )
    yield _table("variant", "entity name:text probability:real", _rows(variants, "entity", "spelling", "chance"))
    described = (attributes_of(own).items() for own in project.labels.all())
    attributes = ((entity, *own) for label in described for entity, found in label for own in found.items())
    yield _table("attribute", "entity name:text value:text", attributes)
    rows = _rows(mentions, "pk", "document", "variant__entity", "start", "end", _words(), "probability")
    yield _table("mention", "id:integer document entity start:integer end:integer text:text probability:real", rows)
    bits = _rows(mentions.filter(segmentations__gt=0), "pk", "segmentations")
    numbers = ((pk, number) for pk, own in bits for number in range(own.bit_length()) if own >> number & 1)
    yield _table("mention_segmentation", "mention number:integer", numbers)


def _facts(project: Project) -> Iterator[Table]:
    types, roles = project.relation_types.all(), Role.objects.filter(relation_type__project=project)
    known = dict(enumerate((own for type in types for own in facts_of(type)), 1))
    ids = {(own.type.pk, own.key): id for id, own in known.items()}
    yield _table("relation", "id:integer name:text", _rows(types, "pk", "name"))
    yield _table("role", "id:integer relation name:text", _rows(roles, "pk", "relation_type", "name"))
    rows = ((id, own.type.pk, own.probability, own.status) for id, own in known.items())
    yield _table("fact", "id:integer relation probability:real status:text", rows)

    def fillers() -> Rows:
        for type in types:
            for at, role in enumerate(type.roles.all()):
                names = Entity.objects.filter(label__roles=role).values_list("name", "pk")
                entities = {normalised(name): pk for name, pk in names}
                for id, fact in known.items():
                    for value in fact.fillers[at] if fact.type == type else ():
                        yield id, role.pk, entities.get(normalised(value)), value

    yield _table("filler", "fact role entity value:text", fillers())
    columns = "fact__type", "fact__key", "document", "start", "end", _words(), "probability"
    quotes = _rows(Evidence.objects.filter(document__project=project), *columns)
    evidence = ((ids[type, key], *own) for type, key, *own in quotes if (type, key) in ids)
    yield _table("evidence", "fact document start:integer end:integer text:text probability:real", evidence)
