"""The job that tries every kind of tagger on a project's labels."""

from annotate.actions import learning
from annotate.jobs import encoding
from annotate.jobs.steps import Steps, counted, part_of
from annotate.models import Job
from annotate.queries.learning import some_teaching, to_learn
from annotate.queries.recipes import recipe_of, with_raw_text
from extraction.errors import InputError
from extraction.scoring import comparing
from extraction.scoring.held_out import FEWEST_DOCUMENTS
from extraction.tagging import reading
from extraction.tagging.methods import DEFAULT, METHODS

COMPARED = 300_000  # characters


def compare(job: Job) -> Steps:
    project = job.project
    documents = to_learn(some_teaching(project, COMPARED))
    if sum(own.state == "done" for own in documents) < FEWEST_DOCUMENTS or not any(own.spans for own in documents):
        return f"A comparison needs spans, and {FEWEST_DOCUMENTS} done documents."
    recipes = {method: with_raw_text(project, recipe_of(project, method=method)) for method in METHODS}
    if encoders := recipes[DEFAULT].encoders:
        yield from part_of(encoding.read(job, encoders, reading.to_learn(documents)), 0, 0.2)
    if not (results := (yield from part_of(comparing.compare(recipes, documents), 0.2 * bool(encoders), 1))):
        raise InputError(f"A comparison needs {FEWEST_DOCUMENTS} done documents with different texts.")
    learning.store_comparison(project, [own._asdict() for own in results], len(documents))
    return f"Compared {len(results)} methods on {counted(len(documents), 'document')}."
