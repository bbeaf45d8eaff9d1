"""A real `ieweb serve` on loopback, for benchmarks and tests."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import httpx

Value = TypeVar("Value")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition: Callable[[], Value | None], seconds: float = 90) -> Value:
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still not so after {seconds} seconds.")
        time.sleep(0.05)
    return value


@dataclass
class Server:
    url: str
    command: Sequence[str]
    environment: Mapping[str, str]
    process: subprocess.Popen[bytes]
    log: Path

    def run(self, *arguments: object) -> str:
        """Another command on the same data."""
        command = [*self.command, *map(str, arguments)]
        return subprocess.run(command, env=self.environment, check=True, stdout=subprocess.PIPE, text=True).stdout

    def setup_link(self) -> str:
        return wait_for(lambda: re.search(r"http\S+/welcome/\S+", self.log.read_text()))[0]

    def health(self) -> int | None:
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/health/", trust_env=False).status_code
        return None

    def wait_until_healthy(self, *, needs_workers: bool = True) -> None:
        wanted = (200,) if needs_workers else (200, 503)
        wait_for(lambda: self.process.poll() is not None or self.health() in wanted)
        if self.process.poll() is not None:
            raise RuntimeError(f"The server stopped:\n{self.log.read_text()}")


def environment_for(folder: Path, settings: Mapping[str, str] | None = None) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")}
    return {**inherited, "IEWEB_HOME": str(folder / "home"), **(settings or {})}


@contextmanager
def joined(server: Server, folder: Path) -> Iterator[subprocess.Popen[bytes]]:
    """A bulk worker with a data folder of its own, as on another host."""
    files = str(Path(server.environment["IEWEB_HOME"]) / "files")
    environment = {**server.environment, "IEWEB_HOME": str(folder), "IEWEB_FILES": files}
    with subprocess.Popen([*server.command, "worker"], env=environment, stdout=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGINT)


@contextmanager
def serving(
    folder: Path,
    *options: str,
    settings: Mapping[str, str] | None = None,
    command: Sequence[str] = (sys.executable, "-m", "ieweb"),
    needs_workers: bool = True,
) -> Iterator[Server]:
    port, log = free_port(), folder / "serve.log"
    environment = environment_for(folder, settings)
    with log.open("w") as output:
        arguments = [*command, "serve", "--port", str(port), *options]
        process = subprocess.Popen(arguments, env=environment, cwd=folder, stdout=output, stderr=output)
    try:
        server = Server(f"http://127.0.0.1:{port}", command, environment, process, log)
        server.wait_until_healthy(needs_workers=needs_workers)
        yield server
    finally:
        process.send_signal(signal.SIGINT)
        process.wait(20)
