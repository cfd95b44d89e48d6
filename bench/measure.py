"""What the benchmarks share: building, inputs, and timing whole processes."""
import functools
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

HERE = Path(__file__).resolve().parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "gridloom-bench"
RUNS = int(os.environ.get("RUNS", "3"))

Word = str | Path
Settings = Mapping[str, object]
Benchmark = Callable[[str], bool]  # it gets its name, and says whether its target is met


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float
    printed: Any  # the command's JSON, or None


@functools.cache
def build(package: str) -> Path:
    CACHE.mkdir(parents=True, exist_ok=True)
    program = CACHE / f"go-{Path(package).name}"
    subprocess.run(["go", "build", "-o", program, package], cwd=HERE.parent, check=True)
    return program


def simrun(*arguments: Word) -> list[Word]:
    return [build("./cmd/simrun"), *arguments]


def generated(kind: str, **options: object) -> Path:
    """The folder that bench/gen writes with these options; True is a flag without a value."""
    flags = [word for key, value in options.items()
             for word in [f"--{key.replace('_', '-')}", str(value)][:1 if value is True else 2]]
    folder = CACHE / "inputs" / "".join([kind, *flags])
    if not (folder / "whole").exists():
        subprocess.run([HERE / "gen", kind, folder, *flags], check=True)
        (folder / "whole").touch()
    return folder


def scenario(name: str, settings: Settings, folder: Path = CACHE) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.yaml").write_text(json.dumps(settings))
    return folder / f"{name}.yaml"


def timed(command: Sequence[Word]) -> Cost:
    """Runs a command. OUT among its words stands for a fresh folder."""
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as said:
        began = time.perf_counter()
        child = subprocess.Popen([f"{scratch}/out" if word == "OUT" else word for word in command],
                                 stdout=subprocess.PIPE, stderr=said)
        assert child.stdout
        printed = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - began
        if status:
            said.seek(0)
            sys.exit(f"{' '.join(map(str, command))} failed:\n{said.read().decode()}")
    per_megabyte = 1 << 20 if sys.platform == "darwin" else 1 << 10
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / per_megabyte,
                json.loads(printed) if printed.startswith(b"{") else None)


def in_turn(*commands: Sequence[Word], runs: int = RUNS) -> list[Cost]:
    """The median cost of each command. They take turns, so that all meet the same noise."""
    rounds = [[timed(command) for command in commands] for _ in range(runs)]
    return [Cost(median(cpu), median(wall), median(megabytes), printed[-1])
            for cpu, wall, megabytes, printed in (zip(*costs) for costs in zip(*rounds))]


def report(name: str, text: str, met: bool = True) -> bool:
    print(f"{name:16}{text}{'' if met else '   MISSED'}", flush=True)
    return met


def main(usage: str | None, benchmarks: Mapping[str, Benchmark]) -> None:
    names = sys.argv[1:] or list(benchmarks)
    if not set(names) <= set(benchmarks):
        sys.exit(f"{usage}\nThe names are {', '.join(benchmarks)}.")
    met = [benchmarks[name](name) for name in names]
    sys.exit(not all(met))
