"""The geometry of the charts. Templates draw them, as SVG."""

from collections.abc import Sequence
from math import log, sqrt
from typing import Any, NamedTuple

from django.template.defaultfilters import pluralize

from annotate.models import Label, Tally
from annotate.models.reading import PLANS
from annotate.queries.quality import Quality
from annotate.views.filters import roughly

LEFT, RIGHT, TOP, BOTTOM = 44, 384, 12, 192  # in a box of 400 by 236
MOST_CONFUSED = 12  # labels


class Point(NamedTuple):
    x: float
    y: float
    title: str
    radius: float = 3.5


class Chart(NamedTuple):
    points: list[Point]
    band: list[Point]  # the outline of the doubt around them
    across: list[Point]  # ticks
    up: list[Point]


def _x(share: float) -> float:
    return round(LEFT + share * (RIGHT - LEFT), 1)


def _y(share: float) -> float:
    return round(BOTTOM - share * (BOTTOM - TOP), 1)


def _percents(lowest: int, step: int) -> list[Point]:
    return [Point(LEFT, _y((own - lowest) / (100 - lowest)), f"{own}%") for own in range(100, lowest - 1, -step)]


def learning_curve(quality: Quality) -> Chart | None:
    """Each doubling of the documents is an equal step."""
    if len(curve := quality.curve) < 2:
        return None
    lowest = min(int(5 * min(own.least for _, own in curve)), 4) * 20

    def point(size: int, f1: float) -> Point:
        across = log(size / curve[0][0]) / (log(curve[-1][0] / curve[0][0]) or 1)
        return Point(
            _x(0.04 + 0.92 * across),
            _y((100 * f1 - lowest) / (100 - lowest)),
            f"{f1:.0%} after {size:,} document{pluralize(size)}",
        )

    points = [point(size, own.score.f1) for size, own in curve]
    band = [*(point(size, own.most) for size, own in curve), *(point(size, own.least) for size, own in curve[::-1])]
    ticks = [Point(own.x, BOTTOM, f"{size:,}") for own, (size, _) in zip(points, curve, strict=True)]
    return Chart(points, band, ticks, _percents(lowest, 20 if lowest < 60 else 10))


def rounds(tallies: Sequence[Tally]) -> Chart | None:
    """The known facts, with a band for the likely ones above them."""
    if len(tallies) < 2:
        return None
    width, step = tallies[-1].verdicts, max(-(-max(own.true + own.likely for own in tallies) // 20) * 5, 1)

    def point(tally: Tally, count: int) -> Point:
        title = f"{tally.true:,} known and {tally.likely:,} likely at verdict {tally.verdicts:,}"
        return Point(_x(tally.verdicts / width), _y(count / step / 4), title, 3.5 if len(tallies) < 30 else 0)

    points = [point(own, own.true) for own in tallies]
    across = [Point(_x(own / width), BOTTOM, f"{own:,}") for own in sorted({0, width // 2, width})]
    up = [Point(LEFT, _y(own / 4), f"{own * step:,}") for own in range(5)]
    return Chart(points, [*points, *(point(own, own.true + own.likely) for own in tallies[::-1])], across, up)


def facts_over_time(rounds: Sequence[Sequence[Any]]) -> Chart | None:
    """From a Run's rounds."""
    if len(rounds) < 2:
        return None
    width, step = max(rounds[-1][0], 1), max(-(-max(own[2] for own in rounds) // 20) * 5, 1)
    points = [
        Point(
            _x(seconds / width),
            _y(facts / step / 4),
            f"{facts:,} facts in {documents:,} documents, then {PLANS[plan]}",
            2.5,
        )
        for seconds, documents, facts, plan in rounds
    ]
    across = [Point(_x(own), BOTTOM, roughly(own * width)) for own in (0, 0.5, 1)]
    return Chart(points, [], across, [Point(LEFT, _y(own / 4), f"{own * step:,}") for own in range(5)])


def reliability(quality: Quality) -> Chart:
    """A dot's area is its number of suggestions."""
    most = max((count for count, _, _ in quality.reliability), default=1)
    points = [
        Point(
            _x(promised),
            _y(right),
            f"{count:,} said {promised:.0%}, and {right:.0%} were right",
            round(2.5 + 6 * sqrt(count / most), 1),
        )
        for count, promised, right in quality.reliability
    ]
    ticks = [Point(_x(own / 100), BOTTOM, f"{own}%") for own in range(0, 101, 20)]
    return Chart(points, [Point(LEFT, BOTTOM, ""), Point(RIGHT, TOP, "")], ticks, _percents(0, 20))


def confusion(quality: Quality) -> list[tuple[Label | None, list[tuple[int, str]]]]:
    """A row for each of the commonest labels and for none: each count, with a class that shades it."""
    commonest = sorted(quality.by_label, key=lambda label: -quality.by_label[label].score.gold)[:MOST_CONFUSED]
    labels = [*(label for label in quality.by_label if label in commonest), None]
    worst = max((count for (gold, given), count in quality.confusion.items() if gold != given), default=1)

    def cell(gold: Label | None, given: Label | None) -> tuple[int, str]:
        count = quality.confusion.get((gold, given), 0)
        return count, "nil" if not count else "right" if gold == given else f"wrong-{-(-3 * count // worst)}"

    return [(gold, [cell(gold, given) for given in labels]) for gold in labels]
