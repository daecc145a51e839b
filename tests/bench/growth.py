"""Checks that ten times the input takes about ten times the time and memory: growth.py PPROFTUI [NAME...].

A name, such as lock_ring, is that of a function in growing.py.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import growing
from bench import print_table
from usage import Usage, usage_of, usage_of_screen

FACTOR = 10
# Linear work takes up to 18 times as long once its tables outgrow the cache. Quadratic work takes 100 times.
MOST_GROWTH = 20
TRIES = 3
TOO_STEEP = "TOO STEEP"
GROWTH_COLUMNS = ["input", "size", "work", "CPU", "at 10x", "growth", "memory", "at 10x", "growth", "verdict"]

# An input, its smaller size, and what to do with it: reports, and the keys of views.
CHECKS: list[tuple[Callable[[Path, int], list[str]], int, str]] = [
    (growing.jfr_methods, 15_000, "-top"),
    (growing.jfr_chunks, 2_000, "-top"),
    (growing.otlp_stacks, 15_000, "-top"),
    (growing.otlp_messages, 2_000, "-top"),
    (growing.chrome_spans, 15_000, "-top"),
    (growing.chrome_samples, 8_000, "-top"),
    (growing.heap_nodes, 15_000, "-top"),
    (growing.bpftrace_keys, 20_000, "-top"),
    (growing.bpftrace_prints, 20_000, "-top"),
    (growing.go_table, 1_500, "-top"),
    (growing.server_streams, 300, "-timeline -findings T"),
    (growing.functions, 8_000, "-findings -report 0"),
    (growing.changed_functions, 2_000, "-why -findings -report W"),
    (growing.changed_runs, 100, "-why -findings"),
    (growing.replicas, 200, "-inputs -findings F"),
    (growing.replica_functions, 1_500, "-inputs -findings F"),
    (growing.series, 200, "-timeline -inputs -findings T"),
    (growing.series_functions, 600, "-timeline -findings T"),
    (growing.leaks, 1_500, "-timeline -findings"),
    (growing.timed_functions, 8_000, "-timeline -findings -report T"),
    (growing.lock_ring, 2_000, "-locks -findings -report L"),
    (growing.lock_pairs, 2_000, "-locks -findings -report L"),
    (growing.lock_crowds, 3_000, "-locks -findings -report L"),
]


def use(pproftui: str, work: str, arguments: list[str]) -> Usage:
    if work.startswith("-"):
        return usage_of([pproftui, work, *arguments])
    return usage_of_screen([pproftui, "-view=top", *arguments], [work.encode()])


def check(pproftui: str, work: str, inputs: list[list[str]]) -> list[str]:
    """Noise only ever adds time, so a steep growth gets further tries."""
    small, large = (use(pproftui, work, arguments) for arguments in inputs)
    for _ in range(TRIES - 1):
        if large.seconds > MOST_GROWTH * small.seconds:
            large = min(large, use(pproftui, work, inputs[1]), key=lambda usage: usage.seconds)
    time, memory = large.seconds / small.seconds, large.peak_mib / small.peak_mib
    return [work if work.startswith("-") else f"view {work}",
            f"{small.seconds * 1000:.0f} ms", f"{large.seconds * 1000:.0f} ms", f"{time:.1f}x",
            f"{small.peak_mib:.0f} MiB", f"{large.peak_mib:.0f} MiB", f"{memory:.1f}x",
            TOO_STEEP if max(time, memory) > MOST_GROWTH else "linear"]


def measure_growth(pproftui: str, scratch: Path, names: Sequence[str] = ()) -> Iterator[list[str]]:
    """Yields rows under GROWTH_COLUMNS."""
    for write, size, works in CHECKS:
        if names and write.__name__ not in names:
            continue
        if write is growing.go_table and not shutil.which(os.environ.get("GO", "go")):
            print("bench: checking Go's line table needs Go, as $GO or on PATH", file=sys.stderr)
            continue
        print(f"bench: growing {write.__name__}", file=sys.stderr)
        with tempfile.TemporaryDirectory(dir=scratch) as small, \
                tempfile.TemporaryDirectory(dir=scratch) as large:
            inputs = [write(Path(small), size), write(Path(large), size * FACTOR)]
            yield from ([write.__name__, str(size), *check(pproftui, work, inputs)] for work in works.split())


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        rows = list(measure_growth(os.path.abspath(sys.argv[1]), Path(temporary), sys.argv[2:]))
    print_table([GROWTH_COLUMNS, *rows])
    sys.exit(any(row[-1] == TOO_STEEP for row in rows))
