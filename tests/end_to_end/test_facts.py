import json
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from extraction.relations.facts import identity_of
from tests.algorithms.pools import head_offices
from tests.end_to_end.conftest import press


def asked(page):
    return json.loads(page.input_value("#answer [name=values]"))


def answer(page, key):
    with page.expect_response(lambda response: response.request.method == "POST"):
        press(page, key)
    expect(page.locator(".htmx-request #answer, #answer.htmx-request")).to_have_count(0)


@pytest.mark.shared_stack
def test_from_a_phrase_to_an_audited_table_by_keyboard(page, project_of, demo):
    slug, true = project_of([replace(own, relations=()) for own in demo]), head_offices(demo)
    page.goto(f"/projects/{slug}/facts/explore/")
    page.locator("li", has_text=", based in").get_by_role("button").first.click()
    page.get_by_label("A word in or between").fill("head office")
    page.locator(".proposed li", has_text="head office").get_by_role("button").first.click()
    expect(page.locator(".seeds .quote")).to_have_count(6)

    page.get_by_role("link", name="Curate", exact=True).click()
    page.wait_for_url("**/curate/")  # until its scripts have loaded, a key does nothing
    for count in range(7, 10):
        answer(page, "y" if identity_of(last := asked(page)) in true else "n")
        shown = asked(page)
        page.wait_for_selector(f"[data-verdicts='{count}']")
        assert asked(page) == shown != last
    answer(page, "u")
    assert asked(page) == last

    page.get_by_role("link", name="Audit").click()
    page.get_by_role("button", name="Audit all").click()
    page.wait_for_url(lambda url: url.endswith("?audit"))
    for number in range(1, 31):
        expect(page.get_by_text(f"{number} of 30")).to_be_visible()
        press(page, "y" if identity_of(asked(page)) in true else "n")
    page.get_by_role("link", name="See the precision").click()
    expect(page.locator("#result")).to_contain_text("at 95% confidence")


@pytest.mark.one_stack
def test_a_relation_in_the_editor_becomes_a_seed(page, project_of, demo, api):
    slug = project_of(demo[:1])
    page.goto(f"/projects/{slug}/")
    page.locator(".document").first.click()

    page.get_by_role("button", name="Seed with Plovertide, Wrackham").click()

    expect(page.locator("#toast")).to_contain_text("is a seed")
    [seed] = api.get(f"/{slug}/facts/", params={"relation": "based_in", "status": "seed"}).json()["results"]
    assert seed["values"] == {"org": "Plovertide", "place": "Wrackham"}
