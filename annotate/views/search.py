"""Searching, and what is done with the hits."""

from itertools import groupby
from typing import Any

from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize

from annotate.actions import hits
from annotate.actions.rules import save_rule
from annotate.forms.search import HitsForm, SearchForm, ValuesField
from annotate.models import Project, Rank
from annotate.queries import rules
from annotate.queries.search import NEAR, REACHES, Found, query_of, search
from annotate.views.access import project_view, user_of
from annotate.views.pages import cleaned, page, tell, telling_errors
from extraction.errors import InputError
from extraction.rules.language import Malformed

BINDINGS, DOCUMENTS, HITS_EACH = 100, 20, 3


@project_view(get=Rank.VIEWER, post=Rank.CURATOR)
def find(request: HttpRequest, project: Project) -> HttpResponse:
    (form := SearchForm(request.GET)).is_valid()
    text, reach = request.GET.get("q", ""), form.cleaned_data.get("reach") or REACHES[0]
    if request.method == "POST":
        with telling_errors(request):
            _act(request, project, text, reach)
        return redirect(request.get_full_path())

    def read() -> dict[str, Any]:
        context = {"text": text, "rule_count": rules.rules_of(project.pk).count()}
        try:
            return context | (_results(project, text, reach, form.cleaned_data) if text.strip() else {})
        except Malformed as error:
            return context | {
                "problem": error.problem,
                "mistake": (text[: error.start], text[error.start : error.end], text[error.end :]),
            }
        except InputError as error:
            return context | {"problem": error}

    return page(request, project, "search/page.html", read, part="results")


def _results(project: Project, text: str, reach: int, given: dict[str, Any]) -> dict[str, Any]:
    results, values = search(project, query_of(project, text), reach), given.get("values")
    bindings, shown = results.bindings(), results.having([values] if values else None)
    by_document = [list(own) for _, own in groupby(shown, lambda found: found.sheet_id)]
    listed = Paginator(by_document, DOCUMENTS).get_page(given.get("page"))
    further = None if results.is_whole else next((own for own in REACHES if own > reach), None)
    return {
        "results": results,
        "reach": reach,
        "further": further,
        "goes_on": further == REACHES[1] and (results.query.is_pattern or len(by_document) < DOCUMENTS),
        "bindings": bindings[:BINDINGS],
        "binding_count": len(bindings),
        "values": values,
        "page": listed,
        "documents": [(_quoted(own, results.query.is_pattern), len(own)) for own in listed],
    }


def _quoted(hits: list[Found], is_pattern: bool) -> list[Found]:
    shown = hits[:1]
    for found in hits[1:]:
        if len(shown) < HITS_EACH and (is_pattern or found.hit.start >= shown[-1].hit.start + NEAR):
            shown.append(found)
    return shown


def _act(request: HttpRequest, project: Project, text: str, reach: int) -> None:
    given, by, query = cleaned(HitsForm(request.POST, project)), user_of(request), query_of(project, text)
    if given["action"] == "rule":
        change = save_rule(project, text, given["slot"], given["label"], by=by)
        return tell(request, "The rule now makes suggestions in every document. Models lists it.", change)
    try:
        ticked = [ValuesField().clean(own) or [] for own in request.POST.getlist("ticked")]
    except ValidationError as error:
        raise InputError(error.messages[0]) from None
    if given["scope"] == "ticked" and not ticked:
        raise InputError("Tick some rows first.")
    found = search(project, query, reach).having(ticked if given["scope"] == "ticked" else None)
    if given["action"] == "label":
        change, count = hits.label_hits(query, found, given["slot"], given["label"], by=by)
        return tell(request, f"Labelled {count:,} of {len(found):,} hits as {given['label'].name}.", change)
    change, count = hits.seed_with(query, found, given["type"], is_reversed=given["is_reversed"], by=by)
    return tell(request, f"Added {count:,} seed{pluralize(count)} to {given['type'].name}.", change)
