from typing import Any

from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotate.actions import accounts, projects
from annotate.forms.accounts import InvitationForm, MemberForm
from annotate.forms.projects import BlindForm, ProjectForm
from annotate.models import Project, Rank
from annotate.models.schema import COLOURS
from annotate.views.access import project_view, user_of
from annotate.views.accounts import show_link
from annotate.views.pages import cleaned, page, reporting, telling_errors


@project_view(get=Rank.VIEWER, post=Rank.OWNER)
def settings(request: HttpRequest, project: Project) -> HttpResponse:
    form = ProjectForm(request.POST if request.method == "POST" else None, initial=model_to_dict(project))
    if form.is_valid():
        with reporting(request, "The project is saved."):
            projects.update_project(project, by=user_of(request), **form.cleaned_data)
        return redirect("settings", project.slug)

    def read() -> dict[str, Any]:
        return {
            "form": form,
            "blind_form": BlindForm(initial=model_to_dict(project)),
            "blind_count": project.sheets.filter(is_blind=True).count(),
            "members": project.memberships.select_related("user").order_by("-rank", "user__username"),
            "invitations": project.invitations.valid().order_by("pk") if project.can_manage else (),
            "ranks": Rank.choices,
            "colours": COLOURS,
        }

    return page(request, project, "settings/page.html", read)


@project_view(post=Rank.OWNER)
def set_blind(request: HttpRequest, project: Project) -> HttpResponse:
    with reporting(request, "Blind annotation is saved."):
        projects.update_project(project, by=user_of(request), **cleaned(BlindForm(request.POST)))
    return redirect("settings", project.slug)


@project_view(post=Rank.OWNER)
def set_member(request: HttpRequest, project: Project) -> HttpResponse:
    with reporting(request, "The members are saved."):
        given = cleaned(MemberForm(request.POST))
        projects.set_member(
            project, given["user"], None if "remove" in request.POST else given["rank"], by=user_of(request)
        )
    is_still_in = Project.objects.visible_to(user_of(request)).filter(pk=project.pk).exists()
    return redirect("settings", project.slug) if is_still_in else redirect("projects")


@project_view(post=Rank.OWNER)
def invite(request: HttpRequest, project: Project) -> HttpResponse:
    with telling_errors(request):
        rank = Rank(cleaned(InvitationForm(request.POST))["rank"])
        show_link(
            request,
            accounts.invite_member(project, rank, by=user_of(request)),
            f"Send this link to your new {rank.label.lower()}.",
        )
    return redirect("settings", project.slug)


@project_view(post=Rank.OWNER)
def withdraw_invitation(request: HttpRequest, project: Project, invitation_id: int) -> HttpResponse:
    for invitation in project.invitations.filter(pk=invitation_id):
        accounts.withdraw_invitation(invitation)
    return redirect("settings", project.slug)
