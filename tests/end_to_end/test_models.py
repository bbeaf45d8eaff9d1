import pytest
from playwright.sync_api import expect

from extraction.document import Document
from tests.end_to_end.conftest import press, tag
from tests.end_to_end.test_suggestions import FIVE, settle

pytestmark = pytest.mark.one_stack


def test_a_suggestion_says_why_and_one_key_accepts_the_surest(page, editing, demo):
    saved = editing(FIVE, taught=demo[:200])
    expect(page.locator(".tag.suggested")).to_have_count(5)
    settle(page)
    press(page, "Tab")
    expect(page.locator("#why")).to_contain_text("The same words have been marked as ORG before.")
    sure = [
        (FIVE[own["start"] : own["end"]], own["label"]) for own in saved("suggestions") if own["probability"] >= 0.95
    ]
    expect(page.get_by_role("button", name=f"Accept {len(sure)} above 95%")).to_contain_text("expected wrong")

    press(page, "!")

    assert saved() == sure != []


def test_a_dictionary_is_typed_grown_and_suggested(page, project_of, api, demo):
    slug = project_of([Document(own.text, own.id) for own in demo])
    api.post(f"/{slug}/labels/", json={"names": ["Town"]})
    page.goto(f"/projects/{slug}/models/names/")
    page.get_by_role("link", name="Add terms for Town").click()
    page.get_by_label("Type or paste").fill("Tarnby\nPort Alden\nOrsk Vale\nKestrel Bay\nMarrowgate")
    page.get_by_role("button", name="Add terms").click()

    page.get_by_role("button", name="Find more terms").click()
    (best := page.locator(".proposals label").first).check()
    term = best.inner_text().strip()
    page.get_by_role("button", name="Add the ticked").click()

    expect(page.locator("#terms li")).to_have_count(6)
    page.goto(f"/projects/{slug}/?search={term}")
    page.locator(".document").first.click()
    expect(tag(page, term).first).to_contain_text("Town")
