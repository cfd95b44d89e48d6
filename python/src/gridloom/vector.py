"""Many environments in one process, which take each step in one message."""

from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._gym import NO_RESET, NO_SEED
from .envs import Observation, Scenario, _Episodes, _info


class VectorEnv(_Episodes, gymnasium.vector.VectorEnv[Observation, ArrayLike, NDArray[Any]]):
    """What `gymnasium.make_vec` returns. The step after an episode's last begins the next, and ignores its action."""

    def __init__(
        self, name: str, num_envs: int = 1, scenario: Scenario = None, *, jobs: int | None = None, split: str = "train", test_share: float = 0.2, **keywords: Any
    ) -> None:
        self._open(name, num_envs, scenario, jobs, split, test_share, keywords)
        self.num_envs, self.metadata = num_envs, {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_observation_space, self.single_action_space = self._space, self._actions
        self.observation_space, self.action_space = batch_space(self._space, num_envs), batch_space(self._actions, num_envs)
        self._all = np.ones(num_envs, np.bool_)

    def reset(self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, dict[str, Any]]:
        """Gives the environments consecutive seeds, or each its own. The option `reset_mask` chooses some of them."""
        if not isinstance(seed, Sequence):
            super().reset(seed=seed)
            seed = [None if seed is None else seed + i for i in range(self.num_envs)]
        chosen = (options or {}).get("reset_mask", self._all)
        if len(seed) != self.num_envs or len(chosen) != self.num_envs or any(own is not None and own < 0 for own in seed):
            raise ValueError(f"seeds must not be negative, and a list of them or a reset_mask must have {self.num_envs} entries")
        if not self._is_running and not all(chosen):
            raise gymnasium.error.ResetNeeded("all environments must be reset before some can be")
        news = self._reset([NO_RESET if not is_chosen else NO_SEED if own is None else own for own, is_chosen in zip(seed, chosen)], self.np_random)
        return self._shaped(self._child.observations.copy()), self._infos(news)

    def step(self, actions: ArrayLike) -> tuple[Observation, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]:
        """Makes a choice in each environment."""
        actions = np.asarray(actions)
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise ValueError(f"expected {self.num_envs} whole numbers as actions, and not an array of {actions.dtype} with the shape {actions.shape}")
        news, child = self._step(actions.tolist()), self._child
        return self._shaped(child.observations.copy()), child.rewards.copy(), child.terminated.copy(), child.truncated.copy(), self._infos(news)

    def _infos(self, news: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
        """An instance or a summary stays one dict, in an array of objects, as many of its figures are None."""
        infos: dict[str, Any] = {"action_mask": self._child.masks.copy(), "_action_mask": self._all.copy()}
        for item in news:
            for key, value in _info(item).items():
                if key not in infos:
                    infos[key], infos["_" + key] = np.full(self.num_envs, None), np.zeros(self.num_envs, np.bool_)
                infos[key][item["env"]], infos["_" + key][item["env"]] = value, True
        return infos

    def action_masks(self) -> NDArray[np.bool_]:
        """For each environment, true for each action that is legal."""
        return np.array(self._child.masks)

    def close_extras(self, **_: Any) -> None:
        """Ends the child process."""
        self._close()
