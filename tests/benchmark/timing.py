"""Runs commands, and measures their time and memory."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

Command = list[str | Path]


@dataclass
class Cost:
    seconds: float
    peak_bytes: int


def run_once(command: Command) -> tuple[float, int]:
    started = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {command}")
    return time.monotonic() - started, usage.ru_maxrss * 1024


def run_repeatedly(command: Command) -> Cost:
    """A virtual machine may have handed its idle memory back, which only the first run pays for."""
    runs = [run_once(command), run_once(command)]
    while sum(seconds for seconds, _ in runs) < 1:
        runs.append(run_once(command))
    return Cost(*min(runs))


def race(commands: list[Command], rounds: int) -> list[Cost]:
    """The best time of each command. They take turns, so that all meet the same noise."""
    costs = [[run_repeatedly(command) for command in commands] for _ in range(rounds)]
    return [min(column, key=lambda cost: cost.seconds) for column in zip(*costs)]


def probe(command: Command, **variables: str) -> dict[str, str]:
    # A stored view would spare the window the whole capture.
    with tempfile.TemporaryDirectory() as empty:
        environment = os.environ | variables | {"XDG_DATA_HOME": empty}
        text = subprocess.check_output(command, env=environment, text=True)
    return dict(line.split(" ", 1) for line in text.splitlines())
