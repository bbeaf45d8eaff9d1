from functools import cache
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.core.exceptions import PermissionDenied, RequestDataTooBig
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotate.actions import queue
from annotate.edits import SomeoneElses, apply_edit
from annotate.models import Project, Rank, Sheet
from annotate.queries import editor, entities, history, occurrences, sheets, tables
from annotate.queries.meanings import shown_meanings
from annotate.views.access import project_for, project_view, user_of
from annotate.views.pages import number_in, page
from extraction.errors import InputError
from extraction.linking.values.value import KINDS


@project_view(get=Rank.VIEWER, post=Rank.VIEWER)
def next_document(request: HttpRequest, project: Project, document_id: int = 0) -> HttpResponse:
    """The editor POSTs, and gets the document ahead of time. Someone who cannot label takes nothing from the queue."""
    if project.can_annotate:
        following = queue.draw(project, user_of(request), after=document_id)
    else:
        later = project.sheets.shared().filter(document__gt=document_id).order_by("document_id")
        following = later.values_list("document", flat=True).first()
    if request.method == "POST":
        return JsonResponse({"document": following and _whole(request, project, following)})
    if following:
        return redirect("editor", project.slug, following)
    return page(request, project, "editor/nothing_to_label.html", lambda: {"counts": sheets.state_counts(project)})


@project_view(get=Rank.VIEWER)
def document(request: HttpRequest, project: Project, document_id: int) -> HttpResponse:
    def read() -> dict[str, Any]:
        whole = _whole(request, project, document_id)
        return {
            "data": {"document": whole, "canEdit": project.can_annotate, **editor.schema(project)},
            "modules": _modules(),
            "value_kinds": KINDS,
        }

    return page(request, project, "editor/page.html", read)


@project_view(get=Rank.VIEWER)
def sheet_state(request: HttpRequest, project: Project, document_id: int) -> HttpResponse:
    if "whole" in request.GET:
        return JsonResponse({"document": _whole(request, project, document_id)})
    sheet = _sheet(request, project, document_id)
    queue.open_document(project, document_id)
    return JsonResponse(editor.sheet_state(sheet, user_of(request)))


@require_POST
def edit(request: HttpRequest, slug: str, document_id: int) -> HttpResponse:
    """Answers with the revision from which the sheet has the edit. Refusals are JSON: the script retries all else."""
    try:
        project = project_for(request, slug, Rank.ANNOTATOR)
        message = apply_edit(project, document_id, request.body, by=user_of(request))
        return JsonResponse({"revision": _sheet(request, project, document_id).revision, "message": message})
    except SomeoneElses:
        return HttpResponse("Its author is signed out.", status=401, content_type="text/plain")
    except (Http404, Sheet.DoesNotExist):
        return JsonResponse({"problem": "None of your projects has that document."}, status=404)
    except (InputError, PermissionDenied, RequestDataTooBig) as error:
        return JsonResponse({"problem": str(error)}, status=403 if isinstance(error, PermissionDenied) else 422)


@project_view(get=Rank.VIEWER)
def sheet_history(request: HttpRequest, project: Project, document_id: int) -> HttpResponse:
    sheet = _sheet(request, project, document_id)
    lines = history.of_sheet(sheet, number_in(request.GET, "before"))
    older = lines[-1].change.pk if len(lines) == history.SHOWN else None
    return render(request, "editor/history.html", {"sheet": sheet, "lines": lines, "older": older})


@project_view(get=Rank.ANNOTATOR)
def other_occurrences(request: HttpRequest, project: Project, document_id: int) -> HttpResponse:
    text = _sheet(request, project, document_id).document.text
    label = get_object_or_404(project.labels, pk=number_in(request.GET, "label"))
    phrase = text[number_in(request.GET, "start") or 0 : number_in(request.GET, "end") or 0][:1000]
    if not phrase.strip():
        raise Http404
    is_everywhere = request.GET.get("scope") == "project"
    found = occurrences.occurrences(project, user_of(request), phrase, label, None if is_everywhere else document_id)
    listed = found[: occurrences.MOST_OCCURRENCES]
    context = {
        "occurrences": listed,
        "has_more": len(found) > len(listed),
        "label": label,
        "is_everywhere": is_everywhere,
    }
    return render(request, "editor/occurrences.html", context)


@project_view(get=Rank.VIEWER)
def meanings(request: HttpRequest, project: Project, document_id: int) -> HttpResponse:
    return JsonResponse(shown_meanings(_sheet(request, project, document_id)))


@project_view(get=Rank.VIEWER)
def referents(request: HttpRequest, project: Project, document_id: int) -> HttpResponse:
    """What a mention could be linked to."""
    label = get_object_or_404(project.labels, pk=number_in(request.GET, "label"))
    found = entities.like(label, request.GET.get("words", "").replace("\0", "")[:300])
    attributes = entities.attributes_of(label, found)
    return JsonResponse(
        {
            "entities": [
                {"id": own.pk, "name": own.name, "details": [own.identifier, *attributes.get(own.pk, {}).values()][:4]}
                for own in found
            ],
            "tables": [own.name for own in tables.naming(project, label.pk)],
        }
    )


@cache
def _modules() -> list[str]:
    """Named in the page, so that the browser need not discover them import by import."""
    return [f"js/editor/{path.name}" for path in sorted(Path(str(finders.find("js/editor"))).glob("*.js"))]


def _sheet(request: HttpRequest, project: Project, document_id: int) -> Sheet:
    try:
        return sheets.sheet_shown(project, document_id, user_of(request))
    except Sheet.DoesNotExist:
        raise Http404 from None


def _whole(request: HttpRequest, project: Project, document_id: int) -> dict[str, Any]:
    sheet = _sheet(request, project, document_id)
    queue.open_document(project, document_id)
    return editor.whole_document(sheet, user_of(request))
