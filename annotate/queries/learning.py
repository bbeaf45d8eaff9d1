"""What the taggers learn from, and what they should tag first."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import chain
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotate.models import Origin, Project, Rejection, Sheet, StoredSpan
from annotate.models.documents import draw_lot
from annotate.queries.documents import among, load
from annotate.queries.queue import in_order
from extraction.batches import in_batches
from extraction.document import MAX_TEXT_LENGTH, Document
from extraction.tagging.model import LESSON_CHARACTERS

SHEETS = 400  # at most, in each half of a lesson
OPEN_DOCUMENTS, NEXT_IN_LINE = 30, 3


class Lesson(NamedTuple):
    new: list[Document]  # the latest first
    replayed: list[Document]
    has_all_new: bool
    has_all_old: bool


def teaching(project: Project) -> QuerySet[Sheet]:
    """The sheets on which a person has said something."""
    spans = StoredSpan.objects.filter(sheet=OuterRef("pk")).exclude(origin=Origin.UNSEEN)
    rejections = Rejection.objects.filter(sheet=OuterRef("pk"))
    return project.sheets.worked_on().filter(Q(state=Sheet.State.DONE) | Exists(spans) | Exists(rejections))


def some_teaching(project: Project, characters: int) -> list[int]:
    """Ids of such sheets, at random."""
    rows = teaching(project).order_by("lot").values_list("pk", "document__length")[: characters // 20]
    return sorted(pk for pk, _ in next(in_batches(rows, lambda row: row[1], characters), []))


def to_learn(sheet_ids: Sequence[int]) -> list[Document]:
    """A guess that was accepted unseen teaches nothing, until someone has finished its sheet."""
    documents, unseen = load(sheet_ids, with_relations=False), defaultdict(set)
    unfinished = among(sheet for sheet, document in documents.items() if document.state != "done")
    rows = StoredSpan.objects.filter(sheet__in=unfinished, origin=Origin.UNSEEN)
    for sheet, start, end, label in rows.values_list("sheet", "start", "end", "label"):
        unseen[sheet].add((start, end, str(label)))
    for sheet, places in unseen.items():
        seen = tuple(span for span in documents[sheet].spans if span.place not in places)
        documents[sheet] = replace(documents[sheet], spans=seen)
    return list(documents.values())


def lesson(project: Project, since: int) -> Lesson:
    """The latest sheets changed after a revision, and a random replay of the others."""
    new, has_all_new = _bounded(project.sheets.worked_on().filter(revision__gt=since).order_by("-revision", "pk"))
    older, lot = teaching(project).filter(revision__lte=since).order_by("lot"), draw_lot()
    replay, has_all_old = _bounded(older.filter(lot__gte=lot), older.filter(lot__lt=lot), longest=LESSON_CHARACTERS)
    return Lesson(to_learn(new), to_learn(sorted(replay)), has_all_new, has_all_old)


def _bounded(*parts: QuerySet[Sheet], longest: int = MAX_TEXT_LENGTH) -> tuple[list[int], bool]:
    rows = list(chain(*(part.values_list("pk", "document__length")[: SHEETS + 1] for part in parts)))
    taken = next(
        in_batches((row for row in rows[:SHEETS] if row[1] <= longest), lambda row: row[1], LESSON_CHARACTERS), []
    )
    return [pk for pk, _ in taken], len(taken) == len(rows)


def documents_in_view(project: Project) -> list[int]:
    """Those opened lately, the latest first, and then the next few in line."""
    lately = project.openings.filter(at__gt=timezone.now() - timedelta(minutes=10)).order_by("-at")
    opened = list(lately.values_list("document", flat=True)[:OPEN_DOCUMENTS])
    waiting = project.sheets.shared().filter(state=Sheet.State.OPEN)
    ahead = (
        next(
            filter(
                None,
                (line.values_list("document", flat=True)[:NEXT_IN_LINE] for line in in_order(project, waiting, after)),
            ),
            (),
        )
        for after in opened[:2] or [0]
    )
    return list(dict.fromkeys([*opened, *chain(*ahead)]))
