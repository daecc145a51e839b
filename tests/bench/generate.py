"""Writes a large heap profile that is the same on every run: generate.py FILE."""

import gzip
import random
import sys
from collections.abc import Iterator
from pathlib import Path

SAMPLES = 100_000
FUNCTIONS = 2_000
LOCATIONS = 6_000
MAX_DEPTH = 64
SAMPLE_TYPES = [
    ("alloc_objects", "count"),
    ("alloc_space", "bytes"),
    ("inuse_objects", "count"),
    ("inuse_space", "bytes"),
]
TEXT_START = 0x400000


def varint(value: int) -> bytes:
    encoded = bytearray()
    while value >= 0x80:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    encoded.append(value)
    return bytes(encoded)


def numbers(**fields: int) -> bytes:
    """Encodes integer fields, each given as f<number>=value."""
    return b"".join(varint(int(name[1:]) << 3) + varint(value) for name, value in fields.items())


def message(field: int, body: bytes) -> bytes:
    return varint(field << 3 | 2) + varint(len(body)) + body


class Strings:
    def __init__(self) -> None:
        self.indices = {"": 0}

    def __call__(self, text: str) -> int:
        return self.indices.setdefault(text, len(self.indices))


def stacks(rng: random.Random) -> Iterator[list[int]]:
    """Yields location ids, root first. Stacks branch off earlier ones and share prefixes, as real ones do."""
    callees = [rng.choices(range(1, LOCATIONS + 1), k=4) for _ in range(LOCATIONS + 1)]
    known = [[1]]
    for _ in range(SAMPLES):
        parent = rng.choice(known)
        stack = parent[:max(1, len(parent) - rng.randrange(8))][:MAX_DEPTH - 12]
        for _ in range(rng.randint(3, 12)):
            stack.append(rng.choice(callees[stack[-1]]))
        known.append(stack)
        yield stack


def samples(rng: random.Random, string: Strings) -> Iterator[bytes]:
    ids = [varint(location) for location in range(LOCATIONS + 1)]
    for stack in stacks(rng):
        size = 8 << rng.randrange(12)
        allocated = int(rng.paretovariate(1.2))
        live = allocated if rng.random() < 0.1 else 0
        values = (allocated, allocated * size, live, live * size)
        frames = message(1, b"".join(ids[location] for location in reversed(stack)))
        label = message(3, numbers(f1=string("bytes"), f3=size))
        yield message(2, frames + message(2, b"".join(map(varint, values))) + label)


def symbols(rng: random.Random, string: Strings) -> Iterator[bytes]:
    # Field 7 says that the mapping has function names, so nobody looks for its binary.
    yield message(3, numbers(f1=1, f2=TEXT_START, f3=2 * TEXT_START, f5=string("server"), f7=1))
    for location in range(1, LOCATIONS + 1):
        lines = b"".join(
            message(4, numbers(f1=rng.randint(1, FUNCTIONS), f2=rng.randint(1, 900)))
            for _ in range(rng.choice((1, 1, 1, 2)))
        )
        yield message(4, numbers(f1=location, f2=1, f3=TEXT_START + 16 * location) + lines)
    for function in range(1, FUNCTIONS + 1):
        package = f"example.com/server/pkg{function // 100}"
        name = string(f"{package}.(*Type{function // 10}).Method{function}")
        file = string(f"{package}/type{function // 10}.go")
        yield message(5, numbers(f1=function, f2=name, f3=name, f4=file))


def write_heap_profile(path: Path) -> None:
    rng = random.Random(1)
    string = Strings()
    records = [message(1, numbers(f1=string(name), f2=string(unit))) for name, unit in SAMPLE_TYPES]
    records += samples(rng, string)
    records += symbols(rng, string)
    records += (message(6, text.encode()) for text in string.indices)
    path.write_bytes(gzip.compress(b"".join(records), compresslevel=1, mtime=0))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    write_heap_profile(Path(sys.argv[1]))
