from itertools import islice
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect

from annotate.actions.wrappers import set_wrapping
from annotate.models import Project, Rank
from annotate.queries import records, status
from annotate.queries import wrappers as queries
from annotate.views.access import project_view, user_of
from annotate.views.downloads import send
from annotate.views.pages import back, number_in, page

ROWS_SHOWN = 8


@project_view(get=Rank.VIEWER, post=Rank.CURATOR)
def wrappers(request: HttpRequest, project: Project) -> HttpResponse:
    if request.method == "POST":
        set_wrapping(project, "stop" not in request.POST, by=user_of(request))
        return back(request, project.get_absolute_url())

    def read() -> dict[str, Any]:
        tables = ((own, records.of_site(project, own.site)) for own in queries.standings(project))
        misfits, count = queries.misfits(project)
        return {
            "sites": [(own, table.columns, list(islice(table.rows, ROWS_SHOWN))) for own, table in tables],
            "misfits": misfits,
            "misfit_count": count,
            "has_pages": queries.has_web_pages(project),
            "job": status.latest_job(project, "wrap"),
        }

    return page(request, project, "models/wrappers.html", read, part="live")


@project_view(get=Rank.VIEWER)
def export(request: HttpRequest, project: Project) -> HttpResponseBase:
    if (number := number_in(request.GET, "site")) is not None:
        table = records.of_site(project, get_object_or_404(project.sites, number=number))
    elif (type_id := number_in(request.GET, "type")) is not None:
        table = records.of_type(project, get_object_or_404(project.relation_types, pk=type_id))
    else:
        return redirect("wrappers", project.slug)
    return send(table.download("xlsx" if request.GET.get("to") == "xlsx" else "csv", for_excel=True))
