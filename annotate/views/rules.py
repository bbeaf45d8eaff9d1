from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotate.actions import rules as actions
from annotate.models import Project, Rank
from annotate.queries import rules as queries
from annotate.queries import status
from annotate.views.access import project_view, user_of
from annotate.views.pages import page, tell
from extraction.errors import InputError


@project_view(get=Rank.VIEWER, post=Rank.CURATOR)
def rules(request: HttpRequest, project: Project) -> HttpResponse:
    text, by = request.POST.get("pattern", ""), user_of(request)
    if request.method != "POST":
        return _page(request, project)
    if "learn" in request.POST:
        actions.start_learning(project, by=by)
        return redirect("rules", project.slug)
    try:
        tell(request, "The rule is saved.", actions.save_rule(project, text, None, None, by=by))
    except InputError as error:
        return _page(request, project, typed=text, problem=error)
    return redirect("rules", project.slug)


@project_view(post=Rank.CURATOR)
def change(request: HttpRequest, project: Project, rule_id: int) -> HttpResponse:
    rule, given, by = get_object_or_404(queries.rules_of(project.pk), pk=rule_id), request.POST, user_of(request)
    try:
        if "delete" in given:
            tell(request, "The rule is deleted.", actions.delete_rule(rule, by=by))
        elif "turn" in given:
            done = actions.change_rule(rule, is_enabled=given["turn"] == "on", by=by)
            tell(request, f"The rule is turned {'on' if rule.is_enabled else 'off'}.", done)
        else:
            tell(request, "The rule is saved.", actions.change_rule(rule, text=given.get("pattern"), by=by))
    except InputError as error:
        return _page(request, project, edited=rule_id, typed=given.get("pattern", ""), problem=error)
    return redirect("rules", project.slug)


def _page(request: HttpRequest, project: Project, **refused: Any) -> HttpResponse:
    """What was typed stays in its box."""

    def read() -> dict[str, Any]:
        saved = sorted(
            queries.rules_of(project.pk),
            key=lambda own: (own.is_learned, not own.type_id, own.label_id if not own.type_id else 0),
        )
        listed = zip(saved, queries.spellings(saved), map(queries.tally_of, saved), strict=True)
        return refused | {
            "rules": [(rule, text, right, right + wrong) for rule, text, (right, wrong) in listed],
            "types": dict.fromkeys(own.type for own in saved if own.type),
            "job": status.latest_job(project, "whisk"),
        }

    return page(request, project, "models/rules.html", read, part="live")
