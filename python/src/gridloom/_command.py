"""Finds the simrun command, and spells a scenario as its flags."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

StrPath = str | os.PathLike[str]


class Error(Exception):
    """A scenario was refused, or a run failed."""


def simrun() -> str:
    """The program that GRIDLOOM_SIMRUN names, such as one with Go brokers of your own, or else the package's."""
    return os.environ.get("GRIDLOOM_SIMRUN") or str(Path(__file__).with_name("simrun.exe" if os.name == "nt" else "simrun"))


def scenario_flags(scenario: StrPath | None, settings: Mapping[str, object]) -> list[str]:
    """The words that give a scenario file, and override its keys. A key may be a path, such as "platform.bandwidth"."""
    words = [] if scenario is None else [os.path.abspath(scenario)]
    for key, value in settings.items():
        if key in ("platform", "workload", "broker") and isinstance(value, str | os.PathLike):
            words.append(f"--{key}={os.fspath(value)}")
        elif value is not None:
            words.append(f"--set={key}={json.dumps(value, default=os.fspath)}")
    return words
