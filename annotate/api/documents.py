from dataclasses import replace

from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework.decorators import api_view
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.actions import spans
from annotate.actions.editing import Mark, Signature
from annotate.actions.queue import open_document
from annotate.api.serializers import DocumentSerializer, NewSpanSerializer, SpanSerializer
from annotate.models import Rank, Sheet
from annotate.queries.documents import as_shown
from annotate.queries.names import Names
from annotate.queries.sheets import sheet_shown
from annotate.views.access import project_for, user_of
from extraction.document import normalised
from extraction.formats import native

_REFUSALS = {
    401: OpenApiResponse(description="The token is missing or not valid."),
    404: OpenApiResponse(description="There is no such document in a project of yours."),
}
_BAD_EDITS = {
    400: OpenApiResponse(description="The body says why. Nothing has changed."),
    403: OpenApiResponse(description="You may only view this project."),
}


@extend_schema(responses={200: DocumentSerializer, **_REFUSALS})
@api_view(["GET"])
def document(request: Request, project: str, id: str) -> Response:
    """Asks for fresh suggestions, as opening the document does, and changes no one's work."""
    sheet = _sheet(request, project, id, Rank.VIEWER)
    open_document(sheet.project, sheet.document_id)
    spelled = Names.of(sheet.project).spell(as_shown(sheet))
    suggestions = [native.span_to_json(span) for span in spelled.suggestions]
    return Response(native.to_json(replace(spelled, suggestions=())) | {"suggestions": suggestions})


@extend_schema(request=NewSpanSerializer, responses={201: SpanSerializer, **_BAD_EDITS, **_REFUSALS})
@api_view(["POST"])
def add_span(request: Request, project: str, id: str) -> Response:
    """Answers once the span is on disk. Adding one that is there already changes nothing."""
    sheet = _sheet(request, project, id, Rank.ANNOTATOR)
    form = NewSpanSerializer(data=request.data)
    form.is_valid(raise_exception=True)
    given = form.validated_data
    labels = {label.name: label for label in sheet.project.labels.all()}
    label = next((label for name, label in labels.items() if normalised(name) == normalised(given["label"])), None)
    if label is None:
        raise ValidationError(
            {"label": [f"The project has no such label. Its labels: {', '.join(labels) or 'none yet'}."]}
        )
    mark = Mark(given["start"], given["end"], label)
    spans.add_span(Signature(sheet.project, sheet.document_id, user_of(request), given.get("edit_id")), mark)
    if "edit_id" in given and not _sheet(request, project, id, Rank.ANNOTATOR).spans.filter(**mark._asdict()).exists():
        raise ValidationError({"edit_id": ["This id belongs to an earlier edit, whose span is another or is gone."]})
    return Response(form.data | {"label": label.name}, status=201)


def _sheet(request: Request, slug: str, public_id: str, rank: Rank) -> Sheet:
    project = project_for(request, slug, rank)
    if not (document_id := project.documents.filter(public_id=public_id).values_list("pk", flat=True).first()):
        raise NotFound("The project has no document with this id.")
    return sheet_shown(project, document_id, user_of(request))
