"""Serves brokers to simrun over standard input and output, as docs/reference/protocol.md says."""

import json
import os
import signal
import sys
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, BinaryIO

from ._command import Error

PROTOCOL = 1

Message = dict[str, Any]
Handler = Callable[[Message], Message]


class Served(ABC):
    """What a process serves under one broker's name. It must be picklable, and its state goes into the digest."""

    @abstractmethod
    def _entry(self) -> Message:
        """Its entry among the brokers of hello."""

    @abstractmethod
    def _begin(self, begin: Message, ask: Handler) -> Handler:
        """Returns what replies to each message of one run. That may call `ask`, which sends a question and returns the answer."""

    def _is(self, other: "Served") -> bool:
        """Whether the two may share a name."""
        return other is self


class Channel:
    """Takes standard input and output for the protocol. What the process prints from then on goes to standard error."""

    def __init__(self) -> None:
        self._input: BinaryIO = os.fdopen(os.dup(0), "rb")
        self._output: BinaryIO = os.fdopen(os.dup(1), "wb", buffering=0)
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        sys.stdout.flush()
        sys.stdout = sys.stderr
        # Ctrl-C reaches simrun too, which ends this process. Dying first would be recorded as a failed run.
        signal.signal(signal.SIGINT, signal.SIG_IGN)

    def receive(self) -> Message:
        line = self._input.readline()
        if not line:
            raise SystemExit
        message: Message = json.loads(line)
        return message

    def send(self, reply: Message) -> None:
        rest = memoryview((_encode(reply) + "\n").encode())
        try:
            while rest:
                rest = rest[self._output.write(rest) :]
        except BrokenPipeError:
            raise SystemExit from None

    def ask(self, question: Message) -> Message:
        self.send(question)
        return self.receive()


# A NumPy scalar has item().
_encode = json.JSONEncoder(allow_nan=False, separators=(",", ":"), default=lambda scalar: scalar.item()).encode


def serve_on(channel: Channel, served: Mapping[str, Served], digest: str) -> None:
    """Serves run after run, and exits when the input ends."""
    handler: Handler | None = None
    while True:
        message = channel.receive()
        try:
            match message["type"]:
                case "hello":
                    channel.send({"protocol": PROTOCOL, "digest": digest, "brokers": [each._entry() for each in served.values()]})
                case "begin":
                    handler = served[message["broker"]]._begin(message, channel.ask)
                    channel.send({})
                case "end":
                    handler = None
                    sys.stdout.flush()
                case kind:
                    if handler is None:
                        raise Error(f"simrun sent {kind} outside a run")
                    channel.send(handler(message))
        except Exception as exception:  # noqa: BLE001 - it is the user's, and fails only its run
            channel.send(failure(exception))


def failure(exception: BaseException) -> Message:
    """The reply that fails a run with a traceback, which begins at the user's first line."""
    frames = exception.__traceback__
    while frames and frames.tb_next and frames.tb_frame.f_globals.get("__package__") == __package__:
        frames = frames.tb_next
    return {"error": "".join(traceback.format_exception(type(exception), exception, frames)).rstrip()}
