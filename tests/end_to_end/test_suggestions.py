import pytest
from playwright.sync_api import expect

from benchmarks.browser import drag_over
from tests.end_to_end.conftest import press, tag
from tests.marked import marked

pytestmark = pytest.mark.one_stack

FIVE = "Velora, based in Tarnby, hired Ruta Kalnina from Nimbrel, based in Corvane."


@pytest.fixture
def saved(page, editing, demo):
    saved = editing(FIVE, taught=demo[:80])
    expect(page.locator(".tag.suggested")).to_have_count(5)
    return saved


def settle(page):
    """Until the workers are done, and their results have been on screen for long enough to act on."""
    page.wait_for_selector("#saving.good")
    page.wait_for_selector("#activity .good")
    page.wait_for_timeout(900)


def test_accept_relabel_and_reject_from_the_keyboard(page, saved):
    expect(tag(page, "Velora")).to_contain_text("%")
    press(page, "Tab", "Enter")
    expect(page.locator(".tag.suggested")).to_have_count(4)
    page.wait_for_selector("#editor:not([data-revision='0'])")
    page.wait_for_selector(f"#editor[data-learned-from='{page.get_attribute('#editor', 'data-revision')}']")
    expect(page.locator(".tag.suggested")).to_have_count(4)
    expect(page.locator("#activity")).to_have_text("Up to date")
    expect(page.locator("#hint")).to_contain_text("4 suggested spans as wrong")

    press(page, "p", "Tab", "Shift+Tab", "Backspace")

    assert saved() == [("Velora", "ORG"), ("Tarnby", "PER")]
    assert saved("rejected") == [("Tarnby", "LOC"), ("Ruta Kalnina", "PER")]


def test_tab_leaves_the_text_after_the_last_suggestion(page, saved):
    press(page, *["Tab"] * 5)
    expect(page.locator("#spoken")).to_have_text("Corvane, suggested LOC")

    press(page, "Tab")

    expect(page.locator("#text")).not_to_be_focused()


def test_one_key_accepts_the_rest_and_moves_on(page, saved):
    settle(page)

    press(page, "Shift+Enter")

    expect(page.locator("#text")).to_have_text("The next one.")
    assert [text for text, _ in saved()] == ["Velora", "Tarnby", "Ruta Kalnina", "Nimbrel", "Corvane"]


def test_a_suggested_relation_is_accepted_with_its_spans(page, saved):
    expect(page.locator(".relation.suggested", has_text="Nimbrel → Corvane")).to_be_visible()
    settle(page)

    page.get_by_role("button", name="Accept Nimbrel, Corvane").click()

    assert saved("relations") == [{"label": "based_in", "args": {"org": 0, "place": 1}}]
    assert saved() == [("Nimbrel", "ORG"), ("Corvane", "LOC")]


def test_new_suggestions_arrive_without_moving_the_text_or_the_selection(page, editing):
    editing(
        "We met zenta today.\n" + "Nothing here.\n" * 40 + "We met zenta today.", taught=[marked("[Orsk|ORG] is cold.")]
    )
    page.context.set_offline(True)  # so that the model answers only once the selection is made
    drag_over(page, 7, 12)
    page.keyboard.down("Control")
    drag_over(page, 20 + 14 * 39, 27 + 14 * 39)
    measure = "[scrollY, getSelection().toString(), getSelection().getRangeAt(0).getBoundingClientRect().toJSON()]"
    before = page.evaluate(measure)

    page.context.set_offline(False)

    expect(page.get_by_role("button", name="zenta: suggested ORG")).to_be_visible()
    assert page.evaluate(measure) == before
    assert (before[0] > 0, before[1]) == (True, "Nothing")


def test_the_suggestion_in_hand_survives_a_model_that_drops_it(page, saved):
    settle(page)
    press(page, "Tab")
    page.route("**/sheet/", lambda route: route.fulfill(json=route.fetch().json() | {"suggestions": []}), times=1)

    page.dispatch_event("body", "suggestions-changed")
    expect(page.locator(".tag.suggested")).to_have_count(1)
    press(page, "Enter")

    assert saved() == [("Velora", "ORG")]


def test_a_note_accepts_a_suggestion_and_a_click_on_a_label_corrects_one(page, saved):
    press(page, "Tab", ";")
    page.keyboard.type("please look")
    tag(page, "Corvane").click()
    page.get_by_role("button", name="PER p").click()

    assert [(span["label"], span.get("note")) for span in saved(raw=True)] == [("ORG", "please look"), ("PER", None)]
