"""One fact at a time, patterns, and the audit."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotate.actions import audits, curating, undoing
from annotate.actions.facts import Status, judge_fact, judge_pattern
from annotate.forms.facts import AnswerForm, AuditForm, PatternForm
from annotate.models import Change, Fact, Project, Rank, RelationType, User
from annotate.models.facts import fact_key
from annotate.queries import curation, facts
from annotate.queries.naming import naming_of
from annotate.views import charts
from annotate.views.access import project_view, user_of
from annotate.views.facts import about, refusal
from annotate.views.pages import back, cleaned, page, tell, telling_errors
from extraction.errors import InputError
from extraction.scoring.audit import count_at

QUOTES, UP_NEXT, MOST_PASSED = 3, 5, 100


@project_view(get=Rank.VIEWER, post=Rank.ANNOTATOR)
def curate(request: HttpRequest, project: Project, type_id: int) -> HttpResponse:
    type, user = get_object_or_404(project.relation_types, pk=type_id), user_of(request)
    passed, is_audit, last = request.POST.getlist("passed")[-MOST_PASSED:], "audit" in request.GET, dict[str, Any]()
    if request.method == "POST":
        try:
            last = cleaned(AnswerForm(request.POST))
            last["change"] = _answer(type, last, user)
        except InputError as error:
            return refusal(error)
        passed += [fact_key(type, last["values"])] * (last["answer"] == "skip")

    def read() -> dict[str, Any]:
        progress = curation.audit_progress(type) if is_audit else None
        values = last["values"] if last.get("answer") == "undo" else progress and progress.waiting
        values = values and naming_of(type)(values)
        rows = (
            [
                type.facts.filter(key=fact_key(type, values)).first()
                or Fact(**Fact.columns(type, values), probability=0, documents=0)
            ]
            if values
            else []
        )
        rows = rows if rows or is_audit else curation.questions(type, user, 1, passed)
        if rows and project.can_annotate:
            curating.claim(type, user, rows[0].key)
        fact = next(iter(facts.describe(type, rows, QUOTES)), None)
        return about(type) | {"fact": fact, "passed": passed, "last": last, "is_audit": is_audit, "progress": progress}

    return page(request, project, "facts/curate.html", read, part="card")


def _answer(type: RelationType, given: dict[str, Any], by: User) -> Change | None:
    where = given["document"] or 0, given["places"] or []
    match given["answer"]:
        case "yes" | "no" as answer:
            return judge_fact(type, given["values"], Status.ACCEPTED if answer == "yes" else Status.REJECTED, by=by)
        case "elsewhere":
            return curating.accept_but_not_here(type, *where, by=by)
        case "fix":
            return curating.fix_spans(type, *where, [given["first"], given["second"]], by=by)
        case "undo" if change := type.project.changes.filter(pk=given["change"]).first():
            undoing.revert(type.project, change, by=by)
    return None


@project_view(get=Rank.VIEWER)
def rounds(request: HttpRequest, project: Project, type_id: int) -> HttpResponse:
    type, user = get_object_or_404(project.relation_types, pk=type_id), user_of(request)
    shown, tallies = list(type.claims.filter(user=user).values_list("key", flat=True)), list(type.tallies.all())
    context = {
        "up_next": curation.questions(type, user, UP_NEXT, shown),
        "chart": charts.rounds(tallies),
        "tally": tallies[-1:],
    }
    return render(request, "facts/curate.html#rounds", about(type) | context | {"project": project})


@project_view(get=Rank.VIEWER, post=Rank.ANNOTATOR)
def patterns(request: HttpRequest, project: Project, type_id: int) -> HttpResponse:
    type = get_object_or_404(project.relation_types, pk=type_id)
    if request.method == "POST":
        with telling_errors(request):
            given = cleaned(PatternForm(request.POST))
            change = judge_pattern(type, given["wording"], given["status"] or None, by=user_of(request))
            tell(request, f"The pattern is {given['status'] or 'left to the evidence'}.", change)
        return back(request, type.get_absolute_url())
    return page(
        request,
        project,
        "facts/patterns.html",
        lambda: about(type) | {"patterns": curation.patterns(type)},
        part="list",
    )


@project_view(get=Rank.VIEWER, post=Rank.ANNOTATOR)
def audit(request: HttpRequest, project: Project, type_id: int) -> HttpResponse:
    type = get_object_or_404(project.relation_types, pk=type_id)
    if request.method == "POST":
        with telling_errors(request):
            if "more" in request.POST and (held := type.audits.last()):
                audits.extend_audit(held)
            else:
                audits.start_audit(type, cleaned(AuditForm(request.POST))["percent"])
            return redirect(reverse("curate", args=[project.slug, type_id]) + "?audit")
        return redirect("audit", project.slug, type_id)

    def read() -> dict[str, Any]:
        chances = list(facts.with_status(type, facts.UNREVIEWED).values_list("probability", flat=True))
        choices = [(percent, count_at(percent / 100, chances)) for percent in audits.PERCENTS]
        return about(type) | {"progress": curation.audit_progress(type), "choices": choices}

    return page(request, project, "facts/audit.html", read)
