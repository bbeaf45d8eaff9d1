import subprocess
import sys
from pathlib import Path

from platformdirs import user_cache_path


def installed(name: str, version: str, *pins: str) -> Path:
    """A peer's environment. Each has its own, since their libraries are not ours."""
    venv = user_cache_path("ieweb") / f"{name}-{version}"
    if not (finished := venv / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", venv], check=True)
        subprocess.run([venv / "bin" / "pip", "install", "--quiet", f"{name}=={version}", *pins], check=True)
        finished.touch()
    return venv
