"""The child process that steps environments. Package internal/gym describes its frames."""

import json
import os
import struct
import subprocess
import weakref
from collections.abc import Sequence
from typing import IO, Any, NoReturn, cast

import numpy as np

from ._command import Error, cannot_start, simrun

_VERSION = 1
STEP, RESET = 0, 1
NO_SEED, NO_RESET = -1, -2


def _stop(process: subprocess.Popen[bytes], parent: int) -> None:
    if os.getpid() == parent:  # and not a fork of it
        process.kill()  # it has nothing to save
        process.wait()
    cast(IO[bytes], process.stdin).close()
    cast(IO[bytes], process.stdout).close()


class Child:
    """`simrun gym`. After a call, the arrays hold the reply, until the next call."""

    def __init__(self, words: Sequence[str], text: str, envs: int) -> None:
        command = [simrun(), "gym", *words, f"--envs={envs}"]
        try:  # in a session of its own, Ctrl-C does not reach it
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, start_new_session=True)
        except OSError as cause:
            raise cannot_start(cause) from None
        self.close = weakref.finalize(self, _stop, process, os.getpid())
        self._process, self._input, self._output = process, cast(Any, process.stdin), cast(Any, process.stdout)
        try:
            self._send(text.encode() + b"\n")
            self.greeting: dict[str, Any] = json.loads(self._output.readline() or self._ended())
            if self.greeting["version"] != _VERSION:
                raise Error(f"{simrun()} is of another release than this package")
            if "error" in self.greeting:
                raise Error(self.greeting["error"])
        except BaseException:
            self.close()
            raise
        spaces = self.greeting["spaces"]
        size = sum(int(np.prod(field["shape"])) for field in spaces["fields"])
        arrays = [("rewards", "f8", (envs,)), ("observations", "f4", (envs, size)), ("masks", "?", (envs, spaces["actions"])), ("ends", "?", (2, envs))]
        layout = np.dtype([("report", "i8", ()), *arrays])
        self._reply = memoryview(bytearray(layout.itemsize))
        reply = np.frombuffer(self._reply, layout)
        self.rewards, self.observations, self.masks = reply["rewards"][0], reply["observations"][0], reply["masks"][0]
        self.terminated, self.truncated = reply["ends"][0]
        self._report = self._reply[:8].cast("q")
        self._request = struct.Struct(f"{1 + envs}q")

    def call(self, kind: int, values: Sequence[int]) -> Sequence[dict[str, Any]]:
        """Steps or resets, and returns the news of the episodes that have begun or ended."""
        request = self._request.pack(kind, *values)
        try:
            self._send(request)
            self._fill(self._reply)
            if not self._report[0]:
                return ()
            text = bytearray(self._report[0])
            self._fill(memoryview(text))
        except BaseException:  # such as KeyboardInterrupt; half a reply may be left
            self.close()
            raise
        report = json.loads(text)
        if "error" in report:
            raise Error(report["error"])
        return cast(list[dict[str, Any]], report["news"])

    def _send(self, message: bytes) -> None:
        try:
            while message:
                message = message[self._input.write(message) :]
        except BrokenPipeError:
            self._ended()

    def _fill(self, room: memoryview) -> None:
        filled = self._output.readinto(room)
        while filled < len(room):
            filled += self._output.readinto(room[filled:]) or self._ended()

    def _ended(self) -> NoReturn:
        status = self._process.wait()
        self.close()
        raise Error(f"simrun gym has ended, with status {status}")
