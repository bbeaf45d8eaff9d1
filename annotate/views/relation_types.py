from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotate.actions import jobs, relation_types
from annotate.forms.relation_types import MOST_ROLES, RelationTypeForm
from annotate.models import Project, Rank, RelationType
from annotate.views.access import project_view, user_of
from annotate.views.pages import errors_in, page, reporting, tell, telling_errors
from extraction.errors import InputError


@project_view(get=Rank.CURATOR, post=Rank.CURATOR)
def define(request: HttpRequest, project: Project, type_id: int | None = None) -> HttpResponse:
    type = RelationType(project=project) if type_id is None else get_object_or_404(project.relation_types, pk=type_id)
    role_count = max(2, sum(f"name{number}" in request.POST for number in range(MOST_ROLES)))
    form = RelationTypeForm(request.POST if request.method == "POST" else None, type, role_count)
    if step := {"more": 1, "fewer": -1}.get(request.POST.get("roles", "")):
        typed = {
            name: values if name.startswith(("labels", "rivals")) else values[0]
            for name, values in request.POST.lists()
        }
        form = RelationTypeForm(None, type, min(max(role_count + step, 2), MOST_ROLES))
        form.initial = typed
    elif form.is_valid():
        with errors_in(form):
            given, is_new = form.cleaned_data, not type.pk
            if not all(role.labels or role.takes_phrases for role in form.roles()):
                raise InputError("Say what fills each role.")
            type.is_symmetric = given["is_symmetric"]
            details = {"method": given["method"], "rivals": list(given["rivals"]), "is_synonymy": given["is_synonymy"]}
            relation_types.save_relation_type(type, given["name"], form.roles(), by=user_of(request), **details)
            return redirect("seeds" if is_new and len(form.numbers) == 2 else "facts", project.slug, type.pk)
    return page(request, project, "facts/type.html", lambda: {"form": form, "type": type})


@project_view(post=Rank.CURATOR)
def delete(request: HttpRequest, project: Project, type_id: int) -> HttpResponse:
    type = get_object_or_404(project.relation_types, pk=type_id)
    with reporting(request, f"{type.name} is deleted."):
        relation_types.delete_relation_type(type, by=user_of(request))
    return redirect("first-facts", project.slug)


@project_view(get=Rank.VIEWER, post=Rank.CURATOR)
def explore(request: HttpRequest, project: Project) -> HttpResponse:
    """The first visit starts the search, and every sweep repeats it."""
    found = list(project.joining_phrases.select_related("first", "second"))
    between = (request.POST or request.GET).get("between", "")
    phrases = [own for own in found if between in ("", f"{own.first_id}-{own.second_id}")]
    if request.method == "POST":
        with telling_errors(request):
            if not (phrase := next((own for own in phrases if own.wording == request.POST.get("wording")), None)):
                raise InputError("That phrase is no longer listed.")
            type = relation_types.adopt_phrase(phrase, by=user_of(request))
            tell(request, f"Its examples are the seeds of {type.name}. Remove any that are wrong.")
            return redirect("seeds", project.slug, type.pk)
        return redirect("explore", project.slug)
    if not project.jobs.filter(kind="explore").exists():
        jobs.request_now(project, "explore")

    def read() -> dict[str, Any]:
        kinds = list(
            dict.fromkeys((f"{own.first_id}-{own.second_id}", own.first.name, own.second.name) for own in found)
        )
        return {
            "phrases": phrases[:60],
            "kinds": kinds[:9],
            "between": between,
            "is_busy": project.jobs.unfinished().exists,
        }

    return page(request, project, "facts/explore.html", read, part="list")
