"""Reads the editor's edits, and hands each to its action."""

from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from annotate.actions import relations, spans
from annotate.actions.editing import Mark, Signature
from annotate.models import Origin, Sheet, User
from extraction.errors import InputError


def apply_edit(sheet: Sheet, edit: Any, *, by: User) -> None:
    try:
        signature, action = Signature(by, UUID(edit["id"])), _action(sheet, edit)
    except InputError:
        raise
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"This edit is malformed ({type(error).__name__}: {error}).") from None
    action(sheet, signature)


def _action(sheet: Sheet, edit: dict[str, Any]) -> Callable[[Sheet, Signature], None]:
    label, relation_type = (
        _finder(sheet.project.labels.all(), "label"),
        _finder(sheet.project.relation_types.all(), "relation type"),
    )
    origin = Origin.ACCEPTED if edit.get("accepted") else Origin.DRAWN

    def mark(place: list[int]) -> Mark:
        start, end, label_id = map(_number, place)
        return Mark(start, end, label(label_id))

    match edit["kind"]:
        case "add":
            instead_of = label(edit["insteadOf"]) if edit.get("insteadOf") else None
            return partial(spans.add_span, mark=mark(edit["place"]), origin=origin, instead_of=instead_of)
        case "relabel":
            return partial(spans.relabel_span, mark=mark(edit["place"]), label=label(edit["label"]))
        case "remove":
            return partial(spans.remove_span, mark=mark(edit["place"]))
        case "reject":
            return partial(spans.reject_span, mark=mark(edit["place"]))
        case "link":
            marks = [mark(place) for place in edit["places"]]
            return partial(relations.add_relation, type=relation_type(edit["type"]), marks=marks, origin=origin)
        case "unlink":
            return partial(relations.remove_relation, relation_id=_number(edit["relation"]))
        case "rejectLink":
            marks = [mark(place) for place in edit["places"]]
            return partial(relations.reject_relation, type=relation_type(edit["type"]), marks=marks)
        case "finish":
            labels = [label for label in sheet.project.labels.all() if label.pk in edit["labels"]]
            return partial(spans.finish_sheet, labels=labels, accepted=[mark(place) for place in edit["places"]])
        case "skip":
            return partial(spans.reopen_sheet, state=Sheet.State.SKIPPED)
        case "reopen":
            return spans.reopen_sheet
    raise ValueError("no such kind")


def _finder(rows: QuerySet[Any], of: str) -> Callable[[int], Any]:
    def find(id: int) -> Any:
        if row := next((row for row in rows if row.pk == id), None):
            return row
        raise InputError(f"That {of} is no longer in the project. Reload the page.")

    return find


def _number(value: object) -> int:
    if type(value) is not int or not 0 <= value < 2**31:
        raise ValueError("offsets and ids are whole numbers")
    return value
