"""The four waits of a day in the editor, against doccano."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page, StorageState

from benchmarks import doccano_editor
from benchmarks.browser import chromium, create_first_account, edges_of
from benchmarks.corpus import shuffled_documents
from benchmarks.server import serving
from benchmarks.stopwatch import SLOW_RUNS, STOPWATCH, VIEWPORT, WARM_UPS, medians, unmarked_words
from extraction.document import Document
from extraction.formats.labelled import native_writer
from extraction.formats.losses import Writing

_SHOWS = (
    'window.shows = (text) => document.getElementById("text")?.firstChild?.textContent.startsWith(text.slice(0, 500));'
)

# Through the editor's own outbox, from handing the edit over to the server's answer.
_SAVE = """async ([start, end]) => {
    const { outbox } = await import("/static/js/outbox.js");
    const [{ id }] = JSON.parse(document.getElementById("editor-data").textContent).labels;
    const begun = performance.now();
    outbox.send(`${location.pathname}sheet/`, { kind: "add", place: [start, end, id] });
    const answered = await new Promise((resolve) => outbox.addEventListener("answered", resolve, { once: true }));
    if (answered.detail.answer.problem) throw new Error(answered.detail.answer.problem);
    return answered.timeStamp - begun;
}"""

_AWAIT_SPAN = """(word) => stopwatch("mouseup", () => document.querySelector(".highlight.active:not(.suggested)")
    && document.querySelector(`.tag:not(.suggested)[aria-label^="${word}:"]`))"""


def run(data: Path, quick: bool) -> dict[str, float]:
    documents = [replace(each, state="open") for each in shuffled_documents(data, 1_000 if quick else 10_000, 180)]
    [long] = shuffled_documents(data, 1, 22_000)
    text = long.text.encode("ascii", "replace").decode()[:100_000]
    long = Document(text, "long", spans=tuple(span for span in long.spans if span.end <= len(text))[-2000:])
    runs = 8 if quick else 25
    with chromium() as browser:
        ours, peers = _measure(browser, documents, long, runs), doccano_editor.measure(browser, documents, long, runs)
    ratios = {name.replace("_ms", "_ratio"): peers[name] / own for name, own in ours.items() if name in peers}
    return ratios | ours | {f"doccano_{name}": value for name, value in peers.items()} | {"long_spans": len(long.spans)}


def _measure(browser: Browser, documents: Sequence[Document], long: Document, runs: int) -> dict[str, float]:
    """With suggestions on, so that the workers retrain after every save."""
    count = WARM_UPS + runs
    with TemporaryDirectory() as name, serving(folder := Path(name)) as server, browser.new_context() as context:
        page = context.new_page()
        create_first_account(page, server.setup_link())
        for project, own in [("corpus", documents), ("long", [long])]:
            (folder / "in.jsonl").write_text("".join(native_writer.write(own, Writing())), encoding="utf-8")
            server.run("import", project, folder / "in.jsonl")
        first, second = (
            f"{server.url}/projects/{project}/label/{number}/"
            for project, number in [("corpus", 1), ("long", len(documents) + 1)]
        )

        def settle() -> None:
            page.goto(f"{server.url}/projects/corpus/models/")
            page.get_by_text("Up to date").wait_for(timeout=300_000)
            page.goto("about:blank")

        cookies = context.storage_state()
        settle()
        loads, drawn = [], []
        for _ in range(1 + SLOW_RUNS):
            with _editor(browser, cookies, first, documents[0]) as editor:
                loads.append(editor.evaluate("window.readable"))
                drawn.append(editor.evaluate("window.drawn"))
        with _editor(browser, cookies, first, documents[0]) as editor:
            saves = list(_saves(editor, documents[0], count))
            turns = list(_turns(editor, documents[: count + 1]))
        with _editor(browser, cookies, second, long) as editor:
            drags = list(_drags(editor, long, count))
    return medians(saves, turns, loads, drags) | {"cold_spans_ms": median(drawn[1:])}


@contextmanager
def _editor(browser: Browser, cookies: StorageState, url: str, document: Document) -> Iterator[Page]:
    with browser.new_context(storage_state=cookies, viewport=VIEWPORT) as context:
        context.add_init_script(
            f"{STOPWATCH} {_SHOWS} window.readable = frameAfter(() => shows({json.dumps(document.text)}));"
        )
        context.add_init_script("window.drawn = frameAfter(() => document.querySelector('#editor[data-revision]'));")
        page = context.new_page()
        page.goto(url)
        page.evaluate("window.readable")
        yield page


def _saves(page: Page, document: Document, count: int) -> Iterator[float]:
    for word in unmarked_words(document, count):
        page.wait_for_timeout(150)
        yield page.evaluate(_SAVE, word)


def _turns(page: Page, documents: Sequence[Document]) -> Iterator[float]:
    for _, document in pairwise(documents):
        page.wait_for_timeout(500)
        page.evaluate("(text) => stopwatch('keydown', () => shows(text))", document.text)
        page.keyboard.press(">")
        yield page.evaluate("window.elapsed")


def _drags(page: Page, document: Document, count: int) -> Iterator[float]:
    for start, end in unmarked_words(document, count):
        page.keyboard.press("Escape")
        first, last = edges_of(page, start, end)
        page.wait_for_timeout(500)
        page.mouse.move(first[0], first[1])
        page.mouse.down()
        page.mouse.move(last[0], last[1])
        page.evaluate(_AWAIT_SPAN, document.text[start:end])
        page.mouse.up()
        yield page.evaluate("window.elapsed")
