from dataclasses import replace
from itertools import combinations

import pytest
from playwright.sync_api import expect

from benchmarks.browser import drag
from extraction.document import Relation
from tests.end_to_end.conftest import centre, press, tag
from tests.marked import marked

pytestmark = pytest.mark.one_stack


def link(page, one, other):
    drag(page, centre(tag(page, one)), centre(tag(page, other)))


def test_one_drag_links_two_spans_and_infers_the_type(page, editing):
    saved = editing(marked("[Orsk|LOC] has [Norvik|ORG] and [Zelm|LOC]"))

    link(page, "Orsk", "Norvik")
    link(page, "Orsk", "Zelm")

    expect(page.locator("#toast")).to_have_text("No relation type joins LOC and LOC.")
    expect(page.locator(".relation")).to_contain_text("Norvik → Orsk")
    expect(page.locator(".arc")).to_have_text("based_in")
    assert saved("relations") == [{"label": "based_in", "args": {"org": 1, "place": 0}}]


def test_three_roles_take_two_drags_and_ask_only_what_is_unclear(page, editing):
    saved = editing(marked("[Ruta|PER] follows [Viktor|PER] at [Norvik|ORG]"))

    link(page, "Viktor", "Norvik")
    expect(page.locator("#popover button")).to_have_count(2)
    press(page, "2")
    link(page, "Norvik", "Ruta")

    assert saved("relations") == [{"label": "succession", "args": {"in": 0, "out": 1, "firm": 2}}]


def test_thirty_relations_in_a_paragraph_stay_readable(page, editing):
    paragraph = marked(" and then ".join(f"[Firm{i}|ORG] went to [Town{i}|LOC]" for i in range(15)))
    relations = [
        Relation("based_in", {"org": (2 * i,), "place": (2 * ((i + step) % 15) + 1,)})
        for i in range(15)
        for step in (0, 1)
    ]
    page.set_viewport_size({"width": 1280, "height": 1400})
    editing(replace(paragraph, relations=tuple(relations)))

    expect(page.locator(".relation")).to_have_count(30)
    expect(page.locator(".arc text")).to_have_count(30)
    names = [each.bounding_box() for each in page.locator(".arc text").all()]
    assert not any(
        abs(one["x"] - other["x"]) < one["width"] - 6 and abs(one["y"] - other["y"]) < 9
        for one, other in combinations(names, 2)
    )

    page.locator(".relation").nth(4).hover()
    expect(page.locator(".arc.lit")).to_have_count(1)
    expect(page.locator(".highlight.active")).to_have_count(2)
