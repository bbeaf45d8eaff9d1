"""Upload, preview, import."""

from typing import Any

from django.contrib import messages
from django.core.files import File
from django.core.files.base import ContentFile
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse

from annotate.actions import uploads
from annotate.forms.transfers import ReadingForm
from annotate.models import Project, Rank
from annotate.queries import previews
from annotate.views.access import project_view, user_of
from annotate.views.pages import cleaned, number_in, page, telling_errors
from extraction.errors import InputError

_GONE = "Those files are imported or discarded already."


@project_view(post=Rank.CURATOR)
def receive(request: HttpRequest, project: Project) -> HttpResponse:
    """The page's script sends a folder in several requests, and asks for JSON."""
    wants_json = request.headers.get("Accept") == "application/json"
    earlier = project.uploads.filter(pk=number_in(request.POST, "upload") or 0, author=user_of(request)).first()
    try:
        upload = uploads.add_files(project, _files(request), by=user_of(request), to=earlier)
    except InputError as error:
        if wants_json:
            return JsonResponse({"problem": str(error)}, status=422)
        messages.error(request, str(error))
        return redirect(project)
    url = reverse("preview", args=[project.slug, upload.pk])
    return JsonResponse({"upload": upload.pk, "url": url}) if wants_json else redirect(url)


def _files(request: HttpRequest) -> list[tuple[str, File]]:
    """Django keeps only a file's own name, so its path in the folder comes beside it."""
    files, paths = request.FILES.getlist("files"), request.POST.getlist("paths")
    named: list[tuple[str, File]] = [
        *zip(paths if len(paths) == len(files) else (str(f.name) for f in files), files, strict=True)
    ]
    pasted = request.POST.get("text", "").replace("\r\n", "\n")  # as it was typed, before the form was sent
    return [*named, ("Pasted text.txt", ContentFile(pasted.encode()))] if pasted.strip() else named


@project_view(get=Rank.CURATOR, post=Rank.CURATOR)
def preview(request: HttpRequest, project: Project, upload_id: int) -> HttpResponse:
    form = ReadingForm(request.POST if request.method == "POST" else request.GET)
    with telling_errors(request):
        if not (upload := project.uploads.filter(pk=upload_id).first()):
            raise InputError(_GONE)
        cleaned(form)
        options = form.options(project)
        if request.method == "POST":
            uploads.start_import(upload, options, by=user_of(request))
            return redirect(project)

        def read() -> dict[str, Any]:
            found = previews.preview(upload, options)
            form.offer_columns(found.columns)
            return {"upload": upload, "reading": form, "preview": found, "cards": previews.cards(project, found)}

        return page(request, project, "documents/preview.html", read, part="live")
    return redirect(project)


@project_view(post=Rank.CURATOR)
def discard(request: HttpRequest, project: Project, upload_id: int) -> HttpResponse:
    for upload in project.uploads.filter(pk=upload_id):
        uploads.discard(upload)
    return redirect(project)
