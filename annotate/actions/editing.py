"""What every edit of a sheet needs: a revision, history, an event and a pending retrain."""

from collections.abc import Callable, Iterable, Sequence
from typing import Concatenate, NamedTuple, ParamSpec
from uuid import UUID

from annotate.actions import jobs
from annotate.actions.history import Entry
from annotate.actions.queue import claim
from annotate.actions.writing import announce, in_turns, locked, next_revision, recount
from annotate.models import Change, ChangePart, Event, Label, Project, Rank, Sheet, User
from annotate.queries.sheets import sheet_shown

Arguments = ParamSpec("Arguments")

_RELATION_TABLES = {"storedrelation", "relationrejection"}


class Signature(NamedTuple):
    """Who edits which document."""

    project: Project
    document_id: int
    by: User
    edit_id: UUID | None = None
    is_private: bool = False  # it was made blind, so it is for their own sheet even if that has been merged since

    def change(self, action: str) -> Change:
        return Change(
            project=self.project, author=self.by, action=action, edit_id=self.edit_id, undo_rank=Rank.ANNOTATOR
        )

    def is_repeat(self) -> bool:
        return self.edit_id is not None and Change.objects.filter(project=self.project, edit_id=self.edit_id).exists()


class Mark(NamedTuple):
    """A place on a sheet. Edits name spans by this, so they can be made before the server has answered."""

    start: int
    end: int
    label: Label

    def packed(self) -> list[int]:
        return [self.start, self.end, self.label.pk]


class Edit(Entry):
    def __init__(self, sheet: Sheet, by: User | None) -> None:
        super().__init__(by)
        self.sheet = sheet


def sheet_to_edit(signature: Signature) -> Sheet:
    """In a blind document that is the person's own, made if need be. Call this under the project's lock."""
    project, document_id, by, _, is_private = signature
    sheet = sheet_shown(project, document_id, by)
    was_merged = is_private and not sheet.is_private and project.sheets.filter(document=document_id).count() > 1
    if sheet.is_blind or was_merged:
        sheet, _ = project.sheets.get_or_create(document_id=document_id, annotator=by)
    return sheet


def sheet_action(
    action: str,
) -> Callable[[Callable[Concatenate[Edit, Arguments], None]], Callable[Concatenate[Signature, Arguments], None]]:
    """Callers pass a Signature in place of the Edit. An edit whose id has been seen does nothing."""

    def decorate(
        operation: Callable[Concatenate[Edit, Arguments], None],
    ) -> Callable[Concatenate[Signature, Arguments], None]:
        def run(signature: Signature, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
            with locked(signature.project):
                if signature.is_repeat():
                    return
                change, sheet = signature.change(action), sheet_to_edit(signature)
                if signature.edit_id:
                    change.save()  # even if it changes nothing now, a late repeat must not
                edit_sheets(change, [sheet], lambda edit: operation(edit, *args, **kwargs))
                claim(signature.project, signature.document_id, signature.by)

        return run

    return decorate


def edit_sheets(change: Change, sheets: Iterable[Sheet], operation: Callable[[Edit], None]) -> int:
    """Returns how many sheets it changed. Call this under the project's lock, with sheets read under it."""
    project, edits = change.project, [Edit(sheet, change.author) for sheet in sheets]
    for edit in edits:
        operation(edit)
    if not (edits := [edit for edit in edits if edit.steps]):
        return 0
    if change.pk is None:
        change.save()
    ChangePart.objects.bulk_create(ChangePart(change=change, sheet=edit.sheet, steps=edit.steps) for edit in edits)
    Sheet.objects.filter(pk__in=[edit.sheet.pk for edit in edits]).update(revision=next_revision(project))
    if shared := [edit for edit in edits if edit.sheet.annotator_id is None]:
        steps = [
            step for edit in shared for step in edit.steps if step["table"] == "sheet" and "state" in step["after"]
        ]
        recount(project, **{side: [step[side]["state"] for step in steps] for side in ("before", "after")})
        jobs.request(project, "retrain")
        if any(step["table"] in _RELATION_TABLES for edit in shared for step in edit.steps):
            jobs.request_bootstrap(project)
    announce(project, Event.Topic.SHEETS)
    return len(edits)


def edit_many(change: Change, sheet_ids: Sequence[int], operation: Callable[[Edit], None]) -> int:
    """One change, committed in short turns so that other people can go on working."""
    changed = 0

    def write(batch: list[int]) -> None:
        nonlocal changed
        changed += edit_sheets(change, change.project.sheets.filter(pk__in=batch).order_by("pk"), operation)

    list(in_turns(change.project, sheet_ids, write))
    return changed
