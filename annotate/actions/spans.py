from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

from annotate.actions.editing import Edit, Mark, sheet_action
from annotate.models import Argument, Label, Origin, Rejection, StoredRelation, StoredSpan
from annotate.queries.labels import layers_of
from extraction.document import Span, check_characters, check_offsets
from extraction.errors import InputError
from extraction.formats.json_values import storable
from extraction.overlaps import clear_of


@sheet_action("Add a span")
def add_span(edit: Edit, mark: Mark, origin: Origin = Origin.DRAWN, instead_of: Label | None = None) -> None:
    """`instead_of` is the label of a suggestion that the person corrected."""
    ensure_span(edit, mark, origin)
    if instead_of:
        _reject(edit, mark._replace(label=instead_of))


@sheet_action("Relabel a span")
def relabel_span(edit: Edit, mark: Mark, label: Label) -> None:
    """Its relations are kept."""
    _move(edit, mark, mark._replace(label=label))


@sheet_action("Resize a span")
def reshape_span(edit: Edit, mark: Mark, pieces: Sequence[tuple[int, int]]) -> None:
    """More than one piece makes it discontinuous. Its relations are kept."""
    offsets = [offset for piece in pieces for offset in piece]
    if not offsets or any(earlier >= later for earlier, later in pairwise(offsets)):
        raise InputError("A span's pieces must be in order, with gaps between them.")
    wanted = Mark(offsets[0], offsets[-1], mark.label)
    _check(edit, wanted)
    _move(edit, mark, wanted, fragments=[list(piece) for piece in pieces] if len(pieces) > 1 else None)


@sheet_action("Describe a span")
def describe_span(edit: Edit, mark: Mark, note: str | None, attributes: Mapping[str, Any]) -> None:
    """Only what is given changes, so that a colleague's other entries stay. An attribute set to None is removed."""
    span, *_ = _existing(edit, mark)
    merged = {
        name: value for name, value in ((span.attributes or {}) | storable(attributes)).items() if value is not None
    }
    edit.update(span, note=span.note if note is None else check_characters(note), attributes=merged or None)


@sheet_action("Remove a span")
def remove_span(edit: Edit, mark: Mark) -> None:
    """Its relations go with it. It is rejected too, or the tagger that learned it would suggest it straight back."""
    if spans := list(edit.sheet.spans.filter(**mark._asdict())):
        delete_spans(edit, spans)
        _reject(edit, mark)


@sheet_action("Reject a suggestion")
def reject_span(edit: Edit, mark: Mark) -> None:
    _reject(edit, mark)


@sheet_action("Accept the surest suggestions")
def accept_spans(edit: Edit, marks: Sequence[Mark]) -> None:
    add_where_free(edit, marks, Origin.ACCEPTED_IN_BULK)


@sheet_action("Settle a likely mistake")
def settle_mistake(edit: Edit, mark: Mark, *, is_stray: bool, is_model_right: bool, replaced: Sequence[Mark]) -> None:
    """The mark is the model's span or, if it `is_stray`, the person's own, where the model sees none.

    Only spans that the person has seen can be `replaced`.
    """
    layers, near = layers_of(edit.sheet.project_id), edit.sheet.spans.filter(start__lt=mark.end, end__gt=mark.start)
    overlapping = [own for own in near if layers.get(str(own.label_id)) == layers.get(str(mark.label.pk))]
    if is_stray and is_model_right:
        delete_spans(edit, _existing(edit, mark))
    elif is_stray:
        for span in _existing(edit, mark):
            edit.update(span, is_checked=True)
    elif not is_model_right:
        _reject(edit, mark)
    elif overlapping and not edit.sheet.spans.filter(**mark._asdict()).exists():
        _check(edit, mark)
        if not all(Mark(span.start, span.end, span.label) in replaced for span in overlapping):
            raise InputError("The spans there have changed since they were listed, so they were left alone.")
        kept, *others = overlapping  # it keeps its relations and its note
        delete_spans(edit, others)
        _move(edit, Mark(kept.start, kept.end, kept.label), mark, fragments=None)
    else:
        ensure_span(edit, mark, Origin.ACCEPTED)


def correct(edit: Edit, mark: Mark, wanted: Mark) -> None:
    """A person's span is moved, and a suggested one turned down, if the wanted one takes its place."""
    _check(edit, wanted)
    if mark != wanted and mark.start < wanted.end and wanted.start < mark.end:
        if edit.sheet.spans.filter(**mark._asdict()).exists():
            _move(edit, mark, wanted, fragments=None)
        else:
            _reject(edit, mark)
    ensure_span(edit, wanted, Origin.ACCEPTED if mark == wanted else Origin.DRAWN)


def ensure_span(edit: Edit, mark: Mark, origin: Origin) -> StoredSpan:
    _check(edit, mark)
    place = {"sheet": edit.sheet, **mark._asdict()}
    edit.delete(Rejection.objects.filter(**place))
    found = next(iter(StoredSpan.objects.filter(**place)), None)
    return found or edit.create(StoredSpan(author=edit.by, origin=origin, **place))


def add_where_free(edit: Edit, marks: Sequence[Mark], origin: Origin) -> None:
    """Passes over what someone has rejected or marked otherwise, perhaps since the page last heard."""
    sheet = edit.sheet
    for mark in marks:
        _check(edit, mark)
    places = {(start, end, label.pk) for start, end, label in marks}
    wanted = (
        Span(start, end, str(label))
        for start, end, label in sorted(places.difference(sheet.rejections.values_list("start", "end", "label")))
    )
    taken = (Span(start, end, str(label)) for start, end, label in sheet.spans.values_list("start", "end", "label"))
    common = {"sheet": sheet, "author": edit.by, "origin": origin}
    edit.create_all(
        [
            StoredSpan(start=span.start, end=span.end, label_id=int(span.label), **common)
            for span in clear_of(taken, wanted, layers_of(sheet.project_id) if marks else None)
        ]
    )


def delete_spans(edit: Edit, spans: Sequence[StoredSpan]) -> None:
    delete_relations(edit, edit.sheet.relations.filter(arguments__span__in=spans).distinct())
    edit.delete(spans)


def delete_relations(edit: Edit, relations: Iterable[StoredRelation]) -> None:
    """One that they were part of keeps the span that stood for them."""
    if relations := list(relations):
        for argument in Argument.objects.filter(inner__in=relations).exclude(relation__in=relations):
            edit.update(argument, inner_id=None)
        edit.delete([*Argument.objects.filter(relation__in=relations).order_by("pk"), *relations])


def _check(edit: Edit, mark: Mark) -> None:
    text = edit.sheet.document.text
    check_offsets(mark.start, mark.end, text)
    if text[mark.start : mark.end].isspace():
        raise InputError("A span needs more than white space.")


def _existing(edit: Edit, mark: Mark) -> list[StoredSpan]:
    if spans := list(edit.sheet.spans.filter(**mark._asdict()).order_by("-twin")):
        return spans
    raise InputError("That span has been changed or removed elsewhere.")


def _move(edit: Edit, mark: Mark, wanted: Mark, **values: Any) -> None:
    """Spans that differ only in their pieces are relabelled together, and reshaped one at a time."""
    spans = _existing(edit, mark)[: 1 if values else None]
    if wanted != mark and edit.sheet.spans.filter(**wanted._asdict()).exists():
        raise InputError(f"Those words are marked as {wanted.label.name} already.")
    edit.delete(edit.sheet.rejections.filter(**wanted._asdict()))
    for span in spans:
        origin = Origin.DRAWN if span.origin == Origin.UNSEEN else span.origin
        edit.update(span, start=wanted.start, end=wanted.end, label_id=wanted.label.pk, origin=origin, **values)


def _reject(edit: Edit, mark: Mark) -> None:
    """A span that someone has marked meanwhile stays."""
    check_offsets(mark.start, mark.end, edit.sheet.document.text)
    place = mark._asdict()
    if not edit.sheet.spans.filter(**place).exists() and not edit.sheet.rejections.filter(**place).exists():
        edit.create(Rejection(sheet=edit.sheet, author=edit.by, **place))
