import json
import os
import subprocess

import pytest
from playwright.sync_api import expect

from extraction.document import Document
from tests.end_to_end.conftest import SCHEMA, tag
from tests.formats import test_brat
from tests.formats.files import lines

DROP = """(content) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([content], "all.jsonl"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


@pytest.mark.one_stack
def test_drop_a_file_answer_its_question_and_import(page, project_of):
    page.goto(f"/projects/{project_of([Document('First')])}/")

    page.evaluate(DROP, lines({"text": "🚲星河公司北京", "label": [[2, 4, "ORG"]], "Comments": ["Sure?"]}))

    expect(page.get_by_role("button", name="Import")).to_be_disabled()
    page.locator(".asked select").select_option("utf-16")
    expect(page.locator(".sample mark")).to_have_text("星河")
    page.get_by_role("button", name="Import").click()
    page.get_by_role("link", name="星河").click()
    expect(tag(page, "星河")).to_be_visible()
    expect(page.locator("#comments")).to_contain_text("Sure?")


@pytest.mark.shared_stack
def test_a_folder_of_brat_files_opens_in_the_editor(page, project_of, tmp_path):
    (folder := tmp_path / "corpus").mkdir()
    for number in range(110):  # more files than one request takes
        (folder / f"{number}.txt").write_text(test_brat.TEXT)
        (folder / f"{number}.ann").write_text(test_brat.STANDOFF)
    page.goto(f"/projects/{project_of([Document('First')])}/")

    page.get_by_label("A folder").set_input_files(folder)
    page.get_by_role("button", name="Import").click()

    expect(page.locator(".job")).to_contain_text("110 added.")
    page.get_by_role("link", name=test_brat.TEXT).first.click()
    expect(page.locator(".relation", has_text="What: fell (Fall)")).to_be_visible()
    expect(page.locator(".relation", has_text="Not stated")).to_be_visible()


@pytest.mark.one_stack
def test_the_api_browser_loads_nothing_from_elsewhere(server, page):
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))

    page.goto("/api/")

    expect(page.get_by_text("Extract facts")).to_be_visible()
    assert all(address.startswith((server.url, "data:")) for address in addresses)


@pytest.mark.shared_stack
def test_a_project_and_a_backup_move_to_sqlite_and_back(server, api, project_of, tmp_path):
    def elsewhere(home, *arguments):
        inherited = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
        environment = inherited | {"IEWEB_HOME": str(tmp_path / home)}
        return subprocess.run(
            [*server.command, *arguments], env=environment, cwd=tmp_path, check=True, capture_output=True, text=True
        ).stdout

    slug = project_of([SCHEMA, Document("Orsk 🚲", "n1")])
    edits = [{"document": "n1", "kind": kind, "place": [0, 4, "LOC"]} for kind in ("add", "remove")]
    api.post(f"/{slug}/edits/", json={"edits": edits}).raise_for_status()
    (tmp_path / "there.ieweb").write_bytes(api.get(f"/{slug}/archive/").content)
    exported = api.get(f"/{slug}/export/").text

    elsewhere("one", "import", "moved", "there.ieweb")
    elsewhere("one", "export", "moved", "-o", "back.ieweb")
    server.run("import", f"{slug}-back", tmp_path / "back.ieweb")
    server.run("backup", "-o", tmp_path / "backup.zip")
    elsewhere("two", "restore", "backup.zip")

    assert elsewhere("two", "export", f"{slug}-back") == exported
    api.post(f"/{slug}-back/edits/", json={"edits": [{"document": "n1", "kind": "undo"}]}).raise_for_status()
    assert json.loads(api.get(f"/{slug}-back/documents/n1/").text)["spans"] == [{"start": 0, "end": 4, "label": "LOC"}]
