from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotate.actions import schema
from annotate.models import Project, Rank, RelationType
from annotate.views.access import project_view, user_of
from annotate.views.forms import RelationTypeForm
from annotate.views.pages import errors_in, page, reporting


@project_view(get=Rank.CURATOR, post=Rank.CURATOR)
def define(request: HttpRequest, project: Project, type_id: int | None = None) -> HttpResponse:
    type = RelationType(project=project) if type_id is None else get_object_or_404(project.relation_types, pk=type_id)
    form = RelationTypeForm(request.POST if request.method == "POST" else None, type)
    if form.is_valid():
        with errors_in(form):
            type.is_symmetric = form.cleaned_data["is_symmetric"]
            return redirect(
                schema.save_relation_type(type, form.cleaned_data["name"], form.roles(), by=user_of(request))
            )
    return page(request, project, "relation_type.html", lambda: {"form": form, "type": type})


@project_view(post=Rank.CURATOR)
def delete(request: HttpRequest, project: Project, type_id: int) -> HttpResponse:
    type = get_object_or_404(project.relation_types, pk=type_id)
    with reporting(request, f"{type.name} is deleted."):
        schema.delete_relation_type(type, by=user_of(request))
    return redirect("first-facts", project.slug)
