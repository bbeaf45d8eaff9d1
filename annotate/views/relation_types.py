from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotate.actions import relation_types
from annotate.forms.facts import MOST_ROLES, RelationTypeForm
from annotate.models import Project, Rank, RelationType
from annotate.views.access import project_view, user_of
from annotate.views.pages import errors_in, page, reporting


@project_view(get=Rank.CURATOR, post=Rank.CURATOR)
def define(request: HttpRequest, project: Project, type_id: int | None = None) -> HttpResponse:
    type = RelationType(project=project) if type_id is None else get_object_or_404(project.relation_types, pk=type_id)
    role_count = max(2, sum(f"name{number}" in request.POST for number in range(MOST_ROLES)))
    form = RelationTypeForm(request.POST if request.method == "POST" else None, type, role_count)
    if step := {"more": 1, "fewer": -1}.get(request.POST.get("roles", "")):
        typed = {name: values if name.startswith("labels") else values[0] for name, values in request.POST.lists()}
        form = RelationTypeForm(None, type, min(max(role_count + step, 2), MOST_ROLES))
        form.initial = typed
    elif form.is_valid():
        with errors_in(form):
            type.is_symmetric = form.cleaned_data["is_symmetric"]
            return redirect(
                relation_types.save_relation_type(type, form.cleaned_data["name"], form.roles(), by=user_of(request))
            )
    return page(request, project, "relation_type.html", lambda: {"form": form, "type": type})


@project_view(post=Rank.CURATOR)
def delete(request: HttpRequest, project: Project, type_id: int) -> HttpResponse:
    type = get_object_or_404(project.relation_types, pk=type_id)
    with reporting(request, f"{type.name} is deleted."):
        relation_types.delete_relation_type(type, by=user_of(request))
    return redirect("first-facts", project.slug)
