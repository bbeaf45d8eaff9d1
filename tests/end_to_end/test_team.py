import pytest
from playwright.sync_api import expect

from benchmarks.browser import PASSWORD
from extraction.document import Document
from tests.end_to_end.conftest import SCHEMA, mark, press
from tests.marked import marked

TEXT = "Velora is in Port Alden."


def invite(page, visitor, slug, name):
    page.goto(f"/projects/{slug}/settings/")
    page.get_by_role("button", name="Make an invitation link").click()
    guest = visitor()
    guest.goto(page.get_by_label("To copy", exact=True).input_value())
    for label, value in [
        ("Username", f"{name}-{slug[:4]}"),
        ("Password", PASSWORD),
        ("Password confirmation", PASSWORD),
    ]:
        guest.get_by_label(label, exact=True).fill(value)
    guest.get_by_role("button", name="Create account").click()
    guest.get_by_role("link", name="Start labelling").click()
    return guest


@pytest.mark.shared_stack
def test_two_people_annotate_blind_and_a_curator_merges(page, visitor, project_of, api):
    slug = project_of([SCHEMA, Document(TEXT, "blind")])
    page.goto(f"/projects/{slug}/settings/")
    page.get_by_label("Share of documents").fill("100")
    page.get_by_role("button", name="Save blind annotation").click()

    for name, town in [("bob", "Port"), ("cy", "Port Alden")]:
        guest = invite(page, visitor, slug, name)
        expect(guest.locator("#company")).to_contain_text("Blind")
        expect(guest.locator(".tag")).to_have_count(0)
        mark(guest, TEXT, "Velora", "o")
        mark(guest, TEXT, town, "l")
        press(guest, "Control+Enter")
        expect(guest.get_by_role("heading", name="Nothing is waiting for you")).to_be_visible()

    page.goto(f"/projects/{slug}/progress/")
    expect(page.locator(".person", has_text="cy-")).to_contain_text("1 today")
    page.get_by_role("link", name="Agreement").click()
    expect(page.locator(".figure").first).to_contain_text("0.50")
    page.get_by_role("link", name="Adjudicate").click()
    expect(page.locator(".dispute input").first).to_be_focused()
    press(page, "2")
    page.reload()
    expect(page.get_by_role("button", name="Merge")).to_be_focused()
    press(page, "Control+Enter")

    expect(page.get_by_text("is merged and done")).to_be_visible()
    assert [(span["start"], span["end"]) for span in api.get(f"/{slug}/documents/blind/").json()["spans"]] == [
        (0, 6),
        (13, 23),
    ]


@pytest.mark.shared_stack
def test_colleagues_get_different_documents_and_see_each_others_edits(page, visitor, project_of):
    slug = project_of([SCHEMA, Document(TEXT), *(Document(f"Number {number}") for number in range(4))])
    bob, cy = (invite(page, visitor, slug, name) for name in ("bob", "cy"))
    expect(bob.locator("#text")).to_have_text(TEXT)
    expect(cy.locator("#text")).to_contain_text("Number")

    cy.goto(bob.url)
    expect(cy.locator("#company")).to_contain_text("In the hands of bob")
    mark(bob, TEXT, "Port Alden", "l")

    expect(cy.locator(".tag:not(.suggested)")).to_have_text("LOC")


@pytest.mark.shared_stack
def test_filter_act_in_bulk_and_undo(page, project_of):
    slug = project_of([SCHEMA, *(Document(f"Note {number}", meta={"desk": "AB"[number % 2]}) for number in range(6))])
    page.goto(f"/projects/{slug}/")
    page.get_by_label("Metadata").fill("desk")
    page.get_by_label("equals").fill("b")
    page.get_by_role("button", name="Filter").click()
    expect(page.locator(".document")).to_have_count(3)

    page.get_by_label("Tick all").check()
    page.get_by_label("Action", exact=True).select_option(label="Assign to ada")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".document", has_text="for ada")).to_have_count(3)

    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("Undone: assign")).to_be_visible()
    expect(page.locator(".document", has_text="for ada")).to_have_count(0)


@pytest.mark.shared_stack
def test_rename_delete_and_undo_a_label(page, project_of, server):
    slug = project_of([marked(" ".join(["[Velora|FIRM]"] * 12))])
    page.goto(f"/projects/{slug}/settings/")
    page.get_by_role("form", name="FIRM").get_by_label("Name").fill("ORG")
    press(page, "Enter")

    page.get_by_role("form", name="ORG").get_by_role("link", name="Merge or delete").click()
    expect(page.locator(".figure").first).to_have_text("12 spans")
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Undo").click()

    expect(page.get_by_text("Undone: delete")).to_be_visible()
    assert server.run("export", slug).count('"label": "ORG"') == 12
