from typing import Any
from uuid import uuid4

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.actions import bulk, jobs, learning
from annotate.edits import apply_edit
from annotate.forms.models import AcceptForm, SettleForm
from annotate.models import Project, Rank
from annotate.queries import encoders, methods, quality, status, sure
from annotate.queries.mistakes import likely_mistakes
from annotate.views import charts
from annotate.views.access import project_view, user_of
from annotate.views.pages import as_number, back, cleaned, number_in, page, reporting, telling_errors

MISTAKES_SHOWN = 50


@project_view(get=Rank.VIEWER)
def models(request: HttpRequest, project: Project) -> HttpResponse:
    def read() -> dict[str, Any]:
        scores = quality.quality(project)
        return {
            "quality": scores,
            "curve": scores and charts.learning_curve(scores),
            "reliability": scores and charts.reliability(scores),
            "confusion": scores and charts.confusion(scores),
            "version": project.versions.serving(),
            "features": encoders.features(project),
            "recommended": methods.recommended(project),
            "workers": status.workers(),
            "jobs": status.recent_jobs(project),
        }

    return page(request, project, "models/quality.html", read, part="live")


@project_view(get=Rank.VIEWER, post=Rank.ANNOTATOR)
def mistakes(request: HttpRequest, project: Project) -> HttpResponse:
    if request.method == "POST":
        with telling_errors(request):
            given = cleaned(SettleForm(request.POST))
            verdict = {
                "isStray": given["is_stray"],
                "isModelRight": given["is_model_right"],
                "places": given["replaced"] or [],
            }
            edit = {"id": uuid4().hex, "kind": "settle", "place": [given["start"], given["end"], given["label"]]}
            if project.documents.filter(pk=given["document"]).exists():
                apply_edit(project, given["document"], edit | verdict, by=user_of(request))
        if "HX-Request" not in request.headers:
            return redirect("mistakes", project.slug)

    def read() -> dict[str, Any]:
        found = likely_mistakes(project)
        return {
            "mistakes": found[:MISTAKES_SHOWN],
            "count": len(found),
            "is_scored": bool(quality.current_report(project)),
        }

    return page(request, project, "models/mistakes.html", read, part="list")


@project_view(get=Rank.VIEWER, post=Rank.CURATOR)
def accept(request: HttpRequest, project: Project) -> HttpResponse:
    """The counts take a moment, so the page comes first."""
    if request.method == "POST":
        with telling_errors(request):
            bulk.start_accepting(project, cleaned(AcceptForm(request.POST))["percent"], by=user_of(request))
        return redirect("accept-sure", project.slug)
    if "counts" in request.GET:
        return render(request, "models/accept.html#counts", {"project": project, "offers": sure.offers(project)})
    accepting = [job for job in status.recent_jobs(project) if job.kind == "accept"]
    return page(
        request,
        project,
        "models/accept.html",
        lambda: {"jobs": sorted(accepting, key=lambda job: -job.pk)[:3]},
        part="jobs",
    )


@project_view(get=Rank.VIEWER, post=Rank.CURATOR)
def versions(request: HttpRequest, project: Project) -> HttpResponse:
    if request.method == "POST":
        number = number_in(request.POST, "pin")
        with reporting(
            request,
            f"Version {number} makes the suggestions now."
            if number
            else "The latest model makes the suggestions again.",
        ):
            learning.pin(project, number)
        return back(request, project.get_absolute_url())

    def read() -> dict[str, Any]:
        listed, ticked = quality.versions(project), set(map(as_number, request.GET.getlist("compare")))
        compared = [scores for version, scores in listed[::-1] if scores and version.number in ticked]
        by_label = [(label, [own.by_label.get(label) for own in compared]) for label in project.labels.all()]
        return {"versions": listed, "ticked": ticked, "compared": compared, "by_label": by_label}

    return page(request, project, "models/versions.html", read)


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
