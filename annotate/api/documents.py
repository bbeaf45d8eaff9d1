"""Documents: reading, listing, adding, and acting on many."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import NotFound

from annotate.actions import queue
from annotate.actions.bulk import act_on_documents
from annotate.actions.importing import Import
from annotate.api.calls import FILE, MOST_AT_A_TIME, Call, Done, PageQuery, Shape, call, done, found, page_of
from annotate.models import Project, Rank, Sheet, User
from annotate.queries import exports, listing
from annotate.queries.names import NoSuchName, called
from annotate.queries.sheets import sheet_shown
from annotate.queries.suggestions import as_shown
from annotate.views.downloads import send_original
from extraction.document import Document, Reason
from extraction.errors import InputError
from extraction.formats.labelled import native, native_writer
from extraction.formats.losses import told
from extraction.formats.reading import Found
from extraction.formats.records import Problem


class Span(Shape):
    start = serializers.IntegerField(min_value=0, help_text="In Unicode code points.")
    end = serializers.IntegerField(min_value=1, help_text="Just past the last character.")
    label: Any = serializers.CharField()


class Suggestion(Span):
    probability = serializers.FloatField()
    reason = serializers.ChoiceField([own.value for own in Reason], required=False, help_text="Why it is suggested.")


class Relation(Shape):
    label: Any = serializers.CharField()
    args = serializers.DictField(help_text="For each role, a position in `spans`, or a list of them.")


class NativeDocument(Shape):
    """A document in the native format, which has further keys for what is rarer."""

    id = serializers.CharField(required=False, help_text="Every stored document has one.")
    text = serializers.CharField()
    meta = serializers.DictField()
    spans = Span(many=True)
    relations = Relation(many=True)
    done = serializers.BooleanField()
    skipped = serializers.BooleanField(required=False)
    complete_for = serializers.DictField(child=serializers.ListField(child=serializers.CharField()), required=False)
    document_labels = serializers.ListField(child=serializers.CharField(), required=False)
    rejected = Span(many=True, required=False)
    suggestions = Suggestion(many=True, required=False)


class DocumentQuery(PageQuery):
    state = serializers.ChoiceField(Sheet.State.values, required=False)
    search = serializers.CharField(required=False, max_length=500)
    label: Any = serializers.CharField(required=False, help_text="Of a span, or else of the whole document.")
    annotator = serializers.CharField(required=False)
    is_unassigned = serializers.BooleanField(required=False)
    meta_key = serializers.CharField(required=False, max_length=200)
    meta_value = serializers.CharField(required=False, max_length=500)
    has_suggestions = serializers.BooleanField(required=False)


class NewDocuments(Shape):
    documents = serializers.ListField(child=serializers.JSONField(), min_length=1, help_text="In the native format.")

    def to_internal_value(self, data: Any) -> Any:
        """A bare list, or one document, will do."""
        is_bare = isinstance(data, list) or (isinstance(data, dict) and "text" in data)
        return super().to_internal_value({"documents": data if isinstance(data, list) else [data]} if is_bare else data)


class Added(Shape):
    ids = serializers.ListField(
        child=serializers.CharField(allow_null=True), help_text="Null for one that was refused."
    )
    summary = serializers.CharField()
    problems = serializers.ListField(child=serializers.CharField())
    notes = serializers.ListField(child=serializers.CharField())


class Bulk(Shape):
    action = serializers.ChoiceField(["finish", "skip", "reopen", "assign", "unassign", "label", "unlabel"])
    documents = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False), max_length=10 * MOST_AT_A_TIME
    )
    user = serializers.CharField(required=False, help_text="For `assign`.")
    label: Any = serializers.CharField(required=False, help_text="A document label, for `label` and `unlabel`.")


class Next(Shape):
    after = serializers.CharField(required=False, trim_whitespace=False, help_text="The document that is being left.")


def document_id(project: Project, id: str) -> int:
    if not (pk := project.documents.filter(public_id=id).values_list("pk", flat=True).first()):
        raise NotFound(f"The project has no document with the id {id}.")
    return pk


def sheet_of(call: Call, id: str) -> Sheet:
    return sheet_shown(call.project, document_id(call.project, id), call.user)


def user_called(username: str) -> User:
    if not (user := User.objects.filter(username=username, is_active=True).first()):
        raise InputError(f"No one has the username {username}.")
    return user


def _opened(call: Call, sheet: Sheet) -> dict[str, Any]:
    queue.open_document(call.project, sheet.document_id)
    [document] = exports.spelled(call.project, {sheet.pk: as_shown(sheet)}).values()
    return with_suggestions_apart(document)


def suggestion_to_json(span: Any) -> dict[str, Any]:
    return native_writer.span_to_json(span) | {"reason": span.reason}


def with_suggestions_apart(document: Document) -> dict[str, Any]:
    suggestions = [*map(suggestion_to_json, document.suggestions)]
    return native_writer.to_json(replace(document, suggestions=())) | {"suggestions": suggestions}


@call(Rank.VIEWER, gives=NativeDocument)
def get_document(call: Call, id: str) -> Any:
    """Asks for fresh suggestions, as opening the document does, and changes no one's work."""
    return _opened(call, sheet_of(call, id))


@call(Rank.VIEWER, takes=DocumentQuery, gives=page_of(NativeDocument))
def list_documents(call: Call) -> Any:
    """In file order, with their shared sheets."""
    project, given = call.project, dict(call.given)
    after, _, label, name = (
        given.pop("cursor", 0),
        given.pop("limit"),
        given.pop("label", ""),
        given.pop("annotator", ""),
    )
    filters = listing.Filters(label=label and _any_label(project, label), person=name and user_called(name), **given)

    def show(ids: list[int]) -> Any:
        sheets = project.sheets.shared().filter(document__in=ids).order_by("document_id")
        return [
            *map(native_writer.to_json, exports.in_full(project, list(sheets.values_list("pk", flat=True))).values())
        ]

    return call.page(listing.matching(project, filters, after), int, show)


def _any_label(project: Project, name: str) -> Any:
    with suppress(NoSuchName):
        return called(name, project.labels.all())
    return called(name, project.document_labels.all())


@call(Rank.CURATOR, takes=NewDocuments, gives=Added, status=201)
def add_documents(call: Call) -> Any:
    """As an import does: the good ones are kept, labels are made as needed, and sending them twice adds nothing."""
    values, problems, ids = call.given["documents"], list[Problem](), dict[int, str]()
    run = Import(problems.append, on_placed=lambda placed, id: ids.update({placed.line: id}))
    run.run(
        (_parsed(value, number, run.notes) for number, value in enumerate(values, 1)), lambda: call.project, call.user
    )
    listed = [f"Document {problem.line}: {problem.cause}" for problem in sorted(problems)[:MOST_AT_A_TIME]]
    if not ids:
        raise InputError(". ".join(listed[:20]))
    placed = [ids.get(number + 1) for number in range(len(values))]
    return {"ids": placed, "summary": run.summary(), "problems": listed, "notes": told(run.notes)}


def _parsed(value: Any, number: int, notes: Counter[str]) -> Found | Problem:
    try:
        return Found(
            "", number, "jsonl", native.from_json(value if isinstance(value, dict) else {"text": value}, notes)
        )
    except InputError as error:
        return Problem.of("", number, error)


@call(Rank.CURATOR, takes=Bulk, gives=Done)
def act_on_many(call: Call) -> Any:
    """One change, which is undone as one. Blind documents can only be assigned."""
    project, given, target = call.project, call.given, None
    ids = dict(project.documents.filter(public_id__in=given["documents"]).values_list("public_id", "pk"))
    if missing := [id for id in given["documents"] if id not in ids]:
        raise InputError(f"The project has no document with the id {missing[0]}.")
    if given["action"] == "assign":
        target = user_called(given.get("user", ""))
    elif given["action"] in ("label", "unlabel"):
        target = called(given.get("label", ""), project.document_labels.all())  # type: ignore[assignment]
    return done(*act_on_documents(project, sorted(ids.values()), given["action"], target, by=call.user))


@call(Rank.ANNOTATOR, takes=Next, gives=NativeDocument)
def take_next_document(call: Call) -> Any:
    """From the queue, which then keeps it from others for a while. 404 when none is left."""
    after = document_id(call.project, call.given["after"]) if "after" in call.given else 0
    following = found(queue.draw(call.project, call.user, after), "document left to label")
    return _opened(call, sheet_shown(call.project, following, call.user))


@call(Rank.VIEWER, gives=FILE)
def get_original(call: Call, id: str) -> Any:
    """The PDF, Word, HTML or Markdown file that the text was taken from."""
    return send_original(call.project.documents.get(pk=document_id(call.project, id)))
