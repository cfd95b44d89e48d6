"""Trains a policy for a queue with Stable-Baselines3, and compares it with the baselines on instances that it has not seen.

    python train_queue.py [--workload LOG] [--steps N]

The policy gives each waiting job a score by one small network, and picks the best, as RLScheduler's does.
With --steps 0 it keeps its random weights, and needs no PyTorch.
"""

import argparse
import itertools
import time
from dataclasses import dataclass
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

import gridloom

Floats = NDArray[np.float32]

# The first three start no job while the best one waits. A learner may, so the last two are its real rivals.
BASELINES = ["fcfs", "sjf", "priority:order=f1", "sjf:strict=false", "priority:order=f1,backfill=true"]
WIDTHS = (32, 16, 1)


@dataclass
class Scorer:
    """The network in NumPy, which is all that a broker needs."""

    layers: list[tuple[Floats, Floats]]

    def __call__(self, jobs: Floats, mask: NDArray[np.bool_]) -> int:
        for weights, bias in self.layers[:-1]:
            jobs = np.tanh(jobs @ weights.T + bias)
        weights, bias = self.layers[-1]
        return int(np.where(mask, (jobs @ weights.T + bias)[:, 0], -np.inf).argmax())


def untrained(env: gymnasium.Env[Floats, int], seed: int) -> Scorer:
    """Random weights, tried on one episode."""
    random = np.random.default_rng(seed)
    jobs, info = env.reset(seed=seed)
    sizes = itertools.pairwise((jobs.shape[1], *WIDTHS))
    scorer = Scorer([(random.standard_normal((outputs, inputs), np.float32), np.zeros(outputs, np.float32)) for inputs, outputs in sizes])
    total, over = 0.0, False
    while not over:
        jobs, reward, terminated, truncated, info = env.step(scorer(jobs, info["action_mask"]))
        total, over = total + float(reward), terminated or truncated
    print(f"An episode with random weights returns {total:.2f}.")
    return scorer


def trained(settings: dict[str, Any], steps: int, seed: int) -> Scorer:
    from queue_ppo import learn

    began = time.perf_counter()
    layers = learn(settings, WIDTHS, steps, seed)
    print(f"Trained on {steps:,} steps in {time.perf_counter() - began:.0f} s.")
    return Scorer(layers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--workload", help="a log, of which the last fifth is kept for the test; by default, jobs from Lublin's model")
    parser.add_argument("--steps", type=int, default=300_000)
    parser.add_argument("--repeats", type=int, default=100, help="test instances, if there is no log")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()

    settings = {"workload": given.workload, "jobs": 256} if given.workload else {}
    with gymnasium.make("gridloom/Queue-v0", **settings) as env:
        scorer = trained(settings, given.steps, given.seed) if given.steps else untrained(env, given.seed)
        policy = gridloom.Policy(env, scorer, name="learned")
        tests = env.get_wrapper_attr("test_settings")()
    runs = gridloom.sweep(**tests, brokers=[policy, *BASELINES], repeats=1 if given.workload else given.repeats)
    comparison = gridloom.compare(runs, metric="mean_bounded_slowdown", baseline="learned")
    print("Mean bounded slowdown; the verdicts are of each baseline against the policy.")
    print(comparison[["n", "mean", "low", "high", "better", "equal", "worse", "p_holm", "verdict"]].to_string())


if __name__ == "__main__":
    main()
