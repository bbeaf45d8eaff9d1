"""What the taggers learn from, and what they should tag first."""

from datetime import timedelta
from itertools import chain

from django.db.models import QuerySet
from django.utils import timezone

from annotate.models import Project, Sheet
from annotate.models.documents import draw_lot
from annotate.queries.documents import load
from extraction.batches import in_batches
from extraction.document import MAX_TEXT_LENGTH, Document

# The interactive queue reads at most this much that is new, and this much again as a replay.
CHARACTERS, SHEETS = 100_000, 400
OPEN_DOCUMENTS, NEXT_IN_LINE = 30, 3


def lesson(project: Project, since: int) -> tuple[list[Document], bool]:
    """The latest sheets changed after a revision and a random replay of the others, and whether that is all of them."""
    worked_on = project.sheets.worked_on()
    new, is_all_new = _bounded(worked_on.filter(revision__gt=since).order_by("-revision"))
    older, lot = worked_on.filter(revision__lte=since).order_by("lot"), draw_lot()
    replay, is_all_old = _bounded(older.filter(lot__gte=lot), older.filter(lot__lt=lot), longest=CHARACTERS)
    return list(load(sorted({*new, *replay}), with_relations=False).values()), is_all_new and is_all_old


def _bounded(*parts: QuerySet[Sheet], longest: int = MAX_TEXT_LENGTH) -> tuple[list[int], bool]:
    rows = list(chain(*(part.values_list("pk", "document__length")[: SHEETS + 1] for part in parts)))
    taken = next(in_batches((row for row in rows[:SHEETS] if row[1] <= longest), lambda row: row[1], CHARACTERS), [])
    return [pk for pk, _ in taken], len(taken) == len(rows)


def documents_in_view(project: Project) -> list[int]:
    """Those opened lately, and the next few in line after the latest of them."""
    lately = project.openings.filter(at__gt=timezone.now() - timedelta(minutes=10)).order_by("-at")
    opened = list(lately.values_list("document", flat=True)[:OPEN_DOCUMENTS])
    waiting = project.sheets.shared().filter(state=Sheet.State.OPEN).order_by("document_id")
    ahead = (
        waiting.filter(document__gt=after).values_list("document", flat=True)[:NEXT_IN_LINE]
        for after in opened[:3] or [0]
    )
    return list({*opened, *chain(*ahead)})
