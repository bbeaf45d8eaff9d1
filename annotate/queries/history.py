"""Who changed what."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotate.models import Change, ChangePart, Project, Rank, Sheet, User
from annotate.queries.names import Names
from annotate.queries.queue import count_of

SHOWN = 60
DETAILS = 6


class Line(NamedTuple):
    change: Change
    details: list[str]


def last_change(sheet: Sheet, user: User, rank: int, *, to_redo: bool) -> Change | None:
    """What undo or redo would revert. New work ends the chance to redo."""
    own = Change.objects.filter(pk__in=sheet.parts.values("change"), author=user, undo_rank__lte=rank).order_by("pk")
    if not to_redo:
        return own.filter(is_reverted=False).exclude(direction=Change.Direction.UNDO).last()
    newest = own.filter(direction=Change.Direction.DO).values_list("pk", flat=True).last() or 0
    return own.filter(is_reverted=False, direction=Change.Direction.UNDO, pk__gt=newest).last()


def may_revert(project: Project, change: Change, user: User) -> bool:
    """People undo their own edits. Curators also undo each other's changes to the project."""
    if (
        (change.is_reverted and not change.is_left_in_part)
        or change.undo_rank is None
        or project.rank < change.undo_rank
    ):
        return False
    return change.author_id == user.pk or change.undo_rank >= Rank.CURATOR


def of_project(project: Project, user: User, before: int | None) -> list[tuple[Change, bool, Sheet | None]]:
    """Each with whether the user may revert it, and its sheet if it has just one. Others' blind edits are left out."""
    parts = ChangePart.objects.filter(change=OuterRef("pk"))
    private = parts.filter(sheet__annotator__isnull=False).exclude(sheet__annotator=user)
    changes: QuerySet[Change] = project.changes.exclude(Exists(private), undo_rank=Rank.ANNOTATOR)
    changes = changes.filter(Q(Exists(parts)) | Q(action=Change.IMPORT, undo_rank__isnull=False))
    described = changes.filter(pk__lt=before or 2**62).annotate(documents=count_of(parts.exclude(sheet=None)))
    listed = list(described.select_related("author").order_by("-pk")[:SHOWN])
    single = ChangePart.objects.filter(
        change__in=[change for change in listed if change.documents == 1], sheet__isnull=False
    )
    sheets = {
        part.change_id: part.sheet
        for part in single.select_related("sheet__document").defer(
            "steps", "sheet__document__text", "sheet__document__elements"
        )
    }
    return [(change, may_revert(project, change, user), sheets.get(change.pk)) for change in listed]


def of_sheet(sheet: Sheet, before: int | None) -> list[Line]:
    if sheet.is_blind:  # a merge that was undone would show others' work
        return []
    parts = list(
        sheet.parts.filter(change__lt=before or 2**62).select_related("change__author").order_by("-pk")[:SHOWN]
    )
    names, text = Names.of(sheet.project), sheet.document.text
    lines = []
    for part in parts:
        details = list(_details(part.steps, names, text))
        lines.append(
            Line(
                part.change,
                details
                if len(details) <= DETAILS
                else [*details[: DETAILS - 1], f"and {len(details) - DETAILS + 1:,} more"],
            )
        )
    return lines


def summary(change: Change) -> str:
    """What it did, if it was one small thing on a sheet that its author can see."""
    parts = list(change.parts.exclude(sheet=None)[:2]) if change.undo_rank == Rank.ANNOTATOR else []
    if len(parts) != 1 or not (sheet := parts[0].sheet):
        return ""
    details = list(_details(parts[0].steps, Names.of(change.project), sheet.document.text))
    return f" {details[0]}." if len(details) == 1 else ""


def _details(steps: list[dict[str, Any]], names: Names, text: str) -> Iterator[str]:
    def label(id: int) -> str:
        return names.labels.get(str(id), "a deleted label")

    def quoted(start: int, end: int) -> str:
        return f"“{text[start:end] if end - start <= 60 else text[start : start + 57] + '…'}”"

    for step in steps:
        before, after = step["before"], step["after"]
        values, verb = after or before, "Added" if before is None else "Removed"
        match step["table"]:
            case "storedspan" if before and after:
                start, end, old_label = step["place"]
                if "label_id" in after:
                    yield f"{quoted(start, end)}: {label(old_label)} → {label(after['label_id'])}"
                if after.keys() & {"start", "end", "fragments"}:
                    yield f"{quoted(start, end)} → {quoted(after.get('start', start), after.get('end', end))}"
                for part in after.keys() & {"note", "attributes"}:
                    yield f"Changed the {part} of {quoted(start, end)}"
            case "storedspan":
                yield f"{verb} {label(values['label_id'])} {quoted(values['start'], values['end'])}"
            case "rejection" if before is None and len(steps) == 1:
                yield f"Not {label(values['label_id'])}: {quoted(values['start'], values['end'])}"
            case "storedrelation":
                yield f"{verb} {names.types.get(str(values['type_id']), 'a deleted type')}"
            case "storedchain" if not before:
                yield " = ".join(quoted(*own) for own in values["mentions"][:DETAILS])
            case "storedvalue" | "identification" if not before:
                meaning = values.get("value") or values.get("spelling") or "no value"
                yield f"{quoted(values['start'], values['end'])}: {meaning}"
            case "sheetlabel":
                yield f"{verb} {names.document_labels.get(str(values['label_id']), 'a deleted label')}"
