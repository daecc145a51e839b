"""Times commands side by side."""

import statistics
import subprocess
import sys
import time
from dataclasses import dataclass

TURNS = 3
TURN_SECONDS = 1.5


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_kib: int
    output: bytes


def run(command: list[str]) -> subprocess.CompletedProcess[bytes]:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode != 0:
        sys.exit(f"bench: {command[0]} failed:\n{done.stderr.decode(errors='replace')}")
    return done


def measure(commands: list[list[str]]) -> list[Measurement]:
    """Takes turns between the commands, so that a slow spell of the machine falls on all of them."""
    # A child of Python starts with Python's peak memory as its own; a child of GNU time does not.
    first_runs = [run(["time", "-f", "%M", *command]) for command in commands]
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(TURNS):
        for command, seconds in zip(commands, times):
            turn_ends = time.perf_counter() + TURN_SECONDS
            while (start := time.perf_counter()) < turn_ends:
                run(command)
                seconds.append(time.perf_counter() - start)
    return [Measurement(statistics.median(seconds), int(first.stderr.split()[-1]), first.stdout)
            for first, seconds in zip(first_runs, times)]
