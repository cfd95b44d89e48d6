"""Makes a broker of a policy that was trained on one of the environments."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, SupportsIndex

from ._broker import _seed_globals
from ._command import Error
from ._protocol import Handler, Message, Served

if TYPE_CHECKING:
    import gymnasium
    import numpy as np
    from numpy.typing import NDArray


class Policy(Served):
    """A broker whose choices `act(observation, mask)` makes. It gets what `env` would show, with the same options.

    Wrappers around `env` are left out, so `act` must itself do whatever they did to observations and actions.
    """

    def __init__(
        self,
        env: gymnasium.Env[Any, Any] | gymnasium.vector.VectorEnv[Any, Any, Any],
        act: Callable[[Any, NDArray[np.bool_]], SupportsIndex],
        name: str = "policy",
    ) -> None:
        from .envs import _Episodes

        inner = getattr(env, "unwrapped", None)
        if not isinstance(inner, _Episodes):
            raise Error(f"{env!r} is none of Gridloom's environments; pass what gymnasium.make returned, or make_vec without a vectorization_mode")
        self._environment = {"name": inner.name, "options": inner.options}
        self._act, self._name = act, name
        self._shapes = [list(box.shape) for box in getattr(inner._space, "spaces", {"": inner._space}).values()]

    def _entry(self) -> Message:
        return {"name": self._name, "doc": f"A policy for the environment {self._environment['name']}.", "environment": self._environment}

    def _begin(self, begin: Message, ask: Handler) -> Handler:
        import numpy as np

        from .envs import _observing

        if (shapes := [field["shape"] for field in begin["spaces"]["fields"]]) != self._shapes:
            raise Error(f"it was made for observations of the shapes {self._shapes}, but on this platform they have {shapes}; give its environment the option hosts")
        _seed_globals(begin["seed"])
        _, shaped = _observing(begin["spaces"])
        return lambda choice: {"action": operator.index(self._act(shaped(np.array(choice["observation"], np.float32)), np.array(choice["mask"])))}
