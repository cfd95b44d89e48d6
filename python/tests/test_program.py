"""Brokers in scripts and notebooks: finding their code, resuming, and stopping."""

import json
import os
import shlex
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path

import numpy
import pytest

from gridloom._command import simrun
from gridloom._digest import Fingerprint

Script = Callable[[str], subprocess.CompletedProcess[str]]

BAG = {"platform": {"hosts": [{"name": "slow"}, {"name": "fast", "speed": "3Gf"}]}, "workload": {"tasks": [{"id": "t", "count": 4, "work": "6Gf"}]}}
MINE = f"""
import gridloom
import helper

BAG = {BAG}
NAMES = {{"fast", "swift", "rapid"}}

class Mine(gridloom.Broker):
    def decide(self, view):
        for task in view.ready:
            view.assign(task, helper.choose(view.hosts, NAMES))
"""
HELPER = "def choose(hosts, names):\n    return next(host for host in hosts if host.name in names)\n"


@pytest.fixture(autouse=True)
def _helper(script: Script, tmp_path: Path) -> None:
    (tmp_path / "study/helper.py").write_text(HELPER)


def test_a_script_without_a_guard_resumes_until_its_broker_changes(script: Script, tmp_path: Path, scratch: Path) -> None:
    source = MINE + "print(list(gridloom.sweep(BAG, brokers=[Mine, 'heft'], repeats=2, workers=2, out='out').makespan))"
    assert script(source).stdout == "[8.0, 8.0, 6.0, 6.0]\n"
    again = script("# A line more.\n" + source)
    assert (again.returncode, again.stderr) == (0, "resuming: 4 of 4 runs are finished\n")
    assert "--overwrite" in script(source.replace('"rapid"', '"slow"')).stderr
    (tmp_path / "study/helper.py").write_text(HELPER.replace(" in names", " not in names"))
    assert "--overwrite" in script(source).stderr
    assert not list(scratch.iterdir())


def test_a_traceback_has_the_users_lines(script: Script) -> None:
    said = script(MINE + "NAMES.clear()\ngridloom.run(BAG, broker=Mine)").stderr
    traceback = [line.strip() for line in said.partition("gridloom.Error: ")[2].splitlines()]
    assert "view.assign(task, helper.choose(view.hosts, NAMES))" in traceback
    assert [line.rpartition("/")[2] for line in traceback if line.startswith("File")] == ['main.py", line 11, in decide', 'helper.py", line 2, in choose']
    assert traceback[-1] == "StopIteration"


def test_a_traceback_has_the_lines_of_a_notebooks_cell(script: Script) -> None:
    notebook = f"""
import linecache
cell = {MINE!r}
linecache.cache["<cell 1>"] = (0, None, cell.splitlines(True), "<cell 1>")
exec(compile(cell, "<cell 1>", "exec"))
NAMES.clear()
gridloom.run(BAG, broker=Mine)
"""
    assert "view.assign(task, helper.choose(view.hosts, NAMES))" in script(notebook).stderr


def test_a_module_that_runs_as_it_is_imported_does_not_multiply(script: Script, tmp_path: Path) -> None:
    (tmp_path / "study/mine.py").write_text(MINE + "gridloom.run(BAG, broker=Mine)")
    assert "starts a run as it is imported" in script("import mine").stderr


def test_serve_makes_a_program(tmp_path: Path) -> None:
    (tmp_path / "study/mine.py").write_text(MINE.replace("        for task", "        print('thinking')\n        for task") + "gridloom.serve(Mine)")
    (tmp_path / "bag.json").write_text(json.dumps(BAG))
    flags = ["bag.json", "--json", "--broker=Mine", "--program", shlex.join([sys.executable, "study/mine.py"])]
    done = subprocess.run([simrun(), "run", *flags], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["makespan"] == 8 and "thinking" in done.stderr
    for _ in "first", "resumed":
        subprocess.run([simrun(), "sweep", *flags, "--set=repeats=4", "--jobs=2", "--out=out"], cwd=tmp_path, capture_output=True, check=True)


@pytest.mark.parametrize("call", ["run", "sweep"])
@pytest.mark.parametrize("send", [os.kill, os.killpg], ids=["notebook", "terminal"])
def test_ctrl_c_leaves_nothing(call: str, send: Callable[[int, int], None], scratch: Path) -> None:
    source = f"""
import gridloom, os, signal, time
signal.signal(signal.SIGINT, signal.default_int_handler)

class Stuck(gridloom.Broker):
    def decide(self, view):
        print(os.getpid(), os.getppid())
        time.sleep(60)

gridloom.{call}({BAG}, broker=Stuck, trace=True)
"""
    with subprocess.Popen([sys.executable, "-uc", source], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True) as user:
        assert user.stdout
        children = [int(word) for word in user.stdout.readline().split()]
        send(user.pid, signal.SIGINT)
        assert user.communicate(timeout=30)[1].rstrip().endswith("KeyboardInterrupt")
    assert len(children) == 2
    for child in children:
        with pytest.raises(ProcessLookupError):
            os.kill(child, 0)
    assert not list(scratch.iterdir())


def digest(source: str) -> str:
    namespace: dict[str, object] = {"__name__": "__main__", "numpy": numpy}
    exec(source, namespace)  # noqa: S102
    fingerprint = Fingerprint(namespace["root"])
    assert fingerprint.obstacle is None
    return fingerprint.digest


@pytest.mark.parametrize(
    "source",
    [
        "def root(x=VALUE): return x",
        "def root(): return [VALUE for _ in ()]",
        "LIMIT = VALUE\nroot = lambda: (lambda: LIMIT)()",
        "def make(x): return lambda: x\nroot = make(VALUE)",
        "class Base:\n  @property\n  def x(self): return VALUE\nclass root(Base): pass",
        "class root:\n  @staticmethod\n  def x(): return {'a', 'b', (VALUE,)}",
        "import functools\n@functools.cache\ndef root(): return VALUE",
        "import contextlib\n@contextlib.contextmanager\ndef root(): yield VALUE",
        "import functools\nroot = functools.partial(max, VALUE)",
        "import dataclasses\n@dataclasses.dataclass\nclass State:\n  x: int | None = 0\nroot = State(VALUE)",
        "import enum\nclass Kind(enum.Enum):\n  A = VALUE\nroot = Kind.A",
        "import typing\nclass Row(typing.NamedTuple):\n  x: list[int]\nroot = Row([VALUE])",
        "import collections\nroot = collections.defaultdict(list, a=collections.deque([VALUE]))",
        "root = numpy.zeros(10_000)\nroot[5000] = VALUE",
        "root = numpy.random.default_rng(VALUE)",
        "class Node: pass\nroot = Node()\nroot.x, root.others = VALUE, {root}",
    ],
)
def test_the_digest_follows_code_and_state(source: str) -> None:
    one = source.replace("VALUE", "1")
    assert digest(one) == digest("\n" + one) != digest(source.replace("VALUE", "2"))


def test_the_digest_follows_a_file_that_the_code_names(tmp_path: Path) -> None:
    weights, digests = tmp_path / "weights.txt", set()
    for text in "1", "2", "1":
        weights.write_text(text)
        digests.add(digest(f"def root(): return open({str(weights)!r}).read()"))
    assert len(digests) == 2


def test_state_that_cannot_be_read_never_has_the_same_digest() -> None:
    lock = threading.Lock()
    assert Fingerprint(lock).digest != Fingerprint(lock).digest
