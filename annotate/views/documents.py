from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.template.defaultfilters import pluralize

from annotate.actions.bulk import act_on_documents
from annotate.forms.documents import BulkForm, DocumentFilterForm
from annotate.models import Change, Project, Rank, User
from annotate.queries import listing, status
from annotate.queries.sheets import state_counts
from annotate.views.access import project_view, user_of
from annotate.views.downloads import send_original
from annotate.views.pages import as_number, back, cleaned, page, tell, telling_errors
from extraction.errors import InputError


@project_view(get=Rank.VIEWER)
def documents(request: HttpRequest, project: Project) -> HttpResponse:
    form = DocumentFilterForm(request.GET, project)
    filters = form.filters()

    def read() -> dict[str, Any]:
        return {
            "page": listing.page_of(project, filters, form.cleaned_data.get("after") or 0, user_of(request)),
            "counts": state_counts(project),
            "filters": filters,
            "filter_form": form,
            "meta_keys": partial(listing.meta_keys, project),
            "imports": partial(status.recent_imports, project),
        }

    return page(request, project, "documents/list.html", read, part="list")


@project_view(get=Rank.VIEWER)
def imports(request: HttpRequest, project: Project) -> HttpResponse:
    return render(
        request, "documents/list.html#imports", {"project": project, "imports": status.recent_imports(project)}
    )


@project_view(get=Rank.VIEWER)
def original(request: HttpRequest, project: Project, document_id: int) -> HttpResponseBase:
    return send_original(get_object_or_404(project.documents, pk=document_id))


@project_view(post=Rank.CURATOR)
def bulk(request: HttpRequest, project: Project) -> HttpResponse:
    """The filters come in the query string, as on the list."""
    with telling_errors(request):
        given = cleaned(BulkForm(request.POST))
        change, count = _act(project, given["action"], _chosen(request, project, given), user_of(request))
        tell(request, f"{change.action}: {count:,} document{pluralize(count)} changed.", change)
    return back(request, project.get_absolute_url())


def _chosen(request: HttpRequest, project: Project, given: dict[str, Any]) -> list[int]:
    if given["scope"] == "matching":
        form = DocumentFilterForm(request.GET, project)
        cleaned(form)  # a filter that was left out would widen the action
        return list(islice(listing.matching(project, form.filters()), given["most"]))
    ticked = [id for id in map(as_number, request.POST.getlist("document")) if id is not None]
    if not ticked:
        raise InputError("Tick some documents first.")
    return list(project.documents.filter(pk__in=ticked).values_list("pk", flat=True))


def _act(project: Project, action: str, documents: Sequence[int], by: User) -> tuple[Change, int]:
    verb, _, id = action.partition("-")
    rows = User.objects.all() if verb == "assign" else project.document_labels.all()
    return act_on_documents(project, documents, verb, get_object_or_404(rows, pk=id) if id else None, by=by)
