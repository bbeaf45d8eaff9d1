"""Edits of many documents at once. Each is one change, and is undone as one."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any
from uuid import uuid4

from annotate.actions import jobs, queue, sheets
from annotate.actions.editing import Edit, Mark, Signature, edit_many, edit_sheets, sheet_to_edit
from annotate.actions.spans import add_where_free
from annotate.actions.writing import in_turns, locked
from annotate.models import Change, ChangePart, Job, Label, Origin, Project, Rank, Sheet, User
from annotate.queries.occurrences import MOST_OCCURRENCES
from annotate.queries.quality import current_report
from annotate.queries.sheets import sheets_shown
from extraction.batches import in_batches
from extraction.document import Span, check_offsets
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


def start_accepting(project: Project, percent: int, *, by: User) -> Job:
    """All of the project's suggestions that are so sure. A second click joins the first."""
    if not current_report(project):
        raise InputError(
            "Probabilities can be checked once five documents are done. Until then, accept them one by one."
        )
    with locked(project):
        waiting = project.jobs.unfinished().filter(kind="accept", arguments__percent=percent).first()
        return waiting or jobs.request_now(project, "accept", uuid4().hex, by=by, percent=percent)


def accept_unseen(change: Change, found: Mapping[int, Sequence[Span]], accepted: list[float]) -> Iterator[int]:
    """Spans by sheet id. Yields how many sheets are done, and lists the probabilities of what is `accepted`."""
    project = change.project

    def write(sheet_ids: list[int]) -> None:
        labels = {str(label.pk): label for label in project.labels.all()}

        def add(edit: Edit) -> None:
            chances = {span.place: span.probability or 0 for span in found[edit.sheet.pk] if span.label in labels}
            add_where_free(edit, [Mark(start, end, labels[label]) for start, end, label in chances], Origin.UNSEEN)
            accepted.extend(
                chances[start, end, str(label)] for start, end, label in (step["place"] for step in edit.steps)
            )

        sheets = project.sheets.filter(pk__in=sheet_ids, state=Sheet.State.OPEN, is_blind=False)
        edit_sheets(change, sheets.select_related("document").defer("document__elements"), add)

    return in_turns(project, found, write)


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
    change = Change(project=project, author=by, action=action, undo_rank=Rank.CURATOR)
    chunks = (project.sheets.shared().filter(document__in=own) for own in in_batches(document_ids, lambda _: 1, 5_000))
    sheet_ids = sorted({pk for own in chunks for pk in own.values_list("pk", flat=True)})
    return change, edit_many(change, sheet_ids, lambda edit: None if edit.sheet.is_blind else operation(edit))
