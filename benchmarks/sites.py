"""Web pages with their true records, and a simulated person who marks some."""

import csv
import html
import io
import re
import tarfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from extraction.document import Document, Element, Span
from extraction.formats.prose.pages import document_of
from extraction.overlaps import clear_of


class Known(NamedTuple):
    source: str
    document: Document
    rows: list[dict[str, list[str]]]  # each record's values, by field


def bare(value: str) -> str:
    """The tables differ from the pages in spacing and encoding, so values are compared by ASCII letters and digits."""
    return re.sub(r"[^0-9A-Za-z]", "", html.unescape(value))


def _files(path: Path) -> dict[str, bytes]:
    with tarfile.open(path) as archive:
        return {own.name: file.read() for own in archive if (file := archive.extractfile(own))}


def _known(content: bytes, rows: list[dict[str, list[str]]]) -> Known:
    return Known(source := content.decode("utf-8-sig", "replace"), document_of(source), rows)


def books(data: Path) -> Iterator[tuple[str, list[Known]]]:
    for path in sorted((data / "swde").glob("*.tar.gz")):
        files, truth = _files(path), defaultdict[str, dict[str, list[str]]](dict)
        for name in (own for own in files if own.endswith(".txt")):
            heading, _, *rows = (line.split("\t") for line in files[name].decode("utf-8-sig").splitlines())
            for page, count, *values in rows:
                truth[page][heading[2]] = values[: int(count)]
        pages = sorted(own for own in files if own.endswith(".htm"))
        yield path.name.split(".")[0].split("-")[1], [_known(files[own], [truth[Path(own).stem]]) for own in pages]


def lists(data: Path) -> Iterator[tuple[str, list[Known]]]:
    files, sites = _files(data / "search-result-lists" / "pages.tar.gz"), defaultdict[str, list[Known]](list)
    for name in sorted(own for own in files if own.endswith(".htm")):
        table = files[str(Path(name).with_name("data records.csv"))].decode(errors="replace")
        rows = [{str(n): [own] for n, own in enumerate(row) if bare(own)} for row in csv.reader(io.StringIO(table, ""))]
        sites[Path(name).parts[-3].split()[-1].lower()].append(_known(files[name], [*filter(None, rows)]))
    yield from sorted(sites.items())


def places(document: Document, value: str) -> list[tuple[int, int]]:
    """As whole words. A place grows to an element's edge where only signs lie between."""
    letters = "[^0-9A-Za-z]*".join(bare(value))
    starts, ends = ({own[side] for own in document.elements} for side in (0, 1))

    def grown(start: int, end: int) -> tuple[int, int]:
        first, last = start, end
        while (
            first
            and not document.text[first - 1].isalnum()
            and document.text[first - 1] not in "\n\t"
            and first not in starts
        ):
            first -= 1
        while (
            last < len(document.text)
            and not document.text[last].isalnum()
            and document.text[last] not in "\n\t"
            and last not in ends
        ):
            last += 1
        signs = value.strip()
        return first if first in starts and not signs[0].isalnum() else start, last if last in ends and not signs[
            -1
        ].isalnum() else end

    return [grown(*own.span()) for own in re.finditer(rf"(?<![0-9A-Za-z]){letters}(?![0-9A-Za-z])", document.text)]


def finished(pages: Sequence[Known]) -> list[Document]:
    """A value may stand in several places. The person keeps to one that all these pages have, and fills best."""
    spans: list[list[Span]] = [[] for _ in pages]
    for field in pages[0].rows[0]:
        options, slack = defaultdict[object, dict[tuple[int, str], Span]](dict), Counter[object]()
        for number, (_, document, [row]) in enumerate(pages):
            for value, (start, end) in ((own, at) for own in row[field] for at in places(document, own)):
                around = [own for own in document.elements if own.start <= start and end <= own.end]
                if (number, value) not in options[path := tuple(own.selector for own in around)]:
                    options[path][number, value] = Span(start, end, field)
                    slack[path] += min(around[-1].end - around[-1].start - (end - start), 30)
        best = max(options, key=lambda own: (len(options[own]), -slack[own]), default=None)
        for (number, _), span in options[best].items():
            spans[number].append(span)
    return [
        replace(page.document, spans=tuple(sorted(own)), state="done") for page, own in zip(pages, spans, strict=True)
    ]


def begun(page: Known, count: int) -> Document:
    """With its first records marked, in the columns that all of those fill and that are not the same throughout."""
    rows, spans, reached = page.rows[:count], list[Span](), 0
    fields = [
        field
        for field in rows[0]
        if all(field in row and places(page.document, row[field][0]) for row in rows)
        and len({bare(row[field][0]) for row in page.rows if field in row}) > 1
    ]
    for row in rows:
        options = [
            [Span(*at, field) for at in places(page.document, row[field][0]) if at[0] >= reached] for field in fields
        ]
        holding = (own for own in page.document.elements if all(_within(own, listed) for listed in options))
        innermost = min(holding, key=lambda own: (own.end, -own.depth), default=page.document.elements[0])
        taken = list[Span]()
        for listed in options:  # in the order of the columns, where the page has it
            free = clear_of(taken, _within(innermost, listed))
            taken += ([own for own in free if not taken or own.start >= taken[-1].end] or free)[:1]
        spans, reached = spans + taken, max((own.end for own in taken), default=reached)
    return replace(page.document, spans=tuple(sorted(spans)))


def _within(element: Element, spans: list[Span]) -> list[Span]:
    return [own for own in spans if element.start <= own.start and own.end <= element.end]
