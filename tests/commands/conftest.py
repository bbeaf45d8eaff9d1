import os
import subprocess
import sys

import pytest

from extraction.formats.labelled import native_writer
from extraction.formats.losses import Writing


@pytest.fixture
def ieweb(tmp_path):
    """Runs the command in an empty folder, and checks how it exits."""

    def run(*arguments, exits=0, stdin=""):
        environment = os.environ | {"IEWEB_HOME": str(tmp_path / "home")}
        command = [sys.executable, "-m", "ieweb", *map(str, arguments)]
        result = subprocess.run(
            command, cwd=tmp_path, env=environment, input=stdin, capture_output=True, encoding="utf-8"
        )
        assert result.returncode == exits, result.stderr
        assert "Traceback" not in result.stderr
        return result

    return run


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        text = content if isinstance(content, str) else "".join(native_writer.write(content, Writing()))
        (tmp_path / name).write_text(text, encoding="utf-8")
        return name

    return save
