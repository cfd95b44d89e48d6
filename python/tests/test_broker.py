import math
import os
import random
from dataclasses import dataclass, field
from typing import Any

import pandas
import pytest

import gridloom
from gridloom import Broker, View

TWO_HOSTS = {"hosts": [{"name": "slow", "speed": "1Gf"}, {"name": "fast", "speed": "3Gf"}]}
BAG: dict[str, Any] = {"platform": TWO_HOSTS, "workload": {"tasks": [{"id": "t", "count": 4, "work": "6Gf"}]}}
MIXED = {"hosts": [{"name": "a", "count": 2, "cores": 2}, {"name": "b", "count": 3, "speed": "2.7Gf"}], "bandwidth": "100Mbps"}

# Local classes travel by value, as a script's do, and spare each process the import of pandas and pytest.


def pin() -> Any:
    class Pin(Broker):
        host: int = 0

        def decide(self, view: View) -> None:
            for task in view.ready:
                view.assign(task, view.hosts[self.host])

    return Pin


def assert_twins(runs: pandas.DataFrame) -> None:
    tasks = gridloom.table(runs, "tasks", columns=["job", "task", "attempt", "host", "start", "finish", "status"]).merge(runs[["run_id", "broker", "repeat"]])
    ours, theirs = (rows.drop(columns=["run_id", "broker"]).sort_values(["repeat", "job", "task", "attempt"], ignore_index=True) for _, rows in tasks.groupby("broker"))
    pandas.testing.assert_frame_equal(ours, theirs, check_exact=True)


@pytest.mark.filterwarnings("ignore::gridloom.RunWarning")
@pytest.mark.parametrize("data", [None, "kept", "lost"])
def test_round_robin_is_the_built_in_one(data: str | None) -> None:
    class RoundRobin(Broker):
        next = 0

        def decide(self, view: View) -> None:
            for task in view.arrived:
                while not task.can_run(view.hosts[self.next]):
                    self.next = (self.next + 1) % len(view.hosts)
                view.assign(task, view.hosts[self.next])
                self.next = (self.next + 1) % len(view.hosts)

    workload = {"use": "random-dag", "tasks": 15, "jobs": 4, "interval": 300}
    failures: dict[str, Any] = {"failures": [{"each": "host", "mtbf": 1500, "repair": 100}], "recovery": {"data": data}} if data else {}
    runs = gridloom.sweep(platform=MIXED, workload=workload, brokers=[RoundRobin, "round-robin"], noise=0.2, repeats=5, trace=True, **failures)
    assert (runs.status == "ok").all() and (runs.attempts_failed.sum() > 0) == bool(data)
    assert_twins(runs)


def test_a_task_whose_outputs_are_lost_comes_again_as_itself() -> None:
    class Remembers(Broker):
        def __init__(self) -> None:
            self.seen: dict[str, gridloom.Task] = {}

        def decide(self, view: View) -> None:
            for task in view.ready:
                assert self.seen.setdefault(task.name, task) is task and task.status is None
                assert all(parent.status == "done" and parent.host and parent.host.up for parent in task.parents)
                if task.name == "a" or view.now > 7:
                    view.assign(task, view.eligible(task)[0])
                else:
                    view.wake_at(8)

    # a ends at 6 on the slow host, which fails at 7. It takes 2 s again on the fast one, and b 1 s.
    tasks = [{"id": "a", "work": "6Gf"}, {"id": "b", "work": "3Gf", "after": {"a": 1}}]
    failures = [{"host": "slow", "at": 7, "repair": 100}]
    summary = gridloom.run(platform=TWO_HOSTS, workload={"tasks": tasks}, failures=failures, recovery={"data": "lost"}, broker=Remembers)
    assert summary["makespan"] == 10


def test_mct_by_backlog_is_the_built_in_one() -> None:
    class Mct(Broker):
        def decide(self, view: View) -> None:
            for task in view.ready:
                view.assign(task, min(view.hosts, key=lambda host: host.backlog + task.estimate(host)))

    platform = {"hosts": [{"name": f"h{speed}", "speed": speed * 1e9} for speed in (1, 1.7, 2.9)]}
    assert_twins(gridloom.sweep(platform=platform, workload="bag:tasks=50", brokers=[Mct, "mct"], repeats=3, trace=True))


def test_olb_by_room_is_the_built_in_one() -> None:
    class Olb(Broker):
        def decide(self, view: View) -> None:
            for task in view.ready:
                if hosts := view.with_room(task):
                    view.assign(task, hosts[0])

    failures = [{"each": "host", "mtbf": 1500, "repair": 100}]
    assert_twins(gridloom.sweep(platform=MIXED, workload="random-dag:tasks=40", brokers=[Olb, "olb"], failures=failures, repeats=5, trace=True))


def test_the_view_shows_a_workflow_and_each_decision_at_once() -> None:
    class Looks(Broker):
        def decide(self, view: View) -> None:
            slow, fast = view.hosts
            if view.now == 0:
                a, b = view.arrived
                assert (view.ready, a.children, b.inputs, b.deadline, a.deadline, fast.free_memory) == ([a], [b], {a: 8e6}, 99, math.inf, math.inf)
                assert (a.estimate(slow), view.eligible(b), b.estimate(slow), view.transfer_time(slow, fast, 8e6)) == (6, [fast], math.inf, 8)
                view.assign(a, slow)
                assert (slow.load, slow.free_cores, slow.backlog, view.ready, view.unplaced, a.host) == (1, 0, 6, [], [b], slow)
            for b in view.became_ready:
                (a,) = view.ended
                assert (b.parents, a.status, a.host, a.start, a.finish, a.estimate(fast), slow.load) == ([a], "done", slow, 0, 6, 2, 0)
                view.assign(b, fast)

    tasks = [{"id": "a", "work": "6Gf"}, {"id": "b", "times": {"fast": 2}, "after": {"a": "8MB"}, "deadline": 99}]
    assert gridloom.run(platform=TWO_HOSTS | {"bandwidth": "1MBps"}, workload={"tasks": tasks}, broker=Looks)["makespan"] == 6 + 8 + 2


def test_a_task_is_preempted_and_moved() -> None:
    class Fickle(Broker):
        def decide(self, view: View) -> None:
            slow, fast = view.hosts
            if view.now == 0:
                (task,) = view.ready
                view.assign(task, fast)
                view.unassign(task)
                assert (view.ready, view.became_ready, view.arrived, view.unplaced, fast.load) == ([task], [task], [], [task], 0)
                view.assign(task, slow)
                view.wake_at(1)
            elif view.now == 1 and any(task.start == 0 for task in view.running):
                view.preempt(view.running[0])
                view.assign(view.ready[0], slow)
                view.wake_at(4)
            elif view.now == 4 and fast.load == 0:
                view.move(view.running[0], fast)

    # It keeps its progress, has done 4 Gflop by 4, and does the other 3 at 3 Gflop/s.
    assert gridloom.run(platform=TWO_HOSTS, workload={"tasks": [{"id": "t", "work": "7Gf"}]}, broker=Fickle)["makespan"] == 5


def test_a_loop_skips_the_children_of_a_declined_task() -> None:
    class Picky(Broker):
        def decide(self, view: View) -> None:
            for task in view.arrived:
                if task.name == "a":
                    view.decline(task)
                    view.warn("too dear")
                else:
                    view.assign_shares(task, dict.fromkeys(view.hosts, 1))

    tasks = [{"id": "a", "work": 1}, {"id": "b", "work": 1, "after": ["a"]}, {"id": "wide", "work": "6Gf", "nodes": 2}]
    with pytest.warns(gridloom.RunWarning) as caught:
        summary = gridloom.run(platform=TWO_HOSTS, workload={"tasks": tasks}, broker=Picky)
    assert (summary["tasks_done"], summary["makespan"]) == (1, 6)
    assert any("too dear" in str(warning.message) for warning in caught)


def test_a_broker_places_vms() -> None:
    class LastFit(Broker):
        places_vms = True

        def decide(self, view: View) -> None:
            for vm in view.pending_vms:
                view.place_vm(vm, view.with_room(vm)[-1])
            for task in view.ready:
                view.assign(task, view.hosts[0])

    workload = {"vms": [{"name": "v", "count": 2, "speed": "1Gf", "memory": "1GB"}], "tasks": [{"id": "t", "work": "1Gf"}]}
    summary = gridloom.run(platform={"hosts": [{"name": "h", "count": 3, "memory": "1GB"}]}, workload=workload, broker=LastFit, trace=True)
    assert sorted(gridloom.table(summary, "vms").host) == ["h2", "h3"]
    LastFit.places_vms = False
    with pytest.raises(gridloom.Error, match="first-fit places the VMs"):
        gridloom.run(workload=workload, broker=LastFit)


def test_a_broker_migrates_a_vm_that_first_fit_has_placed_and_switches_its_host_off() -> None:
    class Evacuates(Broker):
        def decide(self, view: View) -> None:
            first, second = view.carriers
            assert (first.rests, first.pstates, first.rented) == (("off",), 1, False)
            for task in view.ready:
                view.assign(task, view.hosts[0])
                view.wake_at(1)
                view.wake_at(50)
            if view.now == 1 and second.load == 0:
                (vm,) = view.running_vms
                assert (vm.name, vm.host, vm.target, vm.guest, vm.demand) == ("v", first, None, view.hosts[0], 1e9)
                view.migrate(vm, second)
                assert view.running_vms == [vm] and vm.target is second
            elif view.now == 50:
                view.switch(first, "off")
            elif view.ended:
                view.warn(f"it is {first.mode}")

    platform = {"hosts": [{"name": "h", "count": 2, "power": {"idle": 50, "busy": 100}, "off": {"watts": 1}}], "bandwidth": "1GBps"}
    workload = {"vms": [{"name": "v", "speed": "1Gf", "memory": "1GB"}], "tasks": [{"id": "t", "work": "100Gf"}]}
    with pytest.warns(gridloom.RunWarning, match="it is off"):
        assert gridloom.run(platform=platform, workload=workload, broker=Evacuates)["migrations"] == 1


def test_the_broker_of_a_site_has_its_hosts() -> None:
    platform = {"hosts": [{"name": "a", "site": "near"}, {"name": "b", "site": "far"}]}
    workload = {"tasks": [{"id": "t", "work": "6Gf"}], "jobs": 2}
    assert gridloom.run(platform=platform, workload=workload, broker={"use": "two-level", "local": pin()})["makespan"] == 6


def test_a_workload_that_it_refuses_does_not_run() -> None:
    class Bags(pin()):  # type: ignore[misc]
        refuses = ("dependencies",)

    with pytest.raises(gridloom.Error, match="cannot serve"):
        gridloom.run(workload="random-dag", broker=Bags)


def test_parameters_are_set_and_swept() -> None:
    Pin = pin()
    runs = gridloom.sweep(BAG, brokers=[Pin, "heft"], axes={"broker.host": [0, 1]})
    assert list(runs.makespan) == [24, 8, 6]
    runs = gridloom.sweep(BAG, brokers=[Pin(), Pin(host=1)])
    assert dict(zip(runs.broker, runs.makespan)) == {"Pin": 24, "Pin:host=1": 8}
    with pytest.raises(TypeError, match="no parameter 'hots'"):
        Pin(hots=1)


def test_parameters_keep_their_values() -> None:
    text = "a,b=\"c\" --d 'e' 1"

    class Typed(Broker):
        label: str = "x, y=z"
        limit: float = math.inf
        slack: float = 1
        eager: bool = False

        def decide(self, view: View) -> None:
            raise ValueError(repr([self.label, self.limit, self.slack, self.eager]))

    for broker, values in (Typed, ["x, y=z", math.inf, 1.0, False]), (Typed(label=text, limit=-1e-7, slack=math.inf, eager=True), [text, -1e-7, math.inf, True]):
        with pytest.raises(gridloom.Error) as caught:
            gridloom.run(BAG, broker=broker)
        assert str(caught.value).endswith(repr(values))


def test_each_run_gets_a_fresh_instance_whose_init_sees_its_parameters() -> None:
    class Base(Broker):
        host: int = 0
        placed: list[str] = []  # noqa: RUF012 - the mistake that is to do no harm
        target: int

        def decide(self, view: View) -> None:
            for task in view.ready:
                assert task.name not in self.placed
                self.placed.append(task.name)
                view.assign(task, view.hosts[self.target])

    class Plain(Base):
        def __init__(self) -> None:
            self.target = self.host

    @dataclass
    class Data(Base):
        host: int = 0
        placed: list[str] = field(default_factory=list)

        def __post_init__(self) -> None:
            self.target = self.host

    runs = gridloom.sweep(BAG, brokers=[Plain, Data()], axes={"broker.host": [0, 1]}, workers=1)
    assert list(runs.makespan) == [24, 8, 24, 8]
    assert list(gridloom.sweep(BAG, broker=Base(target=1), repeats=2, workers=1).makespan) == [8, 8]


def test_instances_with_state_need_names_and_have_no_parameters() -> None:
    Pin = pin()
    first, second = Pin(host=0), Pin(host=1)
    first.state = second.state = "trained"
    with pytest.raises(gridloom.Error, match="two different brokers are named Pin"):
        gridloom.sweep(BAG, brokers=[first, second])
    with pytest.raises(gridloom.Error, match="host"):
        gridloom.sweep(BAG, broker=first, axes={"broker.host": [0, 1]})
    second.name = "second"
    runs = gridloom.sweep(BAG, brokers=[first, second])
    assert dict(zip(runs.broker, runs.makespan)) == {"Pin": 24, "second": 8}


def test_random_numbers_follow_the_seed() -> None:
    class Lucky(Broker):
        own: bool = True

        def decide(self, view: View) -> None:
            if view.now == 0:
                view.wake_at(1 + (self.rng.random() if self.own else random.random()))
            else:
                for task in view.ready:
                    view.assign(task, view.hosts[0])

    one, two = (list(gridloom.sweep(BAG, broker=Lucky, axes={"broker.own": [True, False]}, repeats=3, workers=n).makespan) for n in (1, 2))
    assert one == two and len(set(one)) == 6


def test_memory_follows_the_tasks_in_flight() -> None:
    class Counts(Broker):
        ended = 0

        def decide(self, view: View) -> None:
            import gc

            for task in view.ready:
                view.assign(task, view.hosts[0])
            self.ended += len(view.ended)
            if self.ended == 1000:
                gc.collect()
                assert sum(isinstance(each, gridloom.Task) for each in gc.get_objects()) <= 4
                view.warn("counted")

    pair = [{"id": "a", "work": 1}, {"id": "b", "work": 1, "after": ["a"]}]
    with pytest.warns(gridloom.RunWarning, match="counted"):
        gridloom.run(platform=TWO_HOSTS, workload={"tasks": pair, "jobs": 501, "interval": 1}, broker=Counts)


def test_a_broker_may_print(capsys: pytest.CaptureFixture[str]) -> None:
    class Talks(pin()):  # type: ignore[misc]
        def decide(self, view: View) -> None:
            if view.now == 0:
                os.write(1, b"from C\nsimrun: another\n")
                print("simrun: no error\nwarning: none", end="")
            super().decide(view)

    assert gridloom.run(BAG, broker=Talks)["makespan"] == 24
    assert capsys.readouterr() == ("simrun: no error\nwarning: none\n", "from C\nsimrun: another\n")


def test_an_exception_fails_only_its_run_and_is_never_silent(capsys: pytest.CaptureFixture[str]) -> None:
    with pytest.warns(gridloom.RunWarning, match=r"(?s)1 of 2 runs failed.*view.hosts\[self.host\].*IndexError"):
        runs = gridloom.sweep(BAG, broker=pin(), axes={"broker.host": [7, 1]}, workers=1)
    assert (list(runs.status), runs.makespan[1]) == (["error", "ok"], 8)
    assert capsys.readouterr().err == ""
    with pytest.raises(gridloom.Error, match="2 of 2 runs failed"):
        gridloom.sweep(BAG, broker=pin()(host=7), repeats=2)


def test_an_illegal_decision_before_a_question_fails_only_its_run() -> None:
    class Twice(Broker):
        times: int = 1

        def decide(self, view: View) -> None:
            for task in view.ready:
                for _ in range(self.times):
                    view.assign(task, view.hosts[0])
                assert view.hosts[0].load > 0

    with pytest.warns(gridloom.RunWarning, match="placed already"):
        runs = gridloom.sweep(BAG, broker=Twice, axes={"broker.times": [2, 1]}, workers=1)
    assert list(runs.status) == ["error", "ok"]


def test_what_is_no_broker_is_refused() -> None:
    for broker, message in (int, "no gridloom.Broker"), (Broker, "needs the method decide"), (len, "a scenario holds"):
        with pytest.raises(gridloom.Error, match=message):
            gridloom.run(BAG, broker=broker)
