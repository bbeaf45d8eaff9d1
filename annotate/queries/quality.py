"""What cross-validation says of a project's models."""

from typing import Any, NamedTuple

from annotate.models import Label, ModelVersion, Project
from extraction.scoring.spans import Score

WORTH_DOUBLING = 0.02  # F1
# The widest interval with which a rise, and a lack of one, can be believed.
WIDEST_IF_RISING, WIDEST_IF_LEVEL = 0.16, 0.08


class Estimate(NamedTuple):
    score: Score
    least: float  # the ends of F1's 95% interval
    most: float

    @classmethod
    def of(cls, stored: list[Any]) -> "Estimate":
        return cls(Score(*stored[:3]), *stored[3:])


class Quality(NamedTuple):
    version: ModelVersion
    documents: int
    words: int
    is_fair: bool
    held_out: int
    overall: Estimate
    by_label: dict[Label, Estimate]
    curve: list[tuple[int, Estimate]]  # by the number of done documents learned from
    reliability: list[tuple[int, float, float]]  # suggestions, the share that was promised right, and that was
    confusion: dict[tuple[Label | None, Label | None], int]  # people's label and the model's

    @property
    def calibration_error(self) -> float:
        total = sum(count for count, _, _ in self.reliability)
        return sum(count * abs(promised - right) for count, promised, right in self.reliability) / max(total, 1)

    @property
    def last_gain(self) -> float:
        """From the last doubling of the training documents."""
        return self.curve[-1][1].score.f1 - self.curve[-2][1].score.f1 if len(self.curve) > 1 else 0

    @property
    def outlook(self) -> str:
        """unclear, rising or level."""
        outlook, widest = (
            ("rising", WIDEST_IF_RISING) if self.last_gain >= WORTH_DOUBLING else ("level", WIDEST_IF_LEVEL)
        )
        return outlook if self.overall.most - self.overall.least <= widest and len(self.curve) > 2 else "unclear"


def current_report(project: Project) -> ModelVersion | None:
    """The version whose scores speak for the one that serves: itself if it is pinned, else the last that was scored."""
    serving = project.versions.serving()
    if not serving:
        return None
    scored = project.versions.filter(pk=serving.pk).first() if serving.is_pinned else project.versions.scored().last()
    return scored if scored and scored.report and scored.setup == serving.setup else None


def quality_of(version: ModelVersion | None, labels: list[Label]) -> Quality | None:
    if not version or not (report := version.report):
        return None
    known: dict[str, Label | None] = {"": None} | {str(label.pk): label for label in labels}
    return Quality(
        version,
        report["documents"],
        report["words"],
        report["is_fair"],
        report["held_out"],
        Estimate.of(report["overall"]),
        {label: Estimate.of(report["labels"][str(label.pk)]) for label in labels if str(label.pk) in report["labels"]},
        [(size, Estimate.of(rest)) for size, *rest in report["curve"]],
        [(count, promised / count, right / count) for count, promised, right in report["reliability"]],
        {
            (known[gold], known[given]): count
            for gold, given, count in report["confusion"]
            if {gold, given} <= known.keys()
        },
    )


def quality(project: Project) -> Quality | None:
    return quality_of(current_report(project), list(project.labels.all()))


def versions(project: Project) -> list[tuple[ModelVersion, Quality | None]]:
    """The refits that are kept, the latest first."""
    labels = list(project.labels.all())
    return [(version, quality_of(version, labels)) for version in project.versions.refits().reverse()]
