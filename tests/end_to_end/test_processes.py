import json
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import httpx
import psutil
import psycopg
import pytest
from playwright.sync_api import expect

from benchmarks.server import joined, serving, wait_for
from extraction.document import Document
from tests.end_to_end.conftest import child, import_lines


def upload(page, slug, count):
    page.goto(f"/projects/{slug}/")
    lines = "\n".join(f"Note {number}." for number in range(count)).encode()
    import_lines(page, lines)


def test_spans_added_while_retraining_all_survive(api, project_of, demo):
    slug = project_of([*demo[:100], Document("Velora " * 30, "busy")])
    url, spans = f"/{slug}/documents/busy/", [{"start": 7 * i, "end": 7 * i + 6, "label": "ORG"} for i in range(30)]

    with ThreadPoolExecutor(6) as pool:
        statuses = set(pool.map(lambda span: api.post(f"{url}spans/", json=span).status_code, spans))

    assert (statuses, api.get(url).json()["spans"]) == ({201}, spans)


@pytest.mark.one_stack
def test_an_import_waits_for_a_stopped_worker_and_the_page_says_so(server, page, project_of):
    slug = project_of([Document("First")])
    worker = child(server, "bulk")
    # Frozen in the middle of a write, it would hold the lock.
    wait_for(lambda: worker.suspend() or _can_write(server) or worker.resume())
    try:
        upload(page, slug, 3)
        expect(page.locator(".job")).to_contain_text("The bulk worker is not running")
        assert server.health() == 503
    finally:
        worker.resume()

    expect(page.locator(".job")).to_contain_text("3 added.")
    expect(page.get_by_role("link", name="All 4")).to_be_visible()


def _can_write(server):
    if url := server.environment.get("DATABASE_URL"):
        with psycopg.connect(url) as database, suppress(psycopg.errors.LockNotAvailable):
            return bool(database.execute("SELECT 1 FROM annotate_project FOR NO KEY UPDATE NOWAIT"))
        return False
    path = Path(server.environment["IEWEB_HOME"]) / "ieweb.sqlite3"
    with closing(sqlite3.connect(path, timeout=1)) as database, suppress(sqlite3.OperationalError):
        return bool(database.execute("BEGIN IMMEDIATE"))
    return False


@pytest.mark.shared_stack
def test_an_import_resumes_after_its_worker_is_killed(server, page, project_of):
    count = 10_000  # enough for a few seconds
    upload(page, slug := project_of([Document("First")]), count)
    expect(page.get_by_text("Note 0.")).to_be_visible()

    child(server, "bulk").kill()

    assert len(server.run("export", slug).splitlines()) <= count
    expect(page.locator(".job")).to_contain_text(f"{count:,} added.", timeout=120_000)
    texts = [json.loads(line)["text"] for line in server.run("export", slug).splitlines()]
    assert len(texts) == len(set(texts)) == count + 1


@pytest.mark.one_stack
def test_an_open_page_carries_on_after_the_web_server_is_killed(server, page, project_of, tmp_path):
    slug = project_of([Document("First")])
    page.goto(f"/projects/{slug}/")

    child(server, "web").kill()
    (file := tmp_path / "second.txt").write_text("Second")
    server.run("import", slug, file)

    expect(page.get_by_role("link", name="All 2")).to_be_visible()


def test_open_streams_hold_no_database_connection(server, cookies):
    jar = {cookie["name"]: cookie["value"] for cookie in cookies["cookies"]}
    with httpx.Client(base_url=server.url, cookies=jar, trust_env=False) as client, ExitStack() as streams:
        for _ in range(25):
            assert streams.enter_context(client.stream("GET", "/projects/demo/events/0/")).status_code == 200

        assert client.get("/projects/demo/").status_code == 200


@pytest.mark.shared_stack
def test_a_worker_joins_and_takes_over_from_one_that_has_stopped(server, project_of, api, tmp_path):
    slug, worker = project_of([Document("First")]), child(server, "bulk")
    wait_for(lambda: worker.suspend() or _can_write(server) or worker.resume())
    try:
        with joined(server, tmp_path):
            job = api.post(f"/{slug}/imports/", files={"files": ("a.txt", b"Second")}).json()["id"]
            wait_for(lambda: api.get(f"/{slug}/jobs/{job}/").json()["state"] == "done")
    finally:
        worker.resume()

    assert api.get(f"/{slug}/").json()["documents"]["all"] == 2


def test_several_web_processes_serve_behind_a_proxy(tmp_path):
    proxied = {"Host": "ieweb.example", "X-Forwarded-Proto": "https"}
    with serving(tmp_path, "--web", "2", settings={"IEWEB_URL": "https://ieweb.example"}) as server:
        child(server, "web").kill()
        wait_for(lambda: server.health() == 200)
        plain, secure = (httpx.get(f"{server.url}/sign-in/", headers=own, trust_env=False) for own in ({}, proxied))

        assert (plain.status_code, secure.status_code) == (301, 200)
        assert ("Secure" in secure.headers["Set-Cookie"], "Strict-Transport-Security" in secure.headers) == (True, True)
        assert server.setup_link().startswith("https://ieweb.example/")
        assert wait_for(lambda: len(psutil.Process(server.process.pid).children()) == 4)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL], ids=lambda ending: ending.name)
def test_no_process_outlives_serve(tmp_path, ending):
    with serving(tmp_path, needs_workers=False) as server:
        children = psutil.Process(server.process.pid).children()
        listening = [each.laddr.ip for each in child(server, "web").net_connections() if each.status == "LISTEN"]
        assert httpx.get(server.url, headers={"Host": "elsewhere.example"}, trust_env=False).status_code == 400

        server.process.send_signal(ending)

        assert server.process.wait(20) == (0 if ending == signal.SIGINT else -ending)
        wait_for(lambda: not any(map(_is_alive, children)))
    assert (len(children), listening) == (3, ["127.0.0.1"])


def _is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False
