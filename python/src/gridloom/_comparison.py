"""Sets the brokers of a sweep side by side, in a frame."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ._command import Error, StrPath
from ._process import call, warn
from ._results import folder_of, table

if TYPE_CHECKING:
    import pandas

_COUNTS = ("runs", "failed", "null", "unpaired", "unfinished", "unstable", "copies")
_TALLIES = ("better", "equal", "worse")
_TESTS = ("percent", "p", "p_holm", "effect")


def compare(
    result: pandas.DataFrame | StrPath,
    *,
    metric: str | None = None,
    baseline: str | None = None,
    by: str | Sequence[str] = (),
    pareto: tuple[str, str] | None = None,
    maximize: str | Sequence[str] = (),
    minimize: str | Sequence[str] = (),
) -> pandas.DataFrame:
    """Compares the brokers of what sweep returned, or of a sweep's folder, as `simrun compare` does.

    A row is a broker, or with `by` a broker in a group. It has the mean with its 95% interval, and the paired test against the baseline.
    A frame whose runs you have filtered or edited is refused.
    """
    import pandas

    if isinstance(result, pandas.DataFrame):
        _check_unchanged(result)
    flags = {"metric": metric, "baseline": baseline, "by": by, "pareto": pareto, "maximize": maximize, "minimize": minimize}
    words = [f"--{flag}={value}" for flag, values in flags.items() if values for value in ([values] if isinstance(values, str) else values)]
    answer = call(["compare", folder_of(result), *words])
    warn(answer.warnings)
    comparison = answer.value
    rows = [_row(comparison, group, broker) for group in (comparison["groups"] if by else [comparison["overall"]]) for broker in group["brokers"]]
    figures = ("mean", "low", "high", "mean_rank", "difference", "difference_low", "difference_high", *_TESTS)
    types = dict.fromkeys(figures, "float64") | dict.fromkeys(_TALLIES, "Int64") | ({"on_front": "boolean"} if pareto else {})
    return pandas.DataFrame(rows).astype(types).set_index([*comparison["by"], "broker"])


def _check_unchanged(runs: pandas.DataFrame) -> None:
    """simrun reads the folder, so a frame that was filtered or edited would be compared as it was before."""
    stored = table(runs, "runs")
    shared = [column for column in stored if column in runs]
    if "run_id" not in shared or not runs[shared].reset_index(drop=True).sort_values("run_id", ignore_index=True).equals(stored[shared]):
        raise Error("the frame no longer has the runs of its folder, and only a whole sweep can be compared; to see a part of it, use by=")


def _row(comparison: Mapping[str, Any], group: Mapping[str, Any], broker: Mapping[str, Any]) -> dict[str, object]:
    difference = broker["difference"] or {}
    names = [other["broker"] for other in group["brokers"]]
    tally = broker["versus"][names.index(group["baseline"])] if difference and broker["versus"] else {}
    row: dict[str, object] = dict(zip(comparison["by"], group["values"]))
    row |= {"broker": broker["broker"], "metric": comparison["metric"]["name"]}
    row |= {key: broker["shared"][key] for key in ("n", "mean", "low", "high")}
    row |= {"mean_rank": broker["mean_rank"], "baseline": group["baseline"] or None}
    row |= {"difference": difference.get("mean"), "difference_low": difference.get("low"), "difference_high": difference.get("high")}
    row |= {key: difference.get(key) for key in (*_TESTS, "verdict")}
    row |= {key: tally.get(key) for key in _TALLIES}
    row |= {key: broker[key] for key in _COUNTS}
    if point := broker["pareto"]:
        row |= {"pareto_" + metric["name"]: mean["mean"] for metric, mean in zip(comparison["pareto"], point["means"])}
        row["on_front"] = point["on_front"]
    return row
