"""Agreement between annotators, and merging their sheets. For curators, as it shows everyone's work."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotate.actions import adjudicating
from annotate.models import Project, Rank
from annotate.queries import blind, disputes
from annotate.views.access import project_view, user_of
from annotate.views.pages import number_in, page, tell, telling_errors


@project_view(get=Rank.CURATOR)
def agreement(request: HttpRequest, project: Project) -> HttpResponse:
    def read() -> dict[str, Any]:
        found, ready = blind.agreement(project), blind.ready(project, user_of(request))
        pairs = sorted(found.documents)
        chosen = next((pair for pair in pairs if list(pair) == request.GET.getlist("person")), None)
        return {
            "compared": found.total,
            "chosen": chosen,
            "overall": (found.span_f1(), found.relation_f1(), found.alpha()),
            "pairs": [
                (
                    pair,
                    found.documents[pair],
                    found.span_f1(None, pair),
                    found.relation_f1(None, pair),
                    found.alpha(None, pair),
                )
                for pair in pairs
            ],
            "labels": [
                (label, found.span_f1(str(label.pk), chosen), found.alpha(str(label.pk), chosen))
                for label in project.labels.all()
            ],
            "types": [(type, found.relation_f1(str(type.pk), chosen)) for type in project.relation_types.all()],
            "blind_count": project.sheets.filter(is_blind=True).count(),
            "ready_count": ready.count(),
            "first_ready": ready.first(),
        }

    return page(request, project, "documents/agreement.html", read)


@project_view(post=Rank.CURATOR)
def merge_agreed(request: HttpRequest, project: Project) -> HttpResponse:
    change, count = adjudicating.merge_agreed(project, by=user_of(request))
    tell(request, f"Documents merged, as everyone agreed on them: {count:,}.", change)
    return redirect("agreement", project.slug)


@project_view(get=Rank.CURATOR, post=Rank.CURATOR)
def adjudicate(request: HttpRequest, project: Project, document_id: int) -> HttpResponse:
    user = user_of(request)
    waiting = blind.ready(project, user).exclude(document=document_id)
    following = waiting.filter(document__gt=document_id).first() or waiting.first()
    with telling_errors(request):
        case = blind.case_of(project, document_id, user)
        if request.method == "POST":
            chosen = {
                number: number_in(request.POST, f"dispute-{number}") for number in range(len(case.comparison.disputes))
            }
            choices = {number: option for number, option in chosen.items() if option is not None}
            with telling_errors(request):
                change = adjudicating.adjudicate(project, document_id, choices, request.POST.get("seen", ""), by=user)
                tell(request, f"{case.shared.document.title} is merged and done.", change)
                return (
                    redirect("adjudicate", project.slug, following.document_id)
                    if following
                    else redirect("agreement", project.slug)
                )
        context = {"case": case, "following": following, "left": waiting.count() + 1}
        return page(request, project, "adjudicate.html", lambda: context | disputes.describe(project, case.comparison))
    return redirect("agreement", project.slug)
