"""The part of train_queue.py that needs PyTorch: PPO with one network for all rows of the queue."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
import torch
from numpy.typing import NDArray
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.vec_env import VecNormalize
from torch import nn

import gridloom  # noqa: F401 - it registers the environments


def network(*widths: int) -> nn.Sequential:
    layers = [layer for i in range(1, len(widths)) for layer in (nn.Linear(widths[i - 1], widths[i]), nn.Tanh())]
    return nn.Sequential(*layers[:-1])


class Heads(nn.Module):
    """The actor scores each row, and gives empty ones no chance. The critic sees a sum over the rows."""

    def __init__(self, slots: int, columns: int, widths: Sequence[int]) -> None:
        super().__init__()
        self.shape, self.latent_dim_pi, self.latent_dim_vf = (-1, slots, columns), slots, 32
        self.actor, self.rows, self.critic = network(columns, *widths), network(columns, 16), network(16, 32, 32)

    def forward_actor(self, flat: torch.Tensor) -> torch.Tensor:
        jobs = flat.view(self.shape)
        return self.actor(jobs)[..., 0].masked_fill(~jobs.any(dim=-1), -1e8)

    def forward_critic(self, flat: torch.Tensor) -> torch.Tensor:
        jobs = flat.view(self.shape)
        return self.critic((self.rows(jobs).tanh() * jobs.any(dim=-1, keepdim=True)).mean(dim=1))

    def forward(self, flat: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        return self.forward_actor(flat), self.forward_critic(flat)


def learn(settings: dict[str, Any], widths: Sequence[int], steps: int, seed: int) -> list[tuple[NDArray[np.float32], NDArray[np.float32]]]:
    """Returns the weights and biases of the actor."""

    class Scoring(ActorCriticPolicy):
        def _build_mlp_extractor(self) -> None:
            slots, columns = self.observation_space.shape
            self.mlp_extractor = Heads(slots, columns, widths)

        def _build(self, schedule: object) -> None:
            super()._build(schedule)
            self.action_net = nn.Identity()  # the scores are the logits

    torch.set_num_threads(1)  # the network is too small for more
    # Slowdowns differ a thousandfold between episodes, so rewards are scaled.
    envs = VecNormalize(make_vec_env(lambda: gymnasium.make("gridloom/Queue-v0", **settings), n_envs=16, seed=seed), norm_obs=False)
    try:
        model = PPO(Scoring, envs, n_steps=512, batch_size=512, n_epochs=4, learning_rate=3e-3, seed=seed).learn(steps)
    finally:
        envs.close()
    linear = [layer for layer in model.policy.mlp_extractor.actor if isinstance(layer, nn.Linear)]
    return [(layer.weight.detach().numpy(), layer.bias.detach().numpy()) for layer in linear]
