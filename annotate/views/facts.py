from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotate.actions.facts import judge_fact
from annotate.forms.facts import VerdictForm
from annotate.models import FactVerdict, Project, Rank, RelationType
from annotate.models.facts import fact_key
from annotate.queries import facts
from annotate.views.access import project_view, user_of
from annotate.views.pages import cleaned, page
from extraction.errors import InputError

PAGE_SIZE, QUOTES = 40, 3
TABS = {facts.UNREVIEWED: "To review", "accepted": "Accepted", "rejected": "Rejected"}


@project_view(get=Rank.VIEWER)
def first_type(request: HttpRequest, project: Project) -> HttpResponse:
    if type := project.relation_types.first():
        return redirect(type)
    return page(request, project, "no_relation_types.html", dict)


@project_view(get=Rank.VIEWER)
def review(request: HttpRequest, project: Project, type_id: int) -> HttpResponse:
    type = get_object_or_404(project.relation_types, pk=type_id)
    tab = request.GET["status"] if request.GET.get("status") in TABS else facts.UNREVIEWED

    def read() -> dict[str, Any]:
        listed = Paginator(facts.with_status(type, tab), PAGE_SIZE).get_page(request.GET.get("page"))
        found = facts.describe(type, list(listed), QUOTES)
        return _summary(type) | {"tab": tab, "page": listed, "facts": found, "has_model": project.versions.exists()}

    return page(request, project, "facts.html", read, part="list")


@project_view(get=Rank.VIEWER)
def summary(request: HttpRequest, project: Project, type_id: int) -> HttpResponse:
    type = get_object_or_404(project.relation_types, pk=type_id)
    return render(request, "facts.html#summary", {"project": project, **_summary(type)})


def _summary(type: RelationType) -> dict[str, Any]:
    counts, jobs = facts.counts(type), type.project.jobs.filter(kind="bootstrap", subject=type.pk).order_by("pk")
    return {
        "type": type,
        "roles": list(type.roles.prefetch_related("labels")),
        "seeds": facts.describe(type, list(facts.with_status(type, FactVerdict.Status.SEED)), quotes=0),
        "tabs": [(status, title, counts[status]) for status, title in TABS.items()],
        "job": jobs.last(),
    }


@project_view(post=Rank.ANNOTATOR)
def judge(request: HttpRequest, project: Project, type_id: int) -> HttpResponse:
    """Answers with the fact's row. A fact is named by its values, so the verdict holds whatever a round has done."""
    type = get_object_or_404(project.relation_types, pk=type_id)
    try:
        given = cleaned(VerdictForm(request.POST))
        values = [given["first"], given["second"]]
        judge_fact(type, values, given["status"] or None, by=user_of(request))
    except InputError as error:
        return HttpResponse(str(error), status=400, content_type="text/plain; charset=utf-8")
    key = fact_key(type, values)
    row = type.verdicts.filter(key=key).first() or type.facts.filter(key=key).first()
    context = {"project": project, "type": type, "facts": facts.describe(type, [row] if row else [], QUOTES)}
    return render(request, "facts.html#rows", context)
