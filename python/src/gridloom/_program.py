"""Makes a program of Python's brokers, for simrun's --program."""

import linecache
import os
import shlex
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from ._broker import Broker, adapt
from ._command import Error
from ._digest import Fingerprint
from ._protocol import Channel, Served, serve_on

# Set in a process that serves the brokers of a run or a sweep, until it has imported them.
LOADING = "GRIDLOOM_LOADING"


def serve(*brokers: type[Broker] | Broker | Served, digest: str | None = None) -> None:
    """Makes this script a program for `simrun --program 'python mine.py'`. It exits when simrun is done.

    A sweep's processes must agree on the digest, which sums up the brokers' code and state. Where they cannot, give a version of your own,
    and change it with the broker. A broker that appends to a log is such a case.

    Set PYTHONHASHSEED=0 if a broker ranges over a set of strings. `run` and `sweep` do that for you.
    """
    if sys.stdin.isatty():
        raise SystemExit(f"This program serves brokers to simrun, as in: simrun run --program 'python {sys.argv[0]}' --broker NAME …")
    channel, program = Channel(), Program()
    for broker in brokers:
        if program.add(broker)[1]:
            raise Error("serve takes the class of a broker that has parameters; set them with --broker NAME:key=value")
    if digest is None:
        fingerprint = Fingerprint(program.served)
        digest = fingerprint.digest
        if fingerprint.obstacle is not None:
            print(f"warning: a sweep needs serve(…, digest=VERSION), as the broker's state cannot be read: {fingerprint.obstacle}", file=sys.stderr)
    serve_on(channel, program.served, digest)


class Program:
    """Collects the Python brokers of a scenario."""

    def __init__(self) -> None:
        self.served: dict[str, Served] = {}

    def add(self, broker: type[Broker] | Broker | Served) -> tuple[str, dict[str, object]]:
        served, params = adapt(broker)
        name = served._entry()["name"]
        if not self.served.setdefault(name, served)._is(served):
            raise Error(f"two different brokers are named {name}; give each its own attribute name")
        return name, params

    def named(self, value: object) -> object:
        """A part of a scenario, with each Python broker in it replaced by its name and parameters."""
        if isinstance(value, Broker | Served | type):
            name, params = self.add(value)
            return {"use": name, **params} if params else name
        if isinstance(value, Mapping):
            return {key: self.named(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.named(item) for item in value]
        return value

    @contextmanager
    def saved(self) -> Iterator[tuple[list[str], dict[str, str]]]:
        """Yields the flags and the environment with which simrun can start the program."""
        if LOADING in os.environ:
            raise Error("a broker's module starts a run as it is imported; put that under `if __name__ == \"__main__\":`")
        if not self.served:
            yield [], {}
            return
        with tempfile.TemporaryDirectory(prefix="gridloom-") as folder:  # which only this user can read
            file = Path(folder, "brokers.pickle")
            file.write_bytes(self._pickle())
            # With a fixed hash seed, a broker that ranges over a set of names gives the same result each time.
            environment = {LOADING: "1", "PYTHONHASHSEED": "0", "PYTHONPATH": os.pathsep.join(os.path.abspath(entry) for entry in sys.path)}
            yield ["--program=" + shlex.join([sys.executable, "-P", "-m", "gridloom._worker", str(file)])], environment

    def _pickle(self) -> bytes:
        import cloudpickle

        fingerprint = Fingerprint(self.served)
        # A notebook's cells are in no file, and a traceback should show their lines.
        cells = {name: linecache.getlines(name) for name in fingerprint.source_files if not os.path.exists(name)}
        try:
            return bytes(cloudpickle.dumps((self.served, fingerprint.digest, cells)))
        except Exception as cause:
            raise Error(f"cannot send {', '.join(self.served)} to another process: {cause}; make such things in __init__, and pass the class") from cause
