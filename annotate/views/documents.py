from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.actions import importing
from annotate.models import Project, Rank
from annotate.queries import sheets, status
from annotate.views.access import project_view, user_of
from annotate.views.forms import DocumentFilterForm, UploadForm
from annotate.views.pages import cleaned, page
from extraction import formats
from extraction.errors import InputError


@project_view(get=Rank.VIEWER)
def documents(request: HttpRequest, project: Project) -> HttpResponse:
    filters = DocumentFilterForm(request.GET)
    filters.is_valid()  # a filter that makes no sense is left out
    state, search, after = (filters.cleaned_data.get(name) for name in ("state", "search", "after"))

    def read() -> dict[str, Any]:
        return {
            "page": sheets.page_of(project, state=state or "", search=search or "", after=after or 0),
            "counts": sheets.state_counts(project),
            "state": state,
            "search": search,
            "upload_form": UploadForm(),
            "imports": status.recent_imports(project),
        }

    return page(request, project, "documents.html", read, part="list")


@project_view(get=Rank.VIEWER)
def imports(request: HttpRequest, project: Project) -> HttpResponse:
    return render(request, "documents.html#imports", {"project": project, "imports": status.recent_imports(project)})


@project_view(post=Rank.CURATOR)
def upload(request: HttpRequest, project: Project) -> HttpResponse:
    try:
        format, files = cleaned(UploadForm(request.POST))["format"], request.FILES.getlist("files")
        if not files:
            raise InputError("Choose at least one file.")
        for file, own_format in [(file, formats.format_of(file.name or "", format)) for file in files]:
            importing.queue_import(project, file, own_format, by=user_of(request))
    except InputError as error:
        messages.error(request, str(error))
    return redirect(project)
