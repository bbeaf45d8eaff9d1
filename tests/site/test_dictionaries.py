from io import BytesIO

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotate.actions import dictionaries, labels, undoing
from annotate.models import Rank, Term
from extraction.document import Document
from tests.marked import quoted
from tests.site.conftest import NORVIK, VELORA, import_documents, work
from tests.site.test_undo import undo_from_message


@pytest.fixture
def send(client, project, org):
    def send(label=org, **data):
        return client.post(reverse("dictionary", args=[project.slug, label]), data, follow=True)

    return send


def listed(label):
    return sorted(Term.objects.filter(label=label, is_refused=False).values_list("text", flat=True))


def test_typed_terms_are_suggested_with_no_label_made_and_go_when_undone(client, send, editor, org):
    response = send(terms="velora\r\n\r\n  NORVIK \r\nVelora")
    work("interactive")

    assert [(mark["place"], mark["reason"]) for mark in client.get(editor.url).json()["suggestions"]] == [
        ([*place, org], "dictionary") for place in (VELORA, NORVIK)
    ]
    assert "Added 2 terms" in response.text

    undo_from_message(client, response)
    work()
    assert editor.state()["suggestions"] == []


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(file := BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "\ufeffQuill, Inc\r\n\r\nØrsk\r\n".encode()),
        ("a.csv", '"Quill, Inc"\nØrsk\n'.encode()),
        ("a.csv", "Our firms\n\nID;TERM\n1;Quill, Inc\n;\n2;Ørsk\n".encode()),
        ("a.csv", 'org,town\n"Quill, Inc",Tarnby\nØrsk,Orsk\n'.encode()),
        ("a.tsv", "Label\tName\norg\tQuill, Inc\nLOC\tTarnby\n\tØrsk\n".encode()),
        ("a.xlsx", workbook(["Firms"], [], ["Name", "Year"], ["Quill, Inc", 1990], ["Ørsk", 2001])),
        ("a.xlsx", workbook(["Quill, Inc"], ["Ørsk"])),
    ],
)
def test_files_as_people_save_them_give_the_same_terms(send, org, name, content):
    send(file=SimpleUploadedFile(name, content))

    assert listed(org) == ["Quill, Inc", "Ørsk"]


@pytest.mark.parametrize(
    ("name", "content", "cause", "kept"),
    [
        ("a.csv", b"Velora,Tarnby\nNorvik,Orsk\n", "none is called term", []),
        ("a.txt", "Ørsk".encode("cp1252"), "not valid UTF-8", []),
        ("a.txt", b"\n \n", "No term was found", []),
        (
            "a.csv",
            b"term,label\nVelora,ORG\nAspirin,Drug\n",
            "line 3: the project has no label called Drug",
            ["Velora"],
        ),
        ("a.txt", b"Velora\n" + b"so, " * 20, "line 2: it is too long", ["Velora"]),
    ],
)
def test_a_bad_file_says_why_and_its_good_rows_are_kept(send, org, name, content, cause, kept):
    assert cause in send(file=SimpleUploadedFile(name, content)).text
    assert listed(org) == kept


def test_too_many_terms_are_refused_whole(send, org, monkeypatch):
    monkeypatch.setattr(dictionaries, "MOST_TERMS", 2)

    assert "2 terms at most" in send(terms="a\nb\nc").text
    assert listed(org) == []


def test_a_dictionary_grows_and_what_is_refused_is_not_proposed_again(send, project, demo, loc):
    import_documents(project, [Document(own.text, own.id) for own in demo])
    towns = list(dict.fromkeys(words for own in demo for words, label in quoted(own.text, own.spans) if label == "LOC"))
    send(loc, terms="\n".join(towns[:5]))

    send(loc, grow="")
    work()
    first, second, *_ = shown = [own.text for own in project.labels.get(pk=loc).proposed_terms.all()[:8]]
    assert len(set(shown) & set(towns[5:])) >= 6

    send(loc, judge="", refuse="on", shown=[first, second], ticked=[first])
    work()
    assert listed(loc) == sorted([*towns[:5], first])
    assert not project.labels.get(pk=loc).proposed_terms.filter(text__in=[first, second]).exists()


def test_growing_from_terms_that_never_occur_says_so(client, send, project, editor, org):
    send(terms="Zenta")
    send(grow="")
    work()

    assert "No document has any of its terms" in client.get(reverse("dictionary", args=[project.slug, org])).text


def test_terms_follow_a_merge_and_come_back_with_its_undoing(send, project, owner, org, loc):
    send(terms="Velora\nOrsk")
    send(loc, terms="orsk")
    project.rank = Rank.OWNER

    change = labels.merge_label(project.labels.get(pk=org), project.labels.get(pk=loc), by=owner)
    assert listed(loc) == ["Velora", "orsk"]

    undoing.revert(project, change, by=owner)
    assert (listed(org), listed(loc)) == (["Orsk", "Velora"], ["orsk"])


def test_terms_are_removed_one_by_one_or_all_and_stay_text(send, org):
    assert "<b>" not in send(terms="<b>x</b>\nVelora\nOrsk").text.split("</header>")[1]

    send(remove="velora")
    assert listed(org) == ["<b>x</b>", "Orsk"]

    send(judge="", refuse="on", shown=["Tarnby"])
    assert "Removed 2 terms" in send(clear="").text
    assert list(Term.objects.values_list("text", "is_refused")) == [("Tarnby", True)]
