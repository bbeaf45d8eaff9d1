import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import httpx

from benchmarks.server import serving


def test_a_wheel_serves_outside_the_checkout(tmp_path):
    checkout, environment = Path(__file__).parents[2], tmp_path / "environment"
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=checkout, check=True
    )
    venv.create(environment)
    python = environment / "bin" / "python"
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, "install", "-q", "--no-deps", *tmp_path.glob("*.whl")],
        check=True,
    )
    # It borrows this environment's libraries. The path file that leads to the checkout is not read that way.
    (next(environment.glob("lib/*/site-packages")) / "libraries.pth").write_text(sysconfig.get_path("purelib"))

    command = [str(python.with_name("ieweb"))]
    with serving(tmp_path, "--demo", command=command, settings={"PYTHONPATH": ""}, needs_workers=False) as server:
        for url in (server.setup_link(), f"{server.url}/static/js/editor/main.js", f"{server.url}/api/schema/"):
            assert httpx.get(url, trust_env=False).status_code == 200
        assert len(server.run("export", "demo").splitlines()) == 300
        assert str(environment) in server.run("shell", "-v0", "-c", "import annotate; print(annotate.__file__)")
