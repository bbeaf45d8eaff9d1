from collections.abc import Sequence

from annotate.actions import jobs
from annotate.actions.editing import Edit, Mark, sheet_action
from annotate.models import Label, Origin, Rejection, Sheet, StoredRelation, StoredSpan
from extraction.document import Span, check_offsets
from extraction.errors import InputError
from extraction.overlaps import clear_of


@sheet_action
def add_span(edit: Edit, mark: Mark, origin: Origin = Origin.DRAWN, instead_of: Label | None = None) -> None:
    """`instead_of` is the label of a suggestion that the person corrected."""
    ensure_span(edit, mark, origin)
    if instead_of:
        _reject(edit, mark._replace(label=instead_of))


@sheet_action
def relabel_span(edit: Edit, mark: Mark, label: Label) -> None:
    """Its relations are kept."""
    span, wanted = edit.sheet.spans.filter(**mark._asdict()).first(), mark._replace(label=label)
    if span is None:
        raise InputError("That span has been changed or removed elsewhere.")
    if label != mark.label and edit.sheet.spans.filter(**wanted._asdict()).exists():
        raise InputError(f"Those words are marked as {label.name} already.")
    edit.delete(edit.sheet.rejections.filter(**wanted._asdict()))
    edit.update(span, label_id=label.pk)


@sheet_action
def remove_span(edit: Edit, mark: Mark) -> None:
    """Its relations go with it. It is rejected too, or the tagger that learned it would suggest it straight back."""
    for span in edit.sheet.spans.filter(**mark._asdict()):
        for relation in edit.sheet.relations.filter(arguments__span=span).distinct():
            delete_relation(edit, relation)
        edit.delete([span])
        _reject(edit, mark)


@sheet_action
def reject_span(edit: Edit, mark: Mark) -> None:
    _reject(edit, mark)


@sheet_action
def finish_sheet(edit: Edit, labels: Sequence[Label], accepted: Sequence[Mark] = ()) -> None:
    """`labels` are those that the person could see. Only a sheet with relations of a type vouches for that type."""
    add_where_free(edit, accepted, Origin.ACCEPTED_IN_BULK)
    sheet = edit.sheet
    relation_types = {*sheet.complete_relations, *sheet.relations.values_list("type", flat=True)}
    label_ids = {*sheet.complete_labels, *(label.pk for label in labels)}
    edit.update(
        sheet, state=Sheet.State.DONE, complete_labels=sorted(label_ids), complete_relations=sorted(relation_types)
    )


@sheet_action
def reopen_sheet(edit: Edit, state: Sheet.State = Sheet.State.OPEN) -> None:
    """Skipping a sheet that a colleague has finished meanwhile leaves it done."""
    if (state, edit.sheet.state) != (Sheet.State.SKIPPED, Sheet.State.DONE):
        edit.update(edit.sheet, state=state, complete_labels=[], complete_relations=[])


def ensure_span(edit: Edit, mark: Mark, origin: Origin) -> StoredSpan:
    text = edit.sheet.document.text
    check_offsets(mark.start, mark.end, text)
    if text[mark.start : mark.end].isspace():
        raise InputError("A span needs more than white space.")
    edit.delete(edit.sheet.rejections.filter(**mark._asdict()))
    return edit.sheet.spans.filter(**mark._asdict()).first() or edit.create(
        StoredSpan(sheet=edit.sheet, author=edit.by, origin=origin, **mark._asdict())
    )


def add_where_free(edit: Edit, marks: Sequence[Mark], origin: Origin) -> None:
    """Passes over what someone has rejected or marked otherwise, perhaps since the page last heard."""
    sheet = edit.sheet
    for mark in marks:
        check_offsets(mark.start, mark.end, sheet.document.text)
    rejected = set(sheet.rejections.values_list("start", "end", "label"))
    wanted = [
        Span(start, end, str(label.pk)) for start, end, label in set(marks) if (start, end, label.pk) not in rejected
    ]
    taken = (Span(start, end, "") for start, end in sheet.spans.values_list("start", "end"))
    edit.create_all(
        [
            StoredSpan(
                sheet=sheet, start=span.start, end=span.end, label_id=int(span.label), author=edit.by, origin=origin
            )
            for span in sorted(clear_of(taken, wanted), key=lambda span: span.place)
        ]
    )


def delete_relation(edit: Edit, relation: StoredRelation) -> None:
    jobs.request_bootstrap(edit.sheet.project, relation.type)
    edit.delete([*relation.arguments.all(), relation])


def _reject(edit: Edit, mark: Mark) -> None:
    """A span that someone has marked meanwhile stays."""
    check_offsets(mark.start, mark.end, edit.sheet.document.text)
    place = mark._asdict()
    if not edit.sheet.spans.filter(**place).exists() and not edit.sheet.rejections.filter(**place).exists():
        edit.create(Rejection(sheet=edit.sheet, author=edit.by, **place))
