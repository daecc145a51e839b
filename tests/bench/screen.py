"""Measures the UI through a pseudo-terminal: the bytes that it sends, and how long keys take to paint."""

import fcntl
import os
import pty
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

ROWS, COLUMNS = 24, 80
DOWN = b"\x1bOB"
MOVES = 60  # enough to scroll
RUNS = 3
IDLE_SECONDS = 2.0
GIVE_UP_SECONDS = 120.0
# Longer than the pauses within one paint.
QUIET_SECONDS = 0.05
# And than those between the paints of a progress bar, which first shows after 0.2 s.
WORK_QUIET_SECONDS = 0.5


@dataclass(frozen=True)
class Paint:
    size: int
    seconds: float
    first_seconds: float  # until what was expected came


class Terminal:
    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor

    def read(self, patience: float) -> bytes:
        ready, _, _ = select.select([self.descriptor], [], [], patience)
        try:
            return os.read(self.descriptor, 1 << 16) if ready else b""
        except OSError:
            sys.exit("bench: the UI ended early")

    def paint(self, start: float, quiet: float, expected: bytes = b"") -> Paint:
        """Reads until `expected` has come and the output pauses. The time is that of the last byte."""
        output, end, first = b"", start, 0.0
        while chunk := self.read(quiet if output and expected in output else GIVE_UP_SECONDS):
            output, end = output + chunk, time.perf_counter()
            first = first or (end - start if expected in output else 0.0)
        if not output or expected not in output:
            sys.exit(f"bench: the UI did not paint {expected.decode() or 'anything'}")
        return Paint(len(output), end - start, first)

    def press(self, keys: bytes, quiet: float = WORK_QUIET_SECONDS) -> Paint:
        start = time.perf_counter()
        os.write(self.descriptor, keys)
        return self.paint(start, quiet)


@contextmanager
def launch(command: list[str], expected: bytes = b"(pprof)") -> Iterator[tuple[Terminal, Paint]]:
    """Starts the UI with no config or history, and yields it with its first screen."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
    with tempfile.TemporaryDirectory() as home:
        environment = {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8", "HOME": home}
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)
        os.close(theirs)
        try:
            terminal = Terminal(ours)
            yield terminal, terminal.paint(start, WORK_QUIET_SECONDS, expected)
        finally:
            process.kill()
            process.wait()
            os.close(ours)


def walk_top(command: list[str]) -> tuple[Paint, list[Paint], int]:
    """Returns the first screen, each move of a walk down Top, and the bytes sent while idle."""
    with launch(command) as (terminal, first):
        terminal.press(DOWN)
        moves: list[Paint] = []
        while len(moves) < MOVES:
            start = time.perf_counter()
            os.write(terminal.descriptor, DOWN)
            if not select.select([terminal.descriptor], [], [], IDLE_SECONDS)[0]:
                break  # the last row
            moves.append(terminal.paint(start, QUIET_SECONDS))
        return first, moves, len(terminal.read(IDLE_SECONDS))


def time_step(command: list[str], before: list[bytes], keys: bytes) -> tuple[float, float]:
    """Returns the times of the first screen and of the keys, in a new process so that nothing is cached."""
    with launch(command) as (terminal, first):
        for earlier in [DOWN, *before]:
            terminal.press(earlier)
        return first.first_seconds, terminal.press(keys).seconds


# What is timed: the keys that lead there from Top, and its own.
STEPS: dict[str, tuple[list[bytes], bytes]] = {
    "open Tree": ([], b"2"),
    "open Flame": ([], b"3"),
    "zoom in Flame": ([b"3gjjj"], b"\r"),
    "ignore in Top": ([], b"i"),
    "hide in Top": ([], b"x"),
    "hide in Flame": ([b"3gjjj"], b"x"),
}


def measure_screen(command: list[str]) -> Iterator[tuple[str, str, str]]:
    """Yields each figure's name, value and target."""
    def duration(seconds: float) -> str:
        return f"{seconds * 1000:.1f} ms"

    first, moves, idle = walk_top(command)
    yield "first screen", f"{first.size} B", "5000 B"
    if moves:
        yield "move, median", f"{statistics.median_high(move.size for move in moves)} B", "300 B"
        yield "move, worst", f"{max(move.size for move in moves)} B", "300 B"
        yield "move, median", duration(statistics.median(move.seconds for move in moves)), "5 ms"
        yield "move, worst", duration(max(move.seconds for move in moves)), "5 ms"
    yield "idle", f"{idle} B", "0 B"

    runs = {name: [time_step(command, *step) for _ in range(RUNS)] for name, step in STEPS.items()}
    load = statistics.median(load for times in runs.values() for load, _ in times)
    yield "load and Top", duration(load), "-"
    for name, times in runs.items():
        most = load / 2 if name == "hide in Flame" else load
        yield name, duration(statistics.median(seconds for _, seconds in times)), duration(most)
