"""A real server with real workers, on each stack, and a real browser."""

import shutil
from contextlib import ExitStack
from dataclasses import replace
from uuid import uuid4

import httpx
import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.browser import chromium, create_first_account, drag_over, find_chromium
from benchmarks.server import serving, wait_for
from benchmarks.services import find_initdb, services
from extraction.document import Document, Relation
from extraction.formats.labelled import native_writer
from extraction.formats.losses import Writing
from tests.marked import marked

expect.set_options(timeout=40_000)

# Gives a project the labels ORG, LOC and PER, a relation type of two roles and one of three, and a document label.
SCHEMA = marked(
    "[Velora|ORG] [Tarnby|LOC] [Ada|PER] [Bo|PER]",
    relations=(
        Relation("based_in", {"org": (0,), "place": (1,)}),
        Relation("succession", {"in": (2,), "out": (3,), "firm": (0,)}),
    ),
    document_labels=frozenset({"Relevant"}),
)


@pytest.fixture(scope="package", params=["sqlite", "postgresql"])
def server(request, require, tmp_path_factory):
    with ExitStack() as stack:
        settings = {}
        if request.param == "postgresql":
            require(find_initdb(), "PostgreSQL (initdb)")
            require(shutil.which("redis-server"), "Redis (redis-server)")
            settings = stack.enter_context(services())
        server = stack.enter_context(serving(tmp_path_factory.mktemp(request.param), "--demo", settings=settings))
        yield server
    assert "Traceback" not in server.log.read_text()


@pytest.fixture(scope="package")
def browser(require):
    require(find_chromium(), "Chromium (chromium)")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def cookies(server, browser):
    with browser.new_context() as context:
        create_first_account(context.new_page(), server.setup_link())
        return context.storage_state()


@pytest.fixture
def visitor(server, browser):
    """Opens a browser of its own. Any script error in it fails the test."""
    errors = []
    with ExitStack() as stack:

        def visitor(**options):
            context = stack.enter_context(browser.new_context(base_url=server.url, **options))
            context.on("weberror", lambda failure: errors.append(failure.error))
            context.on(
                "console", lambda message: "Content Security Policy" in message.text and errors.append(message.text)
            )
            return context.new_page()

        yield visitor
    assert errors == []


@pytest.fixture
def page(visitor, cookies):
    return visitor(storage_state=cookies)


@pytest.fixture
def editing(page, project_of, api):
    """Opens a text in a new project, and gives a reader of what the server has saved of it."""

    def editing(document, taught=None):
        document = replace(Document(document) if isinstance(document, str) else document, id="open", state="open")
        slug = project_of([*(taught or [SCHEMA]), document, Document("The next one.", "next")])
        if not taught:
            page.goto(f"/projects/{slug}/settings/")
            page.get_by_label("Suggestions").select_option("never")
            page.get_by_role("button", name="Save blind annotation").click()
        page.goto(f"/projects/{slug}/label/")

        def saved(key="spans", id="open", raw=False):
            expect(page.locator("#saving")).to_have_text("Saved")
            stored = api.get(f"/{slug}/documents/{id}/").json()
            found = stored.get(key, [])
            if raw or key not in ("spans", "rejected"):
                return found
            return [(stored["text"][span["start"] : span["end"]], span["label"]) for span in found]

        return saved

    return editing


def import_lines(page, content):
    page.get_by_label("Choose files").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": content})
    page.get_by_label("Format").select_option("lines")
    expect(page.get_by_text("Read as Text: a document per line")).to_be_visible()
    page.get_by_role("button", name="Import").click()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def tag(page, words):
    return page.locator(f'.tag[aria-label^="{words}:"]')


def mark(page, text, words, key):
    drag_over(page, text.index(words), text.index(words) + len(words))
    press(page, key, "Escape")


def centre(locator):
    box = locator.bounding_box()
    return [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """What happens in the browser alone is the same on both stacks. Each stack's tests share a process and a server."""
    for stack, marker in ("postgresql", "one_stack"), ("sqlite", "shared_stack"):
        items[:] = [item for item in items if not (stack in item.name and item.get_closest_marker(marker))]
    for item in items:
        if "server" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group(item.callspec.params["server"]))


@pytest.fixture(scope="package")
def api(server):
    headers = {"Authorization": f"Token {server.run('token', 'script', '--admin').strip()}"}
    with httpx.Client(base_url=f"{server.url}/api/projects", headers=headers, trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture
def project_of(api):
    """Imports documents into a new project whose queue is in file order, and gives its slug."""

    def project_of(documents):
        slug = api.post("/", json={"name": uuid4().hex}).json()["slug"]
        api.patch(f"/{slug}/", json={"order": "file"}).raise_for_status()
        content = "".join(native_writer.write(documents, Writing())).encode()
        job = api.post(f"/{slug}/imports/", files={"files": ("documents.jsonl", content)}).json()["id"]
        wait_for(lambda: api.get(f"/{slug}/jobs/{job}/").json()["state"] == "done")
        api.delete(f"/{slug}/jobs/{job}/").raise_for_status()
        return slug

    return project_of


def child(server, name):
    def find():
        children = psutil.Process(server.process.pid).children()
        return next(
            (each for each in children if each.status() != psutil.STATUS_ZOMBIE and name in each.cmdline()), None
        )

    return wait_for(find)
