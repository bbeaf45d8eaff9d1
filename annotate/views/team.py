"""Progress and history."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from annotate.actions import undoing
from annotate.models import Change, Project, Rank
from annotate.queries import history, progress
from annotate.queries.sheets import state_counts
from annotate.views.access import project_view, user_of
from annotate.views.pages import back, number_in, page, tell, telling_errors


@project_view(get=Rank.VIEWER)
def team_progress(request: HttpRequest, project: Project) -> HttpResponse:
    return page(
        request,
        project,
        "documents/progress.html",
        lambda: {"people": progress.progress(project), "counts": state_counts(project)},
    )


@project_view(get=Rank.VIEWER)
def changes(request: HttpRequest, project: Project) -> HttpResponse:
    listed = history.of_project(project, user_of(request), number_in(request.GET, "before"))
    older = listed[-1][0].pk if len(listed) == history.SHOWN else None
    return page(request, project, "documents/history.html", lambda: {"changes": listed, "older": older})


@project_view(post=Rank.ANNOTATOR)
def revert(request: HttpRequest, project: Project, change_id: int) -> HttpResponse:
    change: Change = get_object_or_404(project.changes, pk=change_id)
    with telling_errors(request):
        tell(request, undoing.revert(project, change, by=user_of(request)))
    return back(request, project.get_absolute_url())
