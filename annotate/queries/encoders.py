"""Which pretrained models a project is to use, and whether it does."""

from typing import NamedTuple

from annotate.models import Job, Project
from extraction.errors import InputError
from extraction.tagging.methods import METHODS, encoders_for
from extraction.text import pretrained


class Features(NamedTuple):
    state: str  # encoder, words (by choice), downloading, reading or unavailable
    name: str
    has_general: bool
    job: Job | None = None
    problem: str = ""


def encoder_name(project: Project, method: str = "") -> str:
    is_wanted = project.uses_encoder and METHODS[method or project.tagger].takes_encoders
    return pretrained.default_encoder(project.language) if is_wanted else "none"


def wanted_encoders(project: Project, method: str = "") -> tuple[str, ...]:
    return encoders_for(method or project.tagger, pretrained.models_of(encoder_name(project, method)))


def ready_encoders(project: Project, method: str = "") -> tuple[str, ...]:
    wanted = wanted_encoders(project, method)
    return wanted if pretrained.are_fetched(wanted) else ()


def features(project: Project) -> Features:
    """What the Models tab says of them."""
    name = encoder_name(project)
    try:
        wanted = wanted_encoders(project)
    except InputError as error:  # its folder has gone
        return Features("unavailable", name, False, problem=str(error))
    found = Features("encoder" if wanted else "words", name, any(own.endswith(pretrained.AS_TAGGER) for own in wanted))
    if not pretrained.are_fetched(wanted):
        job = project.jobs.filter(kind="download").order_by("pk").last()
        if job and job.is_finished:
            problem = "The encoder is no longer on this machine." if job.state == Job.State.DONE else job.message
            return found._replace(state="unavailable", problem=problem)
        return found._replace(state="downloading", job=job)
    if wanted and project.versions.values_list("encoders", flat=True).last() == []:
        return found._replace(state="reading", job=project.jobs.unfinished().filter(kind="encode").first())
    return found
