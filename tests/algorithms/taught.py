from dataclasses import replace

from extraction.tagging.gazetteer import Gazetteer
from extraction.tagging.model import Recipe


def train(documents, kind="crf", encoders=()):
    """The tagger alone, so that no name is found by memory."""
    return replace(Recipe(kind, encoders).trained_on(documents), names=Gazetteer.empty())


def update(model, documents):
    return replace(model.updated(documents), names=Gazetteer.empty())


def tag(model, texts):
    return model.tag_all(texts)
