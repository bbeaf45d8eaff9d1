"""How a run stands."""

from typing import NamedTuple

from annotate.models import Job, RelationType, Run
from annotate.models.reading import PLANS
from annotate.queries.sheets import state_counts


class Prospect(NamedTuple):
    plan: str
    title: str
    seconds: float | None  # none if the goal is out of its reach
    recall: float
    note: str


class Standing(NamedTuple):
    run: Run
    state: str  # running, waiting, paused, done or failed
    problem: str
    documents: int
    total: int
    facts: int
    seconds_left: float | None
    prospects: list[Prospect]


def standing(type: RelationType) -> Standing | None:
    if not (run := Run.objects.filter(type=type).first()):
        return None
    jobs = type.project.jobs.filter(kind="run", subject=type.pk).order_by("pk")
    job, (_, documents, facts, _) = (
        jobs.unfinished().first() or jobs.last(),
        run.rounds[-1] if run.rounds else (0, 0, 0, ""),
    )
    state = "paused" if run.is_paused or not job or job.state == Job.State.CANCELLED else job.state
    state = Job.State.WAITING if state == Job.State.DONE and not run.rounds else state
    prospects = [Prospect(plan, title, *run.prospects[plan]) for plan, title in PLANS.items() if plan in run.prospects]
    left = next((own.seconds for own in prospects if own.plan == run.plan and state != Job.State.DONE), None)
    problem = job.message if job and state == Job.State.FAILED else ""
    return Standing(run, state, problem, documents, state_counts(type.project)["all"], facts, left, prospects)
