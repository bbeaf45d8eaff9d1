"""Reading the promising documents first."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotate.actions import runs
from annotate.forms.facts import RunForm
from annotate.models import Project, Rank
from annotate.models.reading import PLANS
from annotate.queries.runs import standing
from annotate.views import charts
from annotate.views.access import project_view
from annotate.views.facts import about
from annotate.views.pages import cleaned, page, telling_errors


@project_view(get=Rank.VIEWER, post=Rank.CURATOR)
def run(request: HttpRequest, project: Project, type_id: int) -> HttpResponse:
    type = get_object_or_404(project.relation_types, pk=type_id)
    if request.method == "POST":
        with telling_errors(request):
            if request.POST.keys() & {"pause", "resume"}:
                runs.pause(type, is_paused="pause" in request.POST)
            else:
                runs.start(type, **cleaned(RunForm(request.POST)))
        return redirect("run", project.slug, type_id)

    def read() -> dict[str, Any]:
        found = standing(type)
        return about(type) | {
            "standing": found,
            "chart": found and charts.facts_over_time(found.run.rounds),
            "plans": PLANS,
        }

    return page(request, project, "facts/run.html", read, part="live")
