"""Where else a span's words occur."""

from collections.abc import Iterator
from functools import reduce
from itertools import islice
from operator import or_
from typing import NamedTuple

from django.db.models import Q

from annotate.models import Label, Project, User
from annotate.queries.documents import in_chunks, load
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


def _search(project: Project, user: User, phrase: str, label: Label, within: int | None) -> Iterator[Occurrence]:
    pattern, sheets = pattern_of(phrase), sheets_shown(project, user).filter(is_blind=False)
    word = max(phrase.split(), key=len)
    # SQLite folds the case of ASCII letters alone, so the other spellings are asked for by name.
    spellings = reduce(
        or_, (Q(document__text__icontains=each) for each in {word, word.lower(), word.upper(), word.title()})
    )
    sheets = sheets.filter(document=within) if within else sheets.filter(spellings)
    for sheet_ids in in_chunks(sheets):
        document_of = dict(project.sheets.filter(pk__in=sheet_ids).values_list("pk", "document"))
        for sheet, document in load(sheet_ids, with_relations=False).items():
            text, rejected = document.text, {span.place for span in document.rejected}
            found = (Span(*match.span(), str(label.pk)) for match in pattern.finditer(text))
            for start, end, *_ in clear_of(document.spans, (span for span in found if span.place not in rejected)):
                around = context_of(text, start, end)
                is_done, is_exact = document.state == "done", around[1].split() == phrase.split()
                yield Occurrence(document_of[sheet], document.title, is_done, start, end, *around, is_exact)
