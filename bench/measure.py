"""What the benchmarks share: building, inputs, and timing whole processes."""
import functools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import namedtuple
from pathlib import Path

HERE = Path(__file__).resolve().parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "gridloom-bench"
RUNS = int(os.environ.get("RUNS", "3"))

Cost = namedtuple("Cost", "cpu wall megabytes printed")


@functools.cache
def build(package):
    CACHE.mkdir(parents=True, exist_ok=True)
    program = CACHE / f"go-{Path(package).name}"
    subprocess.run(["go", "build", "-o", program, package], cwd=HERE.parent, check=True)
    return program


def simrun(*arguments):
    return [build("./cmd/simrun"), *arguments]


def generated(kind, **options):
    """The folder that bench/gen writes with these options; True is a flag without a value."""
    flags = [word for key, value in options.items()
             for word in [f"--{key.replace('_', '-')}", str(value)][:1 if value is True else 2]]
    folder = CACHE / "inputs" / "".join([kind, *flags])
    if not (folder / "whole").exists():
        subprocess.run([HERE / "gen", kind, folder, *flags], check=True)
        (folder / "whole").touch()
    return folder


def scenario(name, settings, folder=CACHE):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.yaml").write_text(json.dumps(settings))
    return folder / f"{name}.yaml"


def timed(command):
    """Runs a command. OUT among its words stands for a fresh folder."""
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as said:
        began = time.perf_counter()
        child = subprocess.Popen([f"{scratch}/out" if word == "OUT" else word for word in command],
                                 stdout=subprocess.PIPE, stderr=said)
        printed = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - began
        if status:
            said.seek(0)
            sys.exit(f"{' '.join(map(str, command))} failed:\n{said.read().decode()}")
    per_megabyte = 1 << 20 if sys.platform == "darwin" else 1 << 10
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / per_megabyte,
                json.loads(printed) if printed.startswith(b"{") else None)


def in_turn(*commands, runs=RUNS):
    """The median cost of each command. They take turns, so that all meet the same noise."""
    rounds = [[timed(command) for command in commands] for _ in range(runs)]
    return [Cost(*(statistics.median(cost[i] for cost in costs) for i in range(3)), costs[-1].printed)
            for costs in zip(*rounds)]


def report(name, text, met=True):
    print(f"{name:16}{text}{'' if met else '   MISSED'}", flush=True)
    return met


def main(usage, benchmarks):
    names = sys.argv[1:] or list(benchmarks)
    if not set(names) <= set(benchmarks):
        sys.exit(f"{usage}\nThe names are {', '.join(benchmarks)}.")
    met = [benchmarks[name](name) for name in names]
    sys.exit(not all(met))
