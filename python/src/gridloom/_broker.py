"""The base class of brokers, and how one is made for each run."""

import copy
import inspect
import math
import random
import sys
from collections import deque
from collections.abc import Sequence
from typing import Any, ClassVar, Literal, dataclass_transform

from ._command import Error
from ._digest import Fingerprint
from ._protocol import Handler, Message, Served
from ._view import View

_TYPES = {bool: "bool", int: "int", float: "float", str: "string"}

Trait = Literal["dependencies", "multi_core", "multi_host", "distinct_hosts", "vms", "shared_files"]


@dataclass_transform(kw_only_default=True, eq_default=False)
class Broker:
    """An online broker. A subclass has `decide`, and each run gets a fresh instance.

    An annotated attribute with a default of type bool, int, float or str is a parameter, which can be set and swept.
    The broker's name is that of its class, unless it has the attribute `name`.

    `__init__` finds the parameters set. Keep a run's state in the instance, since global variables outlast the run.
    You may also pass an instance that has other state, such as a trained model. It is copied for each run, and its
    parameters cannot be swept.

    Brokers run in other processes, one for each core. A class from a script or a notebook is sent there with the globals
    that it uses. Modules are imported afresh, without any change that you have made to their variables.
    `print` works, but `breakpoint()` does not. An exception fails the run, with its traceback. So does a call that takes
    over a minute without placing a task; `program_timeout` changes that limit.
    """

    rng: random.Random
    """Seeded by the run's seed and repeat."""

    places_vms: ClassVar[bool] = False
    """Whether it places `view.pending_vms` itself. Otherwise first-fit does."""

    refuses: ClassVar[Sequence[Trait]] = ()
    """Workloads with any of these are refused before they run."""

    def __init__(self, **params: object) -> None:
        if unknown := params.keys() - _annotations(type(self)).keys() - {"name"}:
            raise TypeError(f"{type(self).__name__} has no parameter {min(unknown)!r}; declare one as in `{min(unknown)}: float = 0.5`")
        vars(self).update(params)

    def decide(self, view: View) -> None:
        """Is called whenever tasks have arrived, become ready, ended or been interrupted, a host has gone down or up, or it asked to be woken."""
        raise NotImplementedError


def _annotations(kind: type[Broker]) -> dict[str, object]:
    return {name: annotation for base in reversed(kind.__mro__) for name, annotation in inspect.get_annotations(base).items()}


def _parameters(kind: type[Broker]) -> dict[str, str]:
    """The protocol's type of each parameter."""
    public = {name: annotation for name, annotation in _annotations(kind).items() if name not in ("name", "places_vms") and not name.startswith("_")}
    return {
        name: spelled
        for name, annotation in public.items()
        for python, spelled in _TYPES.items()
        if annotation in (python, python.__name__) and isinstance(getattr(kind, name, None), (*_TYPES,))
    }


def _finite(value: object) -> object:
    """JSON has no infinity, so the largest number stands for it."""
    return math.copysign(sys.float_info.max, value) if isinstance(value, float) and math.isinf(value) else value


def _float(value: float) -> float:
    return math.copysign(math.inf, value) if abs(value) == sys.float_info.max else float(value)


def adapt(broker: type[Broker] | Broker | Served) -> tuple[Served, dict[str, object]]:
    """What serves a broker, and the parameters in which that differs from the defaults."""
    if isinstance(broker, Served):
        return broker, {}
    kind = broker if isinstance(broker, type) else type(broker)
    if not issubclass(kind, Broker):
        raise Error(f"{broker!r} is no gridloom.Broker")
    if kind.decide is Broker.decide:
        raise Error(f"{kind.__name__} needs the method decide(self, view)")
    served = _Class(kind, vars(broker).get("name") or vars(kind).get("name") or kind.__name__)
    if isinstance(broker, type):
        return served, {}
    params = {name: getattr(broker, name) for name in _parameters(kind)}
    if served.makes(broker, params):
        return served, {name: _finite(value) for name, value in params.items() if value != getattr(kind, name)}
    return _Instance(broker, served.name), {}


class _Class(Served):
    """Calls a class for each run."""

    def __init__(self, kind: type[Broker], name: str) -> None:
        self.kind = kind
        self.name = name

    def _entry(self) -> Message:
        params = [{"name": name, "type": spelled, "default": _finite(getattr(self.kind, name))} for name, spelled in _parameters(self.kind).items()]
        doc = (self.kind.__doc__ or "").strip().partition("\n")[0]
        return {"name": self.name, "doc": doc, "params": params, "places_vms": self.kind.places_vms, "refuses": list(self.kind.refuses)}

    def _begin(self, begin: Message, ask: Handler) -> Handler:
        types = _parameters(self.kind)
        params = {name: _float(value) if types[name] == "float" else value for name, value in (begin.get("params") or {}).items()}
        _seed_globals(begin["seed"])
        broker = self.make(params, random.Random(begin["seed"]))
        view = View(begin, ask, self.kind.places_vms)
        return lambda turn: view._turn(turn, broker.decide)

    def _is(self, other: Served) -> bool:
        return type(other) is _Class and other.kind is self.kind

    def make(self, params: dict[str, Any], rng: random.Random) -> Broker:
        """An __init__ of the user's finds the parameters and rng set, and is also passed the parameters that it takes."""
        broker = self.kind.__new__(self.kind)
        vars(broker).update(_own_containers(broker), **params, rng=rng)
        takes = inspect.signature(self.kind.__init__).parameters
        takes_all = any(each.kind is each.VAR_KEYWORD for each in takes.values())
        self.kind.__init__(broker, **{name: value for name, value in params.items() if takes_all or name in takes})
        return broker

    def makes(self, broker: Broker, params: dict[str, Any]) -> bool:
        """Whether an instance has no state but what its parameters give it."""
        try:
            made = self.make(params, random.Random(0))
        except TypeError:  # its __init__ needs more
            return False
        names = sorted((vars(broker).keys() | vars(made).keys()) - {"name", "rng"})
        return Fingerprint([getattr(broker, name, None) for name in names]).digest == Fingerprint([getattr(made, name, None) for name in names]).digest


class _Instance(_Class):
    """Copies an instance for each run. It offers no parameters, as its state may have been derived from them."""

    def __init__(self, broker: Broker, name: str) -> None:
        super().__init__(type(broker), name)
        self.broker = broker

    def _entry(self) -> Message:
        return super()._entry() | {"params": []}

    def _is(self, other: Served) -> bool:
        return isinstance(other, _Instance) and other.broker is self.broker

    def make(self, params: dict[str, Any], rng: random.Random) -> Broker:
        broker = copy.deepcopy(self.broker)
        vars(broker).update(_own_containers(broker), rng=rng)
        return broker


def _seed_globals(seed: int) -> None:
    """A broker that draws from a module's generator, in place of its own, should repeat too."""
    random.seed(f"global {seed}")
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(random.getrandbits(32))


def _own_containers(broker: Broker) -> dict[str, object]:
    """Copies of the class's lists, dicts and sets, through which one run would reach the next."""
    shared = {name: value for base in reversed(type(broker).__mro__) for name, value in vars(base).items() if not name.startswith("__")}
    return copy.deepcopy({name: value for name, value in shared.items() if isinstance(value, list | dict | set | deque) and name not in vars(broker)})
