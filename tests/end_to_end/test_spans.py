import pytest
from playwright.sync_api import expect

from benchmarks.browser import drag, drag_over, edges_of
from benchmarks.server import wait_for
from extraction.document import Document, Span
from tests.end_to_end.conftest import SCHEMA, centre, mark, press, tag

pytestmark = pytest.mark.one_stack

# The browser's own idea of where these words are, found with no help from the editor.
BOX_OF = """(words) => {
    const nodes = [...document.getElementById("text").children].map((block) => block.firstChild);
    const node = nodes.findLast((each) => each.data.includes(words));
    const range = new Range();
    range.setStart(node, node.data.lastIndexOf(words));
    range.setEnd(node, node.data.lastIndexOf(words) + words.length);
    return range.getBoundingClientRect().toJSON();
}"""


def drag_across(page, words):
    box = page.evaluate(BOX_OF, words)
    drag(page, *([x, box["top"] + box["height"] / 2] for x in (box["left"] + 1, box["right"] - 1)))


def is_highlighted(page, words):
    box = page.evaluate(BOX_OF, words)
    boxes = page.locator(".highlight").evaluate_all("(all) => all.map((each) => each.getBoundingClientRect().toJSON())")
    return any(
        abs(each["x"] - box["x"]) + abs(each["y"] - box["y"]) + abs(each["width"] - box["width"]) < 10 for each in boxes
    )


@pytest.mark.parametrize(
    ("text", "dragged", "offsets"),
    [
        ("🚲 Velora opened in Tarnby.", ["Velora"], [(2, 8)]),
        ("👩\u200d🔬 Quillon hired staff.", ["Quillon"], [(4, 11)]),
        ("At Lake  Orrin today", ["Lake  Orrin"], [(3, 14)]),
        ("We met Dravik   there", ["Dravik   "], [(7, 13)]),
        ("Ship to Kestrel Bay now", ["strel Ba"], [(8, 19)]),
        ("Firms:\n青川社", ["青川社"], [(7, 10)]),
        ("Memo\r\n\r\nCafe\u0301 Norvik grew.", ["Caf", "Norvik"], [(8, 13), (14, 20)]),
        ("افتتحت شركة Zenta فرعا في عمان", ["ent", "عمان"], [(12, 17), (26, 30)]),
        ("החברה נפתחה בעיר חיפה", ["חיפה"], [(17, 21)]),
        ("星河公司北京分部", ["星河公司", "北京"], [(0, 4), (4, 6)]),
    ],
)
def test_a_drag_marks_exactly_those_words_and_moves_nothing(page, editing, text, dragged, offsets):
    saved = editing(text)
    page.evaluate("document.fonts.ready")
    before = [page.evaluate(BOX_OF, word) for word in text.split()]

    for words in dragged:
        drag_across(page, words)
        press(page, "Escape")

    assert [(span["start"], span["end"]) for span in saved(raw=True)] == offsets
    page.reload()
    expect(page.locator(".tag")).to_have_count(len(offsets))
    page.evaluate("document.fonts.ready")
    assert page.text_content("#text") == text
    assert [page.evaluate(BOX_OF, word) for word in text.split()] == before
    assert wait_for(lambda: all(is_highlighted(page, text[start:end]) for start, end in offsets), seconds=10)


def test_the_current_label_a_double_click_and_a_modifier(page, editing):
    saved = editing("Velora left Tarnbyville for Orsk")

    page.get_by_role("button", name="LOC l").click()
    page.mouse.dblclick(*edges_of(page, 29, 31)[0])
    press(page, "Shift+P")
    page.keyboard.down("Alt")
    drag_over(page, 12, 18)
    page.keyboard.up("Alt")
    drag_over(page, 0, 3)
    press(page, "o")

    assert saved() == [("Velora", "ORG"), ("Tarnby", "PER"), ("Orsk", "LOC")]


def test_nested_overlapping_and_broken_spans_each_show_their_name(page, editing):
    text = "The Bank of Orsk Vale Road sells red and blue kites."
    saved = editing(text)
    for words, key in [("Bank of Orsk Vale", "o"), ("Orsk Vale Road", "l"), ("Orsk", "p")]:
        mark(page, text, words, key)

    drag_across(page, "red")
    press(page, "+")
    drag_across(page, "kites")
    press(page, ";")
    page.keyboard.type("A <b>pair")
    page.get_by_label("Attribute").fill("size")
    page.get_by_label("Value").fill("big")
    press(page, "Enter")

    assert saved(raw=True)[-1] == {
        "start": 33,
        "end": 51,
        "label": "PER",
        "fragments": [[33, 36], [46, 51]],
        "attributes": {"size": "big"},
        "note": "A <b>pair",
    }
    tags = page.locator(".tag").all()
    assert [each.text_content() for each in tags] == ["ORG", "LOC", "PER", "PER 1/2 ✎", "PER 2/2 ✎"]
    boxes = [each.bounding_box() for each in tags]
    assert not any(
        one is not other and abs(one["y"] - other["y"]) < 14 and 0 <= other["x"] - one["x"] < one["width"]
        for one in boxes
        for other in boxes
    )


def test_a_resized_span_is_saved_even_when_leaving_at_once_and_keeps_its_relation(page, editing):
    spans, relations = (Span(0, 6, "ORG"), Span(13, 17, "LOC")), SCHEMA.relations[:1]
    saved = editing(Document("Velora is in Port Alden.", spans=spans, relations=relations))
    editor, slug = page.url, page.url.split("/")[4]

    tag(page, "Port").click()
    drag(page, centre(page.locator(".handle.end")), edges_of(page, 18, 21)[1])
    page.goto(f"/projects/{slug}/?search=Port+Alden")

    page.goto(editor)
    expect(tag(page, "Port Alden")).to_be_visible()
    assert (saved(raw=True)[1], len(saved("relations"))) == ({"start": 13, "end": 23, "label": "LOC"}, 1)


def test_everything_from_the_keyboard(page, editing):
    saved = editing("Norvik Shipping is in the Port Alden.\nAda runs it.")

    press(page, "ArrowRight", "Shift+ArrowRight", "Enter")
    press(page, *["ArrowRight"] * 4, "l", "Shift+ArrowRight", "[", "]", "Alt+Shift+ArrowLeft")
    press(page, "-", ",", "Enter")
    press(page, ".", "ArrowDown", "p", "'", "Space", "Escape")
    assert saved() == [("Norvik Shipping", "ORG"), ("Port Alde", "LOC"), ("Ada", "PER")]
    assert (len(saved("relations")), saved("document_labels")) == (1, ["Relevant"])

    page.wait_for_timeout(500)
    press(page, "/", "Backspace", "?")
    expect(page.get_by_role("dialog", name="Keys")).to_be_visible()
    press(page, "Escape", "Control+Enter")
    expect(page.locator("#text")).to_have_text("The next one.")
    assert (saved("relations"), saved("done")) == ([], True)


def test_label_once_and_apply_to_the_ticked_occurrences(page, editing):
    saved = editing("The one here, the one there, and ONE more.")
    drag_over(page, 4, 7)

    press(page, "=")
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("button", name="Label 2 of 3")).to_be_visible()
    dialog.get_by_label("This document").check()
    expect(dialog.get_by_role("checkbox")).to_have_count(2)
    dialog.get_by_label("The whole project").check()
    expect(dialog.get_by_role("checkbox")).to_have_count(3)
    dialog.get_by_role("checkbox").first.uncheck()
    dialog.get_by_role("button", name="Label 1").click()
    assert (len(saved()), saved(id="next")) == (1, [("one", "ORG")])

    page.reload()
    press(page, "Control+z")
    assert (len(saved()), saved(id="next")) == (1, [])
    page.reload()
    press(page, "Control+Shift+z")
    assert saved(id="next") == [("one", "ORG")]


def test_a_long_document_draws_a_new_span_once_and_can_be_searched(page, editing):
    text = " ".join(f"word{number:05}" for number in range(20_000))
    saved = editing(Document(text, spans=tuple(Span(200 * i, 200 * i + 9, "ORG") for i in range(1000))))
    assert page.evaluate("find('word19998') && getSelection().toString()") == "word19998"
    edges = edges_of(page, len(text) - 9, len(text))
    position = page.evaluate("scrollY")

    drag(page, *edges)

    expect(tag(page, "word19999")).to_have_count(1)
    assert len(saved()) == 1001
    assert (tag(page, "word19999").count(), page.evaluate("scrollY")) == (1, position)
    assert is_highlighted(page, "word19980")
    assert page.locator(".tag").count() < 100


def test_the_pick_stays_on_its_span_and_typing_stays_with_it(page, editing):
    text = "Frank and Grace near Orsk"
    saved = editing(text)
    mark(page, text, "Frank and", "o")
    drag_across(page, "Frank")

    press(page, "Shift+ArrowRight", "Shift+ArrowRight")
    page.get_by_label("Attribute").fill("short")
    drag_across(page, "Orsk")

    assert saved() == [("Frank", "ORG"), ("Frank and", "ORG"), ("Orsk", "ORG")]
    assert [span.get("attributes") for span in saved(raw=True)] == [{"short": True}, None, None]
