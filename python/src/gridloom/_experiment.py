"""Makes runs and sweeps."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING

from ._broker import Broker
from ._command import Error, StrPath, scenario_flags, to_json
from ._process import Answer, call, warn
from ._program import Program
from ._protocol import Served
from ._results import Summary, TemporaryFolder, table

if TYPE_CHECKING:
    import pandas

Scenario = StrPath | Mapping[str, object] | None
AnyBroker = str | Mapping[str, object] | type[Broker] | Broker | Served


def run(
    scenario: Scenario = None,
    *,
    out: StrPath | None = None,
    overwrite: bool = False,
    trace: bool = False,
    program_timeout: float | str | None = None,
    **keys: object,
) -> Summary:
    """Simulates once. The scenario is a file, a result's folder or a dict, and the keys override it or stand in for it.

    A key may be any path, as in `**{"platform.bandwidth": "1Gbps"}`. A `pathlib.Path` is always a file, whatever its name.

    `table` opens the run's tables if it has `out`, a folder for them, or `trace`, which keeps them for as long as the summary.
    """
    with _folder(out) if trace or out is not None else nullcontext() as folder:
        answer = _simulate(["run", *_flags(out=folder, overwrite=overwrite, program_timeout=program_timeout)], scenario, keys)
    warn(answer.warnings)
    return Summary(answer.value, folder)


def sweep(
    scenario: Scenario = None,
    *,
    brokers: Sequence[AnyBroker] | None = None,
    axes: Mapping[str, object] | None = None,
    out: StrPath | None = None,
    overwrite: bool = False,
    trace: bool = False,
    workers: int | None = None,
    timeout: float | str | None = None,
    program_timeout: float | str | None = None,
    retry_failed: bool = False,
    **keys: object,
) -> pandas.DataFrame:
    """Makes every combination of the brokers, the axes and the scenario's own sweep, `repeats` times. It returns the runs table.

    The scenario and the keys are as for `run`. The tables runs and groups are kept, and with `trace` all the others.
    Without `out` they lie in a temporary folder, which is removed along with the frame.

    With `out`, the same call resumes, if the code and state of its Python brokers are unchanged. That check covers your
    modules, the installed ones that they use, and files whose paths they hold. It misses environment variables, and files
    whose paths are computed during a run. After changing those, use another `out`.

    Failed runs are warned of, and are an Error if no run succeeds. With a Python broker, the `command` of a failed run names
    a temporary file. Repeat that run with `run`, and the row's seed, repeat and swept values.
    """
    if brokers is not None and keys.get("broker") is not None:
        raise Error("give broker or brokers, not both")
    swept = {f"sweep.{path}": values for path, values in {"broker": brokers, **(axes or {})}.items() if values is not None}
    with _folder(out) as folder:
        flags = _flags(out=folder, overwrite=overwrite, trace=trace, jobs=workers, timeout=timeout, program_timeout=program_timeout, retry_failed=retry_failed)
        # A key inside a swept value holds for all of them only if it is set after the axis.
        paths = {key: value for key, value in keys.items() if "." in key}
        answer = _simulate(["sweep", *flags], scenario, {key: keys[key] for key in keys if key not in paths} | swept | paths)
        runs = table(folder, "runs")
        failed = runs[runs["status"] != "ok"]
        if len(failed) > 0:
            first = failed.iloc[0]
            message = f"{len(failed)} of {len(runs)} runs failed; the first is run {first['run_id']}: {first['error']}"
            if len(failed) == len(runs):
                raise Error(message)
            answer.warnings.append(message)
    runs.attrs["folder"] = folder
    warn(answer.warnings)
    return runs


@contextmanager
def _folder(out: StrPath | None) -> Iterator[str]:
    if out is not None:
        yield os.path.abspath(out)
        return
    folder = TemporaryFolder()
    try:
        yield folder
    except BaseException:
        folder.remove()  # a traceback would keep it, and a notebook keeps those
        raise


def _flags(**values: object) -> list[str]:
    return [f"--{flag.replace('_', '-')}={value}" for flag, value in values.items() if value is not None and value is not False]


def _simulate(command: list[str], scenario: Scenario, keys: Mapping[str, object]) -> Answer:
    program = Program()
    keys = {key: program.named(value) for key, value in keys.items()}
    if scenario is None:  # a workload that is written out may be too long for a flag
        scenario = {key: value for key, value in keys.items() if key in ("platform", "workload") and isinstance(value, Mapping)}
        keys = {key: value for key, value in keys.items() if key not in scenario}
    if isinstance(scenario, Mapping):
        stdin, words = to_json(program.named(scenario)), ["-"] * bool(scenario) + scenario_flags(None, keys)
    else:
        stdin, words = "", scenario_flags(scenario, keys)
    with program.saved() as (flags, environment):
        return call([*command, *words, *flags], stdin, environment)
