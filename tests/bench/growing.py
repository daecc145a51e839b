"""Inputs for growth.py. Each function writes one of a size into a folder, and returns the arguments for it.

What grows is the number of distinct things, since repeats of the same few cannot show a quadratic cost.
"""

import json
import os
import random
import struct
import threading
from collections.abc import Iterable
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

from generate import Strings, message, numbers, varint
from timing import run

NOON = 1_767_268_800
SECOND = 10**9
TICK = 10_000_000
LIBRARY = ["regexp.MustCompile", "runtime.mallocgc", "encoding/json.Marshal", "runtime.growslice",
           "sort.Slice"]


def save(path: Path, content: str | bytes) -> list[str]:
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return [str(path)]


def call_frame(number: int) -> dict[str, object]:
    return {"functionName": f"work{number}" if number else "(root)", "url": f"file:///app/{number // 9}.js",
            "lineNumber": number}


def jfr_text(text: str) -> bytes:
    return b"\x03" + varint(len(text)) + text.encode()


def jfr_record(*parts: int | bytes) -> bytes:
    body = b"".join(varint(part) if isinstance(part, int) else part for part in parts)
    return bytes((len(body) + 4) >> 7 * i & 0x7F | 0x80 * (i < 3) for i in range(4)) + body


def jfr_metadata() -> bytes:
    """A field is NAME:TYPE, with * for a key into a pool and [ for an array."""
    classes = ["2 long", "4 java.lang.String", "20 jdk.types.StackTrace frames:21[",
               "21 jdk.types.StackFrame method:22*", "22 jdk.types.Method name:4 descriptor:4 type:23*",
               "23 java.lang.Class name:4", "25 java.lang.Thread javaName:4 osThreadId:2",
               "40 jdk.ExecutionSample startTime:2 stackTrace:20* sampledThread:25*"]
    string = Strings()

    def element(text: str, children: list[bytes]) -> bytes:
        tag, *pairs = map(string, text.split())
        return b"".join([*map(varint, [tag, len(pairs) // 2, *pairs, len(children)]), *children])

    def field(name: str, kind: str) -> bytes:
        return element(f"field name {name} class {kind.rstrip('*[')} dimension {int('[' in kind)} "
                       f"constantPool {str('*' in kind).lower()}", [])

    tree = element("root", [element("metadata", [
        element(f"class id {number} name {name}", [field(*each.split(":")) for each in fields])
        for number, name, *fields in map(str.split, classes)])])
    return jfr_record(0, 0, 0, 0, len(string.indices), *map(jfr_text, string.indices), tree)


def jfr_chunk(keys: range, metadata: bytes) -> bytes:
    pools: dict[int, list[list[int | bytes]]] = {
        23: [[jfr_text(f"com/shop/Type{key}")] for key in keys],
        22: [[jfr_text(f"work{key}"), jfr_text("()V"), key] for key in keys],
        20: [[2, key, keys[0]] for key in keys],
        25: [[jfr_text(f"thread-{key}"), key] for key in keys]}
    parts: list[int | bytes] = [1, 0, 0, 0, 1, len(pools)]
    for kind, entries in pools.items():
        parts += [kind, len(keys), *(part for key, entry in zip(keys, entries) for part in (key, *entry))]
    body = metadata + jfr_record(*parts) + b"".join(jfr_record(40, key - keys[0], key, key) for key in keys)
    return struct.pack(">4s2H7QI", b"FLR\0", 2, 1, 68 + len(body), 68 + len(metadata), 68,
                       NOON * SECOND + keys[0] * 10**6, len(keys) * 10**6, 0, 1000, 1) + body


def jfr_methods(folder: Path, size: int) -> list[str]:
    return save(folder / "one.jfr", jfr_chunk(range(1, size), jfr_metadata()))


def jfr_chunks(folder: Path, size: int) -> list[str]:
    metadata = jfr_metadata()
    return save(folder / "many.jfr",
                b"".join(jfr_chunk(range(1 + 5 * i, 6 + 5 * i), metadata) for i in range(size)))


def otlp_message(keys: range) -> str:
    """With a process for every five stacks."""
    places = range(1, len(keys) + 1)
    resources = [{
        "resource": {"attributes": [{"key": "service.name", "value": {"stringValue": f"shop{keys[first]}"}}]},
        "scopeProfiles": [{"profiles": [{
            "sampleType": {"typeStrindex": 1, "unitStrindex": 2}, "durationNano": SECOND,
            "timeUnixNano": (NOON + keys[0]) * SECOND,
            "samples": [{"stackIndex": i, "values": [1]} for i in places[first:first + 5]]}]}]}
        for first in range(0, len(keys), 5)]
    return json.dumps({"resourceProfiles": resources, "dictionary": {
        "stringTable": ["", "samples", "count", *(f"work{key}" for key in keys)], "mappingTable": [{}],
        "functionTable": [{}, *({"nameStrindex": i + 2} for i in places)],
        "locationTable": [{}, *({"lines": [{"functionIndex": i}]} for i in places)],
        "stackTable": [{}, *({"locationIndices": [i, 1]} for i in places)]}}) + "\n"


def otlp_stacks(folder: Path, size: int) -> list[str]:
    return save(folder / "one.json", otlp_message(range(size)))


def otlp_messages(folder: Path, size: int) -> list[str]:
    return save(folder / "many.json", "".join(otlp_message(range(5 * i, 5 * i + 5)) for i in range(size)))


def chrome_spans(folder: Path, size: int) -> list[str]:
    """Half of them in one thread, out of order, and the rest each in a thread of its own."""
    events: list[dict[str, Any]] = []
    for i in range(size // 2):
        events += [{"ph": "X", "name": f"work{i}", "pid": 1, "tid": 1, "ts": 10 * (size - i), "dur": 5},
                   {"ph": "M", "name": "thread_name", "pid": i, "tid": 2, "args": {"name": f"thread{i}"}},
                   {"ph": "B", "name": f"task{i}", "pid": i, "tid": 2, "ts": i},
                   {"ph": "E", "pid": i, "tid": 2, "ts": i + 9}]
    return save(folder / "spans.json", json.dumps({"traceEvents": events}))


def chrome_samples(folder: Path, size: int) -> list[str]:
    """Half of the chunks are of one profile, and each of the rest has its own."""
    events: list[dict[str, Any]] = []
    for i in range(size):
        profile, is_first = i % 2 * i, i % 2 or not i
        common = {"ph": "P", "id": hex(profile + 1), "pid": 1, "tid": profile, "ts": i}
        nodes: list[dict[str, Any]] = [{"id": i + 2, "parent": 1, "callFrame": call_frame(i + 1)}]
        if is_first:
            events.append({**common, "name": "Profile", "args": {"data": {"startTime": 0}}})
            nodes.insert(0, {"id": 1, "callFrame": call_frame(0)})
        events.append({**common, "name": "ProfileChunk", "args": {"data": {
            "cpuProfile": {"nodes": nodes, "samples": [i + 2] * 3}, "timeDeltas": [1000] * 3}}})
    return save(folder / "samples.json", json.dumps(events))


def heap_nodes(folder: Path, size: int) -> list[str]:
    def node(number: int, children: list[object]) -> object:
        return {"callFrame": call_frame(number), "selfSize": 64, "id": number + 1, "children": children}

    head = node(0, [node(i, [node(i + 1, [])]) for i in range(1, size, 2)])
    samples = [{"size": 64, "nodeId": i, "ordinal": i} for i in range(1, size)]
    return save(folder / "node.heapprofile", json.dumps({"head": head, "samples": samples}))


def bpftrace_keys(folder: Path, size: int) -> list[str]:
    return save(folder / "keys.txt", "Attaching 1 probe...\n" + "".join(
        f"@[\n    work{i}+7\n    main+9\n, task{i}]: {i + 1}\n" for i in range(size)))


def bpftrace_prints(folder: Path, size: int) -> list[str]:
    return save(folder / "prints.txt", "Attaching 2 probes...\n" + "".join(
        f"@[\n    work{i}+7\n]: 1\n@[\n    main+9\n]: 2\n\n" for i in range(size)))


def go_table(folder: Path, size: int) -> list[str]:
    """A stripped program, and a profile in gperftools' format with addresses all over its functions."""
    source = save(folder / "main.go", "\n".join([
        'package main\nimport ("fmt"; "reflect")\nfunc stir(x int) int { return x*x ^ x>>3 }',
        *(f"func work{i}(x int) int {{ return stir(x + {i}) }}" for i in range(size)),
        f"var all = []func(int) int{{{', '.join(f'work{i}' for i in range(size))}}}",
        "func main() { for _, f := range all { fmt.Println(reflect.ValueOf(f).Pointer()) } }"]))
    program = str(folder / "stripped")
    run([os.environ.get("GO", "go"), "build", "-ldflags=-s -w", "-o", program, *source])
    samples = [word for start in run([program]).stdout.split() for offset in range(16)
               for word in (1, 1, int(start) + offset)]
    words = [0, 3, 0, 1000, 0, *samples, 0, 1, 0]
    mapping = f"00400000-40000000 r-xp 00000000 00:00 0 {program}\n"
    return [program, *save(folder / "cpu.prof", struct.pack(f"<{len(words)}Q", *words) + mapping.encode())]


def pprof(samples: Iterable[tuple[list[str], int]], start: int = 0, counts: str = "cpu") -> bytes:
    """Stacks are leaf first. It lasts ten seconds if it is of the CPU, and is otherwise a snapshot."""
    string, function = Strings(), Strings()
    unit, period = ("nanoseconds", TICK) if counts == "cpu" else ("count", 1)
    kind = numbers(f1=string(counts), f2=string(unit))
    records = [message(1, kind), message(11, kind),
               numbers(f9=(NOON + start) * SECOND, f10=10 * SECOND * (counts == "cpu"), f12=period)]
    for stack, count in samples:
        frames = b"".join(varint(function(name)) for name in stack)
        records.append(message(2, message(1, frames) + numbers(f2=count * period)))
    for name, number in list(function.indices.items())[1:]:
        file = "/app/main.go" if name.startswith("main.") else f"/go/src/{name.split('.')[0]}/all.go"
        records += [message(4, numbers(f1=number) + message(4, numbers(f1=number, f2=number))),
                    message(5, numbers(f1=number, f2=string(name), f4=string(file)))]
    return b"".join([*records, *(message(6, text.encode()) for text in string.indices)])


def service(size: int, seed: int, factor: int = 1) -> list[tuple[list[str], int]]:
    """Each function wastes time in a library. Every seventh costs `factor` times that, the first more."""
    rng = random.Random(seed)
    return [([LIBRARY[i % len(LIBRARY)], f"main.work{i}", f"main.handle{i // 4}", "main.serve", "main.main"],
             (rng.randint(20, 24) if i else 4 * size) * (1 if i % 7 else factor)) for i in range(size)]


def functions(folder: Path, size: int) -> list[str]:
    return save(folder / "cpu.pb", pprof(service(size, 0)))


def sides(folder: Path, size: int, runs: int) -> list[str]:
    for side, factor in (("base", 1), ("new", 3)):
        (folder / side).mkdir()
        for i in range(runs):
            save(folder / side / f"{i}.pb", pprof(service(size, i * factor, factor)))
    return [f"-diff_base={folder / 'base'}", str(folder / "new")]


def changed_functions(folder: Path, size: int) -> list[str]:
    return sides(folder, size, 3)


def changed_runs(folder: Path, size: int) -> list[str]:
    return sides(folder, 40, size)


def fleet(folder: Path, size: int, inputs: int, step: int) -> list[str]:
    """One input in twenty is slower. Each has a function that no other has."""
    for i in range(inputs):
        samples = [*service(size, i, 4 if i % 20 == 7 else 1), ([f"main.rare{i}", "main.main"], 3)]
        save(folder / f"cpu-{i:05}.pb", pprof(samples, i * step))
    return [str(folder)]


def replicas(folder: Path, size: int) -> list[str]:
    return fleet(folder, 40, size, 0)


def replica_functions(folder: Path, size: int) -> list[str]:
    return fleet(folder, size, 10, 0)


def series(folder: Path, size: int) -> list[str]:
    return fleet(folder, 40, size, 10)


def series_functions(folder: Path, size: int) -> list[str]:
    return fleet(folder, size, 30, 10)


def leaks(folder: Path, size: int) -> list[str]:
    for i in range(12):
        samples = [(["runtime.gopark", f"main.wait{j}"], 5 + i * (j % 3) * 9) for j in range(size)]
        save(folder / f"goroutine-{i:02}.pb", pprof(samples, i * 60, "goroutine"))
    return [str(folder)]


def timed_functions(folder: Path, size: int) -> list[str]:
    nodes = [{"id": 1, "callFrame": call_frame(0), "children": list(range(2, size))},
             *({"id": i, "callFrame": call_frame(i)} for i in range(2, size))]
    samples = random.Random(1).choices(range(2, size), k=10 * size)
    samples[6 * size:7 * size] = [2] * size
    return save(folder / "timed.cpuprofile", json.dumps({
        "nodes": nodes, "startTime": 0, "endTime": 10_000 * size, "samples": samples,
        "timeDeltas": [1000] * len(samples)}))


def goroutine(number: int, function: int, holds: int, awaits: int | None) -> str:
    def address(mutex: int) -> str:
        return hex(0xC000000000 + 64 * mutex)

    state, wait, second = "chan receive", "", holds
    if awaits is not None:
        state, second = "sync.Mutex.Lock", awaits
        wait = (f"internal/sync.(*Mutex).lockSlow({address(awaits)})\n\tinternal/sync/mutex.go:149 +0x15d\n"
                "sync.(*Mutex).Lock(...)\n\tsync/mutex.go:46\n")
    return (f"goroutine {number + 1} [{state}, 5 minutes]:\n{wait}"
            f"main.(*Store).move{function}({address(holds)}, {address(second)})\n"
            f"\tmain.go:{7 * function + (5 if awaits is None else 6)} +0x9e\n\n")


def dump(folder: Path, goroutines: Iterable[str], size: int) -> list[str]:
    """With the source of so many functions."""
    save(folder / "main.go", "package main\n" + "".join(
        f"func (s *Store) move{i}(to *Store) {{\n\ts.mu.Lock()\n\tdefer s.mu.Unlock()\n\t<-s.turn\n"
        "\tto.mu.Lock()\n\tto.mu.Unlock()\n}\n" for i in range(size)))
    return [f"-source_path={folder}", *save(folder / "dump.txt", "".join(goroutines))]


def lock_ring(folder: Path, size: int) -> list[str]:
    return dump(folder, (goroutine(i, 0, i, (i + 1) % size) for i in range(size)), 1)


def lock_pairs(folder: Path, size: int) -> list[str]:
    return dump(folder, (goroutine(i, i, i, i ^ 1) for i in range(size)), size)


def lock_crowds(folder: Path, size: int) -> list[str]:
    """Half of the goroutines wait for one mutex, and the rest in fours, each behind a holder."""
    return dump(folder, (goroutine(i, i % 9, i, None if i % 10 == 0 else i // 10 * 10 * (1 - i % 2))
                         for i in range(size)), 9)


def server_streams(folder: Path, size: int) -> list[str]:
    """A stand-in for Pyroscope, with an hour of snapshots from so many processes."""
    kind = "goroutine:goroutine:count:goroutine:count"
    streams = [{"points": [{"timestamp": (NOON + 30 * step) * 1000 + i * 30_000 // size, "value": 50 + step}
                           for step in range(120)]} for i in range(size)]
    answers = {"SelectSeries": json.dumps({"series": streams}).encode(), "LabelNames": b'{"names":["pod"]}',
               "ProfileTypes": json.dumps({"profileTypes": [{"ID": kind}]}).encode(),
               "SelectMergeProfile": pprof([(["main.wait"], sum(range(50, 170)) * size)], 0, "goroutine")}

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["Content-Length"]))
            answer = answers[self.path.split("/")[-1]]
            self.wfile.write(f"HTTP/1.0 200 OK\r\nContent-Type: {self.headers['Content-Type']}\r\n"
                             f"Content-Length: {len(answer)}\r\n\r\n".encode() + answer)

    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return ["-time=2026-01-01T12:00:00Z..2026-01-01T13:00:00Z",
            f'pyroscope+http://127.0.0.1:{server.server_port}/{kind}{{service_name="shop"}}']
