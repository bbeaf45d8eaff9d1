"""Where suggestions come from before the first label: the pretrained tagger, and dictionaries."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize

from annotate.actions import dictionaries, labels
from annotate.actions.dictionaries import Outcome
from annotate.forms.models import KindsForm
from annotate.models import Label, Project, Rank
from annotate.queries import dictionaries as queries
from annotate.queries import encoders
from annotate.views.access import project_view, user_of
from annotate.views.pages import cleaned, page, tell, telling_errors
from extraction.document import check_characters

TERMS_SHOWN, PROPOSALS_SHOWN = 300, 25


@project_view(get=Rank.VIEWER, post=Rank.CURATOR)
def sources(request: HttpRequest, project: Project) -> HttpResponse:
    if request.method == "POST":
        with telling_errors(request):
            change = labels.offer_kinds(project, cleaned(KindsForm(request.POST, project)), by=user_of(request))
            tell(request, "The pretrained tagger's labels are saved.", change)
        return redirect("sources", project.slug)

    def read() -> dict[str, Any]:
        return {
            "kinds": KindsForm(None, project),
            "labels": queries.with_term_counts(project),
            "features": encoders.features(project),
        }

    return page(request, project, "models/sources.html", read)


@project_view(get=Rank.VIEWER, post=Rank.CURATOR)
def dictionary(request: HttpRequest, project: Project, label_id: int) -> HttpResponse:
    label = get_object_or_404(project.labels, pk=label_id)
    if request.method == "POST":
        with telling_errors(request):
            _change(request, label)
        return redirect("dictionary", project.slug, label_id)

    def read() -> dict[str, Any]:
        terms = queries.terms(label, search := request.GET.get("search", "").replace("\0", "")[:200])
        proposals, job = queries.proposals(label)[:PROPOSALS_SHOWN], queries.growing(label)
        return {
            "label": label,
            "terms": terms.reverse()[:TERMS_SHOWN],
            "count": terms.count,
            "search": search,
            "proposals": proposals,
            "job": job,
        }

    return page(request, project, "models/dictionary.html", read, part="proposals")


@project_view(post=Rank.CURATOR)
def add_table(request: HttpRequest, project: Project) -> HttpResponse:
    with telling_errors(request):
        if file := request.FILES.get("file"):
            _tell(request, "Added", dictionaries.add_table(project, file, by=user_of(request)))
    return redirect("sources", project.slug)


def _change(request: HttpRequest, label: Label) -> None:
    given, by = request.POST, user_of(request)
    if "remove" in given or "clear" in given:
        _tell(request, "Removed", dictionaries.remove_terms(label, given.getlist("remove") or None, by=by))
    elif "judge" in given:
        ticked = given.getlist("ticked")
        if "refuse" in given and (others := [term for term in given.getlist("shown") if term not in ticked]):
            dictionaries.add_terms(label, others, by=by, is_refused=True)
        if ticked:
            _tell(request, "Added", dictionaries.add_terms(label, ticked, by=by))
    elif "grow" not in given:
        typed, file = check_characters(given.get("terms", "")), request.FILES.get("file")
        if file:
            _tell(request, "Added", dictionaries.add_file(label, file, by=by))
        if typed.strip() or not file:
            _tell(request, "Added", dictionaries.add_terms(label, typed.splitlines(), by=by))
    if "grow" in given or "judge" in given:
        dictionaries.start_growing(label)


def _tell(request: HttpRequest, verb: str, outcome: Outcome) -> None:
    tell(
        request,
        " ".join([f"{verb} {outcome.changed:,} term{pluralize(outcome.changed)}.", *outcome.notes]),
        outcome.change,
    )
    for problem in outcome.problems[:10]:
        messages.error(request, problem)
