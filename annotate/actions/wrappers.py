"""Turning wrappers on and off, and storing what they find."""

from collections.abc import Iterable, Iterator, Sequence

from annotate.actions import jobs
from annotate.actions.history import acting
from annotate.actions.inserting import replace_suggestions
from annotate.actions.writing import announce, in_turns, locked
from annotate.models import Event, Project, Site, StoredDocument, Suggestions, User, WrappedPage
from annotate.queries.documents import among
from extraction.document import Span


def set_wrapping(project: Project, is_on: bool, *, by: User) -> None:
    with acting(project, "Wrap the pages" if is_on else "Stop wrapping the pages", by=by) as entry:
        entry.update(project, is_wrapping=is_on)
        jobs.request_now(project, "wrap")


def store_sites(project: Project, sites: Sequence[Site]) -> None:
    with locked(project):
        project.sites.all().delete()
        Site.objects.bulk_create(sites)


def store_pages(project: Project, pages: Iterable[tuple[WrappedPage, list[Span]]]) -> Iterator[int]:
    def write(batch: list[tuple[WrappedPage, list[Span]]]) -> None:
        ids = among(page.pk for page, _ in batch)
        held = set(StoredDocument.objects.filter(pk__in=ids).values_list("pk", flat=True))  # an import may be undone
        batch = [own for own in batch if own[0].pk in held]
        WrappedPage.objects.filter(pk__in=ids).delete()
        WrappedPage.objects.bulk_create(page for page, _ in batch)
        rows = [
            (page.pk, [(*own[:2], int(own.label), own.probability, own.reason) for own in spans], None)
            for page, spans in batch
        ]
        replace_suggestions(Suggestions.Source.WRAPPER, rows)
        announce(project, Event.Topic.SUGGESTIONS)

    return in_turns(project, pages, write)


def forget_pages(project: Project) -> Iterator[int]:
    def write(ids: list[int]) -> None:
        WrappedPage.objects.filter(pk__in=among(ids)).delete()
        Suggestions.objects.filter(source=Suggestions.Source.WRAPPER, document__in=among(ids)).delete()
        announce(project, Event.Topic.SUGGESTIONS)

    return in_turns(project, list(project.wrapped_pages.values_list("pk", flat=True)), write)
