"""Runs the web server and the workers as child processes, and keeps them running."""

import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

STEADY_SECONDS = 20  # a child that ran this long was not failing at start
LONGEST_PAUSE = 15


@dataclass
class Child:
    name: str
    arguments: list[str]
    process: subprocess.Popen[bytes] | None = None
    start_at: float = 0
    pause: float = 0

    def tend(self) -> None:
        now = time.monotonic()
        if self.process is None and now >= self.start_at:
            # It exits when its standard input closes, so it cannot outlive us. In its own session, Ctrl-C skips it.
            command = [sys.executable, "-P", "-m", "ieweb.child", self.name, *self.arguments]
            self.process, self.start_at = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True), now
        elif self.process is not None and (code := self.process.poll()) is not None:
            self.pause = 0 if now - self.start_at > STEADY_SECONDS else min(2 * self.pause + 0.5, LONGEST_PAUSE)
            print(f"The {self.name} process stopped with code {code}. Starting it again.", file=sys.stderr, flush=True)
            self.ask_to_stop()
            self.process, self.start_at = None, now + self.pause

    def ask_to_stop(self) -> None:
        if self.process and self.process.stdin:
            self.process.stdin.close()

    def end(self, deadline: float) -> None:
        if self.process:
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(deadline - time.monotonic())
            self.process.kill()
            self.process.wait()


class Launcher:
    def __init__(self, commands: list[list[str]]) -> None:
        self.children = [Child(name, arguments) for name, *arguments in commands]
        self.is_stopping = False

    def __enter__(self) -> Self:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: setattr(self, "is_stopping", True))
        return self

    def supervise(self, until: Callable[[], bool] = lambda: False) -> None:
        while not self.is_stopping and not until():
            for child in self.children:
                child.tend()
            time.sleep(0.1)

    def __exit__(self, *_: object) -> None:
        for child in self.children:
            child.ask_to_stop()
        deadline = time.monotonic() + 5
        for child in self.children:
            child.end(deadline)
