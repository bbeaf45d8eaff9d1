from collections import Counter
from datetime import date
from io import BytesIO

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.document import Document
from extraction.errors import InputError
from extraction.formats.records import Reading
from extraction.formats.spreadsheets import write_csv, write_xlsx
from extraction.formats.tables import read_columns
from tests.formats.files import on_disk, read


def seeds(content, name="seeds.csv"):
    with on_disk({name: content}) as [source]:
        return read_columns(Reading(source), ["org", "place"])


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := BytesIO())
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        'id,text,date\n1,"Velora, Tärnby",2024-03-01\n2,Orsk,\n',
        "\ufeffID;Text;Date\r\n1;Velora, Tärnby;2024-03-01\r\n;;\r\n\r\n2;Orsk\r\n",
        "Our notes, 2024\n\n Date \t TEXT \tid\n2024-03-01\tVelora, Tärnby\t1\n\tOrsk\t2",
        'sep=,\rText\rid, text, date,\r1, "Velora, Tärnby", 2024-03-01,,\r2, Orsk, ,\r',
        "id|text|date\n1|Velora, Tärnby|2024-03-01\nid|text|date\n2|Orsk|\n",
        workbook(
            a=[
                ["Notes"],
                [],
                [None, "Id", "text", "date"],
                [None, 1, "Velora, Tärnby", date(2024, 3, 1)],
                [None, 2, "Orsk"],
            ],
            b=[],
        ),
    ],
    ids=["clean", "semicolons", "tabs and a title", "spaces", "joined", "workbook"],
)
def test_documents_as_people_save_them(content):
    found = read(content, "a.xlsx" if isinstance(content, bytes) else "a.csv").only_good()

    assert found == [Document("Velora, Tärnby", "1", {"date": "2024-03-01"}), Document("Orsk", "2")]


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("kind,text\nmessage,content\ncall,Hello", ["content", "Hello"]),
        (",Q1,kind\n0,A picture of a dog,photo\n1,How are you today,text", ["A picture of a dog", "How are you today"]),
        ("Our feedback\n\nComment\nIt was good\nIt was bad", ["It was good", "It was bad"]),
        ("id;text\n1;Velora, Tarnby", ["Velora, Tarnby"]),
        ('text\n"a 6"" pipe"', ['a 6" pipe']),
        ("text\nOne, two; three\nFour", ["One, two; three", "Four"]),
        ('id\ttext\n1\t"Yes" she said\n2\tNo', ['"Yes" she said', "No"]),
        ('id,text\n1,"Two\r\nlines"', ["Two\r\nlines"]),
        (
            "kind,notes\nmessage,We met them in Tarnby today\ncall,They have left Orsk for good",
            ["We met them in Tarnby today", "They have left Orsk for good"],
        ),
    ],
)
def test_awkward_texts(content, texts):
    assert read(content, "a.csv").texts == texts


@pytest.mark.parametrize(
    "dates", ["03/04/2024;13/04/2024", "4/3/2024;4/13/2024", "3.4.2024;13.04.2024", "3 Apr 2024;April 13, 2024"]
)
def test_dates_in_any_spelling(dates):
    found = read("text;Date\n" + "".join(f"A note;{own}\n" for own in dates.split(";")), "a.csv").only_good()

    assert [document.meta["date"] for document in found] == ["2024-04-03", "2024-04-13"]


def test_a_date_that_could_be_either_is_not_guessed():
    result = read("text,date\nA note,03/04/2024", "a.csv")

    assert (result.one.meta, ["either way round" in note for note in result.notes]) == ({"date": "03/04/2024"}, [True])


def test_a_quote_escaped_with_a_backslash_is_named():
    _, [problem], _ = read('text\n"a 6\\" pipe"', "a.csv")

    assert (problem.line, 'written as \\"' in problem.cause) == (2, True)


def test_an_unclear_text_column_is_asked_for():
    content = "question,answer\nWhere is Velora based now?,It is based in Tarnby now.\n"

    assert read(content, "a.csv").problems[0].option == "text_column"
    assert read(content, "a.csv", text_column="ANSWER").texts == ["It is based in Tarnby now."]
    assert "no column is called reply" in read(content, "a.csv", text_column="reply").cause


def test_a_first_row_of_data_is_not_taken_for_the_header():
    content = "17,Velora is in Tarnby\n18,Norvik is in Orsk\n"

    assert "reads like data" in read(content, "a.csv").cause
    assert read(content, "a.csv", text_column="2").texts == ["Velora is in Tarnby", "Norvik is in Orsk"]


def test_every_sheet_is_read_and_a_fault_names_its_sheet():
    found, [problem], _ = read(
        workbook(About=[["Made by"], ["Ada"]], May=[["text"], ["One"]], June=[["id", "text"], [7, None], [8, "Two"]]),
        "a.xlsx",
    )

    assert [document.text for document in found] == ["One", "Two"]
    assert (problem.line, problem.cause) == (2, "in the sheet June, the text is empty")


def test_a_stray_cell_far_away_is_refused_before_the_sheet_is_loaded():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"], book.active["ZZ1048576"].number_format = "text", "One", "0.0"
    book.save(formatted := BytesIO())
    book.active["ZZ1048576"] = "x"
    book.save(stray := BytesIO())

    assert read(formatted.getvalue(), "a.xlsx").texts == ["One"]
    assert "look for a stray one" in read(stray.getvalue(), "a.xlsx").cause


def test_a_table_of_spans_is_not_taken_for_documents():
    assert "rows are spans" in read("document_id,start,end,label,text\nn1,0,4,LOC,Orsk", "a.csv").cause


def test_another_encoding_is_named_by_the_user():
    content = "text\nTärnby\nOrsk\n".encode("cp1252")

    found, [problem], _ = read(content, "a.csv")

    assert (len(found), problem.line, problem.option) == (1, 2, "encoding")
    assert read(content, "a.csv", encoding="windows-1252").texts == ["Tärnby", "Orsk"]
    assert read("text\nTärnby".encode("utf-16"), "a.csv", encoding="utf-16").texts == ["Tärnby"]
    with pytest.raises(InputError, match="No encoding is called zip"):
        read(content, "a.csv", encoding="zip")


@pytest.mark.parametrize(
    "content",
    [
        'org,place\n"Velora, Ltd",Tärnby\n',
        "\ufeffPlace;ORG;note\r\nTärnby;Velora, Ltd;\r\n;;\r\n",
        'Our "seeds", 2024\n\n org \t place \nVelora, Ltd\t Tärnby',
        'sep=,\rid, org, place\r1, "Velora, Ltd", Tärnby,,\r',
        workbook(Notes=[["None"]], Seeds=[["Place", "Org"], ["Tärnby", "Velora, Ltd"]]),
    ],
    ids=["clean", "semicolons", "tabs and a title", "spaces", "workbook"],
)
def test_seeds_as_people_save_them(content):
    assert seeds(content, "s.xlsx" if isinstance(content, bytes) else "s.csv") == ([("Velora, Ltd", "Tärnby")], [])


def test_bad_rows_are_reported_and_a_stray_quote_costs_one_row():
    rows, problems = seeds('org,place\nVelora, Ltd,Tarnby\nNorvik\nA,B\n"open,C\nD,E\n')

    assert rows == [("A", "B"), ("D", "E")]
    assert [problem.line for problem in problems] == [2, 3, 5]


@pytest.mark.parametrize(
    ("content", "cause"), [("Velora,Tarnby", "needs a header"), ("org,place,Org\n", "more than one")]
)
def test_an_unclear_header_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        seeds(content)


def test_formulas_stay_text_and_numbers_stay_numbers():
    row = ["=1+1", "@x", "-2+3", " +cmd", "-2.5", 0.5, "<r>x</r>"]

    assert list(write_csv([row], Counter())) == ["'=1+1,'@x,'-2+3,' +cmd,-2.5,0.5,<r>x</r>\r\n"]
    cells = openpyxl.load_workbook(BytesIO(b"".join(write_xlsx([["=h"], row], Counter())))).active
    assert [(cell.value, cell.data_type) for cell in cells[2]] == [(own, "n" if own == 0.5 else "s") for own in row]
    assert cells["A1"].data_type == "s"


@given(st.lists(st.tuples(*[st.text('a1=-@,;"\n é', min_size=1).map(str.strip).filter(bool)] * 2), max_size=4))
def test_reads_what_it_writes(rows):
    assert seeds("".join(write_csv([("org", "place"), *rows], Counter()))) == (rows, [])
