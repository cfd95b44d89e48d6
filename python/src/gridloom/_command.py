"""Finds the simrun command, and spells a scenario as its flags."""

import json
import math
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

StrPath = str | os.PathLike[str]

_NAMED = ("platform", "workload", "broker")
# Characters that JSON leaves as they are, but YAML refuses or takes for a line's end.
_NOT_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


class Error(Exception):
    """A scenario was refused, or a run failed."""

    __module__ = "gridloom"


def simrun() -> str:
    """The program that GRIDLOOM_SIMRUN names, such as one with Go brokers of your own, or else the package's."""
    return os.environ.get("GRIDLOOM_SIMRUN") or str(Path(__file__).with_name("simrun.exe" if os.name == "nt" else "simrun"))


def cannot_start(cause: OSError) -> Error:
    """The error for a simrun that does not start."""
    return Error(f"cannot start {simrun()}: {cause.strerror}; install gridloom with pip, or name a simrun in GRIDLOOM_SIMRUN")


def scenario_flags(scenario: StrPath | None, settings: Mapping[str, object]) -> list[str]:
    """The words that give a scenario file, and override its keys. A key may be a path, such as "platform.bandwidth"."""
    words = [] if scenario is None else [os.path.abspath(scenario)]
    for key, value in settings.items():
        if key in _NAMED and isinstance(value, str | os.PathLike):
            words.append(f"--{key}={to_json(value, key)}")
        elif value is not None:
            words.append(f"--set={key}={to_json(value, key)}")
    return words


def to_json(value: object, key: str = "") -> str:
    """The value of a scenario's key, or a whole scenario, as simrun reads it."""
    return _NOT_YAML.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(_plain(value, key), ensure_ascii=False))


def _plain(value: object, key: str) -> object:
    if isinstance(value, os.PathLike):
        file = os.fspath(value)
        if not re.search(r"[./\\]", file):  # a built-in name would prevail
            file = "./" + file
        # As a bare text, a colon in it would begin parameters.
        return {"use": file} if ":" in file and key.removeprefix("sweep.") in _NAMED else file
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {str(inner): _plain(item, str(inner)) for inner, item in value.items()}
    if hasattr(value, "tolist"):  # of NumPy or pandas
        return _plain(value.tolist(), key)
    if isinstance(value, Sequence) and not isinstance(value, bytes):
        return [_plain(item, key) for item in value]
    raise Error(f"{key}: a scenario holds text, numbers, paths, lists and dicts, not {value!r}")
