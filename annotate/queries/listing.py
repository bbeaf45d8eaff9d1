"""The document list."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet
from django.db.models.functions import Left

from annotate.models import Assignment, DocumentLabel, Label, Project, Sheet, SheetLabel, StoredSpan, Suggestions, User
from annotate.queries.documents import load, with_suggestions
from annotate.queries.queue import count_of
from extraction.document import normalised

PAGE_SIZE = 25


@dataclass(frozen=True)
class Filters:
    """They look at shared sheets only, so they tell nothing of what is on an annotator's own."""

    state: str = ""
    search: str = ""
    label: Label | DocumentLabel | None = None
    person: User | None = None
    is_unassigned: bool = False
    meta_key: str = ""
    meta_value: str = ""
    has_suggestions: bool = False


class Page(NamedTuple):
    sheets: list[Sheet]
    next_after: int | None


def matching(project: Project, filters: Filters, after: int = 0) -> Iterator[int]:
    """Ids of documents, in file order."""
    rows = _filtered(project, filters).order_by("document_id").values_list("document", "pk", "revision")
    size = 2 * PAGE_SIZE
    while batch := list(rows.filter(document__gt=after)[:size]):
        is_last, after = len(batch) < size, batch[-1][0]
        if filters.meta_key:
            metas = dict(project.documents.filter(pk__in=[row[0] for row in batch]).values_list("pk", "meta"))
            batch = [row for row in batch if _has_meta(metas[row[0]], filters.meta_key, filters.meta_value)]
        # What a sheet has accepted or rejected is no longer a suggestion, and only reading it tells.
        edited = [pk for _, pk, revision in batch if revision and filters.has_suggestions]
        loaded = with_suggestions(project.pk, load(edited, with_relations=False)) if edited else {}
        yield from (document for document, pk, _ in batch if pk not in loaded or loaded[pk].suggestions)
        if is_last:
            return
        size = 500


def _has_meta(meta: dict[str, Any], key: str, value: str) -> bool:
    """In any letter case, and among a list's items. The two databases do not agree on how to ask that of JSON."""
    found = [own for name, own in meta.items() if normalised(name) == normalised(key) and own is not None]
    items = (item for own in found for item in (own if isinstance(own, list) else [own]))
    return any(not value or normalised(str(item)) == normalised(value) for item in items)


def page_of(project: Project, filters: Filters, after: int, user: User) -> Page:
    found = list(islice(matching(project, filters, after), PAGE_SIZE + 1))
    own_sheets = Sheet.objects.filter(document=OuterRef("document"), annotator__isnull=False, state=Sheet.State.DONE)
    sheets = project.sheets.shared().filter(document__in=found[:PAGE_SIZE]).order_by("document_id")
    described = sheets.annotate(
        opening=Left("document__text", 220),
        span_count=count_of(StoredSpan.objects.filter(sheet=OuterRef("pk"))),
        finished_count=count_of(own_sheets),
        is_finished_by_user=Exists(own_sheets.filter(annotator=user)),
    ).prefetch_related(
        Prefetch("document_labels", SheetLabel.objects.select_related("label")),
        Prefetch("document__assignments", Assignment.objects.select_related("user")),
    )
    listed: list[Sheet] = list(described.select_related("document").defer("document__text", "document__elements"))
    return Page(listed, found[PAGE_SIZE - 1] if len(found) > PAGE_SIZE else None)


def meta_keys(project: Project) -> list[str]:
    """Those of the first and the last few documents, to offer as choices."""
    metas = project.documents.values_list("meta", flat=True)
    return sorted({key for order in ("pk", "-pk") for meta in metas.order_by(order)[:20] for key in meta})[:50]


def _filtered(project: Project, filters: Filters) -> QuerySet[Sheet]:
    sheets: QuerySet[Sheet] = project.sheets.shared()
    of_sheet, of_document = {"sheet": OuterRef("pk")}, {"document": OuterRef("document")}
    if filters.state:
        sheets = sheets.filter(state=filters.state)
    if filters.search:
        sheets = sheets.filter(Q(document__text__icontains=filters.search) | Q(document__public_id=filters.search))
    if isinstance(filters.label, Label):
        sheets = sheets.filter(Exists(StoredSpan.objects.filter(label=filters.label, **of_sheet)))
    elif filters.label:
        sheets = sheets.filter(Exists(SheetLabel.objects.filter(label=filters.label, **of_sheet)))
    if person := filters.person:
        sheets = sheets.filter(
            Q(finished_by=person)
            | Exists(StoredSpan.objects.filter(author=person, **of_sheet))
            | Exists(Assignment.objects.filter(user=person, **of_document))
            | Exists(Sheet.objects.filter(annotator=person, **of_document))
        )
    if filters.is_unassigned:
        sheets = sheets.exclude(Exists(Assignment.objects.filter(**of_document)))
    if filters.has_suggestions:
        sheets = sheets.filter(Exists(Suggestions.objects.filter(is_empty=False, **of_document))).exclude(
            state=Sheet.State.DONE
        )
    return sheets
