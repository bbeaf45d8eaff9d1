"""Edits of many documents at once. Each is one change, and is undone as one."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from annotate.actions import queue, sheets
from annotate.actions.editing import Edit, Mark, Signature, edit_many, edit_sheets, sheet_to_edit
from annotate.actions.spans import add_where_free
from annotate.actions.writing import locked
from annotate.models import Change, ChangePart, Label, Origin, Project, Rank, User
from annotate.queries.occurrences import MOST_OCCURRENCES
from annotate.queries.sheets import sheets_shown
from extraction.document import check_offsets
from extraction.errors import InputError


def label_everywhere(signature: Signature, label: Label, targets: Sequence[tuple[int, int, int]]) -> str:
    """Each target is a document's id, a start and an end. Returns what happened."""
    project, document_id, by, _, _ = signature
    if len(targets) > MOST_OCCURRENCES:
        raise InputError(f"At most {MOST_OCCURRENCES:,} occurrences can be labelled at a time.")
    marks = defaultdict(list)
    for target, start, end in targets:
        marks[target].append(Mark(start, end, label))
    texts = dict(project.documents.filter(pk__in=marks).values_list("pk", "text"))
    for target, start, end in targets:
        check_offsets(start, end, texts.get(target, ""))
    change, added = signature.change(f"Label other occurrences as {label.name}"), 0

    def add(edit: Edit) -> None:
        nonlocal added
        if not edit.sheet.is_blind:
            add_where_free(edit, marks[edit.sheet.document_id], Origin.ACCEPTED_IN_BULK)
            added += len(edit.steps)

    with locked(project):  # a bounded number of spans, so it can be all or nothing
        if signature.is_repeat():
            return ""
        change.save()
        own = sheet_to_edit(signature)
        others = sheets_shown(project, by).filter(document__in=marks).exclude(document=document_id)
        edit_sheets(change, [own, *others.select_related("document")], add)
        if not change.parts.filter(sheet=own).exists():  # so that Undo works where it was asked for
            ChangePart.objects.create(change=change, sheet=own, steps=[])
    return f"Labelled {added:,} more as {label.name}."


def act_on_documents(
    project: Project, document_ids: Sequence[int], verb: str, target: Any, *, by: User
) -> tuple[Change, int]:
    """`target` is the user to assign them to, or the document label to add or remove."""
    edit = partial(edit_documents, project, document_ids, by=by)
    match verb:
        case "assign" | "unassign":
            return queue.assign(project, document_ids, target, by=by)
        case "label" | "unlabel":
            action = f"{'Add' if verb == 'label' else 'Remove'} the label {target.name}"
            return edit(action, partial(sheets.set_label, label=target, is_on=verb == "label"))
        case "finish":
            return edit("Mark done", partial(sheets.finish, label_ids=[*project.labels.values_list("pk", flat=True)]))
        case "skip":
            return edit("Skip", sheets.skip)
    return edit("Reopen", sheets.reopen)


def edit_documents(
    project: Project, document_ids: Sequence[int], action: str, operation: Callable[[Edit], None], *, by: User
) -> tuple[Change, int]:
    """On their shared sheets. Blind documents are passed over. Returns the change and how many it touched."""
    change, wanted = Change(project=project, author=by, action=action, undo_rank=Rank.CURATOR), set(document_ids)
    sheet_ids = [pk for pk, document in project.sheets.shared().values_list("pk", "document") if document in wanted]
    return change, edit_many(change, sheet_ids, lambda edit: None if edit.sheet.is_blind else operation(edit))
