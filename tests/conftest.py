import os

import pytest
from hypothesis import HealthCheck, settings

from annotate.demo import demo_documents
from extraction.text import pretrained, vector_cache

settings.register_profile(
    "quick", max_examples=40, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def demo():
    """The demo's 300 model-labelled documents."""
    return demo_documents()


@pytest.fixture(scope="session")
def require():
    def require(path, name):
        if not path:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
        return path

    return require


@pytest.fixture
def own_store(tmp_path_factory, monkeypatch):
    """An empty folder for pretrained models, and an empty cache of their vectors."""
    monkeypatch.setenv("IEWEB_MODELS", str(tmp_path_factory.mktemp("models")))
    pretrained.encoder_called.cache_clear()
    vector_cache.locate("", 50)
