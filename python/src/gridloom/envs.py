"""Gymnasium environments, in which an agent makes a broker's choices. docs/guides/train-a-policy.md is the guide.

    env = gymnasium.make("gridloom/Queue-v0", workload="log.swf", jobs=256, slots=16)

`scenario` takes a scenario, as a file or a dict. Other keywords are its keys, or the options below. Options cannot be
in the file. The scenario's broker and sweep are left aside.

Episodes
--------
`info["action_mask"]` and `action_masks()` are true for legal actions. The last step's `info["summary"]` has the run's
figures. The key `until` truncates an episode, which then repeats its last observation. An episode without a choice has
one step, and an observation of zeros. A failed run raises `gridloom.Error`; reset to go on.

`gymnasium.make_vec(id, num_envs=16)` steps all its environments in one message.

Instances and splits
--------------------
An episode is one instance, chosen by the seed of the reset. `info["instance"]` has the keys with which
`simrun run --set` repeats it. `split` is "train", the default, or "test". In the test split, seed 0 is the first
instance, and each reset without a seed takes the next.

Of a log, an instance is `jobs` (256) consecutive jobs on an empty platform. The test split is the last `test_share`
(0.2) of the log, in windows that do not overlap. Training takes any window before that. Windows keep the log's clock,
unless the scenario has `rebase`, `until` or `warmup`. Those keys, `load` and `offered_load` slow each reset, which must
then parse the log.

Of a generator, an instance is one repeat, and `jobs` sets the generator's own parameter. The test split is the repeats
of a sweep. Training takes repeats from 5e14 on, which no default sweep reaches.

Other files, lists of VMs, pods with `demand` and logs in a mix are not split, and a warning says so. Test on another
file. For them, `jobs` makes a stream of one workflow, or cuts a list of jobs into windows. `run` and `sweep` cannot
select those windows.

Queue-v0
--------
The agent picks the next job of a batch queue. The job starts if it fits. Otherwise it holds up the others, and the agent
picks again once some job fits. There is no other way to wait, so no policy can stall a run. A lone job is picked without
asking. Picking the oldest gives exactly fcfs, and picking the shortest exactly sjf. The default workload is
lublin:jobs=256,hosts=256.

    slots=32        How many jobs are shown. An action is a slot.
    show="both"     Which jobs are shown if more wait: "oldest", "shortest", or half of each.
    hold=False      A picked job stays first until it starts, as in RLScheduler. Compare with priority:hold=true.
    backfill=False  If the picked job must wait, the next picks are among those that start without delaying it.
                    Compare with easy, or priority:backfill=true.
    objective       "mean_bounded_slowdown" (the default), "mean_wait" or "mean_turnaround".

Waits are charged as they pass, and the rewards add up to minus the objective. A truncated episode keeps the charges of
unfinished jobs, which its summary leaves out.

The observation has a row for each slot, with the oldest job first. Unused rows are 0. A time t is shown as
log10(1 + t) / 7, and at most 1. The last three columns are the same in all rows.

    0  the job's wait                               4  1 if it fits now
    1  its estimate                                 5  the share of cores that are free
    2  its share of all cores                       6  n / (n + slots), with n jobs waiting
    3  its greatest share of memory or a resource   7  1 while backfilling

Workflow-v0
-----------
The agent gives each ready task a host, busy or not. An action is a row of the field hosts. The default is
random-dag:tasks=50 on eight hosts.

    tasks=16         How many tasks are shown: the task at hand, and then its graph, breadth first.
    hosts            How many hosts are shown; by default all. If there are more, those that finish the task first.
    order="b-level"  Which ready task is next. "ready" takes them as they become ready.
    objective        With "makespan" (the default), the rewards add up to minus the makespan. With "response_time",
                     each job in flight that came after the warm-up costs 1 a second.

A time t is shown as t / (t + u), where u is the mean estimate of all tasks so far. The fields have these columns:

    hosts  legal; expected finish after the earliest; time to that finish; run time; input time;
           time until a core is free; speed; cores
    tasks  blocked; ready; placed; ended; mean estimate; b-level; time to its finish; cores; its host's row
    edges  in row p and column c: 0, or if c waits for p, 1 plus the mean transfer time

Placement-v0
------------
The agent gives each VM a host that has room. Without VMs it places tasks. An action is a row of the field hosts. The
default is planetlab-like:count=40 on planetlab-hosts:count=30.

    hosts                How many hosts are shown; by default all. If there are more, the first legal ones.
    wait=True            A task without room waits. With False it is rejected.
    overcommit_cpu=True  If no host has CPU to spare, a VM may take any host that it fits.
    objective="auto"     The rewards add up to minus "energy", to minus the number "rejected", or to
                         "gpu_utilization". "response_time" is as above.

For VMs, "auto" is energy if the hosts have power. For tasks it is response_time if they wait, or else gpu_utilization if
there are GPUs. In all other cases it is rejected. A VM without room waits, so it counts as rejected only if the workload
has `when_full: reject`.

Amounts are shown as shares of the most that any host has. The fields have these columns:

    hosts    legal; in use; CPU left with the request; free CPU; free memory; free GPUs; all CPU; speed; added watts
    request  CPU; memory; GPUs; hosts; estimate; requests behind it
"""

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
