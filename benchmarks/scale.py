"""Pages, sweeps and memory as a project grows, and what a second worker adds."""

import re
import resource
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import psutil

from benchmarks import pages, students, varied
from benchmarks.reuters import articles
from benchmarks.server import Server, environment_for, joined, serving
from benchmarks.services import services
from extraction.batches import in_batches

SMALL, SIZES = 10_000, {"sqlite": 200_000, "postgresql": 1_000_000}
API = "/api/projects/large"
ENCODED = 280_000  # characters


def run(data: Path, quick: bool) -> dict[str, float]:
    """Only the largest project has the encoder. The quick form has SQLite alone, with three times the documents."""
    figures, growths, sizes = dict[str, float](), list[float](), {"sqlite": 3 * SMALL} if quick else SIZES
    for database, size in sizes.items():
        slowest = []
        for count in SMALL, size:
            with ExitStack() as stack:
                settings = stack.enter_context(services()) if database == "postgresql" else {}
                own = project(
                    data, count, settings | {"IEWEB_ENCODER": "english" if count == SIZES["postgresql"] else "none"}
                )
            figures |= {f"{database}_{count}_{name}": value for name, value in own.items()}
            slowest.append(own["slowest_page_ms"])
        growths.append(slowest[1] / slowest[0])
    headline = {"page_growth": max(growths), "sweep_words_per_s": own["sweep_words_per_s"], "peak_mb": own["peak_mb"]}
    return headline | ({} if quick else two_workers(data) | students.losses(data, quick)) | figures


def project(data: Path, count: int, settings: Mapping[str, str]) -> dict[str, float]:
    with TemporaryDirectory() as name:
        words, start = varied.write(data, corpus := (folder := Path(name)) / "corpus.jsonl", count), time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "ieweb", "import", "large", corpus],
            env=environment_for(folder, settings),
            check=True,
        )
        figures = {"import_s": time.perf_counter() - start}
        with serving(folder, settings=settings) as server:
            return figures | _used(server, words)


def _used(server: Server, words: int) -> dict[str, float]:
    client = pages.signed_in(server)
    seconds = _until_idle(client)
    roles = [{"name": "org", "labels": ["ORG"]}, {"name": "place", "labels": ["LOC"]}]
    client.post(f"{API}/relation-types/", json={"name": "r", "roles": roles}).raise_for_status()
    seeds: dict[str, Any] = {"q": "<ORG> (of|in) <LOC>", "reach": 5_000}
    values = [own["values"] for own in client.get(f"{API}/search/", params=seeds).json()["bindings"][:10]]
    client.post(f"{API}/search/seeds/", json=seeds | {"values": values, "relation": "r"}).raise_for_status()
    for job in _jobs(client):  # the search that began before there were seeds
        if (job["kind"], job["state"]) == ("bootstrap", "running") and sum(
            own["kind"] == "bootstrap" for own in _jobs(client)
        ) > 1:
            client.delete(f"{API}/jobs/{job['id']}/")
    seconds |= {kind: own for kind, own in _until_idle(client).items() if kind == "bootstrap"}
    times = pages.times(client, "large")
    client.post(f"{API}/model/retrain/").raise_for_status()
    time.sleep(5)
    client.put(f"{API}/model/pin/", json={"version": None}).raise_for_status()  # so that the sweep takes no rest
    return {
        "slowest_page_ms": max(times.values()),
        "sweep_words_per_s": words / seconds["skim" if server.environment["IEWEB_ENCODER"] != "none" else "sweep"],
        "sweep_s": seconds["sweep"],
        "index_s": seconds["index"],
        "facts_s": seconds["bootstrap"],
        "save_while_sweeping_p95_ms": _saving(client),
        "peak_mb": _peak_mb(server),
    } | {f"{name}_ms": value for name, value in times.items()}


def _jobs(client: httpx.Client, api: str = API) -> list[dict[str, Any]]:
    return client.get(f"{api}/jobs/").json()["results"]


def _until_idle(client: httpx.Client, api: str = API) -> dict[str, float]:
    """The seconds of each kind's longest job. It does not wait for the encoder to read the best facts' documents."""
    seconds, taught = dict[str, float](), 0.0
    while True:
        for job in (jobs := _jobs(client, api)):
            assert job["state"] != "failed", job
            seconds[job["kind"]] = max(seconds.get(job["kind"], 0), job["seconds"])
            if (job["kind"], job["state"]) == ("sweep", "running"):  # with an encoder, the first 30% is teaching
                taught = time.monotonic() if job["progress"] <= 0.3 else taught
                seconds["skim"] = time.monotonic() - taught
            if job["kind"] in ("verify", "refine") and job["state"] in ("waiting", "running"):
                client.delete(f"{api}/jobs/{job['id']}/")
        if not any(job["state"] in ("waiting", "running") for job in jobs):
            return seconds
        time.sleep(0.25)


def _saving(client: httpx.Client) -> float:
    while not any(
        (own["kind"], own["state"]) == ("sweep", "running") and own["progress"] > 0.3 for own in _jobs(client)
    ):
        if not any(own["state"] in ("waiting", "running") for own in _jobs(client)):
            break
        time.sleep(0.1)
    times = []
    for number in range(40):
        start = time.perf_counter()
        client.post(f"{API}/documents/n{number}/spans/", json={"start": 0, "end": 1, "label": "ORG"}).raise_for_status()
        times.append(time.perf_counter() - start)
        time.sleep(0.1)
    return pages.p95(times)


def _peak_mb(server: Server) -> float:
    """Of the server's processes, and of the import."""
    statuses = (Path(f"/proc/{own.pid}/status").read_text() for own in psutil.Process(server.process.pid).children())
    peaks = [int(own) for status in statuses for own in re.findall(r"VmHWM:\s*(\d+)", status)]
    return max(*peaks, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss) / 1_000


def two_workers(data: Path) -> dict[str, float]:
    """Each has one thread, and a cache of its own. Every sweep has new articles, and the first warms them up."""
    batches = in_batches((own.text for own in articles(data)), len, ENCODED)
    settings = {"IEWEB_ENCODER": "english", "IEWEB_THREADS": "1"}
    with (
        TemporaryDirectory() as name,
        services() as stack,
        serving(folder := Path(name), settings=settings | stack) as server,
    ):
        client = pages.signed_in(server)
        client.post("/api/projects/", json={"name": "large", "labels": varied.LABELS}).raise_for_status()
        client.patch(f"{API}/", json={"order": "file"}).raise_for_status()

        def speed(share: float = 1) -> float:
            texts = (texts := next(batches))[: int(share * len(texts))]
            client.post(f"{API}/documents/", json=[{"text": own} for own in texts]).raise_for_status()
            start = time.perf_counter()
            _until_idle(client)
            return sum(len(own.split()) for own in texts) / (time.perf_counter() - start)

        speed(0.1)
        alone = speed()
        with joined(server, folder / "other"):
            time.sleep(8)
            speed(0.5)
            together = speed()
    return {"two_worker_ratio": together / alone, "one_worker_words_per_s": alone}
