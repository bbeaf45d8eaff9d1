"""doccano, the peer, as a server of its own."""

import json
import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import Any

import httpx

from benchmarks.browser import PASSWORD
from benchmarks.peers import installed
from benchmarks.server import free_port, wait_for
from extraction.document import Document

VERSION = "1.8.4"
PINS = ("marshmallow<4", "setuptools<81", "numpy<2")  # it does not start with their successors


def as_triples(documents: Sequence[Document]) -> bytes:
    rows = (json.dumps({"text": each.text, "label": [span.place for span in each.spans]}) for each in documents)
    return "\n".join(rows).encode()


def new_project(client: httpx.Client, **settings: bool) -> str:
    """Its path."""
    kind = {"project_type": "SequenceLabeling", "resourcetype": "SequenceLabelingProject"}
    body = {"name": "Benchmark", "description": "Benchmark", **kind, **settings}
    return f"/projects/{call(client, 'POST', '/v1/projects', json=body)['id']}"


def import_file(client: httpx.Client, content: bytes, project: str = "", task: str = "SequenceLabeling") -> str:
    """Into a new project, unless one is given. Returns the project's path."""
    project = project or new_project(client)
    upload = client.post("/v1/fp/process/", files={"filepond": ("documents.jsonl", content)})
    order = {"uploadIds": [upload.raise_for_status().text], "format": "JSONL", "task": task}
    outcome = _awaited(client, call(client, "POST", f"/v1{project}/upload", json=order)["task_id"])
    if outcome["result"] != {"error": []}:
        raise RuntimeError(f"doccano's import failed: {outcome}")
    return project


def export_file(client: httpx.Client, project: str) -> bytes:
    """A zip."""
    task = call(client, "POST", f"/v1{project}/download", json={"format": "JSONL", "exportApproved": False})["task_id"]
    _awaited(client, task)
    return client.get(f"/v1{project}/download", params={"taskId": task}).raise_for_status().content


def _awaited(client: httpx.Client, task: str) -> Any:
    return wait_for(lambda: (status := call(client, "GET", f"/v1/tasks/status/{task}"))["ready"] and status, 300)


def call(client: httpx.Client, method: str, path: str, **options: Any) -> Any:
    return client.request(method, path, **options).raise_for_status().json()


@contextmanager
def serving(home: Path) -> Iterator[httpx.Client]:
    """Yields a client that is signed in."""
    venv, address = installed("doccano", VERSION, *PINS), f"127.0.0.1:{free_port()}"
    doccano, backend = venv / "bin" / "doccano", next(venv.glob("lib/*/site-packages/backend"))
    # Only these, so that no database or broker of ours is inherited.
    environment = {
        "PATH": os.defpath,
        "DOCCANO_HOME": str(home),
        "DATABASE_URL": f"sqlite:///{home / 'db.sqlite3'}",
        "MEDIA_ROOT": str(home / "media"),
        "DJANGO_SETTINGS_MODULE": "config.settings.production",
        "SECRET_KEY": token_hex(),
        "STANDALONE": "True",
    }
    with ExitStack() as stack:
        log = stack.enter_context((home / "doccano.log").open("w"))

        def start(*command: str | Path) -> subprocess.Popen[bytes]:
            process = subprocess.Popen(command, env=environment, cwd=backend, stdout=log, stderr=log)
            stack.callback(_stop, process)
            return process

        def sign_in() -> bool:
            if server.poll() is not None:
                raise RuntimeError(f"doccano stopped:\n{Path(log.name).read_text()}")
            with suppress(httpx.ConnectError):
                return bool(call(client, "POST", "/v1/auth/login/", json={"username": "ada", "password": PASSWORD}))
            return False

        for arguments in (["init"], ["createuser", "--username", "ada", "--password", PASSWORD]):
            if start(doccano, *arguments).wait():
                raise RuntimeError(f"doccano {arguments[0]} failed:\n{Path(log.name).read_text()}")
        start(doccano, "task", "--concurrency", "1")
        # `doccano webserver` would listen on every interface.
        server = start(venv / "bin" / "gunicorn", "--bind", address, "--workers", "2", "config.wsgi")
        client = stack.enter_context(httpx.Client(base_url=f"http://{address}", timeout=60, trust_env=False))
        wait_for(sign_in)
        client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
        yield client


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()  # gunicorn and Celery stop their own workers
    process.wait(60)
