import shutil
import subprocess
import tarfile

import pytest
from playwright.sync_api import expect

from extraction.document import Document
from tests.end_to_end.conftest import SCHEMA, mark, press
from tests.end_to_end.test_team import TEXT, invite

pytestmark = pytest.mark.one_stack


@pytest.fixture(scope="module")
def axe(require, tmp_path_factory):
    folder = tmp_path_factory.mktemp("axe")
    npm = require(shutil.which("npm"), "npm, which fetches axe-core,")
    subprocess.run([npm, "pack", "--silent", "axe-core@4.14.1"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    with tarfile.open(next(folder.glob("*.tgz"))) as package:
        return package.extractfile("package/axe.min.js").read().decode()


def screens(page, visitor, slug):
    """Brings up each screen in turn, and names it."""
    page.goto(f"/projects/{slug}/settings/")
    page.get_by_label("Share of documents").fill("100")
    page.get_by_role("button", name="Save blind annotation").click()
    for name, key in [("bob", "l"), ("cy", "p")]:
        guest = invite(page, visitor, slug, name)
        mark(guest, TEXT, "Velora", "o")
        mark(guest, TEXT, "Port Alden", key)
        press(guest, "Control+Enter")
        expect(guest.get_by_role("heading", name="Nothing is waiting")).to_be_visible()
    yield "settings"
    invitation = page.get_by_label("To copy", exact=True).input_value()
    page.get_by_role("link", name="Merge or delete").first.click()
    yield "retire"
    with page.expect_response("**/export/losses/*"):
        page.goto(f"/projects/{slug}/export/")
    expect(page.locator("#losses.htmx-request")).to_have_count(0)  # it is dimmed while it loads
    yield "export"
    for part in ("progress", "history", "agreement"):
        page.goto(f"/projects/{slug}/{part}/")
        yield part
    page.get_by_role("link", name="Adjudicate").click()
    yield "adjudicate"
    page.goto(f"/projects/{slug}/facts/tables/")
    page.get_by_label("CSV").set_input_files(
        {"name": "firms.csv", "mimeType": "text/csv", "buffer": b"id,ORG\n1,Velora"}
    )
    page.get_by_role("button", name="Add the tables").click()
    yield "table"
    page.get_by_role("link", name="Entities").click()
    expect(page.locator(".entity").first).to_be_visible()
    yield "entities"
    page.locator(".entity .name").first.click()
    yield "entity"
    for part in (
        "",
        "facts/",
        "facts/new/",
        *(f"facts/1/{own}/" for own in ("seeds", "curate", "patterns", "run", "audit")),
        "search/?q=<ORG> * in <LOC>",
        "search/?q=(a",
        "facts/explore/",
        "facts/ask/?each=based_in.place",
        *(f"facts/browse/?view={own}" for own in ("list", "graph")),
        "models/",
        *(
            f"models/{own}/"
            for own in ("mistakes", "accept", "names", "names/1", "versions", "methods", "rules", "wrappers")
        ),
    ):
        page.goto(f"/projects/demo/{part}")
        yield f"demo {part}"
    page.goto(f"/projects/{slug}/")
    page.get_by_text("Paste text").click()
    page.get_by_label("Text", exact=True).fill('{"text": "Orsk", "spans": [{"start": 0, "end": 4, "label": "LOC"}]}\n{')
    page.get_by_role("button", name="Preview").click()
    yield "preview"
    page.get_by_role("button", name="Discard").click()
    page.locator(".document").first.click()
    page.get_by_role("heading", name="History").click()
    page.locator(".tag").first.click()
    yield "editor"
    for key in ("=", "?"):
        press(page, key)
        expect(page.get_by_text("Looking…")).to_have_count(0)
        yield f"dialog {key}"
        press(page, "Escape")
    page.goto("/projects/demo/label/")
    expect(page.locator(".tag.suggested").first).to_be_visible()
    press(page, "Tab")
    yield "suggestions"
    for url in ("/", "/people/", "/tokens/", "/password/", "/sign-in/", invitation, "/nowhere/"):
        page.goto(url)
        yield url.split("/")[-2][:8]


def test_axe_finds_no_serious_fault_in_light_or_dark(axe, page, visitor, project_of):
    faults = []
    for screen in screens(page, visitor, project_of([SCHEMA, Document(TEXT)])):
        page.wait_for_load_state()
        page.evaluate(axe)
        for scheme, rules in ("light", {}), ("dark", {"runOnly": ["color-contrast", "link-in-text-block"]}):
            page.emulate_media(color_scheme=scheme)
            violations = page.evaluate(
                "rules => axe.run({ ...rules, preload: false, resultTypes: ['violations'] })",
                rules,
            )["violations"]
            faults += [
                (screen, scheme, violation["id"], node["target"], node["failureSummary"])
                for violation in violations
                if violation["impact"] in ("serious", "critical")
                for node in violation["nodes"][:2]
            ]

    assert faults == []
