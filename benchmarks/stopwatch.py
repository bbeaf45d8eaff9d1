"""What both halves of the editor benchmark time with, so that they time alike."""

import re
from itertools import islice
from statistics import median

from playwright.sync_api import ViewportSize

from extraction.document import Document, Span

WARM_UPS, SLOW_RUNS = 2, 5
VIEWPORT = ViewportSize(width=1360, height=820)

STOPWATCH = """
window.frameAfter = (condition) => new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`Still not so: ${condition}`)), 30000);
    new MutationObserver((_, observer) => {
        if (!condition()) return;
        observer.disconnect();
        requestAnimationFrame(() => resolve(performance.now()));
    }).observe(document, { subtree: true, childList: true, characterData: true });
});
window.stopwatch = (type, condition) => {
    window.elapsed = new Promise((resolve) => addEventListener(type, ({ timeStamp }) => {
        resolve(frameAfter(condition).then((now) => now - timeStamp));
    }, { once: true, capture: true }));
};
"""


def unmarked_words(document: Document, count: int) -> list[tuple[int, int]]:
    words = (Span(*word.span(), "") for word in re.finditer(r"\w{3,}", document.text))
    unmarked = (word for word in words if not any(map(word.overlaps, document.spans)))
    return [(word.start, word.end) for word in islice(unmarked, count)]


def medians(saves: list[float], turns: list[float], loads: list[float], drags: list[float]) -> dict[str, float]:
    return {
        "save_ms": median(saves[WARM_UPS:]),
        "next_ms": median(turns[WARM_UPS:]),
        "cold_ms": median(loads[1:]),
        "long_ms": median(drags[WARM_UPS:]),
    }
