from dataclasses import replace

from extraction.tagging.model import Recipe
from extraction.tagging.names import Names


def train(documents, kind="crf", encoders=()):
    """The tagger alone, so that no name is found by memory."""
    return replace(Recipe(kind, encoders).trained_on(documents), names=Names.empty())


def update(model, documents):
    return replace(model.updated(documents), names=Names.empty())


def tag(model, texts):
    return model.tag_all(texts)
