"""What a broker sees of a run, and how it decides.

Decisions wait in a list. They are sent with the next question, which any read that they may have changed asks, or else at the end of the turn.
"""

from __future__ import annotations

import math
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Literal

from ._command import Error
from ._protocol import Handler, Message

Mode = Literal["on", "off", "asleep"]


def _unlimited(amount: float | None) -> float:
    return math.inf if amount is None else amount


class Host:
    """A host. Its properties always show the present."""

    def __init__(self, view: View, index: int, described: Message) -> None:
        self._view = view
        self._state: Message = {}
        self.index = index
        self.name: str = described["name"]
        self.site: str = described.get("site") or ""
        self.cores: int = described["cores"]
        self.speed = _unlimited(described["speed"])
        self.memory = _unlimited(described.get("memory"))
        self.tags: tuple[str, ...] = tuple(described.get("tags") or ())
        self.resources: Mapping[str, float] = described.get("resources") or {}
        self.time_shared: bool = described["time_shared"]
        self.price: float = described["price"]
        self.idle_watts: float = described["idle_watts"]
        self.busy_watts: float = described["busy_watts"]
        self.carries_vms: bool = described["carries_vms"]
        self.rented: bool = described["rented"]
        self.pstates: int = described["pstates"]
        """How many it has."""
        self.rests: tuple[Mode, ...] = tuple(described.get("rests") or ())
        """The modes other than on to which it can be switched."""

    def _present(self, key: str) -> Any:
        if self._view._decisions:
            self._view._ask({"what": "hosts"})
        return self._state[key]

    @property
    def up(self) -> bool:
        return bool(self._present("up"))

    @property
    def mode(self) -> str:
        return str(self._present("mode"))

    @property
    def load(self) -> int:
        """The cores that its tasks ask for, whether they run or wait."""
        return int(self._present("load"))

    @property
    def free_cores(self) -> int:
        """The cores beyond its load. A host that is down or reserved has none."""
        return int(self._present("free_cores"))

    @property
    def free_memory(self) -> float:
        return _unlimited(self._present("free_memory"))

    @property
    def backlog(self) -> float:
        """The estimated core-seconds of its tasks. Running ones count in full."""
        return float(self._present("backlog"))

    def __hash__(self) -> int:  # so that a set has the same order in every run
        return self.index

    def __repr__(self) -> str:
        return f"<Host {self.name}>"


class Task:
    """A task. It can be kept, and used as a key."""

    def __init__(self, view: View, described: Message) -> None:
        self._view = view
        self._id: int = described["id"]
        self.inputs: dict[Task, float] = {}
        """The bytes from each parent."""
        self.children: list[Task] = []
        self._arrive(described)

    def _arrive(self, described: Message) -> None:
        self.name: str = described["name"]
        self.job: str = described["job"]
        self.user: str = described.get("user") or ""
        self.submit: float = described["submit"]
        self.cores: int = described["cores"]
        self.nodes: int = described["nodes"]
        self.spread: bool = described.get("spread", False)
        self.memory: float = described.get("memory", 0.0)
        self.resources: Mapping[str, float] = described.get("resources") or {}
        self.priority: float = described.get("priority", 0.0)
        self.deadline: float = described.get("deadline") or math.inf
        self.walltime: float = described.get("walltime") or math.inf
        self.host: Host | None = None
        """Its only or lead host, once it has a place."""
        self.status: str | None = None
        """Once it has ended: done, killed, rejected or failed; or withdrawn, if another broker has it now. None again if its outputs are made anew."""
        self.start: float | None = None
        """When it last started. It is known once the task has ended, or been in `view.running`."""
        self.finish: float | None = None

    @property
    def parents(self) -> list[Task]:
        return list(self.inputs)

    @property
    def needs_place(self) -> bool:
        return self in self._view._settled(self._view._unplaced)

    def estimate(self, host: Host) -> float:
        """Its expected run time on the host; infinite if that is not eligible. It can be asked until the turn that has it in `view.ended` is over."""
        return _unlimited(self._view._recall("estimates", "task", self._id)[host.index])

    def can_run(self, host: Host) -> bool:
        """Whether the host is eligible, busy or not."""
        return self.estimate(host) < math.inf

    def __hash__(self) -> int:
        return self._id

    def __repr__(self) -> str:
        return f"<Task {self.name} of {self.job}>"


class VM:
    """A VM of the workload."""

    def __init__(self, view: View, described: Message) -> None:
        self.index: int = described["index"]
        self.name: str = described["name"]
        self.cores: int = described["cores"]
        self.speed = _unlimited(described["speed"])
        self.memory: float = described.get("memory") or 0.0
        self.resources: Mapping[str, float] = described.get("resources") or {}
        self.guest = view._host(described.get("guest"))
        """The host that its tasks see, if it runs any."""
        self.host: Host | None = None
        """This, `target` and `demand` are as of the last `view.running_vms` that had it."""
        self.target: Host | None = None
        """Where it is migrating to."""
        self.demand = 0.0
        """In flop per second."""

    def __hash__(self) -> int:
        return self.index

    def __repr__(self) -> str:
        return f"<VM {self.name}>"


class _Unplaced(list[Task]):
    """A loop over it skips the tasks that have been placed or declined since it was made."""

    def __iter__(self) -> Iterator[Task]:
        return (task for task in super().__iter__() if task.needs_place)


class View:
    """A broker's window on a run. A decision shows in it at once, and an illegal one fails the run."""

    def __init__(self, begin: Message, ask: Handler, places_vms: bool) -> None:
        self._exchange = ask
        self._places_vms = places_vms
        self._hosts = [Host(self, index, described) for index, described in enumerate(begin["hosts"])]
        self._decisions: list[Message] = []
        self._answers: dict[tuple[str, str, int], Any] = {}  # since the last decision or turn
        self._in_flight: dict[int, Task] = {}
        self._ended: weakref.WeakValueDictionary[int, Task] = weakref.WeakValueDictionary()  # while a relative or the broker holds them
        self._unplaced: dict[Task, None] = {}  # ordered sets
        self._ready: dict[Task, None] = {}
        self._arrived: dict[Task, None] = {}
        self._became_ready: dict[Task, None] = {}
        self._unsettled = False  # a decision that is not sent yet may change those sets in ways that only simrun knows
        self._vms: dict[int, VM] = {}
        self._pending_vms: dict[VM, None] = {}
        self.now = 0.0
        self.hosts = tuple(host for host, described in zip(self._hosts, begin["hosts"]) if described["own"])
        """The hosts that run tasks, or for the broker of one site those of that site."""
        self.carriers = tuple(host for host in self._hosts if host.carries_vms)
        """The hosts that carry VMs."""
        self.ended: list[Task] = []
        """The tasks that have ended since the last turn."""
        self.interrupted: list[Task] = []
        """The tasks that have lost their places since the last turn. They arrive again."""

    @property
    def ready(self) -> list[Task]:
        """The tasks without a place whose parents are done and whose submit time has come, in the order they became so."""
        return _Unplaced(self._settled(self._ready))

    @property
    def became_ready(self) -> list[Task]:
        """Those of `ready` that are new since the last turn. A broker with a long queue of its own needs no more."""
        return _Unplaced(self._settled(self._became_ready))

    @property
    def arrived(self) -> list[Task]:
        """The tasks without a place, ready or not, that have arrived or been interrupted since the last turn."""
        return _Unplaced(self._settled(self._arrived))

    @property
    def unplaced(self) -> list[Task]:
        """All tasks without a place, ready or not, in order of arrival."""
        return _Unplaced(self._settled(self._unplaced))

    @property
    def running(self) -> list[Task]:
        tasks = []
        for entry in self._ask({"what": "running"}) or ():
            task = self._in_flight[entry["id"]]
            task.host, task.start = self._hosts[entry["host"]], entry["start"]
            tasks.append(task)
        return tasks

    @property
    def pending_vms(self) -> list[VM]:
        """The VMs that wait for a host."""
        if not self._places_vms:  # an empty list would pass first-fit's result off as the broker's
            raise Error("first-fit places the VMs; to do that yourself, write `places_vms = True` in the broker's class")
        return list(self._pending_vms)

    @property
    def running_vms(self) -> list[VM]:
        """The VMs that run, whoever has placed them."""
        vms = []
        for entry in self._ask({"what": "running_vms"}) or ():
            vm = self._vm(entry)
            vm.host, vm.target, vm.demand = self._host(entry["host"]), self._host(entry["target"]), _unlimited(entry["demand"])
            vms.append(vm)
        return vms

    def eligible(self, task: Task) -> list[Host]:
        """The hosts that can run the task, busy or not."""
        return [host for host, time in zip(self._hosts, self._recall("estimates", "task", task._id)) if time is not None]

    def with_room(self, guest: Task | VM) -> list[Host]:
        """The hosts that could start a task or a VM now."""
        indices = self._recall("room", "task", guest._id) if isinstance(guest, Task) else self._recall("room", "vm", guest.index)
        return [self._hosts[index] for index in indices or ()]

    def transfer_time(self, source: Host, target: Host, size: float) -> float:
        """How long so many bytes take with the route to themselves; infinite if there is none."""
        return _unlimited(self._ask({"what": "transfer_time", "from": source.index, "to": target.index, "bytes": size}))

    def assign(self, task: Task, host: Host) -> None:
        """Places a task, ready or not, on a host, busy or not. It starts when its data is there and the host has room."""
        self._decide({"kind": "assign", "task": task._id, "host": host.index})
        self._place(task, host)

    def assign_shares(self, task: Task, shares: Mapping[Host, int]) -> None:
        """Places a task on several hosts, with its cores on each. The first is its lead."""
        self._decide({"kind": "assign", "task": task._id, "shares": [{"host": host.index, "cores": cores} for host, cores in shares.items()]})
        self._place(task, next(iter(shares), None))

    def decline(self, task: Task) -> None:
        """Gives a task up. It ends rejected, and all that depend on it fail."""
        self._decide({"kind": "decline", "task": task._id}, unsettles=True)
        self._place(task, None)

    def unassign(self, task: Task) -> None:
        """Takes back the place of a task that has not started. Unless it gets another in this turn, it arrives again."""
        self._decide({"kind": "unassign", "task": task._id}, unsettles=True)
        self._unplace(task)

    def preempt(self, task: Task) -> None:
        """Is `unassign` for a task that runs."""
        self._decide({"kind": "preempt", "task": task._id}, unsettles=True)
        self._unplace(task)

    def move(self, task: Task, host: Host) -> None:
        """Takes a task that has a place to another host. One that runs keeps its progress."""
        self._decide({"kind": "move", "task": task._id, "host": host.index})
        task.host = host

    def switch(self, host: Host, mode: Mode) -> None:
        self._decide({"kind": "switch", "host": host.index, "mode": mode})

    def set_pstate(self, host: Host, pstate: int) -> None:
        self._decide({"kind": "scale", "host": host.index, "pstate": pstate})

    def place_vm(self, vm: VM, host: Host) -> None:
        self._decide({"kind": "place-vm", "vm": vm.index, "host": host.index})
        self._pending_vms.pop(vm, None)

    def migrate(self, vm: VM, host: Host) -> None:
        self._decide({"kind": "migrate", "vm": vm.index, "host": host.index})

    def wake_at(self, time: float) -> None:
        """Asks for a turn at a later time, if any task is left then."""
        if not math.isfinite(time):
            raise ValueError(f"cannot wake at {time}; ask for a later, finite time")
        self._decide({"kind": "wake", "time": time})

    def warn(self, text: str) -> None:
        """Adds to the run's warnings."""
        self._decide({"kind": "warn", "text": str(text)})

    def _decide(self, decision: Message, *, unsettles: bool = False) -> None:
        self._decisions.append(decision)
        self._answers.clear()
        self._unsettled |= unsettles

    def _settled(self, tasks: dict[Task, None]) -> dict[Task, None]:
        if self._unsettled:
            self._ask({"what": "hosts"})
        return tasks

    def _host(self, index: int | None) -> Host | None:
        return None if index is None else self._hosts[index]

    def _vm(self, described: Message) -> VM:
        if described["index"] not in self._vms:
            self._vms[described["index"]] = VM(self, described)
        return self._vms[described["index"]]

    def _place(self, task: Task, host: Host | None) -> None:
        task.host = host
        for tasks in self._unplaced, self._ready, self._arrived, self._became_ready:
            tasks.pop(task, None)

    def _unplace(self, task: Task) -> None:
        self._place(task, None)  # so that it goes to the end of the order
        self._unplaced[task] = None

    def _recall(self, what: str, key: str, number: int) -> Any:
        question = what, key, number
        if question not in self._answers:
            self._answers[question] = self._ask({"what": what, key: number})
        return self._answers[question]

    def _ask(self, question: Message) -> Any:
        answer = self._exchange(self._reply() | {"ask": question})
        self._update(answer)
        return answer.get("value")

    def _reply(self) -> Message:
        decisions, self._decisions, self._unsettled = self._decisions, [], False
        return {"decisions": decisions}

    def _update(self, message: Message) -> None:
        for state in message.get("hosts") or ():
            self._hosts[state["index"]]._state = state
        for number in message.get("declined") or ():
            self._place(self._in_flight[number], None)
        for number in message.get("arrived") or ():
            task = self._in_flight[number]
            self._unplace(task)
            self._arrived[task] = None
        for number in message.get("ready") or ():
            task = self._in_flight[number]
            self._ready[task] = self._became_ready[task] = None

    def _turn(self, turn: Message, decide: Callable[[View], None]) -> Message:
        self.now = turn["now"]
        self._answers.clear()
        self.interrupted = [self._in_flight[number] for number in turn.get("arrived") or () if number in self._in_flight]
        self._arrived, self._became_ready = {}, {}
        self._admit(turn.get("tasks") or ())
        self._update(turn)
        self.ended = [self._end(entry) for entry in turn.get("ended") or ()]
        self._pending_vms = dict.fromkeys(self._vm(entry) for entry in turn.get("vms") or ())
        decide(self)
        return self._reply()

    def _admit(self, arrivals: Iterable[Message]) -> None:
        new = []
        for described in arrivals:
            task = self._find(described["id"])
            if task is None:
                task = Task(self, described)
                new.append((task, described.get("parents") or ()))
            else:  # its outputs were lost
                task._arrive(described)
            self._in_flight[task._id] = task
        for task, edges in new:
            for edge in edges:
                if parent := self._find(edge["id"]):
                    if parent not in task.inputs:
                        parent.children.append(task)
                    task.inputs[parent] = task.inputs.get(parent, 0.0) + edge.get("bytes", 0.0)

    def _find(self, number: int) -> Task | None:
        return self._in_flight.get(number) or self._ended.get(number)

    def _end(self, entry: Message) -> Task:
        task = self._in_flight.pop(entry["id"])
        self._place(task, self._host(entry.get("host")))
        task.status, task.start, task.finish = entry["state"], entry.get("start"), entry.get("finish")
        self._ended[task._id] = task
        return task
