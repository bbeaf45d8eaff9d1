"""The first documents of an upload, as an import would read them."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from django.template.defaultfilters import pluralize

from annotate.models import Project, Upload
from annotate.models.schema import COLOURS
from extraction.document import Document, normalised
from extraction.formats.catalogue import FORMATS
from extraction.formats.losses import told
from extraction.formats.reading import Found, Reader
from extraction.formats.records import Options, Problem, grouped
from extraction.formats.sources import unpacked
from extraction.overlaps import longest_first

SHOWN, PROBLEMS_SHOWN, LENGTH_SHOWN = 5, 8, 700
SECONDS = 0.3  # of reading on past those shown, in search of problems


@dataclass
class Preview:
    documents: list[Found] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: Counter[str] = field(default_factory=Counter)
    formats: dict[str, None] = field(default_factory=dict)
    columns: list[str] = field(default_factory=list)
    count: int = 0
    problem_count: int = 0
    is_whole: bool = True  # the counts are those of the whole upload

    @property
    def format_titles(self) -> list[str]:
        return [FORMATS[format].title for format in self.formats]

    @property
    def told_problems(self) -> list[str]:
        return grouped(self.problems)

    @property
    def told_notes(self) -> list[str]:
        return told(self.notes)

    @property
    def questions(self) -> set[str]:
        """The options that would settle its problems."""
        return {problem.option for problem in self.problems if problem.option}


def preview(upload: Upload, options: Options) -> Preview:
    result = Preview()
    with unpacked(upload.sources(), result.notes) as (sources, unopened):
        result.problems, result.problem_count = unopened[:PROBLEMS_SHOWN], len(unopened)
        reader, start = Reader(sources, replace(options, is_preview=True), result.notes), time.monotonic()
        for found in reader:
            if reader.current:
                result.formats[reader.current.options.format] = None
                result.columns = result.columns or reader.current.columns[:100]
            _add(result, found)
            if time.monotonic() - start > (SECONDS if result.count + result.problem_count >= SHOWN else 10 * SECONDS):
                result.is_whole = False
                break
    result.is_whole = result.is_whole and not reader.is_cut_short
    return result


def _add(result: Preview, found: Found | Problem) -> None:
    if isinstance(found, Found):
        result.count += 1
        result.documents += [found][: SHOWN - len(result.documents)]
    else:
        result.problem_count += 1
        if len(result.problems) < PROBLEMS_SHOWN or (found.option and found.option not in result.questions):
            result.problems.append(found)


class Card(NamedTuple):
    document: Document
    pieces: list[tuple[str, str, str]]  # text and, where it is a span, its label and that label's colour
    is_cut: bool
    figures: list[str]

    @property
    def meta_keys(self) -> list[str]:
        return [key for key in self.document.meta if key not in ("file", "line")][:30]


def cards(project: Project, found: Preview) -> list[Card]:
    """Labels have the colours that they have in the project, or are likely to get."""
    colours = {normalised(name): colour for name, colour in project.labels.values_list("name", "colour")}

    def colour_of(label: str) -> str:
        return colours.setdefault(normalised(label), COLOURS[len(colours) % len(COLOURS)])

    return [_card(each.document, colour_of) for each in found.documents]


def _card(document: Document, colour_of: Callable[[str], str]) -> Card:
    sheet = document if document.has_work or not document.sheets else document.sheets[0]
    text, pieces, position = document.text, [], 0
    for span in longest_first([span for span in sheet.spans or document.suggestions if span.end <= LENGTH_SHOWN]):
        pieces += [
            (text[position : span.start], "", ""),
            (text[span.start : span.end], span.label, colour_of(span.label)),
        ]
        position = span.end
    counts = {
        "page": document.meta.get("pages", 0) if document.page_starts else 0,
        "span": len(sheet.spans),
        "relation": len(sheet.relations),
        "suggestion": len(document.suggestions),
        "comment": sum(len(own.comments) for own in (document, *document.sheets)),
    }
    figures = [f"{count:,} {name}{pluralize(count)}" for name, count in counts.items() if count and type(count) is int]
    if document.sheets:
        figures.append(f"sheets by {', '.join(own.annotator for own in document.sheets)}")
    return Card(document, [*pieces, (text[position:LENGTH_SHOWN], "", "")], len(text) > LENGTH_SHOWN, figures)
