"""The entities of each label, the doubtful pairs, and one entity's page."""

from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotate.actions import entities as actions
from annotate.models import Change, Entity, Label, Project, Rank, Variant
from annotate.queries import browsing, entities, status
from annotate.queries.known import known_facts
from annotate.views.access import project_view, user_of
from annotate.views.facts import refusal
from annotate.views.pages import as_number, back, number_in, page, tell, telling_errors
from extraction.errors import InputError

PAGE_SIZE, QUOTES, FACTS, GLANCED = 30, 20, 20, 10


@project_view(get=Rank.VIEWER, post=Rank.ANNOTATOR)
def listing(request: HttpRequest, project: Project) -> HttpResponse:
    labels = list(project.labels.all())
    label = next((own for own in labels if own.pk == number_in(request.GET, "label")), labels[0] if labels else None)
    if request.method == "POST":
        with telling_errors(request):
            ids = [*filter(None, map(as_number, request.POST.getlist("ticked")[:PAGE_SIZE]))]
            change = actions.merge(list(Entity.objects.filter(label=label, pk__in=ids)), by=user_of(request))
            tell(request, "They are one entity now.", change)
        return redirect(request.get_full_path())

    def read() -> dict[str, Any]:
        if not label or not project.is_linking:
            return {}
        search = request.GET.get("search", "").replace("\0", "")[:200]
        listed = Paginator(entities.listed(label, search), PAGE_SIZE).get_page(request.GET.get("page"))
        variants, company = entities.variants_of(list(listed)), entities.company_of(list(listed), GLANCED)
        return _pair(label, []) | {
            "labels": labels,
            "search": search,
            "page": listed,
            "entities": [(own, variants[own.pk], company[own.pk]) for own in listed],
            "job": _job(project),
        }

    return page(request, project, "entities/list.html", read, part="list")


def _job(project: Project) -> object:
    jobs = (status.latest_job(project, own) for own in ("gather", "link"))
    return next((own for own in jobs if own and own.state != "done"), None)


@project_view(post=Rank.CURATOR)
def configure(request: HttpRequest, project: Project) -> HttpResponse:
    if "label" in request.POST:
        label = get_object_or_404(project.labels, pk=number_in(request.POST, "label"))
        actions.set_listing(label, not label.is_list, by=user_of(request))
    else:
        actions.set_linking(project, "stop" not in request.POST, by=user_of(request))
    return back(request, reverse("entities", args=[project.slug]))


@project_view(get=Rank.VIEWER, post=Rank.ANNOTATOR)
def pairs(request: HttpRequest, project: Project, label_id: int) -> HttpResponse:
    label, context = get_object_or_404(project.labels, pk=label_id), dict[str, Any]()
    passed = [*filter(None, map(as_number, request.POST.getlist("passed")[-100:]))]
    if request.method == "POST":
        found = label.variants.in_bulk(ids := [number_in(request.POST, own) or 0 for own in ("first", "second")])
        try:
            if (answer := request.POST.get("answer")) not in ("same", "different", "skip") or len(found) < 2:
                raise InputError("Those names are no longer listed. Reload the page.")
            if answer == "skip":
                passed.append(ids[0])
            else:
                first, second = map(found.__getitem__, ids)
                context["change"] = actions.judge_pair(label, first, second, answer == "same", by=user_of(request))
        except InputError as error:
            return refusal(error)
    return render(request, "entities/pair.html", {"project": project, **context, **_pair(label, passed)})


def _pair(label: Label, passed: list[int]) -> dict[str, Any]:
    pair = entities.doubts(label).exclude(first__in=passed).first()
    variants = [pair.first, pair.second] if pair else []
    sides = [
        (own, entities.cells_of(own), entities.quoted(own.mentions.order_by("-probability", "pk")[:2]))
        for own in variants
    ]
    return {"label": label, "pair": pair, "sides": sides, "passed": passed}


@project_view(get=Rank.VIEWER, post=Rank.ANNOTATOR)
def entity(request: HttpRequest, project: Project, entity_id: int) -> HttpResponse:
    """Any of its variants' ids leads to it."""
    if not (found := entities.with_variant(project, entity_id)):
        raise Http404("There is no such entity.")
    if request.method == "POST":
        with telling_errors(request):
            tell(request, "Saved.", _change(request, found))
        return redirect("entity", project.slug, entity_id)

    def read() -> dict[str, Any]:
        mentions = Paginator(entities.mentions_of(found), QUOTES).get_page(request.GET.get("page"))
        facts = browsing.of_entity(known_facts(project), found.name)
        return {
            "entity": found,
            "card": found.label.cards.filter(key__in=found.variants.values("key")).last(),
            "variants": entities.variants_of([found])[found.pk],
            "attributes": entities.attributes_of(found.label, [found]).get(found.pk, {}),
            "company": entities.company_of([found])[found.pk],
            "facts": browsing.described(facts[:FACTS]),
            "fact_count": len(facts),
            "page": mentions,
            "quotes": entities.quoted(mentions.object_list),  # type: ignore[arg-type]
        }

    return page(request, project, "entities/entity.html", read, part="live")


def _change(request: HttpRequest, entity: Entity) -> Change:
    given, by = request.POST, user_of(request)
    if "split" in given:
        if not (variant := Variant.objects.filter(entity=entity, pk=number_in(given, "split") or 0).first()):
            raise InputError("That name has left this entity already.")
        return actions.split(variant, by=by)
    if "variant" in given:
        return actions.add_variant(entity, given["variant"], by=by)
    if "attribute" in given:
        return actions.describe(entity, attributes={given["attribute"]: given.get("value", "").strip()}, by=by)
    return actions.describe(entity, given.get("name", ""), given.get("identifier", ""), by=by)
