"""The job that learns wrappers from the labelled web pages, and applies them to the others."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import blake2b
from itertools import starmap

from django.db.models import QuerySet

from annotate.actions import jobs
from annotate.actions import wrappers as stored
from annotate.actions.writing import locked
from annotate.jobs.steps import Steps, counted
from annotate.models import Job, Project, Sheet, Site, WrappedPage
from annotate.queries.documents import among, in_chunks, load
from annotate.queries.learning import teaching
from extraction.document import Element, Span
from extraction.rules.wrappers import induction, wrapper
from extraction.rules.wrappers.extractors import Delimiters, shown_path
from extraction.rules.wrappers.pages import Page
from extraction.rules.wrappers.wrapper import Wrapper

LABELLED, UNLABELLED, MOST_SITES = 100, 200, 20  # pages that are learned from
LONGEST = 500_000  # characters of a page that is learned from


def wrap(job: Job) -> Steps:
    project, wrappers, sites = job.project, list[Wrapper](), list[Site]()
    project.refresh_from_db()
    marked = _web_pages(teaching(project)).order_by("-revision")[: LABELLED if project.is_wrapping else 0]
    labelled = [page for _, page in sorted(_pages(list(marked.values_list("pk", flat=True))).items())]
    sample = _web_pages(project.sheets.shared().filter(revision=0)).order_by("lot")[: UNLABELLED if labelled else 0]
    others = list(_pages(list(sample.values_list("pk", flat=True))).values())
    for pages in induction.by_template(labelled)[:MOST_SITES]:
        yield 0
        if (found := induction.induced(pages, others)).fields:
            sites.append(_site(project, len(wrappers), pages[0].document.title, found))
            wrappers.append(found)
    stored.store_sites(project, sites)
    if not wrappers:
        yield from (0 for _ in stored.forget_pages(project))
        return "Label a record on one of the pages." if project.is_wrapping else "Wrapping is off."
    digest = _digest(wrappers)
    stale = project.sheets.shared().exclude(document__elements=[]).exclude(document__wrapped__digest=digest)
    total, done = stale.count(), 0
    for sheet_ids in in_chunks(stale, 200_000):
        read = [_read(project, wrappers, digest, *own) for own in _pages(sheet_ids).items()]
        yield from (min((done + own) / max(total, 1), 1) for own in stored.store_pages(project, read))
        done += len(read)
    if done:
        with locked(project):
            jobs.request_bootstrap(project)
    return f"Read {counted(done, 'page')} with {counted(len(wrappers), 'wrapper')}."


def _web_pages(sheets: QuerySet[Sheet]) -> QuerySet[Sheet]:
    return sheets.filter(document__length__lte=LONGEST).exclude(document__elements=[])


def _pages(sheet_ids: Sequence[int]) -> dict[int, Page]:
    """By document id."""
    loaded = load(sheet_ids)
    rows = Sheet.objects.filter(pk__in=among(loaded)).values_list("pk", "document", "document__elements")
    return {id: Page(replace(loaded[sheet], elements=tuple(starmap(Element, own)))) for sheet, id, own in rows}


def _read(
    project: Project, wrappers: list[Wrapper], digest: str, id: int, page: Page
) -> tuple[WrappedPage, list[Span]]:
    site, (spans, records, doubt, misfit, label) = wrapper.read(wrappers, page)
    labels = [] if site is None or not spans else [own.key.label for own in wrappers[site].fields]
    values = {"labels": labels, "records": records, "count": len(records), "misfit": misfit, "misfit_label": label}
    return WrappedPage(document_id=id, project=project, site=site, digest=digest, doubt=doubt, **values), spans


def _site(project: Project, number: int, title: str, found: Wrapper) -> Site:
    fields = [
        {
            "label": field.key.label,
            "rules": [
                ["delimiters" if isinstance(own, Delimiters) else "path", str(own)]
                for choice in field.choices
                for own in choice.extractors
            ],
            "errors": sum(own.errors for own in field.choices),
            "share": field.share,
        }
        for field in found.fields
    ]
    return Site(
        project=project,
        number=number,
        title=title,
        is_list=found.is_flat or bool(found.container),
        container=shown_path(found.container) if found.container else "",
        fields=fields,
        examples=found.examples,
        examples_needed=found.examples_needed,
        error_bound=found.error_bound,
    )


def _digest(wrappers: list[Wrapper]) -> str:
    """It need only be the same within one worker's life: another costs one more pass."""
    return blake2b(repr(wrappers).encode(), digest_size=8).hexdigest()
