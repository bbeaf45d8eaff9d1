"""The job that accepts a project's surest suggestions."""

from uuid import UUID

from annotate.actions.bulk import accept_unseen
from annotate.jobs.steps import Steps, counted
from annotate.models import Change, Job, Rank
from annotate.queries.sure import sure_suggestions
from extraction.document import Span


def accept(job: Job) -> Steps:
    """They are gathered first, as accepting them sets off retraining."""
    project, percent = job.project, job.arguments["percent"]
    found: dict[int, list[Span]] = {}
    for share, chunk in sure_suggestions(project, percent):
        found |= chunk
        yield 0.2 * share
    details = {"author": job.author, "action": Change.ACCEPT_UNSEEN, "undo_rank": Rank.CURATOR}
    change, _ = Change.objects.get_or_create(project=project, edit_id=UUID(job.subject), defaults=details)
    accepted: list[float] = []
    yield from (0.2 + 0.8 * done / len(found) for done in accept_unseen(change, found, accepted))
    errors = len(accepted) - sum(accepted)
    return f"Accepted {counted(len(accepted), 'suggestion')}; about {errors:,.0f} may be wrong. History can undo it."
