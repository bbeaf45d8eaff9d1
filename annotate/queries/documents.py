"""Stored sheets as Documents. Labels, relation types and roles are named by their ids; Names spells them out."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, starmap
from operator import itemgetter
from typing import Any

from django.db.models import QuerySet, TextField
from django.db.models.expressions import RawSQL
from django.db.models.functions import Cast, Left

from annotate.models import (
    Argument,
    Identification,
    Rejection,
    Sheet,
    SheetLabel,
    StoredChain,
    StoredDocument,
    StoredSpan,
    StoredValue,
)
from extraction.batches import in_batches
from extraction.document import Comment, Document, Meanings, Relation, Span

_PAGE = 2_000
# Most sheets have the same few values in these, so they are read as text and decoded once.
_REPEATED = [Cast(name, TextField()) for name in ("complete_labels", "complete_relations", "comments")]
_SHEET: tuple[Any, ...] = ("pk", "state", *_REPEATED, "document__public_id", "document__meta", "document__text")


def among(ids: Iterable[int]) -> RawSQL:
    """For `__in`. Django takes longer to check a long list than the database does to answer it."""
    return RawSQL(", ".join(map("{:d}".format, ids)) or "NULL", [])


def load(sheet_ids: Sequence[int], *, with_relations: bool = True) -> dict[int, Document]:
    """By sheet id, in the order given, with people's annotations only."""
    # States are read first: a sheet that is finished meanwhile must not look done with some of its spans missing.
    ids = among(sheet_ids)
    sheets = {row[0]: row[1:] for row in Sheet.objects.filter(pk__in=ids).values_list(*_SHEET)}
    spans, positions = _spans(ids)
    rejected = defaultdict(list)
    for sheet, start, end, label in (
        Rejection.objects.filter(sheet__in=ids).order_by("pk").values_list("sheet", "start", "end", "label")
    ):
        rejected[sheet].append(Span(start, end, str(label)))
    document_labels = defaultdict(set)
    for sheet, label in SheetLabel.objects.filter(sheet__in=ids).values_list("sheet", "label"):
        document_labels[sheet].add(str(label))
    relations = _relations(ids, positions) if with_relations else {}

    def document(
        sheet: int, state: Any, labels: str, types: str, comments: str, id: str, meta: Any, text: str
    ) -> Document:
        return Document(
            text,
            id,
            meta,
            spans=tuple(spans[sheet]),
            relations=tuple(relations.get(sheet, ())),
            rejected=tuple(rejected[sheet]),
            state=state,
            comments=() if comments == "[]" else tuple(starmap(Comment, json.loads(comments))),
            document_labels=frozenset(document_labels[sheet]),
            complete_labels=_ids_in(labels),
            complete_relations=_ids_in(types),
        )

    return {sheet: document(sheet, *sheets[sheet]) for sheet in sheet_ids if sheet in sheets}


@lru_cache(maxsize=256)
def _ids_in(listed: str) -> frozenset[str]:
    return frozenset(map(str, json.loads(listed)))


def _spans(sheet_ids: RawSQL) -> tuple[dict[int, list[Span]], dict[int, int]]:
    """By sheet, and each one's position there by its id. The few that have details get them in a second query."""
    spans: dict[int, list[Span]] = defaultdict(list)
    positions: dict[int, int] = {}
    rows = StoredSpan.objects.filter(sheet__in=sheet_ids)
    ordered = rows.order_by("sheet", "start", "end", "label_id", "twin")
    for pk, sheet, start, end, label in ordered.values_list("pk", "sheet", "start", "end", "label"):
        own = spans[sheet]
        positions[pk] = len(own)
        own.append(Span(start, end, str(label)))
    described = rows.exclude(fragments__isnull=True, attributes__isnull=True, note="")
    columns = "pk", "sheet", "start", "end", "label", "fragments", "attributes", "note"
    for pk, sheet, start, end, label, fragments, attributes, note in described.values_list(*columns):
        if pk in positions:
            pieces = tuple(map(tuple, fragments or ()))
            spans[sheet][positions[pk]] = Span(start, end, str(label), None, pieces, attributes or {}, note)
    return spans, positions


def _relations(sheet_ids: RawSQL, positions: dict[int, int]) -> dict[int, list[Relation]]:
    arguments = Argument.objects.filter(relation__sheet__in=sheet_ids).order_by("relation", "role_id", "pk")
    columns = ("relation__sheet", "relation__type", "relation__attributes", "relation__note", "role", "span", "inner")
    found: dict[int, dict[int, Relation]] = defaultdict(dict)
    for pk, group in groupby(arguments.values_list("relation", *columns), key=itemgetter(0)):
        rows = list(group)
        args, inner = defaultdict[str, tuple[int, ...]](tuple), defaultdict[str, tuple[int | None, ...]](tuple)
        for *_, role, span, other in rows:
            args[str(role)] += (positions.get(span, -1),)
            inner[str(role)] += (other,)
        if all(min(own) >= 0 for own in args.values()):  # else it was added after the spans were read
            _, sheet, type, attributes, note, *_ = rows[0]
            nested = {role: own for role, own in inner.items() if any(own)}
            found[sheet][pk] = Relation(str(type), dict(args), attributes or {}, note, nested)
    return {sheet: _with_inner_positions(relations) for sheet, relations in found.items()}


def _with_inner_positions(relations: dict[int, Relation]) -> list[Relation]:
    positions: dict[int | None, int] = {pk: position for position, pk in enumerate(relations)}
    return [
        relation._replace(inner={role: tuple(map(positions.get, ids)) for role, ids in relation.inner.items()})
        for relation in relations.values()
    ]


def meanings_of(sheet_ids: Iterable[int]) -> dict[int, Meanings]:
    """Of the sheets that have any."""
    ids, found = among(sheet_ids), defaultdict[int, tuple[list[Any], ...]](lambda: ([], [], []))
    for sheet, mentions in StoredChain.objects.filter(sheet__in=ids).order_by("pk").values_list("sheet", "mentions"):
        found[sheet][0].append(tuple(map(tuple, mentions)))
    for part, table, columns in (1, StoredValue, ["kind", "value", "unit"]), (2, Identification, ["key", "spelling"]):
        rows = table._default_manager.filter(sheet__in=ids).order_by("start", "end")
        for row in rows.values_list("sheet", "start", "end", *columns):
            found[row[0]][part].append(row[1:])
    return {sheet: Meanings(*map(tuple, own)) for sheet, own in found.items()}


def with_meanings(documents: dict[int, Document]) -> dict[int, Document]:
    return documents | {pk: replace(documents[pk], meanings=own) for pk, own in meanings_of(documents).items()}


def in_chunks(sheets: QuerySet[Sheet], characters: int = 400_000) -> Iterator[list[int]]:
    """Sheet ids in the order of their documents, a bounded amount of text at a time."""
    after, ordered = 0, sheets.order_by("document_id").values_list("document", "pk")
    while page := dict(ordered.filter(document__gt=after)[:_PAGE]):
        # Joined, PostgreSQL would walk the documents from the first for every page.
        lengths, after = dict(StoredDocument.objects.filter(pk__in=among(page)).values_list("pk", "length")), max(page)
        for batch in in_batches(page.items(), lambda row: lengths.get(row[0], 0), characters):  # noqa: B023
            yield [sheet for _, sheet in batch]


def sample_of(sheets: QuerySet[Sheet], characters: int, *, longest: int) -> dict[int, str]:
    """Texts by document id, cut to a length. It is random, but the same each time, so the encoders read it once."""
    rows = sheets.order_by("lot").values_list("document", "document__length")[: characters // 40]
    ids = [id for id, _ in next(in_batches(rows, lambda row: min(row[1], longest), characters), [])]
    return dict(StoredDocument.objects.filter(pk__in=among(ids)).values_list("pk", Left("text", longest)))
