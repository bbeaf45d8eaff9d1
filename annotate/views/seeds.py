"""Picking seeds."""

from typing import Any

from django.contrib import messages
from django.core.files.base import ContentFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize

from annotate.actions.facts import Status, judge_fact, judge_table
from annotate.forms.facts import SeedForm
from annotate.models import Project, Rank, RelationType
from annotate.queries import dictionaries, facts, seeds
from annotate.views.access import project_view, user_of
from annotate.views.facts import about
from annotate.views.pages import cleaned, page, tell, telling_errors
from extraction.document import check_characters


@project_view(get=Rank.VIEWER, post=Rank.ANNOTATOR)
def pick(request: HttpRequest, project: Project, type_id: int) -> HttpResponse:
    type = get_object_or_404(project.relation_types, pk=type_id)
    if request.method == "POST":
        with telling_errors(request):
            (_add_table if "table" in request.POST else _change)(request, type)
        if "HX-Request" not in request.headers:
            return redirect("seeds", project.slug, type_id)

    def read() -> dict[str, Any]:
        context = about(type)
        used = {role.labels.first() for role in context["roles"]}
        return context | {
            "seeds": seeds.seeds(context["search"]),
            "counts": facts.counts(type),
            "unknown": [
                (own, dictionaries.proposals(own).count())
                for own in dictionaries.unknown_labels(project)
                if own in used
            ],
            "reading": project.jobs.unfinished()
            .filter(kind__in=["download", "sweep", "refine"])
            .order_by("-progress")
            .first(),
        }

    return page(request, project, "facts/seeds.html", read, part="live")


def _change(request: HttpRequest, type: RelationType) -> None:
    given, by = cleaned(SeedForm(request.POST)), user_of(request)
    values = [given["first"], given["second"]]
    if given["instead_of"]:
        judge_fact(type, given["instead_of"], None, by=by)
    change = judge_fact(type, values, given["status"] or None, by=by)
    if given["status"] != Status.SEED:
        tell(
            request, f"{' → '.join(values)} {'counts as false' if given['status'] else 'is no longer a seed'}.", change
        )


def _add_table(request: HttpRequest, type: RelationType) -> None:
    pasted = ContentFile(check_characters(request.POST["table"]).encode(), "The pasted table")
    status = Status.REJECTED if "are_false" in request.POST else Status.SEED
    change, count, problems = judge_table(type, request.FILES.get("file") or pasted, status, by=user_of(request))
    tell(request, f"Added {count:,} {'seed' if status == Status.SEED else 'false fact'}{pluralize(count)}.", change)
    for problem in problems[:10]:
        messages.error(request, problem)


@project_view(get=Rank.VIEWER)
def offers(request: HttpRequest, project: Project, type_id: int) -> HttpResponse:
    """Completions of both values, and pairs that have what has been typed."""
    type = get_object_or_404(project.relation_types, pk=type_id)
    typed, search = [request.GET.get(name, "")[:200] for name in ("first", "second")], seeds.search_of(type)
    completions = [seeds.catalogue_of(search).completions(role, typed[role], typed[1 - role]) for role in (0, 1)]
    typed.append(request.GET.get("between", "")[:200])
    context = {
        "project": project,
        "type": type,
        "roles": list(type.roles.all()),
        "completions": completions,
        "can_swap": seeds.has_like_roles(type) and not type.is_symmetric,
        "typed": any(typed),
    }
    return render(request, "facts/seeds.html#offers", context | {"proposals": seeds.proposals(search, " ".join(typed))})
