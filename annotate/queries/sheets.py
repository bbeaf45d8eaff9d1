"""The document list, and the order of work."""

from typing import NamedTuple

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Left

from annotate.models import Project, Sheet, StoredSpan

PAGE_SIZE = 25


class Page(NamedTuple):
    sheets: list[Sheet]
    next_after: int | None


def state_counts(project: Project) -> dict[str, int]:
    counts = dict(project.sheets.shared().values_list("state").annotate(count=Count("*")))
    return {"all": sum(counts.values())} | dict.fromkeys(Sheet.State.values, 0) | counts


def page_of(project: Project, *, state: str, search: str, after: int) -> Page:
    sheets: QuerySet[Sheet] = project.sheets.shared().filter(document__gt=after).order_by("document_id")
    if state:
        sheets = sheets.filter(state=state)
    if search:
        sheets = sheets.filter(Q(document__text__icontains=search) | Q(document__public_id=search))
    spans = StoredSpan.objects.filter(sheet=OuterRef("pk")).values("sheet").annotate(count=Count("*")).values("count")
    described = sheets.annotate(opening=Left("document__text", 220), span_count=Subquery(spans))
    found: list[Sheet] = list(described.select_related("document").defer("document__text")[: PAGE_SIZE + 1])
    return Page(found[:PAGE_SIZE], found[PAGE_SIZE - 1].document_id if len(found) > PAGE_SIZE else None)


def next_open(project: Project, after: int) -> Sheet | None:
    """In file order, and then from the top."""
    waiting = project.sheets.shared().filter(state=Sheet.State.OPEN).order_by("document_id")
    return waiting.filter(document__gt=after).first() or waiting.first()


def previous(sheet: Sheet) -> Sheet | None:
    return sheet.project.sheets.shared().filter(document__lt=sheet.document_id).order_by("document_id").last()
