import os

import pytest
from hypothesis import HealthCheck, settings

from annotate.demo import demo_documents

settings.register_profile(
    "quick", max_examples=60, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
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
