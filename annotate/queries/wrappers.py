"""How far a project's wrappers can be trusted, and where to look next."""

from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet, Sum

from annotate.models import Label, Project, Sheet, Site, WrappedPage

MISFITS_SHOWN = 20
_MISFITS = {
    "template": "Its template is not that of any labelled page.",
    "records": "No record was found on it.",
    "missing": "{} is missing, which nearly all records have.",
    "odd": "Its {} is unlike those that were labelled.",
}


class Standing(NamedTuple):
    site: Site
    fields: list[tuple[Label, dict[str, Any]]]
    pages: int
    records: int
    doubtful: int  # open pages that do not fit, or on which extractors that fit the examples disagree
    next: WrappedPage | None

    @property
    def verdict(self) -> str:
        if any(own["errors"] for _, own in self.fields):
            return "inconsistent"
        return (
            "doubtful" if self.doubtful else "enough" if self.site.examples >= self.site.examples_needed else "agreed"
        )


def standings(project: Project) -> list[Standing]:
    labels, found = {str(own.pk): own for own in project.labels.all()}, []
    for site in project.sites.all():
        pages, waiting = project.wrapped_pages.filter(site=site.number), _open(project).filter(site=site.number)
        counts = pages.aggregate(pages=Count("pk"), records=Sum("count", default=0))
        fields = [(labels[own["label"]], own) for own in site.fields if own["label"] in labels]
        best = waiting.order_by("-doubt", "document").first()
        found.append(Standing(site, fields, **counts, doubtful=waiting.filter(doubt__gt=0).count(), next=best))
    return found


def misfits(project: Project, most: int = MISFITS_SHOWN) -> tuple[list[tuple[WrappedPage, str]], int]:
    """Some with their reasons, and how many there are."""
    pages, names = _open(project).exclude(misfit=""), {str(own.pk): own.name for own in project.labels.all()}
    shown = pages.order_by("-doubt", "document")[:most]
    return [(own, _MISFITS[own.misfit].format(names.get(own.misfit_label, "A field"))) for own in shown], pages.count()


def has_web_pages(project: Project) -> bool:
    """Among its first and last documents."""
    ids = [id for order in ("pk", "-pk") for id in project.documents.order_by(order).values_list("pk", flat=True)[:50]]
    return project.documents.filter(pk__in=ids).exclude(elements=[]).exists()


def _open(project: Project) -> QuerySet[WrappedPage]:
    is_open = Q(document__sheets__annotator=None, document__sheets__state=Sheet.State.OPEN)
    pages = project.wrapped_pages.filter(is_open).select_related("document")
    return pages.defer("records", "document__text", "document__elements")
