"""From a verdict to the re-ranked page, with real workers."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from benchmarks.browser import chromium, create_first_account
from benchmarks.fact_tasks import Task
from benchmarks.server import serving
from extraction.formats.labelled import native_writer
from extraction.formats.losses import Writing
from extraction.relations.facts import identity_of

_STOPWATCH = """() => {
    const verdicts = () => document.querySelector("[data-verdicts]").dataset.verdicts;
    const before = verdicts();
    window.elapsed = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
        const stop = () => resolve(performance.now() - timeStamp);
        const look = () => requestAnimationFrame(verdicts() === before ? look : stop);
        look();
    }, { once: true, capture: true }));
}"""


def times(task: Task, verdicts: int) -> tuple[list[float], int]:
    """In milliseconds, with the number of candidates. Searches of the corpus go on meanwhile."""
    with TemporaryDirectory() as name, serving(folder := Path(name)) as server, chromium() as browser:
        with (folder / "corpus.jsonl").open("w", encoding="utf-8") as file:
            file.writelines(native_writer.write(task.documents, Writing()))
        server.run("import", "rounds", folder / "corpus.jsonl")
        create_first_account(page := browser.new_page(), server.setup_link())
        headers = {"Authorization": f"Token {server.run('token', 'ada').strip()}"}
        with httpx.Client(
            base_url=f"{server.url}/api/projects/rounds", headers=headers, trust_env=False, timeout=60
        ) as api:
            roles = [{"name": role.name, "labels": list(role.labels)} for role in task.roles]
            api.post("/relation-types/", json={"name": "r", "roles": roles}).raise_for_status()
            seeds = [{"values": {"head": head, "tail": tail}, "status": "seed"} for head, tail in task.seed_sets[0]]
            api.post("/facts/", json={"relation": "r", "verdicts": seeds}).raise_for_status()
            while not (outlook := api.get("/facts/outlook/", params={"relation": "r"}).json())["has_states"]:
                time.sleep(1)
        page.goto(f"{server.url}/projects/rounds/facts/1/curate/")
        page.wait_for_selector("[data-verdicts]")
        found = []
        for _ in range(verdicts):
            values = page.locator(".fillers [dir]").all_inner_texts()
            page.evaluate(_STOPWATCH)
            page.keyboard.press("y" if identity_of(values) in task.gold else "n")
            found.append(page.evaluate("window.elapsed"))
            time.sleep(0.3)
        return found, outlook["candidates"]
