"""Likely mistakes in people's labels, as far as they still stand."""

from typing import NamedTuple

from annotate.models import Label, Project, StoredSpan
from annotate.queries.documents import load
from extraction.document import Span
from extraction.text.phrases import context_of


class Marked(NamedTuple):
    start: int
    end: int
    label: Label
    words: str


class Mistake(NamedTuple):
    document_id: int
    public_id: str
    title: str
    chance: float
    theirs: list[Marked]  # people's spans there
    proposed: Marked | None  # the model's, unless it sees none
    context: tuple[str, str, str]

    @property
    def subject(self) -> Marked:
        return self.proposed or self.theirs[0]

    @property
    def places(self) -> list[list[int]]:
        return [[own.start, own.end, own.label.pk] for own in self.theirs]

    @property
    def kind(self) -> str:
        if not self.proposed or not self.theirs:
            return "missed" if self.proposed else "stray"
        return "label" if [own[:2] for own in self.theirs] == [self.proposed[:2]] else "edges"


def likely_mistakes(project: Project) -> list[Mistake]:
    """The likeliest first."""
    version = project.versions.scored().last()
    rows = version.report.get("mistakes", []) if version and version.report else []
    sheets = project.sheets.shared().filter(
        document__in=project.documents.filter(public_id__in={row[1] for row in rows})
    )
    document_ids = dict(sheets.values_list("pk", "document"))
    documents = {own.id: (sheet, own) for sheet, own in load(list(document_ids), with_relations=False).items()}
    checked = set(
        StoredSpan.objects.filter(sheet__in=sheets, is_checked=True).values_list("sheet", "start", "end", "label")
    )
    labels, found = {str(label.pk): label for label in project.labels.all()}, []
    for chance, public_id, place, is_stray in (row for row in rows if row[1] in documents and row[2][2] in labels):
        (sheet, document), span = documents[public_id], Span(*place)
        is_marked, is_rejected = (
            span.place in {own.place for own in spans} for spans in (document.spans, document.rejected)
        )
        is_open = (
            is_marked and (sheet, *span[:2], int(span.label)) not in checked
            if is_stray
            else not (is_marked or is_rejected)
        )
        if is_open and document.is_complete_for(span.label):
            spans = (
                [span] if is_stray else [own for own in document.spans if own.overlaps(span) and own.label in labels]
            )
            *theirs, proposed = (
                Marked(*own[:2], labels[own.label], document.text[own.start : own.end]) for own in (*spans, span)
            )
            context = context_of(
                document.text, min(own.start for own in (*spans, span)), max(own.end for own in (*spans, span))
            )
            found.append(
                Mistake(
                    document_ids[sheet],
                    public_id,
                    document.title,
                    chance,
                    theirs,
                    None if is_stray else proposed,
                    context,
                )
            )
    return found
