import pytest

from extraction.errors import InputError
from extraction.formats.records import Reading, Source
from extraction.formats.terms import read_columns_of_terms

BIBTEX = r"""A comment between entries.
@string{jt = "Journal of Tides"}
@Article{a, AUTHOR = {Quill, Ada and Bo van L{\"o}wen}, title = {The {Orsk} 5\% Rule}, journal = jt, year = 1999}
@book{b, title = "Ports", publisher = elsewhere, abstract = {%s}}
""".replace("%s", "word " * 30)


def read(tmp_path, name, content, labels=("Author", "title", "venue", "date", "abstract")):
    (path := tmp_path / name).write_text(content)
    return sorted(own[1:] for own in read_columns_of_terms(Reading(Source(name, path)), labels))


def test_bibtex_fields_go_to_their_labels(tmp_path):
    assert read(tmp_path, "a.bib", BIBTEX) == [
        ("1999", "date"),
        ("Ada Quill", "Author"),
        ("Bo van Löwen", "Author"),
        ("Journal of Tides", "venue"),
        ("Ports", "title"),
        ("The Orsk 5% Rule", "title"),
    ]


@pytest.mark.parametrize(
    "content", ["author,Year,pages\nAda,1999,3\n", "Papers\n\nAUTHOR;year;pages\n\nAda;1999;3\n;;\n"]
)
def test_columns_go_to_their_labels(tmp_path, content):
    assert read(tmp_path, "a.csv", content) == [("1999", "date"), ("Ada", "Author")]


@pytest.mark.parametrize(
    ("name", "content", "cause"), [("a.bib", "Nothing", "no BibTeX entry"), ("a.csv", "x,y\n1,2", "label's name")]
)
def test_a_file_with_nothing_to_take_says_why(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read(tmp_path, name, content)
