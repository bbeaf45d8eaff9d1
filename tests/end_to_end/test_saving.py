import pytest
from playwright.sync_api import expect

from tests.end_to_end.conftest import mark, press, tag

TEXT = "Velora is in Tarnby."
BOTH = [("Velora", "ORG"), ("Tarnby", "LOC")]


@pytest.mark.shared_stack
def test_edits_made_while_the_server_is_away_outlive_the_tab(page, editing, api):
    editing(TEXT)
    context, url, slug = page.context, page.url, page.url.split("/")[4]
    context.set_offline(True)
    mark(page, TEXT, "Velora", "o")
    mark(page, TEXT, "Tarnby", "l")
    expect(page.locator(".tag")).to_have_text(["ORG", "LOC"])
    expect(page.locator("#saving")).to_have_text("Offline: 3 not saved yet")
    page.close()

    context.set_offline(False)
    tabs = [context.new_page() for _ in range(2)]
    for tab in tabs:
        tab.goto(url, wait_until="commit")

    for tab in tabs:
        expect(tab.locator("#saving")).to_have_text("Saved")
    assert [span["label"] for span in api.get(f"/{slug}/documents/open/").json()["spans"]] == ["ORG", "LOC"]
    tab.get_by_role("heading", name="History").click()
    expect(tab.locator(".changes strong")).to_have_text(["Relabel a span", "Add a span", "Add a span", "Import"])


def test_an_edit_whose_answer_is_lost_is_made_once(page, editing):
    saved = editing(TEXT)
    page.route("**/edits/", lambda route: route.fetch() and route.abort(), times=1)

    mark(page, TEXT, "Velora", "o")
    press(page, "Control+z")

    assert saved() == []
    expect(page.locator(".tag")).to_have_count(0)


@pytest.mark.shared_stack
def test_two_tabs_and_the_back_button(page, editing):
    saved = editing(TEXT)
    other = page.context.new_page()
    other.goto(page.url)

    mark(page, TEXT, "Velora", "o")
    mark(other, TEXT, "Tarnby", "l")
    expect(tag(page, "Tarnby")).to_have_text("LOC")
    press(page, ">")
    expect(page.locator("#text")).to_have_text("The next one.")
    page.go_back()

    expect(page.locator(".tag")).to_have_text(["ORG", "LOC"])
    assert saved() == BOTH
    page.go_forward()
    expect(page.locator("#text")).to_have_text("The next one.")
    assert saved(id="next") == []


@pytest.mark.one_stack
def test_undo_without_the_server_shows_at_once_or_is_refused(page, editing):
    saved = editing(TEXT)
    mark(page, TEXT, "Velora", "o")
    page.wait_for_selector("#editor:not([data-revision='0'])")
    page.context.set_offline(True)
    mark(page, TEXT, "Tarnby", "o")

    press(page, "Control+z", "Control+z")

    expect(page.locator(".tag")).to_have_count(1)
    expect(page.locator("#toast")).to_contain_text("until the server is back")
    page.context.set_offline(False)
    assert saved() == BOTH[:1]


@pytest.mark.one_stack
def test_undo_straight_after_finishing_returns_to_that_document(page, editing):
    saved = editing(TEXT)
    press(page, "Control+Enter")
    expect(page.locator("#text")).to_have_text("The next one.")

    press(page, "Control+z")

    expect(page.locator("#text")).to_have_text(TEXT)
    expect(page.locator("#sheet-state")).to_have_text("Open")
    assert saved("done") is False


@pytest.mark.one_stack
def test_typing_stays_typing_when_the_span_is_removed_elsewhere(page, editing):
    saved = editing(TEXT)
    mark(page, TEXT, "Velora", "o")
    press(page, ".", ";")
    other = page.context.new_page()
    other.goto(page.url)
    tag(other, "Velora").click()
    other.get_by_role("button", name="Remove").click()

    expect(page.locator("#inspected")).to_have_text("Removed or changed elsewhere")
    page.keyboard.type("# not a command")

    expect(page.get_by_label("Note")).to_have_value("# not a command")
    assert saved("skipped") == []
