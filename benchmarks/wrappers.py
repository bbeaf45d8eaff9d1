"""Wrappers from two labelled pages of a shop, and from three labelled records of a list."""

import html
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import mean, median

from benchmarks import sites
from benchmarks.sites import Known, bare
from extraction.document import Document
from extraction.formats.prose.pages import document_of
from extraction.rules.wrappers import induction, wrapper
from extraction.rules.wrappers.pages import Page
from extraction.scoring.spans import Score, overall

PAIRS, RECORDS = 5, 3

Values = dict[str, Counter[str]]  # by field


def run(data: Path, quick: bool) -> dict[str, float]:
    figures, ours, theirs, ratios = dict[str, float](), list[float](), list[float](), list[float]()
    for name, pages in sites.books(data):
        for first in range(0, 2 if quick else 2 * PAIRS, 2):
            labelled, rest = pages[first : first + 2], pages[:first] + pages[first + 2 :]
            marked, start = sites.finished(labelled), time.perf_counter()
            ours.append(_page_f1(rest, wrapped(marked, [document_of(own.source) for own in rest])))
            middle = time.perf_counter()
            theirs.append(_page_f1(rest, _autoscraper(labelled, rest)))
            ratios.append((time.perf_counter() - middle) / (middle - start))
        figures[f"{name}_f1"] = mean(ours[-1 if quick else -PAIRS :])
    lists = {f"{name}_f1": mean(list_f1(pages, own) for own in pages) for name, pages in sites.lists(data)}
    headline = {"page_f1": mean(ours), "list_f1": mean(lists.values()), "autoscraper_page_f1": mean(theirs)}
    return headline | {"speed_ratio": median(ratios)} | figures | lists


def wrapped(labelled: Sequence[Document], others: Sequence[Document]) -> list[Values]:
    pages = [*map(Page, others)]
    wrappers = [induction.induced(own, pages) for own in induction.by_template([*map(Page, labelled)])]
    readings = ((page.document.text, wrapper.read(wrappers, page)[1].spans) for page in pages)
    return [_counted((own.label, text[own.start : own.end]) for own in spans) for text, spans in readings]


def list_f1(pages: list[Known], labelled: Known) -> float:
    """A site's tables differ in their columns, so a field is scored against the column that suits it best."""
    marked, others, scores = sites.begun(labelled, RECORDS), [own for own in pages if own is not labelled], []
    for page, found in zip(others, wrapped([marked], [own.document for own in others]), strict=True):
        columns = _truth(page)
        for field in {own.label for own in marked.spans}:
            options = (_score(found[field], own) for own in [columns[field], *columns.values()])
            scores.append(max(options, key=lambda own: own.f1))
    return 100 * overall(scores).f1


def _page_f1(pages: Sequence[Known], found: Sequence[Values]) -> float:
    """A value counts once on a page."""
    scores = (
        _score(Counter(set(own[field])), Counter(set(_truth(page)[field])))
        for page, own in zip(pages, found, strict=True)
        for field in page.rows[0]
    )
    return 100 * overall(scores).f1


def _autoscraper(labelled: Sequence[Known], others: Sequence[Known]) -> list[Values]:
    from autoscraper import AutoScraper

    scraper = AutoScraper()
    for page in labelled:
        wanted = {field: [*map(html.unescape, own)] for field, own in page.rows[0].items() if own}
        scraper.build(html=page.source, wanted_dict=wanted, update=True)
    found = (scraper.get_result_exact(html=own.source, group_by_alias=True) for own in others)
    return [_counted((field, value) for field, values in own.items() for value in values) for own in found]


def _truth(page: Known) -> Values:
    return _counted((field, value) for row in page.rows for field, values in row.items() for value in values)


def _counted(values: Iterable[tuple[str, str]]) -> Values:
    counts = defaultdict[str, Counter[str]](Counter)
    for field, value in values:
        counts[field].update(filter(None, [bare(value)]))
    return counts


def _score(found: Counter[str], truth: Counter[str]) -> Score:
    return Score((found & truth).total(), found.total(), truth.total())
