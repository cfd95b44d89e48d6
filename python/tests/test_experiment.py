import gc
import io
import math
import shutil
import subprocess
from pathlib import Path
from typing import Any

import numpy
import pandas
import pytest

import gridloom
from gridloom._command import simrun

FORMAT_1 = Path(__file__).parents[2] / "cmd/simrun/cli/testdata/format1/result"

# Round-robin gives each host two tasks, and ends at 2 × 6 s. HEFT gives the fast one three, and ends at 6 s.
PLATFORM = {"hosts": [{"name": "slow", "speed": "1Gf"}, {"name": "fast", "speed": "3Gf"}]}
BAG: dict[str, Any] = {"platform": PLATFORM, "workload": {"tasks": [{"id": "t", "count": 4, "work": "6Gf"}]}}


def test_a_scenario_is_keys_a_dict_or_a_file(tmp_path: Path) -> None:
    file = tmp_path / "-a, b=c.yaml"
    file.write_text("platform: {hosts: [{name: h, speed: 2Gf}]}\nworkload: {tasks: [{id: t, work: 6Gf}]}")
    assert gridloom.run(**BAG)["makespan"] == 12
    assert gridloom.run(BAG, broker="heft")["makespan"] == 6
    assert gridloom.run(file)["makespan"] == 3
    keys: dict[str, Any] = {"platform.hosts.h.speed": numpy.float32(2**30), "platform.bandwidth": math.inf}
    assert gridloom.run(file, **keys)["makespan"] == 6e9 / 2**30


def test_a_summary_has_the_columns_of_the_runs_table() -> None:
    summary = gridloom.run(BAG, trace=True)
    assert list(summary) == list(gridloom.table(summary, "runs"))
    assert summary["energy"] is None
    assert sorted(gridloom.table(summary, "tasks").finish) == [2, 4, 6, 12]
    with pytest.raises(gridloom.Error, match="trace=True"):
        gridloom.table(gridloom.run(BAG), "tasks")


def test_a_long_workload_may_be_written_out() -> None:
    tasks = [{"id": f"task {i}", "work": 1e9} for i in range(10_000)]
    assert gridloom.run(platform={"hosts": [{"name": "h"}]}, workload={"tasks": tasks})["makespan"] == 10_000


@pytest.mark.parametrize("text", ["a,b=c", "--out", "say \"it's\"", "null", "[x]: {y} #z", "é 😀 \u2028", " back\\slash "])
def test_text_stays_text(text: str) -> None:
    keys: dict[str, Any] = {"workload.user": text}
    assert set(gridloom.table(gridloom.run(BAG, trace=True, **keys), "tasks").user) == {text}
    named = BAG | {"workload": {"tasks": [{"id": "t", "work": 1, "user": text}]}}
    assert set(gridloom.table(gridloom.run(named, trace=True), "tasks").user) == {text}


@pytest.mark.parametrize("name", ["wien2k", "-x y.yaml", "a:n=1,b.yaml", "[1].yaml"])
def test_a_path_is_a_file(name: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    Path(name).write_text("tasks: [{id: t, count: 3, work: 1}]")
    assert gridloom.run(workload=Path(name), out="--out dir")["tasks"] == 3
    assert len(gridloom.table("--out dir", "tasks")) == 3
    assert list(gridloom.sweep(axes={"workload": [Path(name)]}).tasks) == [3]


def test_errors_have_the_commands_message(monkeypatch: pytest.MonkeyPatch) -> None:
    with pytest.raises(gridloom.Error, match='unknown broker "hefty"'):
        gridloom.run(BAG, broker="hefty")
    with pytest.raises(gridloom.Error, match="seeed"):
        gridloom.sweep(BAG, seeed=1)
    with pytest.raises(gridloom.Error, match="seed: a scenario holds"):
        gridloom.run(BAG, seed=object())
    monkeypatch.setenv("GRIDLOOM_SIMRUN", "/no/such/simrun")
    with pytest.raises(gridloom.Error, match="cannot start /no/such/simrun"):
        gridloom.run(BAG)


def test_warnings_point_at_the_call() -> None:
    with pytest.warns(gridloom.RunWarning, match="1 of 1 task.* killed") as caught:
        gridloom.run(platform=PLATFORM, workload={"tasks": [{"id": "t", "work": "6Gf", "walltime": 1}]})
    assert caught[0].filename == __file__


def test_a_sweep_is_compared() -> None:
    runs = gridloom.sweep(BAG, brokers=["round-robin", "heft"], axes={"workload.tasks.t.count": numpy.array([4, 8])})
    assert list(runs.makespan) == [12, 24, 6, 12]
    with pytest.warns(gridloom.RunWarning, match="draw"):
        overall = gridloom.compare(runs.sort_values("makespan").assign(mine=1))
    with pytest.warns(gridloom.RunWarning, match="draw"):
        groups = gridloom.compare(runs.attrs["folder"], by="workload.tasks.t.count", baseline="heft")
    assert overall["mean"].to_dict() == {"round-robin": 18, "heft": 9}
    assert list(overall.loc["heft", ["difference", "percent", "better", "worse"]]) == [-9, -50, 2, 0]
    assert groups.difference.dropna().to_dict() == {(4, "round-robin"): 6, (8, "round-robin"): 12}


def test_a_paired_test_has_its_exact_p() -> None:
    runs = gridloom.sweep(BAG, brokers=["round-robin", "heft"], noise=0.01, repeats=6)
    heft = gridloom.compare(runs, pareto=("makespan", "mean_wait")).loc["heft"]
    assert (heft["n"], heft["p"], heft["verdict"], heft["on_front"]) == (6, 2 / 2**6, "better", True)


def test_a_frame_that_has_changed_is_not_compared() -> None:
    runs = gridloom.sweep(BAG, brokers=["round-robin", "heft"], repeats=2)
    for changed in runs[runs["repeat"] == 0], runs.assign(makespan=1.0):
        with pytest.raises(gridloom.Error, match="whole sweep"):
            gridloom.compare(changed)


def test_temporary_tables_last_as_long_as_their_frames(scratch: Path) -> None:
    runs = gridloom.sweep(BAG, repeats=2, trace=True)
    runs.to_parquet(io.BytesIO())
    derived = runs.sort_values("makespan")
    del runs
    gc.collect()
    assert len(gridloom.table(derived, "tasks")) == 8
    del derived
    gc.collect()
    with pytest.raises(gridloom.Error):
        gridloom.sweep(BAG, brokers=["none"])
    assert not list(scratch.iterdir())


def test_a_sweep_in_parts_opens_in_order_without_strays(tmp_path: Path) -> None:
    for shard in "1/2", "0/2":
        subprocess.run([simrun(), "sweep", "--workload=wien2k:n=1", "--set=repeats=4", "--trace", "--shard", shard, "--out", tmp_path], check=True)
    shutil.copy(next(tmp_path.glob("tasks/*.parquet")), tmp_path / "tasks/part-000000099.parquet")  # as a killed sweep leaves it
    (tmp_path / "tasks/notes.txt").write_text("mine")
    assert list(gridloom.table(tmp_path, "tasks").run_id) == sorted([0, 1, 2, 3] * 7)
    one = gridloom.table(tmp_path, "tasks", columns=["task"], run_id=2)
    assert (list(one), list(one.run_id)) == (["run_id", "task"], [2] * 7)
    with pytest.raises(gridloom.Error, match="no column 'tusk'"):
        gridloom.table(tmp_path, "tasks", columns=["tusk"])


def test_types_do_not_depend_on_nulls() -> None:
    summary = gridloom.run(BAG, seed=2**53 + 1, trace=True)
    runs, jobs = gridloom.table(summary, "runs"), gridloom.table(summary, "jobs")
    assert runs.seed[0] == 2**53 + 1
    assert runs.vms[0] is pandas.NA and jobs.deadline_met[0] is pandas.NA
    assert [str(column.dtype) for column in (runs.vms, runs.energy, runs.error, jobs.deadline_met, jobs.warmup)] == ["Int64", "float64", "str", "boolean", "bool"]
    assert "watts" in gridloom.table(summary, "power")


def test_a_result_of_the_first_release_opens() -> None:
    runs = gridloom.table(FORMAT_1, "runs")
    assert list(runs.run_id) == list(range(12))
    assert (gridloom.table(FORMAT_1, "tasks").status == "done").sum() >= runs.tasks_done.sum() > 0
    with pytest.raises(gridloom.Error, match="no table 'jobs'"):
        gridloom.table(FORMAT_1, "jobs")
    with pytest.warns(gridloom.RunWarning) as caught:
        assert len(gridloom.compare(FORMAT_1)) == 2
    assert any("model 1" in str(warning.message) for warning in caught)


def test_a_folder_without_a_result_is_refused(tmp_path: Path) -> None:
    with pytest.raises(gridloom.Error, match="no result here"):
        gridloom.table(tmp_path, "runs")
