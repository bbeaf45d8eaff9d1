"""A file in and out again, over HTTP, against doccano. It also checks that each reads what the other writes."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import httpx

from benchmarks import doccano
from benchmarks.corpus import shuffled_documents
from benchmarks.server import serving, wait_for
from extraction.document import Document, Relation, Span
from extraction.formats import writing
from extraction.formats.intake import read_all
from extraction.formats.losses import Writing

SPANS_EACH = 10

Value = TypeVar("Value")
Times = dict[str, list[float]]


def run(data: Path, quick: bool) -> dict[str, float]:
    found = (own for own in shuffled_documents(data, 20_000, 180) if len(own.spans) >= SPANS_EACH)
    documents = list(islice(found, 2_000 if quick else 10_000))
    documents = [replace(own, spans=own.spans[:SPANS_EACH]) for own in documents]
    runs = 1 if quick else 3
    with TemporaryDirectory() as ours, TemporaryDirectory() as theirs:
        times = _ours(Path(ours), documents, runs) | _theirs(Path(theirs), documents, runs)
    seconds = {f"{name}_s": median(own[1:]) for name, own in times.items()}
    return {f"{way}_ratio": seconds[f"doccano_{way}_s"] / seconds[f"{way}_s"] for way in ("import", "export")} | seconds


def _timed(times: Times, name: str, work: Callable[..., Value], *arguments: Any) -> Value:
    start = time.perf_counter()
    result = work(*arguments)
    times.setdefault(name, []).append(time.perf_counter() - start)
    return result


def _ours(folder: Path, documents: Sequence[Document], runs: int) -> Times:
    """The first turn warms up, on a few documents."""
    times: Times = {}
    with serving(folder) as server:
        headers = {"Authorization": f"Token {server.run('token', 'ada').strip()}"}
        with httpx.Client(base_url=f"{server.url}/api/projects/", headers=headers, timeout=300, trust_env=False) as api:

            def import_file(project: str, content: bytes) -> None:
                job = api.post(f"{project}/imports/", files={"files": ("documents.jsonl", content)}).json()
                wait_for(lambda: api.get(f"{project}/jobs/{job['id']}/").json()["finished_at"], 300)

            def is_idle(project: str) -> bool:
                return all(job["finished_at"] for job in api.get(f"{project}/jobs/").json()["results"])

            for own in [documents[:100], *[documents] * runs]:
                project = api.post("", json={"name": "Benchmark"}).json()["slug"]
                _timed(times, "import", import_file, project, doccano.as_triples(own))
                wait_for(lambda project=project: is_idle(project), 600)  # type: ignore[misc]
                for name, format in ("export", "doccano"), ("native_export", "jsonl"):
                    _check(
                        folder / "out.jsonl",
                        _timed(times, name, api.get, f"{project}/export/?to={format}").content,
                        own,
                    )
    return times


def _theirs(folder: Path, documents: Sequence[Document], runs: int) -> Times:
    times: Times = {}
    with doccano.serving(folder) as client:
        for own in [documents[:100], *[documents] * runs]:
            project, content = doccano.new_project(client), doccano.as_triples(own)
            _timed(times, "doccano_import", doccano.import_file, client, content, project)
            _check(folder / "out.zip", _timed(times, "doccano_export", doccano.export_file, client, project), own)
        _check_that_it_reads_ours(folder, client, documents[:50])
    return times


def _check_that_it_reads_ours(folder: Path, client: httpx.Client, documents: Sequence[Document]) -> None:
    emoji = Document("🚲 Velora is in Tarnby.", spans=(Span(2, 8, "ORG"), Span(15, 21, "LOC")), state="done")
    for has_relations, task in (False, "SequenceLabeling"), (True, "RelationExtraction"):
        relations = (Relation("near", {"head": (0,), "tail": (1,)}),) if has_relations else ()
        own = [replace(document, relations=relations) for document in (emoji, *documents)]
        project = doccano.new_project(client, use_relation=has_relations)
        doccano.import_file(client, b"".join(writing.write(own, "doccano", Writing(has_relations))), project, task)
        _check(folder / "out.zip", doccano.export_file(client, project), own)


def _check(path: Path, content: bytes, wanted: Sequence[Document]) -> None:
    def marks(documents: Sequence[Document]) -> list[Any]:
        return sorted((own.text, sorted(span.place for span in own.spans), len(own.relations)) for own in documents)

    path.write_bytes(content)
    found, problems = read_all([path])
    if problems or marks(found) != marks(wanted):
        raise RuntimeError(f"What came out is not what went in: {problems[:3]}")
