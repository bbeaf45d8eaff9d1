import pytest
from playwright.sync_api import expect

from benchmarks.browser import drag_over
from benchmarks.server import wait_for
from extraction.document import Document, Span
from tests.marked import marked

FIVE = "Velora, based in Tarnby, hired Ruta Kalnina from Nimbrel, based in Corvane."


@pytest.fixture
def editing(page, project_of, api, demo):
    """Opens a text in a project that has learned from the demo, and gives a reader of its saved spans."""

    def editing(text, taught=demo[:80]):
        slug = project_of([*taught, Document(text, "open"), Document("The next one.")])
        page.goto(f"/projects/{slug}/label/")

        def saved(key="spans"):
            expect(page.locator("#saving")).to_have_text("Saved")
            found = api.get(f"/{slug}/documents/open/").json().get(key, [])
            return (
                found if key == "relations" else [(text[span["start"] : span["end"]], span["label"]) for span in found]
            )

        return saved

    return editing


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def wait_until_learned(page):
    page.wait_for_selector("#saving.good")
    page.wait_for_selector(f"#editor[data-learned-from='{page.get_attribute('#editor', 'data-revision')}']")


def test_accept_relabel_and_reject_from_the_keyboard(page, editing):
    saved = editing(FIVE)
    expect(page.locator(".tag.suggested")).to_have_count(5)

    press(page, "ArrowRight", "Enter")
    expect(page.locator(".tag.suggested")).to_have_count(4)
    wait_until_learned(page)
    expect(page.locator(".tag.suggested")).to_have_count(4)
    expect(page.locator("#activity")).to_have_text("Up to date")

    press(page, "p", "Backspace")
    assert saved() == [("Velora", "ORG"), ("Tarnby", "PER")]
    assert saved("rejected") == [("Tarnby", "LOC"), ("Ruta Kalnina", "PER")]


def test_accept_all_saves_what_is_shown_and_moves_on(page, editing):
    saved = editing(FIVE)
    expect(page.locator(".tag.suggested")).to_have_count(5)
    page.wait_for_timeout(500)  # suggestions that have only just arrived are not accepted unseen

    press(page, "Shift+Enter")

    expect(page.locator("#text")).to_have_text("The next one.")
    assert [text for text, _ in saved()] == ["Velora", "Tarnby", "Ruta Kalnina", "Nimbrel", "Corvane"]


def test_new_suggestions_arrive_without_moving_the_text_or_the_selection(page, editing):
    editing(
        "We met zenta today.\n" + "Nothing here.\n" * 40 + "We met zenta today.", taught=[marked("[Orsk|ORG] is cold.")]
    )
    drag_over(page, 7, 12)
    press(page, "o")
    drag_over(page, 20 + 14 * 39, 27 + 14 * 39)
    measure = "[scrollY, getSelection().toString(), getSelection().getRangeAt(0).getBoundingClientRect().toJSON()]"
    before = page.evaluate(measure)

    expect(page.get_by_role("button", name="zenta: suggested ORG")).to_be_visible()

    assert page.evaluate(measure) == before
    assert before[0] > 0
    assert before[1] == "Nothing"


def test_the_suggestion_in_hand_survives_a_model_that_drops_it(page, editing, api):
    saved = editing(FIVE)
    expect(page.locator(".tag.suggested")).to_have_count(5)
    press(page, "ArrowRight")

    def without_suggestions(route):
        route.fulfill(json=route.fetch().json() | {"suggestions": []})

    page.route("**/sheet/", without_suggestions, times=1)
    page.dispatch_event("body", "suggestions-changed")
    expect(page.locator(".tag.suggested")).to_have_count(1)
    press(page, "Enter")

    assert saved() == [("Velora", "ORG")]


def test_offsets_are_code_points_and_selections_snap_to_words(page, editing):
    text = "🚲 👩\u200d🔬\r\n\r\nShip to Kestrel Bay   now 星河公司"
    saved = editing(text, taught=[marked("[Orsk|LOC] [Velora|ORG]")])

    for part, key in [("strel Ba", "l"), ("  now ", "o"), ("星河", "o")]:
        drag_over(page, text.index(part), text.index(part) + len(part))
        press(page, key)

    assert saved() == [("Kestrel Bay", "LOC"), ("now", "ORG"), ("星河", "ORG")]


def test_links_two_spans_in_either_order(page, editing):
    saved = editing(FIVE)

    page.get_by_role("button", name="Corvane: suggested").click()
    press(page, "-")
    page.get_by_role("button", name="Nimbrel: suggested").click()

    expect(page.locator(".relation:not(.suggested)")).to_contain_text("Nimbrel → Corvane")
    assert saved("relations") == [{"label": "based_in", "args": {"org": 0, "place": 1}}]
    assert saved() == [("Nimbrel", "ORG"), ("Corvane", "LOC")]
    # A click is refused if the list has only just changed under the pointer.
    remove = page.get_by_role("button", name="Remove Nimbrel")
    wait_for(lambda: remove.click() or saved("relations") == [])


def test_edits_wait_while_the_server_is_away(page, editing):
    saved = editing(FIVE, taught=[Document("Orsk", spans=(Span(0, 4, "ORG"),), state="done")])
    page.context.set_offline(True)
    for offsets in ((0, 6), (17, 23)):
        drag_over(page, *offsets)
        press(page, "o")
    expect(page.locator("#saving")).to_have_text("Offline: 2 not saved yet")

    page.context.set_offline(False)

    assert saved() == [("Velora", "ORG"), ("Tarnby", "ORG")]
