"""Calls simrun, and turns what it says into values, warnings and errors."""

import errno
import json
import os
import re
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import IO, Any

from ._command import Error, cannot_start, simrun

# Begins each line that a broker has printed, which shares standard error with simrun's own.
PRINTED = "print: "
_FAILURE = re.compile(r"run \d+ failed: ")
_SECONDS_TO_STOP = 10


class RunWarning(UserWarning):
    """Something that simrun left out or assumed, or that may make a figure mislead."""

    __module__ = "gridloom"


def warn(messages: Iterable[str]) -> None:
    """Warns at the user's call of the function that calls this one."""
    for message in messages:
        warnings.warn(message, RunWarning, stacklevel=3)


@dataclass
class Answer:
    value: Any = None
    warnings: list[str] = field(default_factory=list)
    error: str = ""


def call(words: Sequence[str], stdin: str = "", environment: Mapping[str, str] | None = None) -> Answer:
    """Runs a command to its end. It has failed if it gives no value; a sweep gives one even if some runs fail."""
    # With files for the other two streams, reading standard error cannot deadlock.
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed:
        given.write(stdin.encode())
        given.seek(0)
        with _start([simrun(), "--json", *words], given, printed, os.environ | dict(environment or {})) as process:
            assert process.stderr
            try:
                answer = _listen(process.stderr)
                process.wait()
            except BaseException:
                _stop(process)
                raise
        printed.seek(0)
        text = printed.read()
    if process.returncode == 130:
        raise KeyboardInterrupt
    if process.returncode == 0:
        sys.stderr.write(answer.error)  # which only looked like simrun's
    elif answer.error or not text:
        error = Error(answer.error.removeprefix("simrun: ").rstrip() or f"simrun ended with status {process.returncode}")
        for warning in answer.warnings:
            error.add_note("warning: " + warning)
        raise error
    answer.value = json.loads(text)
    return answer


def _start(command: list[str], stdin: IO[bytes], stdout: IO[bytes], environment: Mapping[str, str]) -> subprocess.Popen[str]:
    try:
        return subprocess.Popen(command, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, env=environment, encoding="utf-8", errors="replace")
    except OSError as cause:
        if cause.errno == errno.E2BIG:
            raise Error("the keys are too long for a command line; give the whole scenario as one dict") from None
        raise cannot_start(cause) from None


def _listen(stderr: IO[str]) -> Answer:
    answer, in_failure = Answer(), False
    for line in stderr:
        # A sweep's failures go on in indented lines. The runs table has them in full.
        in_failure = bool(_FAILURE.match(line)) or in_failure and line.startswith((" ", PRINTED))
        if line.startswith(PRINTED):
            sys.stdout.write(line.removeprefix(PRINTED))
        elif answer.error or line.startswith("simrun: "):
            answer.error += line
        elif line.startswith("warning: "):
            answer.warnings.append(line.removeprefix("warning: ").rstrip())
        elif not in_failure:
            sys.stderr.write(line)
    return answer


def _stop(process: subprocess.Popen[str]) -> None:
    """Lets simrun keep its finished runs and end its children."""
    try:
        process.terminate()
        process.communicate(timeout=_SECONDS_TO_STOP)
    except subprocess.TimeoutExpired:
        pass
    finally:
        process.kill()
        process.wait()
