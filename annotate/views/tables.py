"""The user's own tables."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from annotate.actions import tables as actions
from annotate.models import Project, Rank
from annotate.queries import tables as queries
from annotate.views.access import project_view, user_of
from annotate.views.downloads import send
from annotate.views.pages import number_in, page, tell, telling_errors
from extraction.errors import InputError

PAGE_SIZE = 25


@project_view(get=Rank.VIEWER, post=Rank.CURATOR)
def tables(request: HttpRequest, project: Project) -> HttpResponse:
    if request.method == "POST":
        with telling_errors(request):
            if not (files := request.FILES.getlist("files")):
                raise InputError("Choose a file.")
            encoding = request.POST.get("encoding", "")
            change, notes = actions.add_files(project, files, by=user_of(request), encoding=encoding)
            tell(request, " ".join(["Check what each column holds.", *notes]), change)
            if len(files) == 1 and change.pk and (last := project.tables.last()) and last.name in change.action:
                return redirect("table", project.slug, last.pk)
        return redirect("tables", project.slug)
    listed = project.tables.annotate(size=Count("rows")).prefetch_related("columns__label").order_by("pk")
    return page(request, project, "entities/tables.html", lambda: {"tables": listed})


@project_view(get=Rank.VIEWER, post=Rank.CURATOR)
def table(request: HttpRequest, project: Project, table_id: int) -> HttpResponseBase:
    found, labels = get_object_or_404(project.tables, pk=table_id), list(project.labels.all())
    if request.method == "POST":
        with telling_errors(request):
            if "delete" in request.POST:
                tell(request, f"{found.name} is deleted.", actions.delete_table(found, by=user_of(request)))
                return redirect("tables", project.slug)
            by_id = {f"label:{own.pk}": own for own in labels}
            meanings = [by_id.get(own) or own.removeprefix("table:") for own in request.POST.getlist("holds")]
            main = number_in(request.POST, "main") or 0
            tell(request, "Saved.", actions.describe_columns(found, main, meanings, by=user_of(request)))
        return redirect("table", project.slug, table_id)
    if (format := request.GET.get("to")) in ("csv", "xlsx"):
        return send(queries.download(found, str(format)))

    def read() -> dict[str, Any]:
        listed = Paginator(found.rows.all(), PAGE_SIZE).get_page(request.GET.get("page"))
        return {
            "table": found,
            "columns": found.columns.all(),
            "labels": labels,
            "others": project.tables.exclude(pk=found.pk),
            "page": listed,
            "rows": queries.with_entities(found, list(listed)),
        }

    return page(request, project, "entities/table.html", read)
