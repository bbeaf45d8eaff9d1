import pytest

from extraction.document import Relation, Span
from tests.formats.files import read, read_files, there_and_back

TEXT = "Ada said red and blue kites fell"
STANDOFF = """T1\tPER 0 3\tAda
T2\tSay 4 8\tsaid
T3\tITEM 9 12;22 27\tred kites
T4\tITEM 9 16;22 27\tred and kites
T5\tFall 28 32\tfell
E1\tSay:T2 Who:T1 What:E2
E2\tFall:T5 Theme:T3 Theme2:T4
R1\tOwns Arg2:T3 Arg1:T1\t
*\tEquiv T3 T4 T1
M1\tNegation E2
A1\tMention T1 Name
N1\tReference T1 db:7\tAda Lee
#1\tAnnotatorNotes R1\tNot stated
"""


def brat(text, standoff):
    return read_files({"d/n1.ann": standoff, "d/n1.txt": text, "d/annotation.conf": "", "d/README": "About"})


def test_every_kind_of_line():
    document = brat(TEXT, STANDOFF).one

    assert document.id == "n1"
    assert document.spans[0] == Span(0, 3, "PER", attributes={"Mention": "Name", "Reference": "db:7 Ada Lee"})
    assert [span.fragments for span in document.spans[2:4]] == [((9, 12), (22, 27)), ((9, 16), (22, 27))]
    assert document.relations == (
        Relation("Say", {"trigger": (1,), "Who": (0,), "What": (4,)}, inner={"What": (1,)}),
        Relation("Fall", {"trigger": (4,), "Theme": (2, 3)}, {"Negation": True}),
        Relation("Owns", {"head": (0,), "tail": (2,)}, note="Not stated"),
        Relation("Equiv", {"head": (2,), "tail": (3, 0)}, {"equivalence": True}),
    )
    assert there_and_back([document], "brat") == [document]


def test_an_event_with_no_arguments_survives():
    document = brat(TEXT, "T1\tFall 28 32\tfell\nE1\tFall:T1\nA1\tNegation E1\n").one

    assert document.spans[0].attributes == {"event": True, "Negation": True}
    assert there_and_back([document], "brat") == [document]


@pytest.mark.parametrize("offsets", ["8 18", "6 16"])
def test_crlf_may_have_been_counted_as_one(offsets):
    document = brat("Memo\r\n\r\nNorvik Ltd grew.", f"T1\tORG {offsets}\tNorvik Ltd\r\n").one

    assert (document.text, document.spans) == ("Memo\r\n\r\nNorvik Ltd grew.", (Span(8, 18, "ORG"),))


@pytest.mark.parametrize("offsets", ["0 4", "1 5"])
def test_a_byte_order_mark_is_not_text(offsets):
    document = brat("\ufeffOrsk is cold.", f"T1\tLOC {offsets}\tOrsk").one

    assert (document.text, document.spans) == ("Orsk is cold.", (Span(0, 4, "LOC"),))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("T2\tPER 1 4\tAda", "give 'da ', not 'Ada'"),
        ("R1\tOwns Arg1:T1 Arg2:T9", "no span's"),
        ("What?", "not a line of"),
    ],
)
def test_a_fault_names_its_line(line, cause):
    [problem] = brat(TEXT, f"T1\tPER 0 3\tAda\n{line}\n").problems

    assert (problem.file, problem.line, cause in problem.cause) == ("d/n1.ann", 2, True)


def test_an_empty_file_is_untouched_and_a_lone_one_is_refused():
    assert brat(TEXT, "").one.state == "open"
    assert "text is missing" in read("T1\tPER 0 3\tAda", "n1.ann").cause
