"""How far a profile's loading is from inflating it, and what a report costs once it is loaded."""

import statistics
import subprocess
import time
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

RUNS = 7
GZIP_HEADER = 16
# Each differs from the one before, so that none comes from the cache.
FILTERED = [f"top 10 -cum {focus} -{ignore}" for focus in "aeiou" for ignore in ("gc", "sort")]


def median_seconds(work: Callable[[], object]) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(RUNS))


def inflate(packed: bytes) -> None:
    """Discards small pieces, since filling fresh memory would be counted as zlib's time."""
    inflater = zlib.decompressobj(zlib.MAX_WBITS + GZIP_HEADER)
    for start in range(0, len(packed), 16384):
        inflater.decompress(packed[start:start + 16384])


def measure_floor(command: list[str], profile: Path) -> Iterator[tuple[str, str, str]]:
    """Yields each figure's name, its time, and its ratio."""
    def script(lines: list[str]) -> float:
        text = "\n".join(lines).encode()
        return median_seconds(lambda: subprocess.run(command, input=text, capture_output=True, check=True))

    first = script(["top 10 -cum"])
    further = (script(["top 10 -cum", *FILTERED]) - first) / len(FILTERED)
    yield "a further filtered top", f"{further * 1000:.0f} ms", f"{further / first:.2f} of the first"
    if profile.is_file() and (packed := profile.read_bytes()).startswith(b"\x1f\x8b"):
        floor = median_seconds(lambda: inflate(packed))
        yield "zlib's inflate alone", f"{floor * 1000:.0f} ms", f"load and top: {first / floor:.1f}x"
