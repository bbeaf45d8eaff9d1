"""Annotators' own sheets, as curators compare them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from annotate.models import Project, Sheet, User
from annotate.queries.documents import in_chunks, load
from annotate.queries.queue import count_of
from extraction.document import Document
from extraction.errors import InputError
from extraction.merging import Comparison
from extraction.scoring.agreement import Agreement


class Case(NamedTuple):
    shared: Sheet
    comparison: Comparison
    fingerprint: str  # changes whenever one of the compared sheets does


def _finished() -> QuerySet[Sheet]:
    return Sheet.objects.filter(annotator__isnull=False, state=Sheet.State.DONE)


def ready(project: Project, curator: User) -> QuerySet[Sheet]:
    """Shared sheets of documents that enough people have finished, and that the curator is not still working on."""
    of_document = {"document": OuterRef("document")}
    unfinished = Sheet.objects.filter(annotator=curator, state=Sheet.State.OPEN, **of_document)
    sheets = project.sheets.shared().filter(is_blind=True).alias(finished=count_of(_finished().filter(**of_document)))
    return sheets.filter(finished__gte=project.blind_annotators).exclude(Exists(unfinished)).order_by("document_id")


def case_of(project: Project, document_id: int, curator: User) -> Case:
    if not (shared := ready(project, curator).filter(document=document_id).first()):
        raise InputError("This document is not waiting for adjudication.")
    return compare(project, shared)


def compare(project: Project, shared: Sheet) -> Case:
    """For a sheet that is `ready`."""
    sheets = list(_finished().filter(document=shared.document_id).select_related("annotator").order_by("pk"))
    loaded = load([sheet.pk for sheet in sheets])
    symmetric = _symmetric(project)
    comparison = Comparison.of({str(sheet.annotator): loaded[sheet.pk] for sheet in sheets}, symmetric)
    return Case(shared, comparison, "-".join(f"{sheet.pk}.{sheet.revision}" for sheet in sheets))


def agreement(project: Project) -> Agreement:
    result = Agreement(_symmetric(project))
    for sheets in _compared(project):
        result.add(sheets)
    return result


def _compared(project: Project) -> Iterator[dict[str, Document]]:
    """Only documents that no one can be steered on any more: merged, or finished by enough people."""
    finished = count_of(_finished().filter(document=OuterRef("document")))
    shared = project.sheets.shared().filter(document__in=_finished().filter(project=project).values("document"))
    shared = (
        shared.alias(finished=finished)
        .filter(finished__gte=2)
        .exclude(is_blind=True, finished__lt=project.blind_annotators)
    )
    for sheet_ids in in_chunks(shared):
        documents = Sheet.objects.filter(pk__in=sheet_ids).values("document")
        rows = list(_finished().filter(document__in=documents).values_list("pk", "document", "annotator__username"))
        loaded, by_document = load([pk for pk, _, _ in rows]), defaultdict[int, dict[str, Document]](dict)
        for pk, document, username in rows:
            by_document[document][str(username)] = loaded[pk]
        yield from by_document.values()


def _symmetric(project: Project) -> frozenset[str]:
    return frozenset(map(str, project.relation_types.filter(is_symmetric=True).values_list("pk", flat=True)))
