"""What a person does in the editor."""

from typing import Any
from uuid import uuid4

from django.db import transaction
from rest_framework import serializers
from rest_framework.exceptions import NotFound, ValidationError

from annotate.actions import spans
from annotate.actions.editing import Mark, Signature
from annotate.actions.writing import in_turns
from annotate.api.calls import MOST_AT_A_TIME, Call, Shape, call
from annotate.api.documents import Span, document_id, sheet_of
from annotate.edits import KINDS, apply_edit
from annotate.models import Rank
from annotate.queries import occurrences
from annotate.queries.names import NoSuchName, called
from extraction.document import check_characters
from extraction.errors import InputError
from extraction.linking.values.value import KINDS as VALUE_KINDS


class NewSpan(Span):
    edit_id = serializers.UUIDField(required=False, write_only=True, help_text="Makes the call safe to repeat.")


def _list(help_text: str) -> serializers.ListField:
    return serializers.ListField(required=False, help_text=help_text)


class Edit(Shape):
    document = serializers.CharField(trim_whitespace=False)
    kind = serializers.ChoiceField(KINDS)
    id = serializers.UUIDField(required=False, help_text="Makes the edit safe to repeat.")
    place = _list("`[start, end, label]` of the span, for any edit that concerns one.")
    accepted = serializers.BooleanField(required=False, help_text="For add and link: it was a suggestion.")
    label: Any = serializers.CharField(required=False, help_text="For relabel, classify and apply.")
    pieces = _list("`[start, end]` of each piece, for reshape, and of each mention, for join.")
    stretch = _list("`[start, end]`, for isolate and value.")
    valueKind = serializers.ChoiceField(VALUE_KINDS, required=False)
    value = serializers.CharField(required=False, allow_blank=True, help_text="Blank says that there is none.")
    entity = serializers.IntegerField(required=False, allow_null=True, help_text="For identify. Null links it to none.")
    table = serializers.CharField(required=False, help_text="For newRow.")
    note = serializers.CharField(required=False, allow_blank=True, trim_whitespace=False, help_text="For describe.")
    attributes = serializers.DictField(required=False, help_text="For describe. Null removes one.")
    type = serializers.CharField(required=False, help_text="The relation type, for link, unlink and rejectLink.")
    args = _list("`[role, place]` for each of the relation's spans.")
    extending = _list("For link: the `args` of a relation that is to have more roles filled.")
    isOn = serializers.BooleanField(default=True, help_text="For classify.")
    targets = _list("`[document, start, end]` of each occurrence, for apply.")
    places = _list("Suggestions to accept, for accept and finish. For settle, the marked spans that give way.")
    links = _list("For finish: `{type, args}` of each suggested record to accept.")
    isModelRight = serializers.BooleanField(required=False, help_text="For settle, which decides a likely mistake.")
    isStray = serializers.BooleanField(required=False, help_text="For settle: the place is the marked span's.")


class Edits(Shape):
    edits = Edit(many=True, max_length=MOST_AT_A_TIME)  # type: ignore[call-arg]


class Outcome(Shape):
    message = serializers.CharField(required=False)
    problem = serializers.CharField(required=False, help_text="Why the edit was refused.")


class Outcomes(Shape):
    results = Outcome(many=True)
    refused = serializers.IntegerField()


class OccurrenceQuery(Shape):
    phrase = serializers.CharField(max_length=1000)
    label: Any = serializers.CharField()
    document = serializers.CharField(required=False, trim_whitespace=False, help_text="Look in this one alone.")


class Occurrence(Shape):
    document = serializers.CharField()
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    before = serializers.CharField()
    words = serializers.CharField()
    after = serializers.CharField()


@call(Rank.ANNOTATOR, takes=NewSpan, gives=Span, status=201)
def add_span(call: Call, id: str) -> Any:
    """Answers once the span is on disk. Adding one that is there already changes nothing."""
    project, given, document = call.project, call.given, document_id(call.project, id)
    try:
        mark = Mark(given["start"], given["end"], called(given["label"], project.labels.all()))
    except NoSuchName as error:
        raise ValidationError({"label": [str(error)]}) from None
    spans.add_span(Signature(project, document, call.user, given.get("edit_id")), mark)
    if "edit_id" in given and not sheet_of(call, id).spans.filter(**mark._asdict()).exists():
        raise ValidationError({"edit_id": ["This id belongs to an earlier edit, whose span is another or is gone."]})
    return {"start": mark.start, "end": mark.end, "label": mark.label.name}


@call(Rank.ANNOTATOR, takes=Edits, gives=Outcomes)
def make_edits(call: Call) -> Any:
    """In order, on any documents. Each is a change of its own: one that is refused does not stop the others."""
    results: list[dict[str, str]] = []

    def write(edits: list[dict[str, Any]]) -> None:
        for edit in edits:
            try:
                with transaction.atomic():
                    message = _apply(call, edit)
                results.append({"message": message} if message else {})
            except (InputError, NotFound) as error:
                results.append({"problem": str(error)})

    list(in_turns(call.project, call.given["edits"], write))
    return {"results": results, "refused": sum("problem" in result for result in results)}


def _apply(call: Call, edit: dict[str, Any]) -> str | None:
    project = call.project
    try:
        targets = [
            [document_id(project, check_characters(id)), start, end] for id, start, end in edit.get("targets", ())
        ]
    except (AttributeError, TypeError, ValueError):
        raise InputError("Each of targets must be [document, start, end].") from None
    body = edit | {"id": str(edit.get("id") or uuid4()), "targets": targets}
    return apply_edit(project, document_id(project, edit["document"]), body, by=call.user)


@call(Rank.ANNOTATOR, takes=OccurrenceQuery, gives=Occurrence(many=True))
def find_occurrences(call: Call) -> Any:
    """Up to 500 places where a phrase is not marked yet. The edit `apply` labels them."""
    project, given = call.project, call.given
    within = document_id(project, given["document"]) if "document" in given else None
    found = occurrences.occurrences(
        project, call.user, given["phrase"], called(given["label"], project.labels.all()), within
    )
    ids = dict(project.documents.filter(pk__in={each.document_id for each in found}).values_list("pk", "public_id"))
    return Occurrence(
        [each._asdict() | {"document": ids[each.document_id]} for each in found[: occurrences.MOST_OCCURRENCES]],
        many=True,
    ).data
