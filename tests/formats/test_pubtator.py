from tests.formats.files import read, there_and_back
from tests.marked import quoted

PUBTATOR = """
7|t|A rash.
7|a|It was red.
7\t2\t6\trash\tDisease\t D01
7\t15\t18\tread\tColour
7\tCID\tC1\tD01

8|t|None.
8|a|
"""


def test_mentions_concepts_and_relations():
    result = read(PUBTATOR, "corpus.txt")

    first, second = result.only_good()
    assert (first.id, first.text, second.text) == ("7", "A rash. It was red.", "None.")
    assert quoted(first.text, first.spans) == [("rash", "Disease"), ("red", "Colour")]
    assert (first.spans[0].attributes, first.meta["concept relations"]) == ({"concept": "D01"}, [["CID", "C1", "D01"]])
    assert result.notes == {
        "text files read as PubTator": 1,
        "mentions kept by their offsets, though their text differs": 1,
    }
    assert there_and_back([first], "pubtator") == [first]


def test_offsets_that_are_all_off_are_refused():
    assert "not at their offsets" in read("7|t|A rash\n7|a|Red\n7\t1\t5\trash\tX\n7\t6\t9\tRes\tX\n", "a.txt").cause
