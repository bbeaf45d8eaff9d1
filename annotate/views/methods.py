from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotate.actions import jobs, projects
from annotate.models import Project, Rank
from annotate.queries import methods as queries
from annotate.queries import status
from annotate.views.access import project_view, user_of
from annotate.views.pages import page, tell
from extraction.tagging.methods import METHODS


@project_view(get=Rank.VIEWER, post=Rank.CURATOR)
def methods(request: HttpRequest, project: Project) -> HttpResponse:
    if request.method == "POST":
        jobs.request_now(project, "compare")
        return redirect("methods", project.slug)

    def read() -> dict[str, Any]:
        offers, comparison = queries.offers(project)
        return {
            "offers": offers,
            "comparison": comparison,
            "recommended": queries.recommended(project),
            "job": status.latest_job(project, "compare"),
            "patterns": queries.boundary_patterns(project),
        }

    return page(request, project, "models/methods.html", read, part="live")


@project_view(post=Rank.OWNER)
def use(request: HttpRequest, project: Project) -> HttpResponse:
    if (name := request.POST.get("tagger")) in METHODS:
        projects.update_project(project, by=user_of(request), tagger=name)
        tell(request, f"{METHODS[name].title} makes the suggestions, once it is trained.")
    return redirect("methods", project.slug)
