import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotate.actions.labels import create_labels
from annotate.models import Row, StoredMention
from annotate.queries.recipes import recipe_of
from extraction.errors import InputError
from tests.marked import marked
from tests.site.conftest import Editor, downloaded, work
from tests.site.linking import add_tables, address, link_up, undo

PAPERS = "id,title,year,venue_id\n007,Tides of the Northern Sea,1994,v1\n008,Winds over Orsk,2001,v1\n"
VENUES = "id,name\nv1,Marine Letters\n"


@pytest.fixture
def papers(project, owner):
    create_labels(project, ["title", "year", "venue"], by=owner)
    add_tables(project, papers=PAPERS, venues=VENUES)
    return project


def linked(project, id):
    found = StoredMention.objects.filter(document__public_id=id, variant__label__name="title")
    return found.get().variant.entity.identifier


def test_columns_find_their_labels_and_each_other(papers):
    described = papers.tables.get(name="papers").columns.values_list("name", "label__name", "refers_to")

    assert list(described) == [("title", "title", ""), ("year", "year", ""), ("venue_id", None, "venues")]
    assert [own.name for own in recipe_of(papers).tables] == ["papers", "venues"]


def test_a_title_links_to_its_row_unless_the_year_contradicts_it(papers):
    cited = "[Tides of the Northern Sea|title]. [Marine Letters|venue], [{}|year]."
    link_up(papers, marked(cited.format(1994), id="right"), marked(cited.format(2015), id="other"))

    assert (linked(papers, "right"), linked(papers, "other")) == ("007", "")


def test_a_span_can_be_linked_to_a_row_or_become_one(papers, client):
    link_up(papers, marked("[Gales|title], [2001|year].", id="a"))
    editor, title = Editor(client, papers, "a"), papers.labels.get(name="title").pk
    url = address(papers, "referents", editor.sheet.document_id)
    offered = client.get(url, {"label": title, "words": "winds"}).json()

    editor.edit("identify", place=[0, 5, title], entity=offered["entities"][0]["id"])
    work()
    assert linked(papers, "a") == "008"

    editor.edit("newRow", place=[0, 5, title], table=offered["tables"][0])
    work()
    assert (id := linked(papers, "a")).startswith("new-")
    table = downloaded(client.get(address(papers, "table", papers.tables.first().pk), {"to": "csv"}))
    assert table.decode().splitlines()[1::2] == ["007,Tides of the Northern Sea,1994,v1", f"{id},Gales,2001,"]

    editor.edit("undo")
    work()
    assert (linked(papers, "a"), Row.objects.count()) == ("008", 3)


def test_a_second_file_updates_rows_by_id_and_loses_none(papers, client):
    file = SimpleUploadedFile("papers.csv", b"id;title;year;venue_id\n008;Winds over Orsk;2002;v1\n009;Calm;2003;v1\n")

    client.post(address(papers, "tables"), {"files": [file]})

    years = {own.public_id: own.cells[1] for own in papers.tables.get(name="papers").rows.all()}
    assert years == {"007": "1994", "008": "2002", "009": "2003"}
    with pytest.raises(InputError, match="has the columns title, year, venue_id"):
        add_tables(papers, papers="id,name\n1,Calm\n")


def test_a_deleted_table_comes_back_whole(papers, client):
    before = list(Row.objects.values()), list(papers.tables.values("columns__refers_to"))

    client.post(address(papers, "table", papers.tables.get(name="venues").pk), {"delete": ""})
    assert Row.objects.count() == 2
    undo(client, papers)

    assert (list(Row.objects.values()), list(papers.tables.values("columns__refers_to"))) == before


def test_namesakes_of_one_table_stay_two_entities(project, client):
    add_tables(project, people="id,PER\n1,Ada Quill\n2,Ada Quill\n")
    work()
    label = project.labels.get(name="PER")
    ticked = {"ticked": list(label.entities.values_list("pk", flat=True))}

    assert sorted(label.entities.values_list("name", flat=True)) == ["Ada Quill (1)", "Ada Quill (2)"]
    assert (
        "Two rows of one table"
        in client.post(f"{address(project, 'entities')}?label={label.pk}", ticked, follow=True).text
    )
