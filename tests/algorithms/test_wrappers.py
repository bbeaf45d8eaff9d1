from dataclasses import replace
from math import ceil, log

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.document import Document, Element
from extraction.formats.prose.pages import document_of
from extraction.rules.wrappers import induction, wrapper
from extraction.rules.wrappers.extractors import Delimiters, Path
from extraction.rules.wrappers.pages import Page
from tests.adverts import labelled, listing, page_of, product
from tests.marked import marked


def learned(examples, others):
    pages = [Page(document_of(source)) for source, _ in others]
    return [induction.induced(own, pages) for own in induction.by_template([*map(Page, examples)])]


def read(wrappers, page):
    return wrapper.read(wrappers, Page(document_of(page[0])))[1]


def records(wrappers, page):
    text = document_of(page[0]).text
    return [{label: text[start:end] for _, (start, end, label) in own.fillers} for own in read(wrappers, page).records]


def cards(records):
    cells = ("".join(f"<span class={key.lower()}>{value}</span> " for key, value in own.items()) for own in records)
    return (
        "<ul>"
        + "".join(f"<li class='card {'odd' if n % 2 else 'even'}'>{own}</li>" for n, own in enumerate(cells))
        + "<li class=card>Advert</li></ul>"
    )


def rows(records):
    cells = ("".join(f"<td>{own.get(key, '')}&nbsp;</td>" for key in ("NAME", "TOWN", "PRICE")) for own in records)
    return "<table><tr><th>Name<th>Town<th>Price" + "".join(f"<tr>{own}" for own in cells) + "</table>"


def flat(records):
    return (
        "<hr><p>"
        + "".join(f"<b>{own['NAME']}</b> from {own['TOWN']}, at <i>{own['PRICE']}</i><br>" for own in records)
        + "</p>"
    )


def test_two_pages_give_the_rest_even_where_a_field_is_missing():
    others = [product(own) for own in range(2, 30)] + [product(30, "TOWN")]
    wrappers = learned([labelled(product(own)) for own in range(2)], others)

    assert [records(wrappers, own) for own in others] == [own[1] for own in others]
    assert [read(wrappers, own)[3:] for own in others[-2:]] == [("", ""), ("missing", "TOWN")]


@pytest.mark.parametrize(("layout", "count"), [(cards, 1), (cards, 3), (rows, 2), (flat, 2)])
def test_a_few_records_give_the_whole_list(layout, count):
    without = [(22, "TOWN")] if layout is cards else []
    pages = [listing(range(first, first + 6), layout, without) for first in (0, 10, 20)]

    wrappers = learned([labelled(pages[0], count, "open")], pages[1:])

    assert [records(wrappers, own) for own in pages] == [own[1] for own in pages]


def test_a_head_and_a_tail_keep_out_what_looks_alike():
    pages = [listing(range(first, first + 4), flat) for first in (0, 10)]
    [found] = learned([labelled(own) for own in pages], [])
    delimiters = Delimiters(("<b>",), ("</b>",), ("<div#main>",), ("<div#foot>",))

    [scope] = found.scopes(page := Page(document_of(pages[1][0])))

    assert [*map(page.text_of, delimiters.values(scope))] == [own["NAME"] for own in pages[1][1]]
    assert len(delimiters._replace(head=(), tail=()).values(scope)) == 6


def test_delimiters_come_first_and_a_path_where_they_fail():
    def kinds(*names):
        [found] = learned([labelled(product(number, name=own)) for number, own in enumerate(names)], [])
        return [type(own) for own in found.fields[0].choices[0].extractors]

    assert kinds(*["<h1 class=name>{}</h1>"] * 2) == [Delimiters, Path]
    assert kinds("<h1 class='name new'>{}</h1>", "<h1 class='name old'>{}</h1>") == [Path]


def test_a_field_may_have_two_places():
    names = "<h1 class=name>{}</h1>", "<p><em>{}</em></p>"
    others = [product(own, name=names[own % 2]) for own in range(4, 10)]

    wrappers = learned([labelled(product(own, name=names[own % 2])) for own in range(4)], others)

    assert [records(wrappers, own) for own in others] == [own[1] for own in others]


def test_each_template_has_its_wrapper_and_a_stranger_is_flagged():
    other = ("<dl><dt><u>Oak Desk</u></dt><dd><s>5</s></dd></dl>", [])
    example = replace(document_of(other[0]), spans=marked("[Oak Desk|NAME]").spans, state="done")

    wrappers = learned([labelled(product(0)), example, labelled(product(1))], [])

    assert [
        wrapper.read(wrappers, Page(document_of(own)))[0] for own in (product(5)[0], other[0], "<pre>Gone</pre>")
    ] == [0, 1, None]
    assert read(wrappers, (page_of("<p>Sold out</p><table><tr><td>Nothing</table>"), [])).misfit == "records"


def test_the_bound_falls_with_the_examples():
    [few], [many] = (learned([labelled(listing(range(count), cards))], []) for count in (3, 150))
    hypotheses = log(max(field.choices[0].tried for field in many.fields))

    assert (few.error_bound, many.examples) == (1, 150)
    assert many.examples_needed == ceil((hypotheses + log(30)) / 0.1)
    assert many.error_bound == pytest.approx((hypotheses + log(30)) / 150)


offsets = st.integers(0, 9)


@given(st.lists(st.tuples(offsets, offsets, st.integers(0, 3), st.sampled_from(["p", "b.x", ""])), max_size=6))
def test_elements_that_do_not_nest_do_no_harm(rows):
    elements = tuple(Element(min(a, b), max(a, b), *rest) for a, b, *rest in rows)
    page = Page(Document("ab cd 12 !", spans=marked("ab [cd|X] [12|Y]").spans, elements=elements))

    spans = wrapper.read([induction.induced([page], [])], page)[1].spans

    assert all(0 <= own.start < own.end <= 10 for own in spans)
