"""PostgreSQL and Redis on loopback, for benchmarks and tests."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.server import free_port


def find_initdb() -> Path | str | None:
    return max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=shutil.which("initdb"))


@contextmanager
def services() -> Iterator[dict[str, str]]:
    """The settings that name them."""
    with _postgresql(Path(find_initdb() or "initdb")) as database, _redis("redis-server") as broker:
        yield {"DATABASE_URL": database, "REDIS_URL": broker}


@contextmanager
def _postgresql(initdb: Path) -> Iterator[str]:
    """PostgreSQL refuses to run as root."""
    folder, port, user = Path(tempfile.mkdtemp()), free_port(), "nobody" if os.geteuid() == 0 else None
    shutil.chown(folder, user or os.geteuid())

    def run(program: str, *arguments: str | Path) -> None:
        subprocess.run(
            [initdb.with_name(program), "-D", folder, *arguments],
            user=user,
            cwd=folder,
            check=True,
            stdout=subprocess.DEVNULL,
        )

    run("initdb", "--auth=trust", "--username=ieweb", "--encoding=UTF8", "--no-locale", "--no-sync")
    run("pg_ctl", "start", "-l", folder / "log", "-o", f"-h 127.0.0.1 -p {port} -k {folder}")
    try:
        yield f"postgresql://ieweb@127.0.0.1:{port}/postgres"
    finally:
        run("pg_ctl", "stop", "-m", "immediate")
        shutil.rmtree(folder)


@contextmanager
def _redis(program: str) -> Iterator[str]:
    port = free_port()
    with subprocess.Popen(
        [program, "--bind", "127.0.0.1", "--port", str(port), "--save", ""], stdout=subprocess.DEVNULL
    ) as process:
        try:
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            process.terminate()
