from typing import Any

from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotate.actions import projects, schema
from annotate.models import Project, Rank
from annotate.models.schema import COLOURS
from annotate.views.access import project_view, user_of
from annotate.views.forms import LabelForm, MemberForm, NewLabelsForm, ProjectForm
from annotate.views.pages import cleaned, page, reporting


@project_view(get=Rank.VIEWER, post=Rank.OWNER)
def settings(request: HttpRequest, project: Project) -> HttpResponse:
    form = ProjectForm(request.POST if request.method == "POST" else None, initial=model_to_dict(project))
    if form.is_valid():
        with reporting(request, "The project is saved."):
            projects.update_project(project, by=user_of(request), **form.cleaned_data)
        return redirect("settings", project.slug)

    def read() -> dict[str, Any]:
        members = project.memberships.select_related("user").order_by("-rank", "user__username")
        return {"form": form, "members": members, "ranks": Rank.choices, "colours": COLOURS}

    return page(request, project, "settings.html", read)


@project_view(post=Rank.CURATOR)
def add_labels(request: HttpRequest, project: Project) -> HttpResponse:
    with reporting(request, "The labels are saved."):
        schema.create_labels(project, cleaned(NewLabelsForm(request.POST))["names"], by=user_of(request))
    return redirect("settings", project.slug)


@project_view(post=Rank.CURATOR)
def change_label(request: HttpRequest, project: Project, label_id: int) -> HttpResponse:
    label = get_object_or_404(project.labels, pk=label_id)
    with reporting(request, "The labels are saved."):
        if "delete" in request.POST:
            schema.delete_label(label, by=user_of(request))
        else:
            schema.update_label(label, **cleaned(LabelForm(request.POST)), by=user_of(request))
    return redirect("settings", project.slug)


@project_view(post=Rank.OWNER)
def set_member(request: HttpRequest, project: Project) -> HttpResponse:
    with reporting(request, "The members are saved."):
        projects.set_member(project, **cleaned(MemberForm(request.POST)), by=user_of(request))
    is_still_in = Project.objects.visible_to(user_of(request)).filter(pk=project.pk).exists()
    return redirect("settings", project.slug) if is_still_in else redirect("projects")
