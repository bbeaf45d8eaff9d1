"""doccano's half of the editor benchmark: the same four waits, timed inside its own pages."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory
from typing import Any

import httpx
from platformdirs import user_cache_path
from playwright.sync_api import Browser, Page

from benchmarks.browser import PASSWORD
from benchmarks.server import free_port, wait_for
from benchmarks.stopwatch import SLOW_RUNS, STOPWATCH, VIEWPORT, WARM_UPS, medians, unmarked_words
from extraction.document import Document

VERSION = "1.8.4"
PINS = ("marshmallow<4", "setuptools<81", "numpy<2")  # it does not start with their successors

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
    with TemporaryDirectory() as name, _serving(Path(name)) as client:
        corpus, single = _import(client, documents), _import(client, [long])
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
    example = _call(client, "GET", f"/v1{project}/examples?limit=1")["results"][0]["id"]
    label = _call(client, "GET", f"/v1{project}/span-types")[0]["id"]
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


def _import(client: httpx.Client, documents: Sequence[Document]) -> str:
    """Makes a project of these documents, and returns its path."""
    kind = {"project_type": "SequenceLabeling", "resourcetype": "SequenceLabelingProject"}
    created = _call(client, "POST", "/v1/projects", json={"name": "Benchmark", "description": "Benchmark", **kind})
    project = f"/projects/{created['id']}"
    rows = (json.dumps({"text": each.text, "label": [span.place for span in each.spans]}) for each in documents)
    upload = client.post("/v1/fp/process/", files={"filepond": ("documents.jsonl", "\n".join(rows).encode())})
    order = {"uploadIds": [upload.raise_for_status().text], "format": "JSONL", "task": "SequenceLabeling"}
    status = f"/v1/tasks/status/{_call(client, 'POST', f'/v1{project}/upload', json=order)['task_id']}"
    wait_for(lambda: _call(client, "GET", status)["ready"], seconds=300)
    if (outcome := _call(client, "GET", status))["result"] != {"error": []}:
        raise RuntimeError(f"doccano's import failed: {outcome}")
    return project


def _call(client: httpx.Client, method: str, path: str, **options: Any) -> Any:
    return client.request(method, path, **options).raise_for_status().json()


@contextmanager
def _serving(home: Path) -> Iterator[httpx.Client]:
    """Yields a client that is signed in."""
    venv, address = _installed(), f"127.0.0.1:{free_port()}"
    doccano, backend = venv / "bin" / "doccano", next(venv.glob("lib/*/site-packages/backend"))
    # Only these, so that no database or broker of ours is inherited.
    environment = {
        "PATH": os.defpath,
        "DOCCANO_HOME": str(home),
        "DATABASE_URL": f"sqlite:///{home / 'db.sqlite3'}",
        "MEDIA_ROOT": str(home / "media"),
        "DJANGO_SETTINGS_MODULE": "config.settings.production",
        "SECRET_KEY": token_hex(),
        "STANDALONE": "True",
    }
    with ExitStack() as stack:
        log = stack.enter_context((home / "doccano.log").open("w"))

        def start(*command: str | Path) -> subprocess.Popen[bytes]:
            process = subprocess.Popen(command, env=environment, cwd=backend, stdout=log, stderr=log)
            stack.callback(_stop, process)
            return process

        def sign_in() -> bool:
            if server.poll() is not None:
                raise RuntimeError(f"doccano stopped:\n{Path(log.name).read_text()}")
            with suppress(httpx.ConnectError):
                return bool(_call(client, "POST", "/v1/auth/login/", json={"username": "ada", "password": PASSWORD}))
            return False

        for arguments in (["init"], ["createuser", "--username", "ada", "--password", PASSWORD]):
            if start(doccano, *arguments).wait():
                raise RuntimeError(f"doccano {arguments[0]} failed:\n{Path(log.name).read_text()}")
        start(doccano, "task", "--concurrency", "1")
        # `doccano webserver` would listen on every interface.
        server = start(venv / "bin" / "gunicorn", "--bind", address, "--workers", "2", "config.wsgi")
        client = stack.enter_context(httpx.Client(base_url=f"http://{address}", timeout=60, trust_env=False))
        wait_for(sign_in)
        client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
        yield client


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()  # gunicorn and Celery stop their own workers
    process.wait(60)


def _installed() -> Path:
    """An environment of its own, since its Django is not ours."""
    venv = user_cache_path("ieweb") / f"doccano-{VERSION}"
    if not (finished := venv / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", venv], check=True)
        subprocess.run([venv / "bin" / "pip", "install", "--quiet", f"doccano=={VERSION}", *PINS], check=True)
        finished.touch()
    return venv
