"""The jobs that train a project's models."""

from collections.abc import Generator
from dataclasses import replace
from itertools import accumulate

from annotate.actions import jobs, learning, runs
from annotate.actions.writing import locked
from annotate.jobs import classifying, downloading, encoding, growing, rules
from annotate.jobs.steps import Steps, counted, part_of
from annotate.jobs.suggesting import suggest_at_once, usable
from annotate.models import Job, ModelVersion, Project
from annotate.queries.documents import in_chunks
from annotate.queries.learning import Lesson, lesson, teaching, to_learn
from annotate.queries.recipes import recipe_like, recipe_of, with_raw_text
from extraction.document import Document
from extraction.errors import NotEnoughLabels
from extraction.scoring.report import assess
from extraction.tagging import reading
from extraction.tagging.model import LESSON_CHARACTERS, Model, Recipe
from extraction.text import vectors

UNREAD_IN_UPDATE, UNREAD_IN_REFIT = 4_000, 60_000  # characters that each may wait for the encoders to read


def retrain(job: Job) -> Steps:
    """From the last refit, on what has changed since and a replay. Its cost does not grow with the corpus."""
    project = job.project
    with locked(project):
        jobs.request_rereading(project)
    try:
        message = _catch_up(project)
        yield from suggest_at_once(project)
        return message
    except NotEnoughLabels as reason:
        return str(reason)
    finally:  # the refit also asks for an encoder that has gone missing
        with locked(project):
            jobs.request(project, "refit")
            jobs.request(project, "choose")


def refit(job: Job) -> Steps:
    """From scratch on every sheet, then the scores. If there is much to read first, word features serve meanwhile."""
    project = job.project
    downloading.ask_if_missing(project)
    documents, recipe = (yield from _sheets(project)), recipe_of(project)
    rules.score_rules(project)
    yield from classifying.learn_labels(project)
    if sum(reading.unread_in(recipe.encoders, documents)) > UNREAD_IN_REFIT:
        with locked(project):
            jobs.request(project, "encode")
        if (latest := project.versions.last()) and latest.setup == _setup(recipe):
            return "Waiting for the encoder to read the labelled documents."
        recipe = recipe_of(project, with_encoders=False)
    yield from part_of(vectors.read(recipe.encoders, reading.to_learn(documents) if recipe.encoders else []), 0, 0.1)
    return (yield from _refit(project, recipe, documents))


def encode(job: Job) -> Steps:
    """Reads what a refit cannot wait for. That takes minutes, so it gives way to other work."""
    project = job.project
    documents, recipe = (yield from _sheets(project)), recipe_of(project)
    yield from encoding.read(job, recipe.encoders, reading.to_learn(documents))
    if sum(reading.unread_in(recipe.encoders, documents)) > UNREAD_IN_REFIT:  # the cache cannot hold them all
        documents = yield from _sheets(project)
        return (yield from _refit(project, recipe_of(project), documents))
    jobs.request_now(project, "refit")
    return f"Read {counted(len(documents), 'document')}."


def _sheets(project: Project) -> Generator[float, None, list[Document]]:
    """As of `project.revision`, at least."""
    project.refresh_from_db()
    documents: list[Document] = []
    for sheet_ids in in_chunks(teaching(project)):
        documents += to_learn(sheet_ids)
        yield 0
    return documents


def _refit(project: Project, recipe: Recipe, documents: list[Document]) -> Steps:
    revision, recipe = project.revision, (yield from growing.hinted(project, with_raw_text(project, recipe)))
    model, version = recipe.trained_on(documents), _version(project, recipe, revision, is_hinted=bool(recipe.hints))
    version.number, version.documents = learning.next_number(project), sum(own.state == "done" for own in documents)
    if model.scheme.labels:
        _catch_up(project, refitted=(version, model))
    else:
        learning.forget_models(project, revision)
    with locked(project):
        for kind in "suggest", "choose", "sweep":
            jobs.request(project, kind)
        if version.number == 1:
            runs.resume(project)
    if not model.scheme.labels:
        return str(NotEnoughLabels())
    chosen = set(project.picks.filter(is_chosen=True, is_drawn=True).values_list("document__public_id", flat=True))
    assessment = yield from part_of(assess(recipe, documents, lambda document: document.id not in chosen), 0.2, 1)
    learning.store_assessment(version, *assessment)
    return f"Trained on {counted(len(documents), 'document')}."


def _catch_up(project: Project, refitted: tuple[ModelVersion, Model] | None = None) -> str:
    """Publish a model that knows the current revision. If the other worker publishes first, start again."""
    while True:
        latest = project.versions.defer("report").last()
        project.refresh_from_db()
        if refitted:
            published = [refitted]
            if refitted[0].revision < project.revision:  # it never serves without the edits that were made meanwhile
                published.append(_updated(project, *refitted, lesson(project, refitted[0].revision)))
            if learning.publish(published, replacing=latest):
                return ""
        elif latest and latest.revision >= project.revision and usable(project, latest):
            return "Nothing was new."
        else:
            version, model, taught = _start(project, latest)
            updated = _updated(project, version, model, taught)
            if not updated[1].scheme.labels:
                raise NotEnoughLabels
            if learning.publish([updated], replacing=latest):
                return f"Learned from {counted(len(taught.new) + len(taught.replayed), 'document')}."


def _start(project: Project, latest: ModelVersion | None) -> tuple[ModelVersion, Model, Lesson]:
    """The last refit if one lesson holds all that has changed since: it has never learned what was undone after it."""
    for version in project.versions.refits().defer("report").last(), latest:
        if version and latest and version.setup == latest.setup and (model := usable(project, version)):
            taught = lesson(project, since=version.revision)
            if taught.has_all_new or version == latest:
                return version, model, taught
    taught, recipe = lesson(project, since=0), recipe_of(project)
    if sum(reading.unread_in(recipe.encoders, taught.new)) > UNREAD_IN_UPDATE:
        recipe = recipe_of(project, with_encoders=False)
    return _version(project, recipe, 0), recipe.trained_on([]), taught


def _updated(project: Project, start: ModelVersion, model: Model, taught: Lesson) -> tuple[ModelVersion, Model]:
    """What the encoders have not read yet, beyond a little, waits for the next refit."""
    recipe = recipe_like(project, start.tagger, tuple(start.encoders), start.kinds)
    documents = [*taught.new, *taught.replayed]
    unread = reading.unread_in(recipe.encoders, documents)
    is_taken = [not own or total <= UNREAD_IN_UPDATE for own, total in zip(unread, accumulate(unread), strict=True)]
    is_small = (
        taught.has_all_new and taught.has_all_old and sum(len(own.text) for own in documents) <= LESSON_CHARACTERS
    )
    new, replayed = (
        [own for own, is_in in zip(part, flags, strict=False) if is_in]
        for part, flags in ((taught.new, is_taken), (taught.replayed, is_taken[len(taught.new) :]))
    )
    if ((is_small and all(is_taken)) or not model.has_learned) and not start.is_hinted:
        model = recipe.trained_on([*new, *replayed])
    else:
        if project.terms_revision > start.revision:
            model = replace(model, terms=recipe.terms).with_tables(recipe.tables)
        model = model.updated(new, replayed)
    return _version(project, recipe, project.revision, is_hinted=start.is_hinted), model


def _version(project: Project, recipe: Recipe, revision: int, *, is_hinted: bool = False) -> ModelVersion:
    tagger, encoders, kinds = _setup(recipe)
    return ModelVersion(
        project=project, tagger=tagger, encoders=encoders, kinds=kinds, revision=revision, is_hinted=is_hinted
    )


def _setup(recipe: Recipe) -> tuple[str, list[str], dict[str, str]]:
    return recipe.tagger, list(recipe.encoders), dict(recipe.kinds)
