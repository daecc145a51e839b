#!/usr/bin/env python3
"""Times pproftui beside go tool pprof, and checks that they print the same report. Then measures the UI.

The reference is $PPROF, or else the pprof of the go on PATH. A file that is a request log (*.log) or a Go
execution trace stands in for those that would be generated.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from course import measure_course
from events import EVENT_COLUMNS, is_capture, measure_events
from floor import measure_floor
from generate import write_heap_profile
from screen import measure_screen
from timing import Measurement, measure

# Each report is a row of the table for every profile.
REPORTS = {"top": ["-top", "-cum", "-nodecount=10"]}

COLUMNS = ["profile", "report", "time", "pprof", "faster", "memory", "pprof", "smaller", "output"]
SCREEN_COLUMNS = ["profile", "at 80x24", "measured", "at most"]


def find_reference() -> str | None:
    """Finds the binary itself, so that the go command's own start is not counted against it."""
    if os.environ.get("PPROF"):
        return os.environ["PPROF"]
    if not shutil.which("go"):
        return None
    found = subprocess.run(["go", "tool", "-n", "pprof"], capture_output=True, text=True)
    return found.stdout.strip() or None


def source_arguments(pproftui: str, profile: Path) -> list[str]:
    """Names the files, and the heaviest sample type of a heap profile. Trying it also warms the cache."""
    paths = sorted(path for path in profile.iterdir() if path.is_file()) if profile.is_dir() else [profile]
    files = [str(path) for path in paths]
    heap = ["-sample_index=alloc_space", *files]
    return heap if subprocess.run([pproftui, "-top", *heap], capture_output=True).returncode == 0 else files


def cells(ours: Measurement, theirs: Measurement | None = None) -> list[str]:
    def duration(measured: Measurement) -> str:
        return f"{measured.seconds * 1000:.1f} ms"

    def memory(measured: Measurement) -> str:
        return f"{measured.peak_kib / 1024:.1f} MiB"

    if theirs is None:
        return [duration(ours), "-", "-", memory(ours), "-", "-", "-"]
    return [
        duration(ours), duration(theirs), f"{theirs.seconds / ours.seconds:.1f}x",
        memory(ours), memory(theirs), f"{theirs.peak_kib / ours.peak_kib:.1f}x",
        "same" if ours.output == theirs.output else "DIFFERS",
    ]


def compare(pproftui: str, reference: str | None, profile: Path) -> Iterator[list[str]]:
    sources = source_arguments(pproftui, profile)
    for report, flags in REPORTS.items():
        print(f"bench: timing {report} on {profile.name}", file=sys.stderr)
        programs = [pproftui, reference] if reference else [pproftui]
        yield [profile.name, report, *cells(*measure([[program, *flags, *sources] for program in programs]))]


def screen_rows(pproftui: str, profile: Path) -> list[list[str]]:
    print(f"bench: measuring the UI on {profile.name}", file=sys.stderr)
    command = [pproftui, *source_arguments(pproftui, profile)]
    return [[profile.name, *figure] for figure in measure_screen(command)]


def print_table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows)]
    for name, *figures in rows:
        print(name.ljust(widths[0]), *map(str.rjust, figures, widths[1:]), sep="  ")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pproftui", help="the binary to time")
    parser.add_argument("profiles", nargs="*", type=Path, default=[], metavar="profile",
                        help="a file, or a folder of files to merge (default: a generated heap profile)")
    parser.add_argument("--no-reference", action="store_true", help="skip pprof, which can take minutes")
    parser.add_argument("--no-screen", action="store_true", help="skip the UI")
    parser.add_argument("--no-events", action="store_true", help="skip the request logs and the Go trace")
    args = parser.parse_intermixed_args()

    pproftui = os.path.abspath(args.pproftui)
    if not os.access(pproftui, os.X_OK):
        parser.error(f"cannot run {args.pproftui}")
    if not shutil.which("time"):
        sys.exit("bench: measuring memory needs GNU time (Debian package: time)")
    reference = None if args.no_reference else find_reference()
    if reference is None and not args.no_reference:
        print("bench: found neither $PPROF nor go tool pprof; timing only pproftui", file=sys.stderr)

    with tempfile.TemporaryDirectory() as scratch:
        captures = [path for path in args.profiles if is_capture(path)]
        profiles = [path for path in args.profiles if path not in captures]
        if not profiles:
            profiles = [Path(scratch, "generated-heap.pb.gz")]
            write_heap_profile(profiles[0])
        rows = [row for profile in profiles for row in compare(pproftui, reference, profile)]
        print_table([COLUMNS, *rows])
        print()
        print_table([[profile.name, *figure] for profile in profiles
                     for figure in measure_floor([pproftui, *source_arguments(pproftui, profile)], profile)])
        if not args.no_events:
            print()
            print_table([EVENT_COLUMNS, *measure_events(pproftui, Path(scratch), captures)])
        if not args.no_screen:
            figures = [row for profile in profiles for row in screen_rows(pproftui, profile)]
            print()
            print_table([SCREEN_COLUMNS, *figures])
            print()
            course = [list(figure) for figure in measure_course(pproftui, Path(scratch))]
            print_table([SCREEN_COLUMNS, *course])

    return int(any(row[-1] == "DIFFERS" for row in rows))


if __name__ == "__main__":
    sys.exit(main())
