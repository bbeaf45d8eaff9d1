"""The time that a project's pages take to answer."""

import re
import time
from statistics import quantiles

import httpx

from benchmarks.browser import chromium, create_first_account
from benchmarks.server import Server

RUNS = 20
PAGES = [
    *("", "?state=done", "?search=harbour", "?search=absentword", "?meta_key=desk&meta_value=7", "?label=span-1"),
    *(
        "?person=ada",
        "?has_suggestions=on",
        "progress/",
        "history/",
        "agreement/",
        "export/",
        "export/losses/?to=conll",
    ),
    *(
        "search/?q=the+company",
        'search/?q="interest+rates"',
        "search/?q=such+as+<NP>",
        "search/?q=<ORG>+*+(buy|acquire)+<ORG>",
    ),
    *(
        "label/",
        "label/5000/",
        "label/5000/next/",
        "label/5000/sheet/",
        "label/5000/occurrences/?start=0&end=3&label=1",
    ),
    *(
        "facts/1/",
        "facts/1/?page=2&sort=-documents",
        "facts/1/?search=inc",
        "facts/1/seeds/",
        "facts/1/seeds/offers/?first=a",
    ),
    *(f"facts/1/{own}/" for own in ("curate", "patterns", "run", "audit")),
    *("models/", "models/accept/?counts", *(f"models/{own}/" for own in ("mistakes", "versions", "names", "activity"))),
    "settings/",
]


def signed_in(server: Server) -> httpx.Client:
    with chromium() as browser:
        create_first_account(page := browser.new_page(), server.setup_link())
        cookies = {own["name"]: own["value"] for own in page.context.cookies()}
    headers = {"Authorization": f"Token {server.run('token', 'ada').strip()}"}
    return httpx.Client(
        base_url=server.url, cookies=cookies, headers=headers, trust_env=False, timeout=600, follow_redirects=True
    )


def p95(times: list[float]) -> float:
    return 1_000 * quantiles(times, n=20, method="inclusive")[-1]


def times(client: httpx.Client, project: str) -> dict[str, float]:
    """At the 95th percentile, in milliseconds, after one request each."""

    def seconds(url: str) -> float:
        start = time.perf_counter()
        client.get(url).raise_for_status()
        return time.perf_counter() - start

    urls = {re.sub(r"\W+", "_", own).strip("_") or "documents": f"/projects/{project}/{own}" for own in PAGES}
    return {name: p95([seconds(url) for _ in range(RUNS + 1)][1:]) for name, url in (urls | {"home": "/"}).items()}
