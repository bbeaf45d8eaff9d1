"""Undo and redo. Each is a change of its own, made by playing an earlier one backwards."""

from itertools import groupby
from uuid import UUID

from django.db import IntegrityError, transaction
from django.db.models import Count

from annotate.actions import jobs
from annotate.actions.dictionaries import terms_changed
from annotate.actions.editing import Edit, Signature, edit_sheets
from annotate.actions.facts import pool_verdicts
from annotate.actions.history import Entry, record
from annotate.actions.playback import Overtaken, play_backwards
from annotate.actions.unimporting import take_back
from annotate.actions.writing import announce, in_turns, locked
from annotate.models import Change, ChangePart, DocumentLabel, Event, Label, Project, Rank, Sheet, User
from annotate.queries import history
from annotate.queries.labels import sheets_using
from annotate.queries.relations import surplus_relations
from annotate.queries.sheets import sheet_shown
from extraction.errors import InputError


def step_back(signature: Signature, *, redo: bool) -> str:
    """Undo the person's last change to this document, or redo their last undo. Returns what happened."""
    project, document_id, by, edit_id, is_private = signature
    with locked(project):
        if signature.is_repeat():
            return ""
        sheet = sheet_shown(project, document_id, by)
        change = history.last_change(sheet, by, project.rank, to_redo=redo)
        if change is None or (is_private and not sheet.is_private):
            signature.change("Nothing").save()  # a late repeat must find nothing to do either
            return f"Nothing to {'redo' if redo else 'undo'} here."
    return revert(project, change, by=by, edit_id=edit_id)


def revert(project: Project, change: Change, *, by: User, edit_id: UUID | None = None) -> str:
    """A sheet where later work rests on the change is left alone. If it is broken off, it can be run again."""
    if not history.may_revert(project, change, by):
        raise InputError("That change cannot be undone by you, or has been undone already.")
    if change.action == Change.IMPORT:
        return take_back(change, by=by)
    _check_labels_can_go(project, change)
    direction = Change.Direction.REDO if change.direction == Change.Direction.UNDO else Change.Direction.UNDO
    reverse = Change(
        project=project,
        author=by,
        action=change.action,
        direction=direction,
        undo_rank=change.undo_rank,
        edit_id=edit_id,
    )
    left_alone, tables = 0, set[str]()

    def write(part_ids: list[int]) -> None:
        nonlocal left_alone
        if reverse.pk is None:
            if edit_id and project.changes.filter(edit_id=edit_id).exists():
                raise InputError("This was sent twice.")
            reverse.save()
        parts = ChangePart.objects.filter(pk__in=part_ids).select_related("sheet").order_by("-pk")
        tables.update(step["table"] for part in parts for step in part.steps)
        for is_of_project, group in groupby(parts, key=lambda part: part.sheet is None):
            if is_of_project:
                for part in group:
                    _revert_project_part(reverse, part)
            else:
                left_alone += _revert_sheet_parts(reverse, list(group))

    part_ids = list(change.parts.order_by("-pk").values_list("pk", flat=True))
    list(in_turns(project, part_ids, write))
    with locked(project):
        Change.objects.filter(pk=change.pk).update(is_reverted=True, is_left_in_part=left_alone > 0)
        announce(project, Event.Topic.SHEETS)
        _follow_up(project, tables)
        if len(part_ids) > 1:  # only a refit forgets what the last one learned
            jobs.request_now(project, "refit")
    return _outcome(reverse, left_alone, len(part_ids))


def _revert_sheet_parts(reverse: Change, parts: list[ChangePart]) -> int:
    """Returns how many had to be left alone."""
    waiting, overtaken = iter(parts), []

    def revert_sheet(edit: Edit) -> None:
        try:
            with transaction.atomic():
                play_backwards(edit, next(waiting).steps)
                _check_sheet(edit, reverse)
        except (Overtaken, IntegrityError):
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
        play_backwards(entry, part.steps)
        _check_assignments(reverse.project, entry)
    except (Overtaken, IntegrityError):
        raise InputError(f"“{reverse.action}” cannot be taken back, as later changes rest on it.") from None
    record(reverse, entry)
    announce(reverse.project, Event.Topic.DOCUMENTS)
    if reverse.undo_rank == Rank.CURATOR and any(step["table"] in ("label", "rule") for step in part.steps):
        jobs.request_now(reverse.project, "refit")


def _follow_up(project: Project, tables: set[str]) -> None:
    if tables & {"factverdict", "patternverdict"}:
        pool_verdicts(project)
        for type in project.relation_types.all():
            jobs.request_round(type)
    if tables & {"term", "referencetable", "column", "row"}:
        terms_changed(project)
    if tables & {"nameverdict", "card", "row"}:
        jobs.request_link(project)


def _check_sheet(edit: Edit, reverse: Change) -> None:
    sheet, tables = edit.sheet, {step["table"] for step in edit.steps}
    shared = Sheet.objects.shared().filter(document=sheet.document_id)
    if "sheet" in tables and shared.filter(is_blind=True, spans__isnull=False).exists():
        raise Overtaken  # a merged sheet that has been added to since
    if reverse.action == Change.ACCEPT_UNSEEN and sheet.state == Sheet.State.DONE:
        raise Overtaken  # someone has vouched for its spans since
    if "argument" in tables and surplus_relations(sheet):
        raise Overtaken  # someone has drawn that relation again
    if sheet.annotator_id and reverse.undo_rank == Rank.ANNOTATOR and not shared.filter(is_blind=True).exists():
        raise Overtaken  # the annotator has seen the merged answer


def _check_assignments(project: Project, entry: Entry) -> None:
    documents = [
        step["after"]["document_id"] for step in entry.steps if step["table"] == "assignment" and step["after"]
    ]
    sheets = project.sheets.shared().filter(document__in=documents, is_blind=False)
    if sheets.annotate(people=Count("document__assignments")).filter(people__gt=1).exists():
        raise Overtaken


def _check_labels_can_go(project: Project, change: Change) -> None:
    """Redoing a deletion or a merge clears the sheets in turns, so it must be known beforehand that it can finish."""
    steps = (step for part in change.parts.filter(sheet=None) for step in part.steps if not step["before"])
    for step in (step for step in steps if step["table"] in ("label", "documentlabel")):
        labels = Label.objects if step["table"] == "label" else DocumentLabel.objects
        using = {sheet for label in labels.filter(pk=step["id"]) for sheet in sheets_using(label)}
        edited = ChangePart.objects.filter(change__project=project, change__gt=change.pk).values_list(
            "sheet", flat=True
        )
        if not using.isdisjoint(edited) or not using.issubset(change.parts.values_list("sheet", flat=True)):
            raise InputError("Documents with that label have changed since. Merge or delete it again under Settings.")


def _outcome(reverse: Change, left_alone: int, parts: int) -> str:
    verb = "Redone" if reverse.direction == Change.Direction.REDO else "Undone"
    if left_alone == parts:
        return f"“{reverse.action}” was left alone, as later changes rest on it."
    but = f" Documents left alone, as they have changed since: {left_alone:,}." if left_alone else ""
    return f"{verb}: {reverse.action[0].lower()}{reverse.action[1:]}.{but or history.summary(reverse)}"
