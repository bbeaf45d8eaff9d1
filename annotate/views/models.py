from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotate.actions import jobs
from annotate.models import Project, Rank
from annotate.queries import status
from annotate.views.access import project_view
from annotate.views.pages import page


@project_view(get=Rank.VIEWER)
def models(request: HttpRequest, project: Project) -> HttpResponse:
    def read() -> dict[str, Any]:
        return {
            "quality": status.quality(project),
            "version": project.versions.last(),
            "workers": status.workers(),
            "jobs": status.recent_jobs(project),
        }

    return page(request, project, "models.html", read, part="live")


@project_view(get=Rank.VIEWER)
def activity(request: HttpRequest, project: Project) -> HttpResponse:
    return render(request, "project.html#activity", {"activity": status.activity(project)})


@project_view(post=Rank.ANNOTATOR)
def retrain(request: HttpRequest, project: Project) -> HttpResponse:
    jobs.retrain_now(project)
    return HttpResponse(status=204)


@project_view(post=Rank.CURATOR)
def cancel(request: HttpRequest, project: Project, job_id: int) -> HttpResponse:
    for job in project.jobs.filter(pk=job_id):
        (jobs.dismiss if job.is_finished and "dismiss" in request.GET else jobs.cancel)(job)
    return HttpResponse(status=204)
