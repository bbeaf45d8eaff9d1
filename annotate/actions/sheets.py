"""A sheet's state, and its document labels."""

from collections.abc import Collection, Sequence

from django.utils import timezone

from annotate.actions.editing import Edit, Mark, sheet_action
from annotate.actions.relations import Link, draw_where_marked
from annotate.actions.spans import add_where_free
from annotate.models import DocumentLabel, Origin, Sheet, SheetLabel


@sheet_action("Finish a document")
def finish_sheet(
    edit: Edit, label_ids: Collection[int], accepted: Sequence[Mark] = (), links: Sequence[Link] = ()
) -> None:
    """`label_ids` are those that the person could see."""
    add_where_free(edit, accepted, Origin.ACCEPTED_IN_BULK)
    draw_where_marked(edit, links)
    finish(edit, label_ids)


@sheet_action("Skip a document")
def skip_sheet(edit: Edit) -> None:
    skip(edit)


@sheet_action("Reopen a document")
def reopen_sheet(edit: Edit) -> None:
    reopen(edit)


@sheet_action("Label a document")
def label_sheet(edit: Edit, label: DocumentLabel, is_on: bool) -> None:
    set_label(edit, label, is_on)


def finish(edit: Edit, label_ids: Collection[int], *, is_credited: bool = True) -> None:
    """Only a sheet with relations of a type vouches for that type."""
    sheet = edit.sheet
    types = {*sheet.complete_relations, *sheet.relations.values_list("type", flat=True)}
    values = {"complete_labels": sorted({*sheet.complete_labels, *label_ids}), "complete_relations": sorted(types)}
    credit = (
        {}
        if sheet.state == Sheet.State.DONE or not is_credited
        else {"finished_by_id": edit.by and edit.by.pk, "finished_on": timezone.localdate()}
    )
    edit.update(sheet, state=Sheet.State.DONE, **values, **credit)


def skip(edit: Edit) -> None:
    """A sheet that a colleague has finished meanwhile stays done."""
    if edit.sheet.state == Sheet.State.OPEN:
        edit.update(edit.sheet, state=Sheet.State.SKIPPED)


def reopen(edit: Edit) -> None:
    cleared = {"finished_by_id": None, "finished_on": None}
    edit.update(edit.sheet, state=Sheet.State.OPEN, complete_labels=[], complete_relations=[], **cleared)


def set_label(edit: Edit, label: DocumentLabel, is_on: bool) -> None:
    uses = list(edit.sheet.document_labels.filter(label=label))
    if not is_on:
        edit.delete(uses)
    elif not uses:
        edit.create(SheetLabel(sheet=edit.sheet, label=label, author=edit.by))
