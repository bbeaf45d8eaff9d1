from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render

from annotate.archives.projects import archive_of
from annotate.forms.transfers import EXPORTS, ExportForm
from annotate.models import Project, Rank
from annotate.queries import exports
from annotate.queries.sheets import state_counts
from annotate.views.access import project_view, user_of
from annotate.views.downloads import export_of, send
from annotate.views.pages import back, cleaned, number_in, page
from extraction.errors import InputError
from extraction.formats.losses import told

TRIED = 2_000  # documents


@project_view(get=Rank.VIEWER)
def choose(request: HttpRequest, project: Project) -> HttpResponse:
    has_sheets = project.sheets.filter(annotator__isnull=False).exists
    context = {"formats": EXPORTS, "has_sheets": has_sheets, "has_model": project.versions.exists}
    return page(request, project, "documents/export.html", lambda: context)


@project_view(get=Rank.VIEWER)
def losses(request: HttpRequest, project: Project) -> HttpResponse:
    """From a trial run, as a download that streams cannot say so afterwards. Of many documents, it tries the first."""
    most = TRIED if state_counts(project)["all"] > TRIED and "all" not in request.GET else None
    try:
        download = export_of(project, user_of(request), **cleaned(ExportForm(request.GET)), most=most)
        context: dict[str, object] = {"losses": told(download.trial()), "most": most, "project": project}
    except InputError as error:
        context = {"refusal": error}
    return render(request, "documents/export.html#losses", context)


@project_view(get=Rank.VIEWER)
def annotations(request: HttpRequest, project: Project) -> HttpResponseBase:
    return _sent(
        request,
        project,
        lambda: export_of(project, user_of(request), **cleaned(ExportForm(request.GET)), for_excel=True),
    )


@project_view(get=Rank.VIEWER)
def facts(request: HttpRequest, project: Project, type_id: int) -> HttpResponseBase:
    type, format = get_object_or_404(project.relation_types, pk=type_id), request.GET.get("to")
    unreviewed = "none" if "reviewed" in request.GET else "audited" if "audited" in request.GET else "all"
    format = "xlsx" if format == "xlsx" else "csv"
    return _sent(request, project, lambda: exports.fact_table(type, format, unreviewed=unreviewed, for_excel=True))


@project_view(get=Rank.VIEWER)
def model(request: HttpRequest, project: Project) -> HttpResponseBase:
    return _sent(request, project, lambda: exports.model(project, number_in(request.GET, "version")))


@project_view(get=Rank.OWNER)
def archive(request: HttpRequest, project: Project) -> HttpResponseBase:
    return send(archive_of(project))


def _sent(request: HttpRequest, project: Project, download: Callable[[], exports.Download]) -> HttpResponseBase:
    try:
        return send(download())
    except InputError as error:
        messages.error(request, str(error))
        return back(request, project.get_absolute_url())
