"""The site: settings, the command line and the processes. Scripts need only `load_model`."""

from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from extraction.tagging.model import Model


def load_model(path: str | PathLike[str]) -> "Model":
    """One that was downloaded from a project, or made by `ieweb train`. It has `tag(text)` and `tag_all(texts)`."""
    from extraction.tagging import model_file
    from extraction.tagging.model import Model

    with open(path, "rb") as file:  # noqa: PTH123
        return model_file.load(file, Model)
