"""Stored sheets as Documents. Labels, relation types and roles are named by their ids; Names spells them out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, starmap
from operator import itemgetter
from typing import Any

from django.db.models import QuerySet

from annotate.models import Argument, Label, Rejection, Sheet, SheetLabel, StoredSpan, Suggestions
from extraction.batches import in_batches
from extraction.document import Comment, Document, Relation, Span
from extraction.overlaps import clear_of

_PAGE = 500
_SHEET = (
    "pk",
    "state",
    "complete_labels",
    "complete_relations",
    "document__public_id",
    "document__meta",
    "document__text",
    "comments",
)


def load(sheet_ids: Sequence[int], *, with_relations: bool = True) -> dict[int, Document]:
    """By sheet id, in the order given, with people's annotations only."""
    # States are read first: a sheet that is finished meanwhile must not look done with some of its spans missing.
    sheets = {row[0]: row[1:] for row in Sheet.objects.filter(pk__in=sheet_ids).values_list(*_SHEET)}
    spans: dict[int, list[Span]] = defaultdict(list)
    positions: dict[int, int] = {}
    columns = ("pk", "sheet", "start", "end", "label", "fragments", "attributes", "note")
    rows = StoredSpan.objects.filter(sheet__in=sheet_ids).order_by("sheet", "start", "end", "label_id", "twin")
    for pk, sheet, start, end, label, fragments, attributes, note in rows.values_list(*columns):
        positions[pk], span = len(spans[sheet]), Span(start, end, str(label))
        if fragments or attributes or note:
            span = span._replace(fragments=tuple(map(tuple, fragments or ())), attributes=attributes or {}, note=note)
        spans[sheet].append(span)
    rejected = defaultdict(list)
    for sheet, start, end, label in (
        Rejection.objects.filter(sheet__in=sheet_ids).order_by("pk").values_list(*columns[1:5])
    ):
        rejected[sheet].append(Span(start, end, str(label)))
    document_labels = defaultdict(set)
    for sheet, label in SheetLabel.objects.filter(sheet__in=sheet_ids).values_list("sheet", "label"):
        document_labels[sheet].add(str(label))
    relations = _relations(sheet_ids, positions) if with_relations else {}

    def document(
        sheet: int, state: Any, labels: list[int], types: list[int], id: str, meta: Any, text: str, comments: Any
    ) -> Document:
        return Document(
            text,
            id,
            meta,
            spans=tuple(spans[sheet]),
            relations=tuple(relations.get(sheet, ())),
            rejected=tuple(rejected[sheet]),
            state=state,
            comments=tuple(starmap(Comment, comments)),
            document_labels=frozenset(document_labels[sheet]),
            complete_labels=frozenset(map(str, labels)),
            complete_relations=frozenset(map(str, types)),
        )

    return {sheet: document(sheet, *sheets[sheet]) for sheet in sheet_ids if sheet in sheets}


def _relations(sheet_ids: Sequence[int], positions: dict[int, int]) -> dict[int, list[Relation]]:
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


def with_suggestions(project_id: int, documents: dict[int, Document]) -> dict[int, Document]:
    """Adds the suggestions that each sheet leaves open. Imported ones go before the tagger's."""
    labels = set(Label.objects.filter(project=project_id).values_list("pk", flat=True))
    rows = Suggestions.objects.filter(document__sheets__in=list(documents)).order_by("source")
    documents = dict(documents)
    for sheet, packed in rows.values_list("document__sheets", "spans"):
        spans = (Span(start, end, str(label), chance) for start, end, label, chance in packed if label in labels)
        document = documents[sheet]
        documents[sheet] = replace(
            document,
            suggestions=tuple(
                sorted([*document.suggestions, *_left_open(document, spans)], key=lambda span: span.place)
            ),
        )
    return documents


def _left_open(document: Document, suggestions: Iterable[Span]) -> list[Span]:
    rejected = {span.place for span in document.rejected}
    unjudged = (span for span in suggestions if span.place not in rejected and not document.is_complete_for(span.label))
    return clear_of(document.spans + document.suggestions, unjudged)


def in_chunks(sheets: QuerySet[Sheet], characters: int = 400_000) -> Iterator[list[int]]:
    """Sheet ids in the order of their documents, a bounded amount of text at a time."""
    after = 0
    ordered = sheets.order_by("document_id").values_list("document", "pk", "document__length")
    while page := list(ordered.filter(document__gt=after)[:_PAGE]):
        after = page[-1][0]
        for batch in in_batches(page, lambda row: row[2], characters):
            yield [sheet for _, sheet, _ in batch]


def as_shown(sheet: Sheet) -> Document:
    """What a person who opens it sees: with suggestions, unless the project hides them there."""
    loaded = load([sheet.pk])
    if sheet.project.suggests(when_blind=sheet.is_private):
        loaded = with_suggestions(sheet.project_id, loaded)
    return loaded[sheet.pk]
