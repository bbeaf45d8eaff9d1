"""What every edit of a sheet needs: a revision, history, an event and a pending retrain."""

from collections.abc import Callable
from datetime import timedelta
from typing import Concatenate, NamedTuple, ParamSpec
from uuid import UUID

from django.utils import timezone

from annotate.actions import jobs
from annotate.actions.writing import Entry, announce, locked, next_revision
from annotate.models import Change, Event, Label, Opening, Sheet, Suggestions, User

Arguments = ParamSpec("Arguments")


class Signature(NamedTuple):
    by: User
    edit_id: UUID | None = None


class Mark(NamedTuple):
    """A place on a sheet. Edits name spans by this, so they can be made before the server has answered."""

    start: int
    end: int
    label: Label

    def packed(self) -> list[int]:
        return [self.start, self.end, self.label.pk]


class Edit(Entry):
    def __init__(self, sheet: Sheet, by: User) -> None:
        super().__init__(by)
        self.sheet = sheet


def sheet_action(
    operation: Callable[Concatenate[Edit, Arguments], None],
) -> Callable[Concatenate[Sheet, Signature, Arguments], None]:
    """Callers pass a sheet and a signature in place of the Edit. An edit whose id has been seen does nothing."""

    def action(sheet: Sheet, signature: Signature, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        project, (by, edit_id) = sheet.project, signature
        with locked(project):
            if edit_id and project.changes.filter(edit_id=edit_id).exists():
                return
            sheet.refresh_from_db(fields=["state", "complete_labels", "complete_relations", "revision"])
            edit = Edit(sheet, by)
            operation(edit, *args, **kwargs)
            if edit.steps or edit_id:
                name = operation.__name__.replace("_", " ")
                Change.objects.create(
                    project=project, sheet=sheet, author=by, action=name, edit_id=edit_id, steps=edit.steps
                )
            if edit.steps:
                sheet.revision = next_revision(project)
                sheet.save(update_fields=["revision"])
                _note_opening(sheet)
                jobs.request(project, "retrain")
                announce(project, Event.Topic.SHEETS)

    return action


def open_document(sheet: Sheet) -> None:
    """Ask for fresh suggestions. This changes no one's work, and mostly writes nothing."""
    project = sheet.project
    latest = project.versions.values_list("pk", flat=True).last()
    tagged = Suggestions.objects.filter(document=sheet.document_id, source=Suggestions.Source.TAGGER)
    is_stale = latest is not None and not tagged.filter(version=latest).exists()
    lately = timezone.now() - timedelta(minutes=1)
    if is_stale or not Opening.objects.filter(document=sheet.document_id, at__gt=lately).exists():
        with locked(project):
            _note_opening(sheet)
            if is_stale:
                jobs.request(project, "suggest")


def _note_opening(sheet: Sheet) -> None:
    opening = Opening(document_id=sheet.document_id, project=sheet.project, at=timezone.now())
    Opening.objects.bulk_create([opening], update_conflicts=True, unique_fields=["document"], update_fields=["at"])
