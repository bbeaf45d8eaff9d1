"""From an edit to retrained suggestions painted in the browser, with real workers."""

import json
from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from playwright.sync_api import Page

from benchmarks.browser import chromium, create_first_account, drag_over
from benchmarks.corpus import shuffled_documents
from benchmarks.server import serving
from extraction.document import Document
from extraction.formats.labelled import native_writer
from extraction.formats.losses import Writing

DOCUMENTS, WORDS, EDITS_PER_DOCUMENT = 20_000, 200, 5
DONE, DONE_IN_LARGE, DONE_QUICKLY = 200, 2_000, 60

# Resolves, a frame after the page shows suggestions that learned from the next edit, to the time since its mouse-up.
_STOPWATCH = """() => {
    const { dataset } = document.getElementById("editor");
    const before = Number(dataset.revision);
    window.elapsed = new Promise((resolve) => addEventListener("mouseup", ({ timeStamp }) => {
        const look = () => Number(dataset.revision) > before && Number(dataset.learnedFrom) >= Number(dataset.revision)
            ? requestAnimationFrame(() => resolve(performance.now() - timeStamp))
            : requestAnimationFrame(look);
        look();
    }, { once: true, capture: true }));
}"""


def run(data: Path, quick: bool) -> dict[str, float]:
    """The first figures are with word features, and the large ones with the default encoder."""
    documents = list(shuffled_documents(data, DOCUMENTS, WORDS))
    small = _times(documents, DONE, 6 if quick else 30, "none")
    large = _times(documents, DONE_QUICKLY if quick else DONE_IN_LARGE, 4 if quick else 30, "english")
    figures: dict[str, float] = {"edits": len(large)}
    for name, times in ("refresh", small), ("refresh_large", large):
        figures[f"{name}_p95_ms"] = quantiles(times, n=20, method="inclusive")[-1]
        figures |= {f"{name}_p50_ms": median(times), f"{name}_max_ms": max(times)}
    return figures


def _times(documents: list[Document], done: int, labelled: int, encoder: str) -> list[float]:
    raw = [Document(document.text, document.id, {"title": document.id}) for document in documents[done:]]
    with (
        TemporaryDirectory() as name,
        serving(folder := Path(name), settings={"IEWEB_ENCODER": encoder}) as server,
        chromium() as browser,
    ):
        with (folder / "corpus.jsonl").open("w", encoding="utf-8") as file:
            file.writelines(native_writer.write(documents[:done] + raw, Writing()))
        server.run("import", "loop", folder / "corpus.jsonl")
        page = browser.new_page()
        create_first_account(page, server.setup_link())
        if encoder != "none":
            page.goto(f"{server.url}/projects/loop/models/")
            page.wait_for_selector("#tagger .state.good", timeout=3_600_000)
            page.wait_for_selector("#f1", timeout=3_600_000)
        page.goto(f"{server.url}/projects/loop/label/")
        page.wait_for_selector(".tag.suggested", timeout=120_000)
        # Refits, sweeps and the ordering of the queue go on meanwhile, as they would for a user.
        return [time for _ in range(labelled) for time in _label(page, documents[int(page.inner_text("#title"))])]


def _label(page: Page, document: Document) -> Iterator[float]:
    """Marks the first few spans, then skips on, so that the number of done documents stays as it is."""
    labels = json.loads(page.text_content("#editor-data") or "")["labels"]
    keys = {label["name"]: label["key"] for label in labels}
    for span in document.spans[:EDITS_PER_DOCUMENT]:
        page.keyboard.press("Escape")
        page.keyboard.press(keys[span.label])
        page.evaluate(_STOPWATCH)
        drag_over(page, span.start, span.end)
        yield page.evaluate("window.elapsed")
    with page.expect_navigation():
        page.keyboard.press("#")
