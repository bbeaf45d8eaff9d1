import json
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect

from annotate.actions.editing import open_document
from annotate.models import Project, Rank, Sheet
from annotate.queries import editor, sheets
from annotate.views.access import project_view, user_of
from annotate.views.edits import apply_edit
from annotate.views.pages import page
from extraction.errors import InputError


@project_view(get=Rank.VIEWER)
def next_document(request: HttpRequest, project: Project, document_id: int = 0) -> HttpResponse:
    if sheet := sheets.next_open(project, after=document_id):
        return redirect(sheet)
    return page(request, project, "nothing_to_label.html", lambda: {"counts": sheets.state_counts(project)})


@project_view(get=Rank.VIEWER)
def document(request: HttpRequest, project: Project, document_id: int) -> HttpResponse:
    sheet = _sheet(project, document_id)

    def read() -> dict[str, Any]:
        open_document(sheet)
        schema = editor.schema(project)
        data = {"text": sheet.document.text, "sheet": editor.sheet_state(sheet), "canEdit": project.can_annotate}
        around = {"previous": sheets.previous(sheet), "counts": sheets.state_counts(project)}
        return {"sheet": sheet, "labels": schema["labels"], "data": data | schema, **around}

    return page(request, project, "editor.html", read)


@project_view(get=Rank.VIEWER, post=Rank.ANNOTATOR)
def sheet_state(request: HttpRequest, project: Project, document_id: int) -> HttpResponse:
    """A POST makes one edit. Either way, the answer is the sheet as it now stands."""
    sheet = _sheet(project, document_id)
    if request.method == "POST":
        try:
            apply_edit(sheet, json.loads(request.body), by=user_of(request))
        except InputError as error:
            return JsonResponse({"problem": str(error)}, status=422)
        except (RecursionError, ValueError):
            return JsonResponse({"problem": "An edit must be JSON."}, status=422)
    return JsonResponse(editor.sheet_state(sheet))


def _sheet(project: Project, document_id: int) -> Sheet:
    return get_object_or_404(project.sheets.shared(), document=document_id)
