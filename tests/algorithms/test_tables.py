from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.errors import InputError
from extraction.formats.tables import read_columns, write_rows


def read(content):
    return read_columns(BytesIO(content.encode()), "seeds.csv", ["org", "place"])


@pytest.mark.parametrize(
    "content",
    [
        'org,place\n"Velora, Ltd",Tärnby\n',
        "\ufeffPlace;ORG;note\r\nTärnby;Velora, Ltd;\r\n;;\r\n",
        'Our "seeds", 2024\n\n org \t place \nVelora, Ltd\t Tärnby',
        'sep=,\rid, org, place\r1, "Velora, Ltd", Tärnby,,\r',
    ],
)
def test_reads_tables_as_people_save_them(content):
    assert read(content) == ([("Velora, Ltd", "Tärnby")], [])


def test_bad_rows_are_reported_with_their_lines():
    rows, problems = read('org,place\nVelora, Ltd,Tarnby\nNorvik\nA,B\n"open,C\nD,E\n')

    assert rows == [("A", "B")]
    assert [problem.line for problem in problems] == [2, 3, 5]


@pytest.mark.parametrize(
    ("content", "cause"), [("Velora,Tarnby", "needs a header"), ("org,place,Org\n", "more than one")]
)
def test_an_unclear_header_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_formulas_stay_text_and_numbers_stay_numbers():
    assert list(write_rows([["=1+1", "@x", "-2+3", " +cmd", "-2.5", 0.5]])) == ["'=1+1,'@x,'-2+3,' +cmd,-2.5,0.5\r\n"]


@given(st.lists(st.tuples(*[st.text('a1=-@,;"\n é', min_size=1).map(str.strip).filter(bool)] * 2), max_size=4))
def test_reads_what_it_writes(rows):
    assert read("".join(write_rows([("org", "place"), *rows]))) == (rows, [])
