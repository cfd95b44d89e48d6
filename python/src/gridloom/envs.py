"""Gymnasium environments, in which an agent makes a broker's choices. See docs/learning.md."""

import functools
import math
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import EzPickle
from numpy.typing import NDArray

from ._command import Error, StrPath, scenario_flags, to_json
from ._gym import NO_SEED, RESET, STEP, Child
from ._process import warn

Scenario = StrPath | Mapping[str, object] | None
Floats = NDArray[np.float32]
Observation = Floats | dict[str, Floats]

# By id: the environment's name, and the scenario that it has if it is given no workload.
_KINDS: dict[str, tuple[str, dict[str, object]]] = {
    "gridloom/Queue-v0": ("queue", {"workload": "lublin:jobs=256,hosts=256"}),
    "gridloom/Workflow-v0": ("workflow", {"platform": {"hosts": [{"name": "h", "count": 8}], "bandwidth": "1Gbps"}, "workload": "random-dag:tasks=50"}),
    "gridloom/Placement-v0": ("placement", {"platform": "planetlab-hosts:count=30", "workload": "planetlab-like:count=40"}),
}
_NOT_OF_AN_INSTANCE = ("broker", "sweep", "repeats", "tune")


def register() -> None:
    """Makes the environments known to Gymnasium."""
    for env_id, (name, _) in _KINDS.items():
        if env_id not in gymnasium.registry:
            gymnasium.register(env_id, "gridloom.envs:Env", vector_entry_point="gridloom.vector:VectorEnv", kwargs={"name": name})


def _observing(spaces: Mapping[str, Any]) -> tuple[gymnasium.Space[Any], Callable[[Floats], Observation]]:
    """The observation space of the `spaces` that simrun sends, and what turns flat observations, along the last axis, into views that are its members."""
    boxes, parts, start = {}, [], 0
    for field in spaces["fields"]:
        shape = tuple(field["shape"])
        boxes[field["name"]] = gymnasium.spaces.Box(np.float32(field["low"]), np.float32(field["high"]), shape, np.float32)
        parts.append((field["name"], slice(start, start := start + math.prod(shape)), shape))
    if len(parts) == 1:
        return boxes[parts[0][0]], lambda flat: flat.reshape(flat.shape[:-1] + shape)
    return gymnasium.spaces.Dict(list(boxes.items())), lambda flat: {name: flat[..., part].reshape(flat.shape[:-1] + shape) for name, part, shape in parts}


class _Episodes:
    """What one environment and a vector of them share.

    `name` and `options` are those of the environment. `scenario` is a file or None, and `settings` override its keys.
    """

    def _open(self, name: str, envs: int, scenario: Scenario, jobs: int | None, split: str, test_share: float, keywords: dict[str, Any]) -> None:
        if keywords.pop("render_mode", None) is not None:
            raise TypeError("the environments have no render mode")  # on which Stable-Baselines3 tries again without one
        if jobs is not None and operator.index(jobs) < 1:
            raise Error("jobs must be at least 1")
        if isinstance(scenario, Mapping):
            keywords, scenario = {**scenario, **keywords}, None
        elif scenario is None and keywords.get("workload") is None:
            keywords = {**dict(_KINDS.values()).get(name, {}), **{key: value for key, value in keywords.items() if value is not None}}
        keywords = {key: value for key, value in keywords.items() if value is not None and key not in _NOT_OF_AN_INSTANCE}
        # What is written out may be too long for a flag.
        long = {key: value for key, value in keywords.items() if scenario is None and key in ("platform", "workload") and isinstance(value, Mapping)}
        flags = scenario_flags(scenario, {key: value for key, value in keywords.items() if key not in long})
        words = [name, *flags, f"--jobs={jobs or 0}", f"--split={split}", f"--test-share={float(test_share)}"]
        self._start = functools.partial(Child, words, to_json(long) if long else "", envs)
        self._is_test, self._is_seeded, self._is_running = split == "test", False, False
        self._child = self._start()
        greeting = self._child.greeting
        warn(greeting.get("warnings", ()))
        if self._is_test:
            self._warn_of_overlap()
        self.name, self.scenario = name, scenario
        self.options: dict[str, Any] = {key: value for key, value in keywords.items() if key in greeting["options"]}
        self.settings: dict[str, Any] = {key: value for key, value in keywords.items() if key not in self.options}
        self._space, self._shaped = _observing(greeting["spaces"])
        self._actions: gymnasium.Space[Any] = gymnasium.spaces.Discrete(greeting["spaces"]["actions"])

    def test_settings(self) -> dict[str, Any]:
        """The settings with which a sweep of `scenario` runs the test instances. Add `repeats` for more than one of each."""
        if (tests := self._child.greeting["tests"]) is None:
            raise Error("no sweep can run the test instances: the workload is no log, or its test split is shorter than an episode")
        self._warn_of_overlap()
        return {**self.settings, **tests}

    def _warn_of_overlap(self) -> None:
        if self._child.greeting["overlap"]:
            warn(["the tests have the same workload as training, or a part of it; test on another file, or use a log or a generator"])

    def _reset(self, seeds: Sequence[int], random: np.random.Generator) -> Sequence[dict[str, Any]]:
        if not self._child.close.alive:
            self._child, self._is_seeded = self._start(), False
        if not self._is_seeded and not self._is_test:
            seeds = [int(random.integers(2**63)) if seed == NO_SEED else seed for seed in seeds]
        self._is_seeded, self._is_running = True, False
        news = self._child.call(RESET, [int(seed) % 2**63 if seed > 0 else seed for seed in seeds])
        self._is_running = True
        return news

    def _step(self, actions: Sequence[int]) -> Sequence[dict[str, Any]]:
        if not self._is_running:
            raise ResetNeeded("call reset() before the first step, and after an episode has ended or failed")
        self._is_running = False
        news = self._child.call(STEP, actions)
        self._is_running = True
        return news

    def _close(self) -> None:
        self._is_running = False
        if hasattr(self, "_child"):  # Gymnasium also closes a vector that could not be made
            self._child.close()


def _info(news: Mapping[str, Any]) -> dict[str, Any]:
    if "summary" not in news:
        return {"instance": news["instance"]}
    summary = news["summary"]
    return {"instance": news["instance"], "summary": {**summary.pop("own", {}), **summary}}


class Env(_Episodes, gymnasium.Env[Observation, int | np.integer[Any]], EzPickle):
    """One environment. Further keywords are its options, and keys of the scenario. A copy is made anew, and must be reset."""

    def __init__(self, name: str, scenario: Scenario = None, *, jobs: int | None = None, split: str = "train", test_share: float = 0.2, **keywords: Any):
        EzPickle.__init__(self, name, scenario, jobs=jobs, split=split, test_share=test_share, **keywords)
        self._open(name, 1, scenario, jobs, split, test_share, keywords)
        self.observation_space, self.action_space = self._space, self._actions

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, dict[str, Any]]:
        """Begins the instance that the seed chooses, or without one the next."""
        super().reset(seed=seed)
        (news,) = self._reset([NO_SEED if seed is None else seed], self.np_random)
        return self._shaped(self._child.observations[0].copy()), {"action_mask": self.action_masks(), **_info(news)}

    def step(self, action: int | np.integer[Any]) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Makes a choice. An action that is not legal counts as the first that is."""
        news, child = self._step((operator.index(action),)), self._child
        observation, reward, info = self._shaped(child.observations[0].copy()), child.rewards.item(), {"action_mask": child.masks[0].copy()}
        if not news:
            return observation, reward, False, False, info
        self._is_running = False
        return observation, reward, child.terminated.item(), child.truncated.item(), info | _info(news[0])

    def action_masks(self) -> NDArray[np.bool_]:
        """True for each action that is legal."""
        return np.array(self._child.masks[0])

    def close(self) -> None:
        """Ends the child process."""
        self._close()
