from email.message import EmailMessage
from io import BytesIO

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.formats.files import read

PAGE = """<!doctype html><title>Firms &amp; towns</title><style>p { color: red }</style><script>alert(1)</script>
<h1>Our   firms</h1>
<div id="main" class="a b"><p>Vel<b>ora</b> is
in <a href="x">Tarnby</a>.<br>Still.<!-- note --></p>
<table><tr><td>Norvik<td class="town"> Orsk </table><pre>  a\n   b</pre></div>"""


def test_html_gives_what_a_reader_sees_and_each_words_tags():
    page = read(PAGE, "a.html").one

    assert page.text == "Our firms\n\nVelora is in Tarnby.\nStill.\n\nNorvik\tOrsk\n\n  a\n   b"
    assert page.meta["title"] == "Firms & towns"
    assert page.tags_at(page.text.index("Tarnby")) == ["body", "div#main.a.b", "p", "a"]
    assert [page.text[own.start : own.end] for own in page.elements if own.selector in ("b", "td.town")] == [
        "ora",
        "Orsk",
    ]
    assert page.original


@pytest.mark.parametrize("tag", ["div", "b", "article"])
def test_html_nested_past_the_limit_is_refused(tag):
    assert "nested more than" in read(f"<{tag}>" * 30_000 + "x", "a.html").cause


def test_markdown_loses_its_marks_and_keeps_its_front_matter():
    page = read(
        '---\ntitle: "Notes"\ndate: 2024-03-01\n---\n# Firms\n\n- **Velora** in [Tarnby](x)\n- `Orsk`\n', "a.md"
    ).one

    assert page.text == "Firms\n\nVelora in Tarnby\nOrsk"
    assert (page.meta["title"], page.meta["date"], page.tags_at(7)[-1]) == ("Notes", "2024-03-01", "strong")


def test_word_files_with_tables_and_tracked_changes():
    document = docx.Document()
    document.add_heading("Firms")
    paragraph = document.add_paragraph("Velora is in ")
    for change in (
        "<w:del {}><w:r><w:delText>Orsk</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>Tarnby</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    for cell, text in zip(document.add_table(2, 2)._cells, "abcd", strict=True):
        cell.text = text
    document.add_paragraph("End")
    document.save(content := BytesIO())

    assert read(content.getvalue(), "a.docx").texts == ["Firms\n\nVelora is in Tarnby\n\na\tb\nc\td\n\nEnd"]


def message(subject, body, subtype="plain"):
    mail = EmailMessage()
    mail["Subject"], mail["From"], mail["Message-ID"] = subject, "Renée <r@example.org>", f"<{len(body)}@example.org>"
    mail["Date"] = "Fri, 1 Mar 2024 09:30:00 +0100"
    mail.set_content(body, subtype, "latin-1", "quoted-printable")
    mail.add_attachment(b"x", "application", "pdf", filename="a.pdf")
    return mail.as_bytes()


def mailbox(*mails):
    return b"".join(b"From r@example.org Fri Mar  1 09:30:00 2024\n" + mail + b"\n" for mail in mails)


def test_an_email_is_read_in_the_character_set_that_it_declares():
    result = read(message("Tärnby", "Café at noon"), "a.eml")

    assert (result.one.text, result.one.id) == ("Tärnby\n\nCafé at noon", "12@example.org")
    assert (result.one.meta["date"], result.one.meta["from"]) == ("2024-03-01T09:30:00+01:00", "Renée <r@example.org>")
    assert result.notes == {"attachments passed over": 1}


@pytest.mark.parametrize("name", ["a.mbox", "Inbox"])
def test_a_mailbox(name):
    mails = message("One", "Hello\n\n>From Orsk"), message("Two", "<p>A <i>page</i></p>", "html")

    assert read(mailbox(*mails), name).texts == ["One\n\nHello\n\nFrom Orsk", "Two\n\nA page"]


def test_a_bad_message_costs_only_itself():
    bad = b"Content-Type: text/plain; charset=iso-2022-jp\n\n\x1b$B$\x1b(B\n"

    found, [problem], _ = read(mailbox(bad, b"Subject: Hi\n\nHello\n\nFrom Monday we are closed.\n"), "a.mbox")

    assert ([own.text for own in found], problem.line) == (["Hi\n\nHello\n\nFrom Monday we are closed."], 1)


def test_every_inline_part_is_read_and_an_empty_alternative_gives_way():
    mail = EmailMessage()
    mail.set_content(" ")
    mail.add_alternative("<p>Before</p>", subtype="html")
    mail.add_attachment(b"x", "image", "png", disposition="inline")
    mail.add_attachment("After", disposition="inline")

    result = read(mail.as_bytes(), "a.eml")

    assert (result.texts, result.notes) == (["Before\n\nAfter"], {"attachments passed over": 1})


MEDLINE = """
PMID- 101
DP  - 2004 Jan 5
TI  - A rash after
      velorazine.
AB  - It cleared.
FAU - Okafor, Mira
FAU - Dubois, Renée

PMID- 102
DP  - 1999 Spring
TI  - No abstract.
"""
RIS = """Provider: A library
TY  - JOUR
AU  - Okafor, Mira
AU  - Dubois, Renée
T1  - A rash after velorazine.
N2  - It
cleared.
DA  - 2004/01/05/
ID  - 101
ER  -

TY  - JOUR
TI  - No abstract.
DA  - Spring
PY  - 1999
AN  - 102
ER  -
"""


@pytest.mark.parametrize(
    ("content", "name"), [(MEDLINE, "a.nbib"), (MEDLINE, "a.txt"), (RIS, "a.ris"), (RIS, "a.txt")], ids=range(4)
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_references_keep_their_id_and_date(content, name, line_end):
    first, second = read(content.replace("\n", line_end), name).only_good()

    assert (first.id, first.meta["date"], first.text) == (
        "101",
        "2004-01-05",
        "A rash after velorazine.\n\nIt cleared.",
    )
    assert first.meta["authors"] == ["Okafor, Mira", "Dubois, Renée"]
    assert (second.id, second.meta["date"], second.text) == ("102", "1999", "No abstract.")
