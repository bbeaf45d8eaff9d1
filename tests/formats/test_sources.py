import gzip
import tarfile
from io import BytesIO

import pytest

from extraction.document import MAX_TEXT_LENGTH
from extraction.formats import intake, sources
from tests.formats.files import lines, read, read_files, zipped


@pytest.mark.parametrize(
    ("format", "texts"),
    [("text", ["A\r\nb.\r\n\r\nC.\r\n"]), ("lines", ["A", "b.", "C."]), ("paragraphs", ["A\r\nb.", "C."])],
)
def test_text_is_kept_exactly_but_for_a_byte_order_mark(format, texts):
    assert read("\ufeffA\r\nb.\r\n\r\nC.\r\n", format=format).texts == texts


def test_a_text_past_the_limit_is_refused():
    assert "longer than" in read("a" * (MAX_TEXT_LENGTH + 1), "a.txt").cause


@pytest.mark.parametrize(
    "text",
    [
        "Use <b>bold</b> for <name>your name</name>.",
        "O\nO\n",
        "[1] A note",
        "From me, in 2024\nto you",
        "a <ada@x.org> b",
    ],
)
def test_a_text_is_not_taken_for_another_format(text):
    assert read(text, "NOTES.TXT").texts == [text]


def test_an_unknown_ending_asks_for_the_format():
    assert read("Hello", "notes.xyz").problems[0].option == "format"


def test_a_folder_gives_its_files_in_order_and_says_what_it_passed_over(tmp_path):
    files = {
        "b.txt": "Two",
        "a/deep.md": "*One*",
        "photo.jpg": "\0",
        ".DS_Store": "x",
        ".git/HEAD": "x",
        "c.csv": "text\nThree",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)

    documents, problems = intake.read_all([tmp_path])

    assert ([document.text for document in documents], problems) == (["One", "Two", "Three"], [])
    assert read(zipped(files), "all.zip").notes["files of an unknown kind (.jpg) passed over"] == 1


def test_archives_open_within_each_other():
    with tarfile.open(fileobj=(tape := BytesIO()), mode="w:gz") as archive:
        entry = tarfile.TarInfo("../../c.txt")
        entry.size = 5
        archive.addfile(entry, BytesIO(b"Three"))
    content = zipped(
        {
            "a.jsonl.gz": gzip.compress(b'{"text": "One"}\nbad'),
            "b.zip": zipped({"b.txt": "Two"}),
            "c.tgz": tape.getvalue(),
        }
    )

    found, [problem], _ = read(content, "all.zip")

    assert [document.text for document in found] == ["One", "Two", "Three"]
    assert (problem.file, problem.line) == ("all.zip/a.jsonl", 2)


def test_a_named_format_leaves_other_kinds_of_file_in_a_folder_alone():
    assert read_files({"d/a.txt": "One\nTwo", "d/README.md": "About"}, format="lines").texts == ["One", "Two"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.zip", b"not a zip", "damaged"),
        ("a.txt.gz", gzip.compress(b"cut short" * 99)[:-9], "damaged"),
        ("a.zip", zipped({}), "no files"),
        (
            "a.zip",
            zipped({"a.zip": zipped({"a.zip": zipped({"a.zip": zipped({"a.txt": "x"})})})}),
            "nested more than 3",
        ),
        ("a.zip", zipped({"a.txt": "a" * 2_000_000}), "more than 200 times"),
        ("a.txt.gz", gzip.compress(b"a" * 2_000_000), "more than 200 times"),
        ("a.docx", zipped({"word/document.xml": "a" * 2_000_000}), "more than 200 times"),
        ("a.docx", zipped({"[Content_Types].xml": "<a/>"}), "damaged"),
    ],
    ids=range(8),
)
def test_a_bad_archive_is_refused_and_the_other_files_are_kept(name, content, cause, monkeypatch):
    monkeypatch.setattr(sources, "ANY_PACKING_BYTES", 1_000_000)

    result = read_files({name: content, "b.txt": "Kept"})

    assert cause in result.cause
    assert [document.text for document in result.documents] == ["Kept"]


def test_documents_that_wait_on_disk_come_back_the_same(monkeypatch):
    content = lines(*({"text": f"n{number}", "spans": [{"start": 0, "end": 1, "label": "A"}]} for number in range(50)))
    in_memory = read(content, "a.jsonl")
    monkeypatch.setattr(intake, "HELD_IN_MEMORY", 1_000)

    assert read(content, "a.jsonl") == in_memory
