from dataclasses import replace

import pytest
from playwright.sync_api import expect

from benchmarks.server import wait_for
from extraction.document import Relation
from extraction.formats.prose.pages import document_of
from tests.adverts import labelled, listing
from tests.algorithms.test_wrappers import rows
from tests.end_to_end.conftest import mark, press, tag

pytestmark = pytest.mark.one_stack


def test_one_record_of_a_table_gives_the_rest_and_they_are_accepted(page, project_of, api):
    first, second = (listing(range(own, own + 4), rows) for own in (0, 10))
    drawn = (Relation("item", {"name": (0,), "town": (1,), "price": (2,)}),)
    begun = replace(labelled(first, 1, "open"), id="first", relations=drawn)
    slug = project_of([begun, document_of(second[0])])
    page.goto(f"/projects/{slug}/models/wrappers/")
    page.get_by_role("button", name="Wrap these pages").click()
    expect(page.get_by_role("cell", name=second[1][3]["PRICE"])).to_be_visible()

    page.goto(f"/projects/{slug}/label/")
    expect(page.locator("#text .cells")).to_have_count(5)
    assert page.locator("#text").text_content() == begun.text
    mark(page, begun.text, "Contact", "t")
    press(page, "Control+z", "Control+z")  # the label, then the span
    expect(tag(page, "Contact")).to_have_count(0)
    expect(page.locator("#saving")).to_have_text("Saved")
    # A wrapper that has learned the stray span has other records, until it has learned the undo too.
    wait_for(lambda: all(own["state"] == "done" for own in api.get(f"/{slug}/jobs/").json()["results"]))
    expect(page.locator(".relation.suggested")).to_have_count(3)
    page.wait_for_timeout(500)  # a change this fresh would be taken for unseen
    page.get_by_role("button", name="Accept all, done").click()

    expect(page.get_by_text("1 of 2 done")).to_be_visible()
    expect(page.locator("#saving")).to_have_text("Saved")
    assert len(api.get(f"/{slug}/documents/first/").json()["relations"]) == 4
