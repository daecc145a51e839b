"""Measures a Rails log beside jq, and the memory for a Go execution trace.

Without files it generates two logs, and records a trace with $GO, or else the go on PATH.
"""

import json
import os
import random
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

from timing import measure, run
from usage import usage_of, usage_of_screen

LOG_BYTES = 100_000_000
TRACE_BYTES = 40_000_000
EVENT_COLUMNS = ["capture", "work", "time", "memory", "jq", "faster", "wanted"]
JQ = ["jq", "-r", "[.controller, .duration_s] | @tsv"]
ACTIONS = ["show", "index", "create", "update", "diffs", "raw"]
STORES = ["redis", "redis_cache", "redis_sessions", "redis_shared_state", "redis_feature_flag"]
DATABASES = ["db", "db_replica", "db_primary", "db_main", "db_ci", "db_main_replica", "db_ci_replica"]


def short_line(rng: random.Random, moment: datetime) -> dict[str, object]:
    """As lograge writes it."""
    controller = int(rng.paretovariate(0.7)) % 80
    return {"method": rng.choice(["GET", "GET", "GET", "POST"]),
            "path": f"/group/project{rng.randrange(500)}/{rng.randrange(200)}", "format": "html",
            "controller": f"Projects::Thing{controller}Controller", "action": rng.choice(ACTIONS),
            "status": rng.choices([200, 302, 404, 500], [90, 6, 3, 1])[0],
            "time": moment.isoformat(timespec="milliseconds") + "Z",
            "duration_s": round(rng.lognormvariate(-2.5, 1), 5)}


def long_line(rng: random.Random, moment: datetime) -> dict[str, object]:
    """With the fields that GitLab adds, of which most are counters."""
    line = short_line(rng, moment)
    user, project = rng.randrange(3000), f"group/project{rng.randrange(500)}"
    address = f"192.0.2.{user % 250}"
    line.update({"params": [{"key": "namespace_id", "value": "group"}, {"key": "id", "value": project},
                            {"key": "search", "value": 'is:"open"'}],
                 "correlation_id": f"01J{rng.getrandbits(92):023X}", "meta.caller_id": line["controller"],
                 "meta.remote_ip": address, "meta.feature_category": "team_planning",
                 "meta.user": f"user{user}", "meta.user_id": user, "meta.project": project,
                 "meta.root_namespace": "group", "meta.client_id": f"user/{user}", "remote_ip": address,
                 "user_id": user, "username": f"user{user}",
                 "ua": "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0",
                 "request_urgency": "low", "target_duration_s": 5, "gitaly_calls": rng.randrange(20)})
    for store in STORES:
        line.update({f"{store}_{count}": rng.getrandbits(bits)
                     for count, bits in (("calls", 5), ("read_bytes", 14), ("write_bytes", 11))})
    for database in DATABASES:
        line.update({f"{database}_{count}": rng.getrandbits(3)
                     for count in ("count", "write_count", "cached_count", "wal_count", "txn_count")})
    for part in [*STORES, *DATABASES, "gitaly", "queue", "view"]:
        line[f"{part}_duration_s"] = round(rng.random() / 10, 5)
    line.update({f"mem_{count}": rng.getrandbits(20) for count in ("objects", "bytes", "mallocs")})
    line.update({"cpu_s": round(rng.random(), 6), "pid": 4000 + user % 8, "worker_id": f"puma_{user % 8}",
                 "rate_limiting_gates": []})
    return line


def write_logs(folder: Path) -> list[Path]:
    paths = [folder / "rails-short-lines.log", folder / "rails-long-lines.log"]
    for path, make_line in zip(paths, (short_line, long_line)):
        rng, moment, size = random.Random(1), datetime(2026, 1, 1, 12), 0
        with path.open("w") as log:
            while size < LOG_BYTES:
                moment += timedelta(milliseconds=rng.randrange(40))
                size += log.write(json.dumps(make_line(rng, moment), separators=(",", ":")) + "\n")
    return paths


def record_trace(folder: Path) -> list[Path]:
    go = os.environ.get("GO", "go")
    version = re.search(rb"go1\.(\d+)", run([go, "version"]).stdout) if shutil.which(go) else None
    if not version or int(version[1]) < 22:
        print("bench: recording a trace needs Go 1.22 or later, as $GO or on PATH", file=sys.stderr)
        return []
    program, path = str(folder / "busy"), folder / "busy.trace"
    run([go, "build", "-o", program, str(Path(__file__).with_name("busy.go"))])
    with path.open("wb") as trace:
        subprocess.run([program, str(TRACE_BYTES)], stdout=trace, check=True)
    return [path]


def begins_with(path: Path, start: bytes) -> bool:
    with path.open("rb") as file:
        return file.read(len(start)) == start


def is_trace(path: Path) -> bool:
    return begins_with(path, b"go 1.")


def is_capture(path: Path) -> bool:
    return path.is_file() and (is_trace(path) or (path.suffix == ".log" and begins_with(path, b"{")))


def measure_log(pproftui: str, log: Path) -> Iterator[list[str]]:
    peers = [[*JQ, str(log)]] if shutil.which("jq") else []
    ours, *theirs = measure([[pproftui, "-stats", str(log)], *peers])
    beside = ["-", "-"]
    if theirs:
        beside = [f"{theirs[0].seconds:.2f} s", f"{theirs[0].seconds / ours.seconds:.1f}x"]
    yield ["-stats", f"{ours.seconds:.2f} s", f"{ours.peak_kib / 1024:.0f} MiB", *beside, "6x"]


def measure_trace(pproftui: str, trace: Path) -> Iterator[list[str]]:
    for sample_type in ("sched", "wall"):
        command = [pproftui, f"-sample_index={sample_type}", str(trace)]
        for work in ("-stats", "-top", "the UI"):
            usage = usage_of([*command, work]) if work.startswith("-") else usage_of_screen(command)
            yield [f"{work}, {sample_type}", f"{usage.seconds:.2f} s of CPU", f"{usage.peak_mib:.0f} MiB",
                   "-", "-", "300 MiB"]


def measure_events(pproftui: str, scratch: Path, files: list[Path]) -> Iterator[list[str]]:
    """Yields rows under EVENT_COLUMNS. Makes the kinds of capture that are not among the files."""
    logs = [file for file in files if not is_trace(file)] or write_logs(scratch)
    traces = [file for file in files if is_trace(file)] or record_trace(scratch)
    for paths, measure_one in ((logs, measure_log), (traces, measure_trace)):
        for path in paths:
            print(f"bench: measuring {path.name}", file=sys.stderr)
            name = f"{path.name}, {path.stat().st_size / 1e6:.0f} MB"
            yield from ([name, *row] for row in measure_one(pproftui, path))
