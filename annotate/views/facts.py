"""The table of facts."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize

from annotate.actions.facts import MOST_AT_ONCE, judge_fact, judge_facts
from annotate.forms.facts import BulkForm, TableForm, VerdictForm
from annotate.models import Project, Rank, RelationType
from annotate.models.facts import fact_key
from annotate.queries import facts, seeds
from annotate.queries.naming import naming_of
from annotate.views.access import project_view, user_of
from annotate.views.pages import back, cleaned, page, tell, telling_errors
from extraction.errors import InputError

PAGE_SIZE, QUOTES = 40, 2
TABS = {facts.UNREVIEWED: "To review", "accepted": "Accepted", "rejected": "Rejected"}


def about(type: RelationType) -> dict[str, Any]:
    """What each of a type's pages has."""
    return {
        "type": type,
        "roles": list(type.roles.prefetch_related("labels")),
        "search": seeds.search_of(type),
        "is_searching": type.project.jobs.unfinished().filter(kind__in=["bootstrap", "fill"], subject=type.pk).exists,
    }


@project_view(get=Rank.VIEWER)
def first_type(request: HttpRequest, project: Project) -> HttpResponse:
    if type := project.relation_types.first():
        return redirect(type)
    return page(request, project, "facts/start.html", dict)


@project_view(get=Rank.VIEWER, post=Rank.ANNOTATOR)
def table(request: HttpRequest, project: Project, type_id: int) -> HttpResponse:
    type, form = get_object_or_404(project.relation_types, pk=type_id), TableForm(request.GET)
    rows = facts.matching(type, wanted := form.wanted())
    if request.method == "POST":
        with telling_errors(request):
            given = cleaned(BulkForm(request.POST))
            if given["scope"] == "ticked":
                rows = rows.filter(key__in=request.POST.getlist("ticked")[:PAGE_SIZE])
            elif rows.count() != given["count"]:
                raise InputError(
                    "The facts have been ranked again since they were counted. Check them, and apply it again."
                )
            chosen = list(rows.values_list("values", flat=True)[: MOST_AT_ONCE + 1])
            change, count = judge_facts(type, chosen, given["verdict"] or None, by=user_of(request))
            tell(request, f"{(given['verdict'] or 'reopened').capitalize()} {count:,} fact{pluralize(count)}.", change)
        return back(request, type.get_absolute_url())

    def read() -> dict[str, Any]:
        pages, counts = Paginator(rows, PAGE_SIZE), facts.counts(type)
        if wanted == facts.Wanted(wanted.status, sort=wanted.sort):
            pages.count = counts[wanted.status]
        listed = pages.get_page(request.GET.get("page"))
        found = facts.describe(type, list(listed), QUOTES)
        return about(type) | _tabs(counts) | {"form": form, "wanted": wanted, "page": listed, "facts": found}

    return page(request, project, "facts/table.html", read, part="list")


@project_view(get=Rank.VIEWER)
def summary(request: HttpRequest, project: Project, type_id: int) -> HttpResponse:
    return render(
        request, "facts/table.html#counts", _tabs(facts.counts(get_object_or_404(project.relation_types, pk=type_id)))
    )


def _tabs(counts: dict[str, int]) -> dict[str, Any]:
    return {"tabs": [(status, title, counts[status]) for status, title in TABS.items()], "seed_count": counts["seed"]}


@project_view(post=Rank.ANNOTATOR)
def judge(request: HttpRequest, project: Project, type_id: int) -> HttpResponse:
    """Answers with the fact's row. A fact is named by its values, so the verdict holds whatever a round has done."""
    type = get_object_or_404(project.relation_types, pk=type_id)
    try:
        given = cleaned(VerdictForm(request.POST))
        values = request.POST.getlist("value")
        judge_fact(type, values, given["status"] or None, by=user_of(request))
    except InputError as error:
        return refusal(error)
    key = fact_key(type, naming_of(type)(values))
    row = type.verdicts.filter(key=key).first() or type.facts.filter(key=key).first()
    context = {"project": project, "facts": facts.describe(type, [row] if row else [], QUOTES)}
    return render(request, "facts/table.html#rows", about(type) | context)


def refusal(error: InputError) -> HttpResponse:
    """For htmx, which shows it as a toast."""
    return HttpResponse(str(error), status=400, content_type="text/plain; charset=utf-8")
