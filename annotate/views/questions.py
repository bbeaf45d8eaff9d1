"""Browsing all facts, asking about them, and taking them away as a database."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from annotate.forms.questions import FacetForm, QuestionForm
from annotate.models import Project, Rank
from annotate.queries import browsing, database, entities, questions
from annotate.views import diagrams
from annotate.views.access import project_view
from annotate.views.downloads import send
from annotate.views.pages import errors_in, page

PAGE_SIZE, ANSWERS = 30, 50
VIEWS = ("list", "timeline", "graph")


@project_view(get=Rank.VIEWER)
def browse(request: HttpRequest, project: Project) -> HttpResponse:
    wanted, view = FacetForm(request.GET).facets(), request.GET.get("view")

    def read() -> dict[str, Any]:
        found = browsing.matching(project, wanted)
        context = {"wanted": wanted, "views": VIEWS, "count": len(found), "facets": browsing.facets(found, wanted)}
        if view == "graph":
            return context | {"view": view, "graph": diagrams.graph([own.fact for own in found])}
        if view == "timeline":
            periods = diagrams.timeline(browsing.timeline(found, wanted.date))
            return context | {"view": view, "periods": periods, "undated": sum(not own.date for own in found)}
        listed = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
        return context | {"view": "list", "page": listed, "facts": browsing.described([own.fact for own in listed])}

    return page(request, project, "questions/browse.html", read)


@project_view(get=Rank.VIEWER)
def ask(request: HttpRequest, project: Project) -> HttpResponseBase:
    columns, found = questions.columns_of(project), None
    form = QuestionForm(request.GET if "each" in request.GET else None, list(columns))
    if form.is_valid():
        with errors_in(form):
            found = questions.answer(project, question := form.question())
            if "csv" in request.GET:
                return send(questions.download(question, found))

    def read() -> dict[str, Any]:
        shown = (found or [])[:ANSWERS]
        ids = entities.called(project, [own.value for own in shown])
        return {
            "form": form,
            "examples": questions.examples(columns),
            "answers": None if found is None else [(own, ids.get(own.value)) for own in shown],
            "total": len(found or ()),
        }

    return page(request, project, "questions/ask.html", read)


@project_view(get=Rank.VIEWER)
def export(request: HttpRequest, project: Project) -> HttpResponseBase:
    return send(database.download(project, "jsonld" if request.GET.get("to") == "jsonld" else "sqlite"))
