"""Stored sheets as Documents. Labels, relation types and roles are named by their ids; Names spells them out."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from io import BytesIO
from itertools import groupby, starmap
from operator import itemgetter
from typing import Any

from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet, TextField
from django.db.models.expressions import RawSQL
from django.db.models.functions import Cast, Left

from annotate.models import (
    Argument,
    Project,
    Rejection,
    Rule,
    Sheet,
    SheetLabel,
    StoredDocument,
    StoredSpan,
    Suggestions,
)
from annotate.queries.labels import heirs, with_current_labels
from extraction.batches import in_batches
from extraction.document import Comment, Document, Reason, Relation, Span
from extraction.overlaps import is_corrected, left_open, longest_first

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


def open_to_suggestions(project: Project, sheet_ids: Iterable[int]) -> set[int]:
    """Those of these shared sheets whose suggestions the project's reader may see."""
    kinds = [is_blind for is_blind in (False, True) if project.can_curate or project.suggests(when_blind=is_blind)]
    return set(Sheet.objects.filter(pk__in=among(sheet_ids), is_blind__in=kinds).values_list("pk", flat=True))


def with_suggestions(project_id: int, documents: dict[int, Document]) -> dict[int, Document]:
    """Adds the suggestions that each sheet leaves open. Imported ones go first, then rules', then the tagger's."""
    labels = heirs(project_id)
    rows = Suggestions.objects.filter(document__sheets__in=list(documents)).order_by("source")
    documents = dict(documents)
    for pk, sheet, packed, has_opinion in rows.values_list(
        "pk", "document__sheets", "spans", ExpressionWrapper(Q(opinion__isnull=False), BooleanField())
    ):
        spans = [
            Span(start, end, str(id), chance, reason=why[0] if why else Reason.IMPORTED)
            for start, end, id, chance, *why in packed
        ]
        document = documents[sheet]
        if has_opinion and document.state != "done" and is_corrected(document, spans):
            spans = _decoded_again(pk, document, spans)
        spans = with_current_labels(spans, labels)
        documents[sheet] = _offering(document, spans)
    if documents and Rule.objects.filter(label__project=project_id).exists():
        from annotate.queries import rules  # here, as most commands should not wait for numba

        found = rules.suggestions(project_id, list(documents.values()), labels)
        documents = {sheet: _overruled(documents[sheet], spans) for sheet, spans in zip(documents, found, strict=True)}
    return documents


def _offering(document: Document, spans: Iterable[Span]) -> Document:
    offered = sorted([*document.suggestions, *left_open(document, spans)], key=lambda span: span.place)
    return replace(document, suggestions=tuple(offered))


def _overruled(document: Document, by_rules: list[Span]) -> Document:
    """Where the tagger agrees with a rule, its own probability stands."""
    guessed = {span.place: span for span in document.suggestions if span.reason != Reason.IMPORTED}
    imported = replace(
        document, suggestions=tuple(own for own in document.suggestions if own.reason == Reason.IMPORTED)
    )
    ruled = longest_first([guessed.get(span.place, span) for span in left_open(imported, by_rules)])
    return _offering(_offering(imported, ruled), guessed.values())


def _decoded_again(row: int, document: Document, suggestions: list[Span]) -> list[Span]:
    # Here, as most commands should not wait for numba.
    from extraction.tagging import model_file
    from extraction.tagging.opinion import Opinion

    if stored := Suggestions.objects.filter(pk=row).values_list("opinion", flat=True).first():
        return model_file.load(BytesIO(stored), Opinion).corrected(document, suggestions)
    return suggestions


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


def as_shown(sheet: Sheet) -> Document:
    """What a person who opens it sees: with suggestions, unless the project hides them there."""
    loaded = load([sheet.pk])
    if sheet.project.suggests(when_blind=sheet.is_private):
        loaded = with_suggestions(sheet.project_id, loaded)
    return loaded[sheet.pk]
