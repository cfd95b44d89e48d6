import gc
import json
import os
import pickle
import random
import re
import signal
import subprocess
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import gridloom
from gridloom.envs import Env

QUEUE, WORKFLOW, PLACEMENT = IDS = ["gridloom/Queue-v0", "gridloom/Workflow-v0", "gridloom/Placement-v0"]
LISTED = {"tasks": [{"id": "a", "count": 3, "work": "5Gf"}]}
Script = Callable[[str], subprocess.CompletedProcess[str]]


def make(env_id: str, **keywords: Any) -> Env:
    env = gymnasium.make(env_id, **keywords).unwrapped
    assert isinstance(env, Env)
    return env


@pytest.fixture
def log(tmp_path: Path) -> Path:
    """200 jobs for 8 processors."""
    draw, file = random.Random(1), tmp_path / "log.swf"
    jobs = [(i, 10 * i, draw.randint(1, 60), draw.randint(1, 8)) for i in range(1, 201)]
    file.write_text("; MaxProcs: 8\n" + "".join(f"{i} {submit} -1 {time} {n} -1 -1 {n} 200 -1 1 1 -1 -1 -1 -1 -1 -1\n" for i, submit, time, n in jobs))
    return file


def first(_: Any, mask: Any) -> int:
    return int(mask.argmax())


def shortest(observation: Any, mask: Any) -> int:
    return int(np.where(mask, observation[:, 1], np.inf).argmin())


def play(env: Env, seed: int | None, policy: Callable[[Any, Any], int] = first) -> tuple[float, dict[str, Any]]:
    (observation, info), total, ended = env.reset(seed=seed), 0.0, False
    while not ended:
        assert observation in env.observation_space and np.array_equal(info["action_mask"], env.action_masks())
        observation, reward, terminated, truncated, info = env.step(policy(observation, info["action_mask"]))
        total, ended = total + reward, terminated or truncated
    return total, info


def is_alive(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


@pytest.mark.parametrize("env_id", IDS)
@pytest.mark.parametrize("split", ["train", "test"])
def test_the_checker_has_nothing_to_say(env_id: str, split: str) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(make(env_id, split=split))


@pytest.mark.parametrize(
    ("env_id", "options", "policy", "broker", "figure"),
    [
        (QUEUE, {}, first, "fcfs", "mean_bounded_slowdown"),
        (QUEUE, {"objective": "mean_wait", "slots": 8}, shortest, "sjf", "mean_wait"),
        (QUEUE, {"backfill": True, "jobs": 100}, first, "easy", "mean_bounded_slowdown"),
        (WORKFLOW, {"workload": "bag:tasks=40", "platform": "clusters"}, lambda observation, _: observation["hosts"][:, 1].argmin(), "heft", "makespan"),
        (PLACEMENT, {}, first, "first-fit", "energy"),
    ],
)
def test_a_rule_gets_the_figure_of_its_broker(env_id: str, options: dict[str, Any], policy: Callable[[Any, Any], int], broker: str, figure: str) -> None:
    env = make(env_id, **options)
    total, info = play(env, 5, policy)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", gridloom.RunWarning)
        expected = gridloom.run(env.scenario, broker=broker, **{**env.settings, **info["instance"]})[figure]
    assert info["summary"][figure] == expected and total == pytest.approx(-expected, rel=1e-12)


def test_a_sweep_has_the_test_instances(log: Path) -> None:
    env = make(QUEUE, workload=log, jobs=10, split="test", slots=4, noise=0.2)
    assert (env.name, env.options, env.settings) == ("queue", {"slots": 4}, {"workload": log, "noise": 0.2})
    assert env.test_settings()["sweep.workload.skip"] == [160, 170, 180, 190]
    runs = gridloom.sweep(env.scenario, brokers=["sjf"], repeats=2, **env.test_settings()).sort_values(["repeat", "run_id"])
    assert [play(env, None, shortest)[1]["summary"]["mean_wait"] for _ in range(8)] == list(runs["mean_wait"])
    assert play(env, 5)[1]["instance"] == {"repeat": 1, "workload.skip": 170, "workload.count": 10}


def test_training_draws_other_instances(log: Path) -> None:
    env = make(QUEUE, workload=log, jobs=10)
    instances = [env.reset()[1]["instance"] for _ in range(50)]
    assert all(instance["workload.skip"] <= 150 and instance["repeat"] > 10**9 for instance in instances)
    assert len({instance["workload.skip"] for instance in instances}) > 10
    assert make(QUEUE, workload=log, jobs=10).reset()[1]["instance"] != instances[0]


def test_a_scenario_is_a_file_or_a_dict(tmp_path: Path) -> None:
    (tmp_path / "s.yaml").write_text("platform: {hosts: [{name: h}]}\nworkload: {tasks: [{id: a, count: 3, work: 5Gf}]}\nbroker: heft\n")
    long = {"tasks": LISTED["tasks"] + [{"id": f"late-{i}", "work": 0, "submit": 100 + i} for i in range(4000)]}
    for scenario in (tmp_path / "s.yaml", {"platform": {"hosts": [{"name": "h"}]}, "workload": long, "until": 50}):
        assert play(make(QUEUE, scenario=scenario, objective="mean_wait", **{"platform.hosts.h.speed": "5Gf"}), 0)[0] == pytest.approx(-1)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"backfil": True}, 'unknown keyword "backfil"; did you mean "backfill"?'),
        ({"wokload": "bag"}, 'did you mean "workload"?'),
        ({"objective": "makespan"}, "mean_bounded_slowdown"),
        ({"workload": "missing.swf"}, "missing.swf"),
        ({"split": "validation"}, "choose from train, test"),
        ({"scenario": {"sweep": {"workload": ["bag"]}}}, "there is no workload"),
        ({"jobs": 0}, "jobs must be at least 1"),
    ],
)
def test_a_mistake_is_a_clear_error(keywords: dict[str, Any], message: str) -> None:
    with pytest.raises(gridloom.Error, match=re.escape(message)):
        make(QUEUE, **keywords)


def test_tests_that_are_like_training_are_warned_of() -> None:
    with pytest.warns(gridloom.RunWarning, match="same workload as training"):
        make(QUEUE, workload=LISTED, split="test")
    env = make(QUEUE, workload=LISTED)
    with pytest.warns(gridloom.RunWarning, match="same workload as training"):
        env.test_settings()


def test_a_sweep_of_the_tests_leaves_the_scenario_s_own_aside(tmp_path: Path) -> None:
    scenario = {"workload": "lublin:jobs=30,hosts=8", "broker": "easy", "repeat": 3, "sweep": {"workload.jobs": [5, 6]}}
    (tmp_path / "s.json").write_text(json.dumps(scenario))
    for given in (tmp_path / "s.json", scenario):
        env = make(QUEUE, scenario=given, split="test")
        runs = gridloom.sweep(env.scenario, brokers=["fcfs"], repeats=2, **env.test_settings())
        assert list(runs["mean_wait"]) == [play(env, None)[1]["summary"]["mean_wait"] for _ in range(2)]


def test_an_option_in_a_file_is_refused(tmp_path: Path) -> None:
    (tmp_path / "s.yaml").write_text("workload: lublin\nbackfill: true\n")
    with pytest.raises(gridloom.Error, match='s.yaml:2: unknown key "backfill"'):
        make(QUEUE, scenario=tmp_path / "s.yaml")


@pytest.mark.filterwarnings("ignore:.*render_mode")
def test_a_render_mode_is_a_type_error() -> None:
    with pytest.raises(TypeError, match="no render mode"):
        make(QUEUE, render_mode="rgb_array")


def test_until_truncates() -> None:
    env = make(QUEUE, workload=LISTED, platform={"hosts": [{"name": "h"}]}, until=7)
    env.reset()
    assert [env.step(0)[2:4] for _ in range(2)] == [(False, False), (False, True)]
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_a_failed_run_is_an_error_that_needs_a_reset() -> None:
    env = make(QUEUE, workload={"tasks": [*LISTED["tasks"], {"id": "b", "work": 1, "submit": 9, "host": "nowhere"}]})
    for _ in range(2):
        with pytest.raises(gridloom.Error, match='"repeat".*nowhere'):
            play(env, 0)
        with pytest.raises(gymnasium.error.ResetNeeded):
            env.step(0)


def test_a_child_that_dies_is_an_error_and_is_replaced() -> None:
    env = make(QUEUE, jobs=20)
    before = play(env, 1)[0]
    env.reset()
    os.kill(env._child._process.pid, signal.SIGKILL)
    with pytest.raises(gridloom.Error, match="has ended"):
        env.step(0)
    assert play(env, 1)[0] == before


def test_a_copy_has_a_child_of_its_own() -> None:
    env = make(QUEUE, jobs=20, slots=5)
    twin = pickle.loads(pickle.dumps(env))
    total = play(env, 1)[0]
    env.close()
    assert play(twin, 1)[0] == total


def test_no_child_outlives_its_environment() -> None:
    closed, dropped = make(QUEUE), make(QUEUE)
    pids = [env._child._process.pid for env in (closed, dropped)]
    closed.close()
    del dropped
    gc.collect()
    assert not any(map(is_alive, pids))


@pytest.mark.parametrize("ending", ["", "os._exit(0)"])
def test_no_child_outlives_the_interpreter(script: Script, ending: str) -> None:
    """The child shares the script's standard error, so the call returns only when both have ended."""
    done = script(f"import os, gymnasium, gridloom\nenv = gymnasium.make({QUEUE!r})\nenv.reset()\n{ending}")
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("env_id", IDS)
def test_a_vector_steps_like_single_environments(env_id: str) -> None:
    keywords: dict[str, Any] = {"jobs": 20} if env_id == QUEUE else {}
    own, plain = gymnasium.make_vec(env_id, 3, **keywords), gymnasium.make_vec(env_id, 3, "sync", **keywords)
    assert type(own).__module__ == "gridloom.vector" and own.observation_space == plain.observation_space and own.action_space == plain.action_space
    assert data_equivalence(own.reset(seed=4)[0], plain.reset(seed=4)[0], exact=True)
    own.action_space.seed(1)
    episodes = 0
    for step in range(130):
        actions = own.action_space.sample()
        (*got, infos), (*expected, plain_infos) = own.step(actions), plain.step(actions)
        assert data_equivalence(got, expected, exact=True) and np.array_equal(infos["action_mask"], plain_infos["action_mask"])
        for i in np.flatnonzero(got[2]):
            assert infos["_summary"][i] and infos["summary"][i]["makespan"] == plain_infos["summary"]["makespan"][i]
            episodes += 1
        if step == 5:
            ours, theirs = (envs.reset(options={"reset_mask": np.array([False, True, False])})[0] for envs in (own, plain))
            assert data_equivalence(ours, theirs, exact=True)
    assert episodes >= 3


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_a_vector_that_cannot_be_made_has_one_error() -> None:
    with pytest.raises(gridloom.Error, match="unknown keyword"):
        gymnasium.make_vec(QUEUE, 2, slot=3)
    gc.collect()


def test_a_vector_takes_the_seeds_of_numpy() -> None:
    envs = gymnasium.make_vec(QUEUE, 2)
    seeds: Any = list(np.arange(1, 3))
    assert list(envs.reset(seed=seeds)[1]["instance"]) == list(envs.reset(seed=1)[1]["instance"])


def test_a_vector_refuses_other_than_one_action_each() -> None:
    envs = gymnasium.make_vec(QUEUE, 2)
    envs.reset()
    for actions in ([0], [0.5, 1]):
        with pytest.raises(ValueError, match="2 whole numbers"):
            envs.step(actions)
