import gzip
import socket
from dataclasses import replace

from extraction.document import Document
from tests.formats.files import read
from tests.marked import marked


def test_import_then_export_on_a_new_installation(ieweb, save, demo, tmp_path):
    file = save("demo.jsonl", demo[:30])

    assert "30 added" in ieweb("import", "My news", file).stderr

    assert [replace(own, schema=None) for own in read(ieweb("export", "my-news").stdout, "a.jsonl").documents] == demo[
        :30
    ]
    assert ieweb("export", "My news", "--facts", "based_in").stdout.startswith("org,place,probability")
    assert (tmp_path / "home").stat().st_mode & 0o077 == 0


def test_bad_records_are_named_and_a_wholly_bad_file_makes_no_project(ieweb, save):
    assert "bad.jsonl, line 1" in ieweb("import", "news", save("bad.jsonl", "{"), exits=1).stderr
    assert "Projects: none yet" in ieweb("export", "news", exits=1).stderr

    result = ieweb("import", "news", "bad.jsonl", save("good.jsonl", [Document("Orsk")]), exits=1)

    assert "1 added, 1 refused." in result.stderr


def test_a_folder_goes_out_as_brat_and_comes_back(ieweb, save, tmp_path):
    ieweb("import", "news", save("a.jsonl", [marked("[Orsk|LOC] is cold", id="n1", meta={"year": 1})]))

    assert "metadata was dropped: 1" in ieweb("export", "news", "--to", "brat", "-o", "out").stderr
    assert "not an empty folder" in ieweb("export", "news", "--to", "brat", "-o", "out", exits=1).stderr

    assert (tmp_path / "out/n1.ann").read_text() == "T1\tLOC 0 4\tOrsk\n"
    assert "1 there already." in ieweb("import", "news", "out").stderr


def test_an_encoding_is_asked_for_by_its_option(ieweb, tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress("Note;Year\nTärnby is cold in May;1\n".encode("latin-1")))

    assert "(--encoding)" in ieweb("convert", "a.csv.gz", exits=1).stderr
    assert "Tärnby" in ieweb("convert", "a.csv.gz", "--encoding", "latin-1", "--text-column", "note").stdout


def test_a_restore_replaces_data_only_when_told_to_and_keeps_a_copy(ieweb, save, tmp_path):
    assert "nothing to back up" in ieweb("backup", "all.zip", exits=1).stderr
    ieweb("import", "news", save("a.txt", "One"))
    ieweb("backup", "all.zip")
    ieweb("import", "news", save("b.txt", "Two"))

    assert "--replace" in ieweb("restore", "all.zip", exits=1).stderr
    ieweb("restore", "all.zip", "--replace")

    assert len(ieweb("export", "news").stdout.splitlines()) == 1
    [earlier] = (tmp_path / "home").glob("before-restore-*.zip")
    assert {path.stat().st_mode & 0o077 for path in (earlier, tmp_path / "all.zip")} == {0}


def test_serve_says_when_its_port_is_taken(ieweb):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another with --port" in ieweb("serve", "--port", taken.getsockname()[1], exits=1).stderr
