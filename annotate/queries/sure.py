"""The suggestions that could be accepted unseen."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from annotate.models import Project, Sheet, Suggestions
from annotate.models.projects import LOTS
from annotate.queries.documents import among, in_chunks, load
from annotate.queries.quality import current_report
from annotate.queries.sheets import state_counts
from annotate.queries.suggestions import with_suggestions
from extraction.document import Reason, Span
from extraction.scoring.report import THRESHOLDS

COUNTED = 2_000  # documents
UNCHECKED = Reason.IMPORTED, Reason.RULE, Reason.WRAPPER


class Offer(NamedTuple):
    percent: int
    suggestions: int
    documents: int
    expected_errors: float
    tested: int  # held-out suggestions that were as sure
    tested_wrong: int
    is_estimated: bool


def sure_suggestions(project: Project, percent: int, share: float = 1) -> Iterator[tuple[float, dict[int, list[Span]]]]:
    """By open sheet, a chunk at a time with the share that is done. Only those whose probabilities have been checked.

    That leaves out another tool's, skimmed ones, and those of a model with another setup than the one that was scored.
    """
    if not (scored := current_report(project)):
        return
    alike = takewhile(lambda own: own.setup == scored.setup, project.versions.defer("report").reverse())
    rows = Suggestions.objects.tagged().filter(document=OuterRef("document"), is_empty=False)
    rows = (
        rows.filter(version=scored.pk)
        if scored.is_pinned
        else rows.filter(version__gte=min((own.pk for own in alike), default=scored.pk))
    )
    sheets = project.sheets.shared().filter(Exists(rows), state=Sheet.State.OPEN, is_blind=False)
    if share < 1:
        sheets = sheets.filter(
            document__in=among(project.sheets.shared().filter(lot__lt=share * LOTS).values_list("document", flat=True))
        )
    done, total = 0, sheets.count()
    for sheet_ids in in_chunks(sheets):
        found = {
            sheet: [
                span
                for span in own.suggestions
                if (span.probability or 0) >= percent / 100 and span.reason not in UNCHECKED
            ]
            for sheet, own in with_suggestions(project.pk, load(sheet_ids, with_relations=False)).items()
        }
        yield (
            min((done := done + len(sheet_ids)) / max(total, 1), 1),
            {sheet: own for sheet, own in found.items() if own},
        )


def offers(project: Project) -> list[Offer]:
    """None until there are scores. In a large project, the counts are estimated from a sample."""
    if not (scored := current_report(project)) or not (report := scored.report):
        return []
    share = min(COUNTED / max(state_counts(project)["open"], 1), 1)
    chances = [
        [span.probability or 0 for span in spans]
        for _, chunk in sure_suggestions(project, min(THRESHOLDS), share)
        for spans in chunk.values()
    ]

    def offer(percent: int) -> Offer:
        sure = [chance for own in chances for chance in own if chance >= percent / 100]
        tested, _, right = report["sure"][str(percent)]
        documents = sum(max(own) >= percent / 100 for own in chances)
        return Offer(
            percent,
            round(len(sure) / share),
            round(documents / share),
            (len(sure) - sum(sure)) / share,
            tested,
            tested - right,
            share < 1,
        )

    return [offer(percent) for percent in THRESHOLDS]
