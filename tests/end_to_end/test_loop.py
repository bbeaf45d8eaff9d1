import csv
import json
import re

from playwright.sync_api import expect

from annotate.demo import SEEDS
from benchmarks.browser import drag_over
from tests.end_to_end.conftest import import_lines

KEYS = {"ORG": "o", "PER": "p", "LOC": "l"}
LABELLED = 12


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path().read_text(encoding="utf-8-sig").splitlines()


def test_import_label_retrain_seed_review_export(page, demo):
    page.goto("/")
    page.get_by_label("Name").fill("Firms")
    page.get_by_label("Labels").fill("ORG, PER, LOC")
    page.get_by_role("button", name="Create project").click()

    texts = "\n".join(document.text for document in demo).encode()
    import_lines(page, texts)
    expect(page.get_by_role("link", name="All 300")).to_be_visible()

    page.get_by_role("link", name="Start labelling").click()
    by_text, labelled = {document.text: document for document in demo}, []
    for _ in range(LABELLED):
        expect(page.locator("#sheet-state")).to_have_text("Open")
        labelled.append(document := by_text[page.text_content("#text")])
        for span in document.spans:
            drag_over(page, span.start, span.end)
            page.keyboard.press(KEYS[span.label])
            page.keyboard.press("Escape")
        with page.expect_navigation():
            page.keyboard.press("Control+Enter")
    expect(page.locator(".tag.suggested").first).to_be_visible()

    page.get_by_role("link", name="Models").click()
    expect(page.get_by_text(f"Trained on {LABELLED} documents")).to_be_visible()

    page.get_by_role("link", name="Facts", exact=True).click()
    page.get_by_role("link", name="Define a relation type").click()
    page.locator("[name=name]").fill("based_in")
    for number, (role, label) in enumerate([("org", "ORG"), ("place", "LOC")], start=1):
        fields = page.get_by_role("group", name=f"Role {number}")
        fields.get_by_label("Name").fill(role)
        fields.get_by_label(label).check()
    page.get_by_role("button", name="Save relation type").click()
    for count, seed in enumerate(SEEDS, start=1):
        for name, value in zip(("first", "second"), seed, strict=True):
            page.locator(f"#new-seed [name={name}]").fill(value)
        page.keyboard.press("Enter")
        expect(page.locator(".seeds li", has_text=re.compile(r"In \d+ doc"))).to_have_count(count)
    page.get_by_role("link", name="Table", exact=True).click()
    expect(page.locator(".fact").nth(20)).to_be_attached()
    page.wait_for_selector("#activity .good")
    page.reload()

    page.mouse.move(0, 0)
    page.keyboard.press("j")
    best, second = (row.locator(".subject .values > span").all_inner_texts() for row in page.locator(".fact").all()[:2])
    page.keyboard.press("y")
    page.keyboard.press("n")
    expect(page.get_by_role("link", name="Rejected 1")).to_be_visible()
    expect(page.locator(".fact").first).to_contain_text("Accepted")  # the next round has not moved the rows
    page.get_by_role("button", name="Show the latest").click()
    expect(page.locator(".fact.accepted")).to_have_count(0)

    page.get_by_text("Export", exact=True).click()
    facts = {
        (row["org"], row["place"]): row["status"]
        for row in csv.DictReader(downloaded(page, page.get_by_role("link", name="CSV").last))
    }
    assert [facts.get(tuple(fact)) for fact in (SEEDS[0], best, second)] == ["seed", "accepted", None]

    page.locator(".fact .quote").first.click()
    expect(page.locator(".relation.suggested").first).to_be_visible()

    page.get_by_role("link", name="Documents").click()
    page.get_by_role("link", name="Export").click()
    exported = [json.loads(line) for line in downloaded(page, page.get_by_role("button", name="Download"))]
    assert [[tuple(span.values()) for span in line["spans"]] for line in exported if line["done"]] == [
        sorted(span.place for span in document.spans) for document in demo if document in labelled
    ]
    assert len(exported) == 300


def test_the_demo_shows_suggestions_and_facts_unaided(page):
    page.goto("/projects/demo/label/")
    expect(page.locator(".tag.suggested").first).to_be_visible()

    page.get_by_role("link", name="Facts", exact=True).click()
    expect(page.locator(".fact").nth(30)).to_be_attached()
    page.get_by_role("link", name="Seeds", exact=True).click()
    expect(page.locator(".seeds li", has_text=re.compile(r"In \d+ doc"))).to_have_count(5)
