import subprocess
import sys
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import pytest
from numpy.typing import NDArray

import gridloom

pytestmark = pytest.mark.filterwarnings("ignore::gridloom.RunWarning")


def shortest(jobs: NDArray[np.float32], mask: NDArray[np.bool_]) -> int:
    return int(np.where(mask, jobs[:, 1], np.inf).argmin())


def scattered(observation: Any, mask: NDArray[np.bool_]) -> int:
    """A legal action that depends on every bit of the observation."""
    fields = observation.values() if isinstance(observation, dict) else [observation]
    legal = np.flatnonzero(mask)
    return int(legal[sum(int(field.view(np.uint32).sum()) for field in fields) % len(legal)])


def test_the_shortest_first_is_sjf() -> None:
    with gymnasium.make("gridloom/Queue-v0", slots=256) as env:
        policy = gridloom.Policy(env, shortest, name="mine")
    runs = gridloom.sweep(workload="lublin:jobs=100,hosts=64", brokers=[policy, "sjf"], repeats=3)
    waits = runs.groupby("broker")["mean_wait"].apply(list)
    assert waits["mine"] == waits["sjf"]
    assert min(waits["sjf"]) > 0


@pytest.mark.parametrize("name", ["Queue", "Workflow", "Placement"])
def test_a_policy_does_as_a_broker_what_it_did_in_an_episode(name: str) -> None:
    with gymnasium.make(f"gridloom/{name}-v0") as env:
        observation, info = env.reset(seed=5)
        over = False
        while not over:
            observation, _, terminated, truncated, info = env.step(scattered(observation, info["action_mask"]))
            over = terminated or truncated
        summary = gridloom.run(**env.get_wrapper_attr("settings") | info["instance"], broker=gridloom.Policy(env, scattered))
    for figure in ("makespan", "mean_wait", "energy", "hosts_used", "events"):
        assert summary[figure] == info["summary"][figure]


def test_another_shape_of_observation_is_refused() -> None:
    with gymnasium.make("gridloom/Workflow-v0", platform={"hosts": [{"name": "h", "count": 2}]}) as env:
        policy = gridloom.Policy(env, scattered)
    with pytest.raises(gridloom.Error, match="on this platform they have"):
        gridloom.run(platform={"hosts": [{"name": "h", "count": 3}]}, workload="random-dag", broker=policy)


def test_an_exception_shows_its_line() -> None:
    with gymnasium.make("gridloom/Queue-v0") as env:
        policy = gridloom.Policy(env, lambda _, mask: 1 // (len(mask) - len(mask)))
    with pytest.raises(gridloom.Error, match=r"(?s)test_policy\.py.*ZeroDivisionError"):
        gridloom.run(workload="lublin:jobs=100,hosts=64", broker=policy)


def test_the_example_runs_without_pytorch() -> None:
    example = Path(__file__).parents[1] / "examples/train_queue.py"
    printed = subprocess.run([sys.executable, "-B", example, "--steps=0", "--repeats=3"], capture_output=True, text=True, check=True).stdout
    rows = {words[0]: words[1:2] for words in map(str.split, printed.splitlines())}
    assert [rows[broker] for broker in ("learned", "fcfs", "sjf", "priority:order=f1")] == [["3"]] * 4
