"""doccano's half of the editor benchmark: the same four waits, timed inside its own pages."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
from playwright.sync_api import Browser, Page

from benchmarks.doccano import as_triples, call, import_file, serving
from benchmarks.stopwatch import SLOW_RUNS, STOPWATCH, VIEWPORT, WARM_UPS, medians, unmarked_words
from extraction.document import Document

# doccano draws each line as an SVG, whose <text> carries the line's offsets as `annotatorElement`.
_HELPERS = """
window.lines = () => [...document.querySelectorAll("#container svg > g > g > text")];
window.shows = (text, previous = "") => lines().some(
    ({ textContent }) => text.includes(textContent) && !previous.includes(textContent));
window.lineAt = (offset) => lines().find(
    ({ annotatorElement: line }) => line?.startOffset <= offset && offset < line.endOffset);
"""

_SAVE = """async ([url, token, span]) => {
    const headers = { "Content-Type": "application/json", "X-CSRFToken": token };
    const start = performance.now();
    const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(span) });
    const answer = await response.text();
    if (!response.ok) throw new Error(answer);
    return performance.now() - start;
}"""

# Brings a word into view, and says where a drag over it begins and ends.
_EDGES = """async ([start, end]) => {
    lineAt(start).scrollIntoView({ block: "center" });
    await new Promise((resolve) => setTimeout(resolve, 500)); // new lines are drawn, and change height
    const [line, range] = [lineAt(start), new Range()];
    range.setStart(line.firstChild, start - line.annotatorElement.startOffset);
    range.setEnd(line.firstChild, Math.min(end - line.annotatorElement.startOffset, line.firstChild.length));
    const { left, right, top, height } = range.getBoundingClientRect();
    return [[left + 1, top + height / 2], [right - 1, top + height / 2]];
}"""

_AWAIT_SPAN = """(start) => {
    const count = () => lineAt(start)?.parentNode.querySelectorAll("line").length;
    const before = count();
    stopwatch("mouseup", () => count() > before);
}"""


def measure(browser: Browser, documents: Sequence[Document], long: Document, runs: int) -> dict[str, float]:
    """Medians in milliseconds.

    For `long_ms` the label is preselected in doccano's side bar, so no menu opens and the mouse-up saves the span.
    """
    with TemporaryDirectory() as name, serving(Path(name)) as client:
        corpus, single = (import_file(client, as_triples(own)) for own in (documents, [long]))
        count = WARM_UPS + runs
        with _editor(browser, client, corpus, documents[0]) as page:
            saves = list(_saves(page, client, corpus, documents[0], count))
            turns = list(_turns(page, documents[: count + 1]))
        loads = []
        for _ in range(1 + SLOW_RUNS):
            with _editor(browser, client, corpus, documents[0]) as page:
                loads.append(page.evaluate("window.readable"))
        with _editor(browser, client, single, long) as page:
            drags = list(_drags(page, long, count))
    return medians(saves, turns, loads, drags)


def _saves(page: Page, client: httpx.Client, project: str, document: Document, count: int) -> Iterator[float]:
    example = call(client, "GET", f"/v1{project}/examples?limit=1")["results"][0]["id"]
    label = call(client, "GET", f"/v1{project}/span-types")[0]["id"]
    for start, end in unmarked_words(document, count):
        page.wait_for_timeout(150)
        span = {"start_offset": start, "end_offset": end, "label": label}
        yield page.evaluate(_SAVE, [f"/v1{project}/examples/{example}/spans", client.cookies["csrftoken"], span])


def _turns(page: Page, documents: Sequence[Document]) -> Iterator[float]:
    for previous, document in pairwise(documents):
        page.wait_for_timeout(500)
        page.evaluate("(texts) => stopwatch('keydown', () => shows(...texts))", [document.text, previous.text])
        page.keyboard.press("ArrowRight")
        yield page.evaluate("window.elapsed")


def _drags(page: Page, document: Document, count: int) -> Iterator[float]:
    page.locator(".v-chip-group .v-chip").first.click()
    for start, end in unmarked_words(document, count):
        first, last = page.evaluate(_EDGES, [start, end])
        page.mouse.move(*first)
        page.mouse.down()
        page.mouse.move(*last)
        page.evaluate(_AWAIT_SPAN, start)
        page.mouse.up()
        yield page.evaluate("window.elapsed")


@contextmanager
def _editor(browser: Browser, client: httpx.Client, project: str, first: Document) -> Iterator[Page]:
    """The project's first document, in a signed-in context with an empty cache."""
    url = str(client.base_url)
    with browser.new_context(base_url=url, viewport=VIEWPORT) as context:
        context.add_cookies([{"name": name, "value": value, "url": url} for name, value in client.cookies.items()])
        context.add_init_script(
            f"{STOPWATCH} {_HELPERS} window.readable = frameAfter(() => shows({json.dumps(first.text)}));"
        )
        page = context.new_page()
        # Other hosts are on HTTPS. Playwright's routes would hold up every request and turn off the cache.
        devtools = context.new_cdp_session(page)
        devtools.send("Network.enable")
        devtools.send("Network.setBlockedURLs", {"urls": ["https://*"]})
        page.goto(f"{project}/sequence-labeling?page=1")
        page.evaluate("window.readable")
        yield page
