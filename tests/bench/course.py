"""Measures Timeline on a million timed samples, and on a day of profiles: course.py PPROFTUI."""

import gzip
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from generate import Strings, message, numbers, varint
from screen import DOWN, IDLE_SECONDS, QUIET_SECONDS, RUNS, launch

SAMPLES = 1_000_000
FILES = 8_640
FILE_SECONDS = 10
STACKS_IN_FILE = 100
FUNCTIONS = 400
MOVES = 20
RIGHT = b"\x1bOC"
NOON = 1_767_268_800


def write_timed(path: Path) -> None:
    """A V8 profile with a sample every millisecond, and one burst."""
    rng = random.Random(1)
    root = {"functionName": "(root)", "url": "", "lineNumber": -1}
    nodes: list[dict[str, Any]] = [{"id": 1, "callFrame": root, "children": []}]
    for node in range(2, 5_000):
        function = node % FUNCTIONS
        frame = {"functionName": f"work{function}", "url": "file:///app/main.js", "lineNumber": function}
        rng.choice(nodes[len(nodes) // 2:])["children"].append(node)
        nodes.append({"id": node, "callFrame": frame, "children": []})
    samples = rng.choices(range(2, 5_000), k=SAMPLES)
    samples[600_000:620_000] = [4_999] * 20_000
    path.write_text(json.dumps({"nodes": nodes, "startTime": 0, "endTime": SAMPLES * 1000, "samples": samples,
                                "timeDeltas": [1000] * SAMPLES}))


def write_day(folder: Path) -> None:
    """CPU profiles one after another, with one burst."""
    rng = random.Random(1)
    string = Strings()
    types = [numbers(f1=string("samples"), f2=string("count")),
             numbers(f1=string("cpu"), f2=string("nanoseconds"))]
    tables = [message(1, types[0]), message(1, types[1]), message(11, types[1]), numbers(f12=10_000_000)]
    for function in range(1, FUNCTIONS + 1):
        tables.append(message(4, numbers(f1=function) + message(4, numbers(f1=function, f2=1))))
        name = string(f"main.work{function}")
        tables.append(message(5, numbers(f1=function, f2=name, f4=string("main.go"))))
    tables += (message(6, text.encode()) for text in string.indices)
    stacks = [message(1, b"".join(map(varint, [*rng.sample(range(2, FUNCTIONS + 1), 12), 1])))
              for _ in range(1000)]

    def sample(stack: bytes, count: int) -> bytes:
        return message(2, stack + message(2, varint(count) + varint(count * 10_000_000)))

    choices = [sample(stack, count) for stack in stacks[1:] for count in (1, 2, 3)]
    folder.mkdir()
    for file in range(FILES):
        records = [*tables, *rng.sample(choices, STACKS_IN_FILE),
                   sample(stacks[0], 900 if file == 5000 else 1),
                   numbers(f9=(NOON + file * FILE_SECONDS) * 10**9, f10=FILE_SECONDS * 10**9)]
        packed = gzip.compress(b"".join(records), compresslevel=1, mtime=0)
        Path(folder, f"cpu-{file:04}.pb.gz").write_bytes(packed)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms"


def measure_range(pproftui: str, profile: Path) -> Iterator[tuple[str, str, str]]:
    with launch([pproftui, str(profile)]) as (terminal, _):
        terminal.press(DOWN)
        yield "open Timeline", milliseconds(terminal.press(b"T").first_seconds), "-"
        while terminal.read(IDLE_SECONDS):  # the name of the burst comes later
            pass
        moves = [terminal.press(RIGHT, QUIET_SECONDS * 2).seconds for _ in range(MOVES)]
        yield "move the range, median", milliseconds(statistics.median(moves)), "50 ms"
        yield "move the range, worst", milliseconds(max(moves)), "50 ms"
        yield "apply it", milliseconds(terminal.press(b"\r").seconds), "-"


def measure_day(pproftui: str, folder: Path) -> Iterator[tuple[str, str, str]]:
    merges, openings = [], []
    for _ in range(RUNS):
        start = time.perf_counter()
        subprocess.run([pproftui, "-top", str(folder)], check=True, capture_output=True)
        merges.append(time.perf_counter() - start)
        with launch([pproftui, str(folder)], b"usually") as (_, first):
            openings.append(first.first_seconds)
    merge = statistics.median(merges)
    yield "merge, and -top", milliseconds(merge), "-"
    yield "open on Timeline", milliseconds(statistics.median(openings)), milliseconds(2 * merge)


def measure_course(pproftui: str, scratch: Path) -> Iterator[tuple[str, ...]]:
    """Yields each figure's input, name, value and target."""
    print("bench: measuring Timeline", file=sys.stderr)
    timed = scratch / "timed.cpuprofile"
    write_timed(timed)
    yield from (("a million samples", *figure) for figure in measure_range(pproftui, timed))
    write_day(scratch / "day")
    yield from ((f"{FILES} files", *figure) for figure in measure_day(pproftui, scratch / "day"))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        for row in measure_course(sys.argv[1], Path(temporary)):
            print(*row, sep="\t")
