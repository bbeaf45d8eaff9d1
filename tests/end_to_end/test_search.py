import pytest
from playwright.sync_api import expect


@pytest.mark.shared_stack
def test_from_a_pattern_to_seeds_and_a_run(page, project_of, demo):
    page.goto(f"/projects/{project_of(demo)}/search/")
    page.get_by_label("Keywords or a pattern").fill("<ORG> (, based in <LOC>")
    page.keyboard.press("Enter")
    expect(page.locator(".mistake mark")).to_have_text("(")

    page.get_by_label("Keywords or a pattern").fill("<ORG> *3 based in <LOC>")
    page.keyboard.press("Enter")
    page.get_by_label("Rows to act on").select_option("all")
    page.get_by_label("Relation type").select_option(label="based_in")
    page.get_by_role("button", name="Add as seeds").click()
    expect(page.get_by_text("seeds to based_in")).to_be_visible()

    page.get_by_role("link", name="Facts", exact=True).click()
    page.get_by_role("navigation", name="Relation type").get_by_role("link", name="based_in").click()
    page.get_by_role("link", name="Read", exact=True).click()
    page.get_by_role("button", name="Start reading").click()
    expect(page.locator("#run .state")).to_have_text("Done")
    expect(page.locator("#run .chart")).to_be_visible()
