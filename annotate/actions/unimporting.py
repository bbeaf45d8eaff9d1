"""Undoing an import. Its rows point at its entry in the history, which holds no copy of them, so there is no redo."""

from functools import partial
from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotate.actions import jobs
from annotate.actions.history import Entry
from annotate.actions.schema_import import remove_unused_schema
from annotate.actions.writing import announce, in_turns, locked, next_revision, recount
from annotate.models import (
    Change,
    ChangePart,
    Event,
    Rejection,
    RelationRejection,
    Sheet,
    SheetLabel,
    StoredDocument,
    StoredRelation,
    StoredSpan,
    User,
)
from annotate.models.meanings import MEANINGS
from extraction.errors import InputError


def take_back(change: Change, *, by: User) -> str:
    """Deletes the documents that it added and clears those that it filled, unless they have been worked on since."""
    project, of_document = change.project, {"document": OuterRef("pk")}
    if project.jobs.unfinished().filter(kind="import").exists():
        raise InputError("Wait until the imports that are under way have finished.")
    touched = project.documents.filter(Q(added_by=change) | Q(pk__in=change.imported_sheets.values("document")))
    edited = Exists(ChangePart.objects.filter(sheet__document=OuterRef("pk")))
    untouched = touched.exclude(edited).exclude(Exists(Sheet.objects.filter(imported_by__gt=change.pk, **of_document)))
    total = touched.count()

    def undo(ids: list[int]) -> None:
        documents = untouched.filter(pk__in=ids)
        states = project.sheets.shared().filter(document__in=list(documents.values_list("pk", flat=True)))
        before = list(states.values_list("state", flat=True))
        _clear(change, list(documents.exclude(added_by=change).values_list("pk", flat=True)))
        _delete(documents.filter(added_by=change))
        recount(project, before=before, after=states.values_list("state", flat=True))

    list(in_turns(project, list(untouched.values_list("pk", flat=True)), undo))
    with locked(project):
        kept, entry = touched.count(), Entry(by)
        if not kept:
            remove_unused_schema(change, entry)
        reverse = Change.objects.create(
            project=project, author=by, action=Change.IMPORT, direction=Change.Direction.UNDO
        )
        ChangePart.objects.create(change=reverse, steps=entry.steps)
        Change.objects.filter(pk=change.pk).update(is_reverted=True)
        next_revision(project)
        jobs.request_now(project, "refit")
        announce(project, Event.Topic.DOCUMENTS)
    but = f" Left alone, as they have been worked on since: {kept:,}." if kept else ""
    return f"The import is undone. Documents: {total - kept:,}.{but}"


def _delete(documents: QuerySet[StoredDocument]) -> None:
    originals = set(documents.exclude(source="").values_list("source", flat=True))
    documents.only("pk").delete()
    for name in originals.difference(
        StoredDocument.objects.filter(source__in=originals).values_list("source", flat=True)
    ):
        transaction.on_commit(partial(default_storage.delete, name))


def _clear(change: Change, document_ids: list[int]) -> None:
    sheets = Sheet.objects.filter(document__in=document_ids)
    for table in StoredRelation, StoredSpan, Rejection, RelationRejection, SheetLabel, *MEANINGS:
        table.objects.filter(sheet__in=sheets).delete()
    sheets.exclude(annotator=None).delete()
    untouched: dict[str, Any] = {
        "complete_labels": [],
        "complete_relations": [],
        "finished_by": None,
        "imported_by": None,
    }
    sheets.update(state=Sheet.State.OPEN, is_blind=change.project.blind_lots, revision=0, **untouched)
