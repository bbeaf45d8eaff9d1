import socket

from extraction.document import Document


def test_import_then_export_on_a_new_installation(ieweb, save, demo, tmp_path):
    file = save("demo.jsonl", demo[:30])

    assert "30 added" in ieweb("import", "My news", file).stderr

    assert ieweb("export", "my-news").stdout == (tmp_path / file).read_text(encoding="utf-8")
    assert ieweb("export", "My news", "--facts", "based_in").stdout.startswith("org,place,probability")
    assert (tmp_path / "home").stat().st_mode & 0o077 == 0


def test_bad_records_are_named_and_a_wholly_bad_file_makes_no_project(ieweb, save):
    assert "bad.jsonl, line 1" in ieweb("import", "news", save("bad.jsonl", "{"), exits=1).stderr
    assert "Projects: none yet" in ieweb("export", "news", exits=1).stderr

    result = ieweb("import", "news", "bad.jsonl", save("good.jsonl", [Document("Orsk")]), exits=1)

    assert "good.jsonl: 1 added." in result.stderr


def test_serve_says_when_its_port_is_taken(ieweb):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another with --port" in ieweb("serve", "--port", taken.getsockname()[1], exits=1).stderr
