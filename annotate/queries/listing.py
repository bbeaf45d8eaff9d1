"""The document list."""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import merge
from itertools import chain, groupby, islice
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet
from django.db.models.functions import Left

from annotate.models import (
    Assignment,
    DocumentLabel,
    Label,
    Project,
    Rule,
    Sheet,
    SheetLabel,
    StoredDocument,
    StoredSpan,
    Suggestions,
    User,
)
from annotate.queries.documents import load
from annotate.queries.index import Index
from annotate.queries.queue import count_of
from annotate.queries.suggestions import with_suggestions
from extraction.retrieval import postings
from extraction.retrieval.postings import meta_key
from extraction.text.phrases import pattern_of

PAGE_SIZE = 25
# Documents that one page looks through where no index can answer. Rules have to be matched in each.
REACH, REACH_OF_RULES = 20_000, 1_000

_Row = tuple[int, int, int]  # a document, its shared sheet, and that one's revision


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
    looked_through: int = 0  # if it stopped before it was full


def matching(project: Project, filters: Filters, after: int = 0, last: int | None = None) -> Iterator[int]:
    """Ids of documents, in file order."""
    sheets = _filtered(project, filters, has_rules := _asks_rules(project, filters))
    for batch in _batches(project, filters, sheets.filter(document__lte=last) if last else sheets, after):
        if filters.search or filters.meta_key:
            batch = _confirmed(batch, filters)
        # What a sheet has accepted or rejected is no longer a suggestion, and only reading it tells.
        edited = [pk for _, pk, revision in batch if filters.has_suggestions and (revision or has_rules)]
        loaded = with_suggestions(project.pk, load(edited, with_relations=False)) if edited else {}
        yield from (document for document, pk, _ in batch if pk not in loaded or loaded[pk].suggestions)


def _asks_rules(project: Project, filters: Filters) -> bool:
    return filters.has_suggestions and Rule.objects.filter(label__project=project).exists()


def _batches(project: Project, filters: Filters, sheets: QuerySet[Sheet], after: int) -> Iterator[list[_Row]]:
    rows, size = sheets.order_by("document_id").values_list("document", "pk", "revision"), 2 * PAGE_SIZE
    if not filters.search and not filters.meta_key:
        while batch := list(rows.filter(document__gt=after)[:size]):
            yield batch
            after, size = batch[-1][0], 500
        return
    keys, index = [meta_key(filters.meta_key, filters.meta_value)] if filters.meta_key else [], Index(project)
    candidates = index.having(filters.search, keys)
    named = list(project.documents.filter(public_id=filters.search, pk__gt=after).values_list("pk", flat=True))
    ids = (id for id, _ in groupby(merge(named, chain.from_iterable(index.in_order(candidates, after)))))
    while wanted := list(islice(ids, size)):
        yield list(rows.filter(document__in=wanted))
        size = 500


def _confirmed(batch: list[_Row], filters: Filters) -> list[_Row]:
    """The index knows only which words a document has, and not yet the latest documents'."""
    documents = StoredDocument.objects.filter(pk__in=[row[0] for row in batch])
    phrase, wanted, found = pattern_of(filters.search), meta_key(filters.meta_key, filters.meta_value), set()
    for pk, id, meta, text in documents.values_list("pk", "public_id", "meta", "text").iterator(50):
        if (not filters.meta_key or wanted in postings.meta_keys(meta)) and (
            id == filters.search or phrase.search(text)
        ):
            found.add(pk)
    return [row for row in batch if row[0] in found]


def page_of(project: Project, filters: Filters, after: int, user: User) -> Page:
    reach, last = REACH_OF_RULES if _asks_rules(project, filters) else REACH, None
    is_narrowed = filters.search or filters.meta_key or filters.label or filters.person
    if (filters.has_suggestions or filters.is_unassigned) and not is_narrowed:
        ids = project.documents.filter(pk__gt=after).order_by("pk").values_list("pk", flat=True)
        last = edge[0] if len(edge := ids[reach - 1 : reach + 1]) == 2 else None
    found = list(islice(matching(project, filters, after, last), PAGE_SIZE + 1))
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
    return Page(listed, found[PAGE_SIZE - 1]) if len(found) > PAGE_SIZE else Page(listed, last, reach if last else 0)


def meta_keys(project: Project) -> list[str]:
    """Those of the first and the last few documents, to offer as choices."""
    metas = project.documents.values_list("meta", flat=True)
    return sorted({key for order in ("pk", "-pk") for meta in metas.order_by(order)[:20] for key in meta})[:50]


def _filtered(project: Project, filters: Filters, has_rules: bool) -> QuerySet[Sheet]:
    """What few documents have is looked up from its own rows, and not asked of each document."""
    sheets: QuerySet[Sheet] = project.sheets.shared()
    of_document = {"document": OuterRef("document")}
    if filters.state:
        sheets = sheets.filter(state=filters.state)
    if label := filters.label:
        uses: QuerySet[Any] = StoredSpan.objects.filter(label=label) if isinstance(label, Label) else label.uses.all()
        sheets = sheets.filter(document__in=uses.filter(sheet__annotator=None).values("sheet__document"))
    if person := filters.person:
        worked_on = project.sheets.worked_on().filter(
            Q(finished_by=person) | Exists(StoredSpan.objects.filter(author=person, sheet=OuterRef("pk")))
        )
        others = project.assignments.filter(user=person), project.sheets.filter(annotator=person)
        sheets = sheets.filter(
            document__in=worked_on.values("document").union(*(own.values("document") for own in others))
        )
    if filters.is_unassigned:
        sheets = sheets.exclude(Exists(Assignment.objects.filter(**of_document)))
    if filters.has_suggestions:
        sheets = sheets.exclude(state=Sheet.State.DONE)
        sheets = (
            sheets if has_rules else sheets.filter(Exists(Suggestions.objects.filter(is_empty=False, **of_document)))
        )
    return sheets
