"""Serves the brokers that run or sweep has pickled."""

import io
import linecache
import os
import pickle
import sys
from pathlib import Path

from ._process import PRINTED
from ._program import LOADING
from ._protocol import Channel, failure, serve_on


class _Printed(io.TextIOBase):
    """Marks each line, so that the calling process can tell it from simrun's, and print it."""

    def __init__(self) -> None:
        self._unfinished = ""

    def write(self, text: str, /) -> int:
        *lines, self._unfinished = (self._unfinished + text).replace("\r", "\n").split("\n")
        for line in lines:
            os.write(2, f"{PRINTED}{line}\n".encode(errors="replace"))
        return len(text)

    def flush(self) -> None:
        if self._unfinished:
            self.write("\n")


def main() -> None:
    channel = Channel()
    sys.stdout = _Printed()
    try:
        served, digest, cells = pickle.loads(Path(sys.argv[1]).read_bytes())
    except Exception as exception:  # noqa: BLE001 - it imports the user's modules
        channel.receive()
        channel.send(failure(exception))
        return
    os.environ.pop(LOADING, None)
    for name, lines in cells.items():
        linecache.cache[name] = (0, None, lines, name)
    serve_on(channel, served, digest)


if __name__ == "__main__":
    main()
