"""Reading people's tables, and guessing what their columns hold."""

import pytest
from xlsxwriter import Workbook

from extraction.errors import InputError
from extraction.formats import reference
from extraction.formats.records import Reading, Source
from extraction.linking.tables.table import with_guesses
from tests.algorithms.tables import LIBRARY, table


def read(tmp_path, name, content=None):
    if content is not None:
        (tmp_path / name).write_text(content, encoding="utf-8")
    return reference.read_tables(Reading(Source(name, tmp_path / name)))


def test_a_csv_file_keeps_its_ids_as_written(tmp_path):
    [found] = read(tmp_path, "firms.csv", "Our firms\n\nTown;ID;Name\nTarnby;007;Velora\n\n;7; Norvik \n")

    assert (found.name, found.columns, found.main) == ("firms", ("Town", "Name"), 1)
    assert (found.ids, found.rows) == (("007", "7"), (("Tarnby", "Velora"), ("", "Norvik")))


@pytest.mark.parametrize(
    ("content", "ids"),
    [
        ("name,town\nA,x\nB,y", ("1", "2")),
        ("town_id,name\n5,A\n5,B", ("1", "2")),
        ("name,firm_id\nA,5\nB,6", ("5", "6")),
        ("name,code\nA,x\nB,y", ("x", "y")),
        ("name,code\nA,x\nB,x", ("1", "2")),
    ],
)
def test_the_id_column_is_told_by_name_and_uniqueness(tmp_path, content, ids):
    assert read(tmp_path, "firms.csv", content)[0].ids == ids


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "id,name\n7,A\n8,B\n7,C", "a.csv: lines 2 and 4 have the same id, 7"),
        ("a.csv", "id,name\n7,A\n,B", "line 3 has no id"),
        ("a.csv", "id,name\n7,A\n8,B,C\n9,D", "line 3: it has more values"),
        ("a.csv", "id,name\n", "no row"),
        ("a.csv", "name\nA\nB\nC\nD", "more than 3 rows"),
        ("a.bib", "@book{k, title={A}} @book{k, title={B}}", "repeated .* k"),
        ("a.bib", "Dear Ada", "no BibTeX entry"),
    ],
)
def test_a_faulty_table_is_refused_with_the_cause(tmp_path, monkeypatch, name, content, cause):
    monkeypatch.setattr(reference, "MAX_ROWS", 3)
    with pytest.raises(InputError, match=cause):
        read(tmp_path, name, content)


def test_each_sheet_is_a_table_and_a_bibliography_is_one(tmp_path):
    with Workbook(tmp_path / "book.xlsx") as book:
        for name, key in ("Firms", "007"), ("Towns", 8):
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, ["id", "name"])
            sheet.write_row(1, 0, [key, "Velora"])
    source = r"@book{Quill98, author={Quill, Ada and Bj{\"o}rn Lund}, title={Wet {G}ravel}, year=1998}"

    [papers] = read(tmp_path, "papers.bib", source)

    assert [(own.name, own.ids) for own in read(tmp_path, "book.xlsx")] == [("Firms", ("007",)), ("Towns", ("8",))]
    assert (papers.ids, papers.columns[papers.main]) == (("Quill98",), "title")
    assert papers.rows == (("Ada Quill; Björn Lund", "Wet Gravel", "1998"),)


def test_columns_get_their_meanings_from_names_and_contents():
    stars = table("inns", "stars|name", "a|1|Elm", "b|2|Oak")

    assert [(own.main, own.labels, own.references) for own in LIBRARY] == [
        (1, ("Year", "Title", "", ""), ("", "", "Authors", "Venues")),
        (0, ("Author",), ("",)),
        (0, ("Venue",), ("",)),
    ]
    assert with_guesses(stars, [], LIBRARY).references == ("", "")
