"""Undo and redo. Each is a change of its own, made by playing an earlier one backwards."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any
from uuid import UUID

from django.apps import apps
from django.db import IntegrityError, transaction
from django.db.models import Model

from annotate.actions import jobs
from annotate.actions.editing import Edit, Signature, edit_sheets
from annotate.actions.history import Entry, record
from annotate.actions.writing import announce, in_turns, locked
from annotate.models import Change, ChangePart, Event, Project, Rank, Sheet, User
from annotate.queries import history
from annotate.queries.sheets import sheet_shown
from extraction.errors import InputError

Step = dict[str, Any]


class _Overtaken(Exception):
    """Later work rests on what would be reverted."""


def step_back(signature: Signature, *, redo: bool) -> str:
    """Undo the person's last change to this document, or redo their last undo. Returns what happened."""
    project, document_id, by, edit_id, _ = signature
    if signature.is_repeat():
        return ""
    change = history.last_change(sheet_shown(project, document_id, by), by, project.rank, to_redo=redo)
    return (
        revert(project, change, by=by, edit_id=edit_id) if change else f"Nothing to {'redo' if redo else 'undo'} here."
    )


def revert(project: Project, change: Change, *, by: User, edit_id: UUID | None = None) -> str:
    """A sheet where later work rests on the change is left alone. If it is broken off, it can be run again."""
    if not history.may_revert(project, change, by):
        raise InputError("That change cannot be undone by you, or has been undone already.")
    direction = Change.Direction.REDO if change.direction == Change.Direction.UNDO else Change.Direction.UNDO
    reverse = Change(
        project=project,
        author=by,
        action=change.action,
        direction=direction,
        undo_rank=change.undo_rank,
        edit_id=edit_id,
    )
    left_alone = 0

    def write(part_ids: list[int]) -> None:
        nonlocal left_alone
        if reverse.pk is None:
            if edit_id and project.changes.filter(edit_id=edit_id).exists():
                raise InputError("This was sent twice.")
            reverse.save()
        parts = ChangePart.objects.filter(pk__in=part_ids).select_related("sheet").order_by("-pk")
        for is_of_project, group in groupby(parts, key=lambda part: part.sheet is None):
            if is_of_project:
                for part in group:
                    _revert_project_part(reverse, part)
            else:
                left_alone += _revert_sheet_parts(reverse, list(group))

    part_ids = list(change.parts.order_by("-pk").values_list("pk", flat=True))
    list(in_turns(project, part_ids, write))
    with locked(project):
        Change.objects.filter(pk=change.pk).update(is_reverted=True)
        announce(project, Event.Topic.SHEETS)
    return _outcome(reverse, left_alone, len(part_ids))


def _revert_sheet_parts(reverse: Change, parts: list[ChangePart]) -> int:
    """Returns how many had to be left alone."""
    waiting, overtaken = iter(parts), []

    def revert_sheet(edit: Edit) -> None:
        try:
            with transaction.atomic():
                _play_backwards(edit, next(waiting).steps)
                if Sheet.objects.filter(pk=edit.sheet.pk, is_blind=True, spans__isnull=False).exists():
                    raise _Overtaken  # a merged sheet that has been added to since
        except (_Overtaken, IntegrityError):
            edit.steps.clear()
            overtaken.append(edit.sheet)

    edit_sheets(reverse, [part.sheet for part in parts if part.sheet], revert_sheet)
    # A part with no steps only says where the change was asked for, and Redo must work there too.
    ChangePart.objects.bulk_create(
        ChangePart(change=reverse, sheet=part.sheet, steps=[]) for part in parts if not part.steps
    )
    return len(overtaken)


def _revert_project_part(reverse: Change, part: ChangePart) -> None:
    entry = Entry(reverse.author)
    try:
        _play_backwards(entry, part.steps)
    except (_Overtaken, IntegrityError):
        raise InputError(f"“{reverse.action}” cannot be taken back, as later changes rest on it.") from None
    record(reverse, entry)
    announce(reverse.project, Event.Topic.DOCUMENTS)
    if reverse.undo_rank == Rank.CURATOR and any(step["table"] == "label" for step in part.steps):
        jobs.request(reverse.project, "refit")


def _outcome(reverse: Change, left_alone: int, parts: int) -> str:
    verb = "Redone" if reverse.direction == Change.Direction.REDO else "Undone"
    if left_alone == parts:
        return f"“{reverse.action}” was left alone, as later changes rest on it."
    but = f" Documents left alone, as they have changed since: {left_alone:,}." if left_alone else ""
    return f"{verb}: {reverse.action[0].lower()}{reverse.action[1:]}.{but}"


def _play_backwards(entry: Entry, steps: Sequence[Step]) -> None:
    """A row that is already as it should be is passed over. Steps of one kind go together, for speed."""
    for (name, *_), group in groupby(
        reversed(steps), lambda step: (step["table"], not step["before"], not step["after"])
    ):
        table, alike = apps.get_model("annotate", name), list(group)
        rows, created, deleted = table.objects.in_bulk([step["id"] for step in alike]), [], []
        _check_parents(table, [step["before"] for step in alike if step["before"]])
        for step in alike:
            row, before, after = rows.get(step["id"]), _decoded(table, step["before"]), _decoded(table, step["after"])
            if _is(row, before):
                continue
            if not _is(row, after):
                raise _Overtaken
            if before is None:
                deleted.append(row)
            elif after is None:
                created.append(table(pk=step["id"], **before))
            else:
                entry.update(row, **before)
        entry.delete(deleted)
        entry.create_all(created)


def _decoded(table: Any, values: Step | None) -> Step | None:
    return values and {name: table._meta.get_field(name).to_python(value) for name, value in values.items()}


def _is(row: Model | None, values: Step | None) -> bool:
    if row is None or values is None:
        return row is None and values is None
    return all(getattr(row, name) == value for name, value in values.items())


def _check_parents(table: Any, rows: list[Step]) -> None:
    """The database checks foreign keys only when it commits, too late to spare the other sheets."""
    for field in table._meta.concrete_fields:
        if field.is_relation and field.related_model is not User:
            wanted = {row.get(field.attname) for row in rows} - {None}
            if wanted and field.related_model.objects.filter(pk__in=wanted).count() < len(wanted):
                raise _Overtaken
