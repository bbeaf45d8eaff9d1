"""Where else a span's words occur."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from django.db.models import QuerySet

from annotate.models import Label, Project, Sheet, User
from annotate.queries.documents import in_chunks, load
from annotate.queries.index import Index
from annotate.queries.labels import layers_of
from annotate.queries.sheets import sheets_shown
from extraction.document import Span
from extraction.overlaps import clear_of
from extraction.text.phrases import context_of, pattern_of

MOST_OCCURRENCES = 500


class Occurrence(NamedTuple):
    document_id: int
    title: str
    is_done: bool
    start: int
    end: int
    before: str
    words: str
    after: str
    is_exact: bool  # else its letter case differs


def occurrences(project: Project, user: User, phrase: str, label: Label, within: int | None) -> list[Occurrence]:
    """Unmarked ones, in one document or all that the person can edit; one too many at most."""
    return list(islice(_search(project, user, phrase, label, within), MOST_OCCURRENCES + 1))


def _likely(project: Project, sheets: QuerySet[Sheet], phrase: str, within: int | None) -> Iterator[list[int]]:
    index = Index(project)
    for ids in [[within]] if within else index.in_order(index.having(phrase)):
        yield from in_chunks(sheets.filter(document__in=ids))


def _search(project: Project, user: User, phrase: str, label: Label, within: int | None) -> Iterator[Occurrence]:
    pattern, sheets = pattern_of(phrase), sheets_shown(project, user).filter(is_blind=False)
    layers = layers_of(project.pk)
    for sheet_ids in _likely(project, sheets, phrase, within):
        document_of = dict(project.sheets.filter(pk__in=sheet_ids).values_list("pk", "document"))
        for sheet, document in load(sheet_ids, with_relations=False).items():
            text, rejected = document.text, {span.place for span in document.rejected}
            found = (Span(*match.span(), str(label.pk)) for match in pattern.finditer(text))
            for start, end, *_ in clear_of(
                document.spans, (span for span in found if span.place not in rejected), layers
            ):
                around = context_of(text, start, end)
                is_done, is_exact = document.state == "done", around[1].split() == phrase.split()
                yield Occurrence(document_of[sheet], document.title, is_done, start, end, *around, is_exact)
