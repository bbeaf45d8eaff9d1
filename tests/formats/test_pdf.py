import shutil

import pypdfium2
import pytest

from extraction.document import page_at
from extraction.formats.prose.typesetting import Line, without_running_lines
from tests.formats.files import pdf, read

PAGES = (
    "Report\n\nThe board of Velora, an inter-\nnational firm, met an Orsk-\n"
    "based rival and its Anglo-\nDutch owner in 1999-\n2000. Its long-term plan is long-\nterm.",
    "Norvik is the largest of the ship-",
    "ping firms in Tarnby.",
)


@pytest.fixture(scope="module")
def scan():
    return pypdfium2.PdfDocument(pdf("Velora opened an office in Tarnby."))[0].render(scale=3).to_pil()


def test_hyphenation_is_mended_and_running_lines_are_dropped():
    document = read(pdf(*PAGES, header="Annual report, page {} of 3"), "a.pdf").one

    assert document.text == (
        "Report\n\nThe board of Velora, an international firm, met an Orsk-based rival and its Anglo-Dutch owner in "
        "1999-2000. Its long-term plan is long-term.\nNorvik is the largest of the shipping firms in Tarnby."
    )
    words = "Velora", "Norvik", "Tarnby"
    assert [page_at(document.page_starts, document.text.index(word)) for word in words] == [1, 2, 3]


def test_a_short_chapters_running_title_goes_too():
    pages = [
        [Line(f"{title} {n}", 0.05, 0.01, 0.5), Line("Body", 0.5, 0.01, 0.5)] for n, title in enumerate("AAABCC", 7)
    ]

    assert without_running_lines(pages) == [lines[1:] for lines in pages]


def test_lines_that_repeat_in_the_body_are_kept():
    assert read(pdf(*["Total 12\nPaid"] * 3), "a.pdf").one.text.count("Total 12") == 3


def test_an_empty_page_keeps_the_numbering():
    document = read(pdf("One", "", "Three"), "a.pdf").one

    assert page_at(document.page_starts, document.text.index("Three")) == 3


def test_scanned_pages_go_through_tesseract(scan, require):
    require(shutil.which("tesseract"), "Tesseract")

    document = read(pdf("Typed", scan), "a.pdf").one

    assert document.text[document.page_starts[1] :] == "Velora opened an office in Tarnby."


def test_without_tesseract_they_are_listed_as_unread(scan, monkeypatch):
    monkeypatch.setenv("PATH", "")

    result = read(pdf("Typed", scan, scan), "a.pdf")

    assert result.cause == "scanned pages were not read, as Tesseract is not installed: 2, 3"
    assert [(own.text, own.meta["unread pages"]) for own in result.documents] == [("Typed", [2, 3])]


def test_a_password_is_named():
    assert "has a password" in read(pdf("Secret", encrypt="word"), "a.pdf").cause
