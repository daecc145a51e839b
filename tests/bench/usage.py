"""The processor time and peak memory of one run, which depend little on what else the machine does."""

import os
import resource
import select
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from screen import DOWN, GIVE_UP_SECONDS, launch
from timing import run


@dataclass(frozen=True)
class Usage:
    seconds: float
    peak_mib: float


def seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def usage_of(command: list[str], runner: Callable[[list[str]], object] = run) -> Usage:
    with tempfile.NamedTemporaryFile() as peak:
        before = seconds_of_children()
        runner(["time", "-f", "%M", "-o", peak.name, *command])
        return Usage(seconds_of_children() - before, int(peak.read().split()[-1]) / 1024)


def usage_of_screen(command: list[str], keys: Sequence[bytes] = ()) -> Usage:
    """Opens the UI, presses the keys, and quits. It lets what comes after each paint come too."""
    def visit(timed: list[str]) -> None:
        with launch(timed) as (terminal, _):
            for key in [DOWN, *keys]:
                terminal.press(key)
            os.write(terminal.descriptor, b":quit\r")
            with suppress(OSError):  # how a pseudo-terminal ends
                while select.select([terminal.descriptor], [], [], GIVE_UP_SECONDS)[0]:
                    if not os.read(terminal.descriptor, 1 << 16):
                        return
                sys.exit("bench: the UI did not quit")

    return usage_of(command, visit)
