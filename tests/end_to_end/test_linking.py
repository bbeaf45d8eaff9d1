import pytest
from playwright.sync_api import expect

from benchmarks.browser import drag_over
from tests.end_to_end.conftest import press, tag
from tests.marked import marked

STORY = marked(
    "[Velora Corp.|ORG] grew on 03/04/05. The company hired, and old grumpy paid [Norvik|ORG].", state="open"
)


def test_entities_are_grouped_merged_and_counted(page, project_of):
    slug = project_of(
        [marked(own) for own in ("[Velora|ORG] grew.", "[Velora Corp.|ORG] paid.", "[The Mill|ORG] shut.")]
    )
    page.goto(f"/projects/{slug}/facts/entities/")
    page.get_by_role("button", name="Group the mentions").click()
    expect(page.locator(".entity")).to_have_count(2)

    for box in page.locator(".entity input").all():
        box.check()
    page.get_by_role("button", name="Merge the ticked ones").click()
    expect(page.locator(".entity")).to_have_count(1)

    page.get_by_role("link", name="Ask").click()
    page.get_by_role("link", name="ORG").click()
    expect(page.locator(".answers-table tbody tr")).to_contain_text(["3.0"])


@pytest.mark.one_stack
def test_chains_values_and_links_are_corrected_in_the_editor(page, project_of, api):
    slug = project_of([STORY])
    api.post(f"/{slug}/tables/", files={"files": ("firms.csv", b"id,ORG\nF7,Harbour Trust\n")}).raise_for_status()
    page.goto(f"/projects/{slug}/label/")
    mentions = page.locator(".mentions li button:first-child")
    expect(mentions).to_have_text(["The company"])

    tag(page, "Velora Corp.").click()
    press(page, "*")
    drag_over(page, first := STORY.text.index("old grumpy"), first + len("old grumpy"))
    expect(mentions).to_have_text(["The company", "old grumpy"])
    page.get_by_label("Take The company out").click()
    expect(mentions).to_have_text(["old grumpy"])
    press(page, "Control+z")
    expect(mentions).to_have_count(2)

    page.get_by_role("heading", name="Values").click()
    page.get_by_role("button", name="2005-04-03").click()
    expect(page.get_by_label("The value of 03/04/05")).to_have_value("2005-04-03")
    page.get_by_label("The value of 03/04/05").fill("2005-03-04")
    press(page, "Enter")
    expect(page.locator("#saving")).to_have_text("Saved")

    tag(page, "Norvik").click()
    page.get_by_label("Change Norvik").click()
    page.get_by_label("Search the entities").fill("harbour")
    page.get_by_role("button", name="Harbour Trust").click()
    tag(page, "Norvik").click()
    expect(page.locator("#referents")).to_contain_text("F7")
    expect(page.get_by_label("The value of 03/04/05")).to_have_value("2005-03-04")
