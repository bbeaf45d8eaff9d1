"""What a person does in the browser, for benchmarks and tests."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page, sync_playwright

PASSWORD = "tarnby-harbour-1907"

_EDGES = """([start, end]) => {
    const walker = document.createTreeWalker(document.getElementById("text"), NodeFilter.SHOW_TEXT);
    const boxOf = (offset) => {
        walker.currentNode = walker.root;
        for (let characters; walker.nextNode(); offset -= characters.length) {
            characters = Array.from(walker.currentNode.data);
            if (offset >= characters.length) continue;
            const range = new Range();
            range.setStart(walker.currentNode, characters.slice(0, offset).join("").length);
            range.setEnd(walker.currentNode, characters.slice(0, offset + 1).join("").length);
            return range.getBoundingClientRect();
        }
    };
    if (boxOf(start).top < 150 || boxOf(end - 1).bottom > innerHeight - 100) {
        scrollBy(0, boxOf(start).top - innerHeight / 2);
    }
    const [first, last] = [boxOf(start), boxOf(end - 1)];
    return [[first.left + 1, first.top + first.height / 2], [last.right - 1, last.top + last.height / 2]];
}"""


def find_chromium() -> str | None:
    return shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=["--disable-quic"])


def create_first_account(page: Page, link: str, username: str = "ada") -> None:
    page.goto(link)
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    page.get_by_role("heading", name="Projects", exact=True).wait_for()


def drag_over(page: Page, start: int, end: int) -> None:
    """Drag the mouse over these code points of the open document."""
    page.wait_for_selector("#editor[data-revision]")
    drag(page, *edges_of(page, start, end))


def edges_of(page: Page, start: int, end: int) -> list[list[float]]:
    """Where a drag over these code points begins and ends, left to right, once they are in view."""
    return page.evaluate(_EDGES, [start, end])


def drag(page: Page, first: list[float], last: list[float]) -> None:
    page.mouse.move(first[0], first[1])
    page.mouse.down()
    page.mouse.move(last[0], last[1], steps=2)
    page.mouse.up()
