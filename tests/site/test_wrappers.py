import csv
from dataclasses import replace

import pytest
from django.urls import reverse

from annotate.models import Rank, Suggestions
from extraction.document import Relation
from extraction.formats.prose.pages import document_of
from tests.adverts import labelled, listing, product
from tests.algorithms.test_wrappers import cards
from tests.site.conftest import Editor, downloaded, import_documents, signed_in, work


def unlabelled(page, id):
    return replace(document_of(page[0]), id=id)


@pytest.fixture
def table(client, project):
    def table(client=client):
        response = client.get(reverse("export-records", args=[project.slug]), {"site": 0})
        return [
            {key: value for key, value in row.items() if key.isupper() and value}
            for row in csv.DictReader(downloaded(response).decode("utf-8-sig").splitlines())
        ]

    return table


@pytest.fixture
def wrap(client, project):
    def wrap(**form):
        client.post(url := reverse("wrappers", args=[project.slug]), form)
        work()
        return client.get(url).text

    return wrap


def test_a_site_is_wrapped_corrected_and_read_again(project, client, wrap, table):
    pages = [product(own) for own in range(20)]
    import_documents(
        project, [*map(labelled, pages[:2]), *(unlabelled(own, str(n)) for n, own in enumerate(pages[2:], 2))]
    )

    assert "probably enough" in wrap()
    assert table() == [own[1][0] for own in pages]

    import_documents(project, [unlabelled(product(30, "TOWN"), "short"), unlabelled(("<pre>Gone</pre>",), "gone")])
    work()
    text, editor = client.get(reverse("wrappers", args=[project.slug])).text, Editor(client, project, "short")

    assert ("TOWN is missing" in text, "not that of any labelled page" in text) == (True, True)
    assert [own["reason"] for own in editor.state()["marks"] + client.get(editor.url).json()["suggestions"]] == [
        "wrapper"
    ] * 2
    editor.edit("reject", place=editor.state()["suggestions"][-1][:3])
    assert list(table()[-1]) == ["NAME"]

    assert "Wrap these pages" in wrap(stop="")
    assert not Suggestions.objects.filter(source="wrapper").exists()


def test_a_drawn_record_makes_the_others_relations(project, client, wrap, table, member):
    pages = [listing(range(first, first + 5), cards) for first in (0, 10)]
    drawn = (Relation("item", {"name": (0,), "town": (1,), "price": (2,)}),)
    import_documents(
        project, [replace(labelled(pages[0], 2, "open"), id="first", relations=drawn), unlabelled(pages[1], "second")]
    )

    wrap()

    states = (Editor(client, project, own).state() for own in ("first", "second"))
    assert [len(own["suggestedRelations"]) for own in states] == [4, 5]
    assert project.relation_types.get(name="item").facts.count() == 10
    assert table() == pages[0][1] + pages[1][1]
    project.sheets.filter(document__public_id="second").update(is_blind=True)
    assert table(signed_in(member(Rank.ANNOTATOR))) == pages[0][1]


def test_the_editor_gets_a_pages_styles_and_none_of_its_markup(project, client):
    source = "<h1 onclick=go()>Oak</h1><script>go()</script>"
    source += "<img src=//elsewhere.example/a><a href=//elsewhere.example>Desk</a>"
    import_documents(project, [unlabelled((source,), "page")])

    response = client.get(Editor(client, project, "page").page)

    assert response.context["data"]["document"]["styles"] == [(0, 3, "title"), (5, 9, "linked")]
    assert not any(own in response.text for own in ("go()", "elsewhere.example"))
