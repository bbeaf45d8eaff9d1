"""Reads edits, and hands each to its action. The editor names labels, types and roles by id, and the API by name."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from annotate.actions import bulk, meanings, relations, sheets, spans, undoing
from annotate.actions.editing import Mark, Signature
from annotate.models import Origin, Project, User, Variant
from annotate.queries.names import called
from extraction.errors import InputError

KINDS = [
    "add", "remove", "reject", "relabel", "reshape", "describe", "link", "unlink", "rejectLink", "classify", "apply",
    "accept", "settle", "join", "isolate", "value", "identify", "newRow",
    "finish", "skip", "reopen", "undo", "redo",
]  # fmt: skip


class SomeoneElses(Exception):
    """The edit has been waiting in a browser where another person has since signed in."""


def apply_edit(project: Project, document_id: int, body: bytes | dict[str, Any], *, by: User) -> str | None:
    """Returns what the person should be told, if anything."""
    try:
        edit = json.loads(body) if isinstance(body, bytes) else body
        if edit.get("user", by.pk) != by.pk:
            raise SomeoneElses
        signature = Signature(project, document_id, by, UUID(edit["id"]), bool(edit.get("isPrivate")))
        action = _Reader(project).action(edit)
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f"This edit is malformed: it needs {error}.") from None
    except (AttributeError, RecursionError, TypeError, ValueError) as error:
        raise InputError(f"This edit is malformed ({type(error).__name__}).") from None
    return action(signature)


class _Reader:
    def __init__(self, project: Project) -> None:
        self.labels = project.labels.all()
        self.types = project.relation_types.prefetch_related("roles__labels")
        self.document_labels, self.tables = project.document_labels.all(), project.tables.all()
        self.variants = Variant.objects.filter(label__project=project)

    def action(self, edit: dict[str, Any]) -> Callable[[Signature], str | None]:
        origin = Origin.ACCEPTED if edit.get("accepted") else Origin.DRAWN
        match edit["kind"]:
            case "add":
                instead_of = _find(self.labels, edit["insteadOf"]) if edit.get("insteadOf") else None
                return partial(spans.add_span, mark=self.mark(edit["place"]), origin=origin, instead_of=instead_of)
            case "accept":
                return partial(spans.accept_spans, marks=[*map(self.mark, edit["places"])])
            case "settle":
                verdict = {"is_stray": bool(edit.get("isStray")), "is_model_right": bool(edit["isModelRight"])}
                replaced = [*map(self.mark, edit.get("places", ()))]
                return partial(spans.settle_mistake, mark=self.mark(edit["place"]), replaced=replaced, **verdict)
            case "relabel":
                return partial(
                    spans.relabel_span, mark=self.mark(edit["place"]), label=_find(self.labels, edit["label"])
                )
            case "reshape":
                pieces = [*map(_stretch, edit["pieces"])]
                return partial(spans.reshape_span, mark=self.mark(edit["place"]), pieces=pieces)
            case "describe":
                note = None if edit.get("note") is None else str(edit["note"])
                return partial(
                    spans.describe_span,
                    mark=self.mark(edit["place"]),
                    note=note,
                    attributes=dict(edit.get("attributes", {})),
                )
            case "remove" | "reject" as kind:
                return partial(
                    spans.remove_span if kind == "remove" else spans.reject_span, mark=self.mark(edit["place"])
                )
            case "link":
                extending = self.link(edit["type"], edit["extending"]) if edit.get("extending") else None
                return partial(
                    relations.add_relation,
                    link=self.link(edit["type"], edit["args"]),
                    origin=origin,
                    extending=extending,
                )
            case "unlink" | "rejectLink" as kind:
                action = relations.remove_relation if kind == "unlink" else relations.reject_relation
                return partial(action, link=self.link(edit["type"], edit["args"]))
            case "classify":
                return partial(
                    sheets.label_sheet, label=_find(self.document_labels, edit["label"]), is_on=bool(edit["isOn"])
                )
            case "apply":
                targets = [
                    (_number(document), _number(start), _number(end)) for document, start, end in edit["targets"]
                ]
                return partial(bulk.label_everywhere, label=_find(self.labels, edit["label"]), targets=targets)
            case "finish":
                label_ids = [label.pk for label in self.labels if "labels" not in edit or label.pk in edit["labels"]]
                accepted = [*map(self.mark, edit.get("places", ()))]
                links = [self.link(own["type"], own["args"]) for own in edit.get("links", ())]
                return partial(sheets.finish_sheet, label_ids=label_ids, accepted=accepted, links=links)
            case "join":
                return partial(meanings.join_mentions, mentions=[*map(_stretch, edit["pieces"])])
            case "isolate":
                return partial(meanings.isolate_mention, mention=_stretch(edit["stretch"]))
            case "value":
                typed = {"kind": str(edit.get("valueKind", "")), "typed": str(edit["value"])}
                return partial(meanings.correct_value, stretch=_stretch(edit["stretch"]), **typed)
            case "identify":
                return partial(meanings.identify, mark=self.mark(edit["place"]), variant=self.variant(edit["entity"]))
            case "newRow":
                return partial(
                    meanings.make_row, mark=self.mark(edit["place"]), table=_find(self.tables, edit["table"])
                )
            case "skip":
                return sheets.skip_sheet
            case "reopen":
                return sheets.reopen_sheet
            case "undo" | "redo" as kind:
                return partial(undoing.step_back, redo=kind == "redo")
        raise ValueError

    def mark(self, place: list[Any]) -> Mark:
        start, end, label = place
        return Mark(_number(start), _number(end), _find(self.labels, label))

    def variant(self, id: int | None) -> Variant | None:
        if id is None:
            return None
        if found := self.variants.filter(pk=_number(id)).first():
            return found
        raise InputError("That entity is no longer in the project.")

    def link(self, type_id: int | str, args: list[Any]) -> relations.Link:
        type = _find(self.types, type_id)
        return relations.Link(type, [(_find(type.roles.all(), role), self.mark(place)) for role, place in args])


def _find(rows: QuerySet[Any], id: int | str) -> Any:
    if isinstance(id, str):
        return called(id, rows)
    if row := next((row for row in rows if id in (row.pk, *getattr(row, "merged_ids", ()))), None):
        return row
    raise InputError(f"That {rows.model._meta.verbose_name} is no longer in the project. Reload the page.")


def _stretch(offsets: list[Any]) -> tuple[int, int]:
    start, end = offsets
    return _number(start), _number(end)


def _number(value: object) -> int:
    if type(value) is not int or not 0 <= value < 2**31:
        raise ValueError
    return value
