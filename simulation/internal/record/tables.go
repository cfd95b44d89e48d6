package record

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/base/pool"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/traces"
)

// tables writes the rows of the detail tables.
type tables struct {
	run   *state.Run
	sink  *traces.Sink
	runID int64
	fail  func(error)
	rows  pool.Table[int32] // by task slot: how many it has
}

func (t *tables) observer() events.Observer {
	o := events.Observer{
		JobArrived: t.jobArrived, AttemptEnded: t.attempt, TaskEnded: t.unstarted, TransferEnded: t.transfer,
		FileRead: t.read, ReplicaEnded: t.replica,
		PowerSpan: t.power, PStateSpan: t.pstate, Outage: t.outage, VMRejected: t.rejectedVM, VMUnfinished: t.unfinishedVM,
		LinkOutage: t.linkOutage, VMStay: t.stay, LeaseEnded: t.lease,
	}
	if t.sink.Decision != nil {
		o.Decided = t.decided
	}
	return o
}

func (t *tables) check(err error) {
	if err != nil {
		t.fail(err)
	}
}

func (t *tables) name(endpoint int) string { return t.run.Platform().EndpointName(endpoint) }

func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return new(value)
}

func (t *tables) jobArrived(e events.JobArrived) {
	job := e.Spec
	for i := range job.Tasks() {
		*t.rows.Grow(e.FirstTask + i) = 0
	}
	for i := 0; e.OfBroker && i < len(job.Tasks()); i++ {
		task := &job.Tasks()[i]
		row := traces.Submitted{RunID: t.runID, Job: job.Name(), Task: task.Name, Submit: task.Submit, Work: task.Work, Host: orNull(task.TermsOrNone().Host)}
		if e.Replaces != nil {
			row.Replaces = new(e.Replaces.Name)
		}
		for _, d := range job.Inputs(i) {
			bytes := 0.0
			if d.Datum != entities.NoDatum {
				bytes = job.Data()[d.Datum].Bytes
			}
			row.Parents, row.Data, row.Bytes = append(row.Parents, job.Tasks()[d.Parent].Name), append(row.Data, int32(d.Datum)), append(row.Bytes, bytes)
		}
		t.check(t.sink.Submitted(row))
	}
}

func (t *tables) taskRow(task events.Task, ended entities.State, cause string, saved float64) traces.Task {
	spec, rows := task.Spec(), t.rows.At(task.Slot)
	*rows++
	row := traces.Task{
		RunID: t.runID, Job: task.Job.Spec.Name(), Task: spec.Name, Attempt: *rows,
		Cores: int32(min(spec.Cores*spec.Nodes, entities.MaxCores)), Submit: spec.Submit, Status: ended.String(), Cause: orNull(cause), Saved: saved,
	}
	if spec.Terms != nil {
		row.User, row.Walltime, row.Overuse = orNull(spec.Terms.User), orNull(spec.Terms.Walltime), spec.Terms.Overuse
		row.Resources, row.Priority = orNull(spec.Terms.Resources.String()), orNull(spec.Terms.Priority)
	}
	return row
}

func (t *tables) unstarted(e events.TaskEnded) {
	if e.ByAttempt {
		return
	}
	row := t.taskRow(e.Task, e.State, e.Cause, e.Saved)
	if e.State == entities.Unfinished {
		if task := t.run.TaskAt(e.Job.Slot, e.Index); task.State() == entities.Ready && task.ReadyAt() < e.Time {
			row.Ready = new(task.ReadyAt())
		}
	}
	t.check(t.sink.Task(row))
}

func (t *tables) attempt(e events.AttemptEnded) {
	row, cores := t.taskRow(e.Task, e.State, e.Cause, e.Saved), e.Cores
	if e.Preempted {
		row.Status = traces.StatusPreempted
	}
	row.Hosts, row.HostCores = make([]string, len(e.Shares)), make([]int32, len(e.Shares))
	for i, share := range e.Shares {
		row.Hosts[i], row.HostCores[i] = t.name(share.Host), int32(share.Cores)
	}
	times := &[...]float64{e.Ready, e.Start, e.Finish}
	row.Host, row.Ready, row.Start, row.Finish = &row.Hosts[0], &times[0], &times[1], &times[2]
	if len(cores) > 0 {
		if !slices.IsSorted(cores) {
			cores = slices.Sorted(slices.Values(cores))
		}
		row.CoreIDs = new(text.Ranges(cores, ' '))
	}
	if e.Held != nil {
		row.ResourceUnits = new(unitsOf(e.Held))
	}
	if e.Planned != nil {
		planned := new(*e.Planned)
		row.PlannedStart, row.PlannedFinish = &planned.Start, &planned.Finish
	}
	t.check(t.sink.Task(row))
}

func (t *tables) transfer(e events.Transfer) {
	row := traces.Transfer{
		RunID: t.runID, Transfer: e.Name(), Src: t.name(e.Src), Dst: t.name(e.Dst), Bytes: e.Bytes, Start: e.Start, Finish: e.Finish,
		Links: make([]string, len(e.Route)), Status: new(traces.TransferDone),
	}
	if e.Unfinished {
		row.Status = new(traces.StatusUnfinished)
	} else if e.Cancelled {
		row.Status = new(traces.TransferCancelled)
	}
	switch e.Cargo {
	case events.Datum, events.StageOut:
		row.Job, row.Producer = new(e.Task.Job.Spec.Name()), new(e.Task.Spec().Name)
	case events.StageIn:
		row.Job = new(e.Task.Job.Spec.Name())
	case events.TaskMemory:
		row.Job, row.Task = new(e.Task.Job.Spec.Name()), new(e.Label)
	case events.SharedFile:
		row.File = new(e.Label)
		if e.Task.Job.Spec != nil {
			row.Job = new(e.Task.Job.Spec.Name())
		}
	case events.Memory:
		row.VM = new(e.Label)
	}
	if e.Segments > 0 {
		row.Segment, row.Segments = new(int32(e.Segment)), new(int32(e.Segments))
	}
	for i, hop := range e.Route {
		switch link := t.run.Platform().Topology().Link(hop.Link); {
		case link.Sharing != network.Duplex:
			row.Links[i] = link.Name
		case hop.Reverse:
			row.Links[i] = link.Name + ":down"
		default:
			row.Links[i] = link.Name + ":up"
		}
	}
	t.check(t.sink.Transfer(row))
}

func (t *tables) power(e events.PowerSpan) {
	row := traces.Power{RunID: t.runID, Device: t.name(e.Endpoint), Start: e.Start, Finish: e.Finish, State: "idle", Watts: e.Draw.Total, WorkingWatts: e.Draw.Working}
	if e.Mode != power.On {
		row.State = e.Mode.String()
	} else if e.Busy {
		row.State = "busy"
	}
	t.check(t.sink.Power(row))
}

func (t *tables) pstate(e events.PStateSpan) {
	h := t.run.Host(e.Host)
	row := traces.PState{RunID: t.runID, Host: h.Name, Start: e.Start, Ready: e.Ready, Finish: e.Finish, PState: int32(e.PState), Speed: h.PState(e.PState).Speed}
	if e.Core >= 0 {
		row.Core = new(int32(t.run.Platform().FirstCore(e.Host) + e.Core))
	}
	t.check(t.sink.PState(row))
}

func (t *tables) outage(e events.Outage) {
	t.check(t.sink.Outage(traces.Outage{RunID: t.runID, Host: t.name(e.Host), Start: e.Start, Finish: e.Finish}))
}

func (t *tables) linkOutage(e events.LinkOutage) {
	t.check(t.sink.Outage(traces.Outage{RunID: t.runID, Link: new(t.run.Platform().Topology().Link(e.Link).Name), Start: e.Start, Finish: e.Finish}))
}

func (t *tables) rejectedVM(e events.VMRejected) { t.withoutStay(e.VM, traces.StayRejected) }

func (t *tables) unfinishedVM(e events.VMUnfinished) { t.withoutStay(e.VM, traces.StatusUnfinished) }

func (t *tables) withoutStay(vm int, status string) {
	spec := t.run.VM(vm).Spec()
	t.check(t.sink.VM(traces.VM{RunID: t.runID, VM: spec.Name, Submit: spec.Submit, Status: status}))
}

func (t *tables) stay(e events.VMStay) {
	spec := t.run.VM(e.VM).Spec()
	t.check(t.sink.VM(traces.VM{
		RunID: t.runID, VM: spec.Name, Host: new(t.name(e.Host)), Submit: spec.Submit, Start: &e.Start, Finish: &e.Finish, Status: e.Status,
		WorkDemanded: &e.Demanded, WorkServed: &e.Served, WorkLost: &e.Lost,
	}))
}

func (t *tables) lease(e events.LeaseEnded) {
	t.check(t.sink.VM(traces.VM{RunID: t.runID, VM: t.name(e.Host), Submit: e.Start, Start: &e.Start, Finish: &e.Finish, Status: e.Status, Cost: &e.Cost}))
}

func (t *tables) host(e events.HostUsage, cost *float64, b bill) {
	h := t.run.Host(e.Host).Spec()
	t.check(t.sink.Host(traces.Host{
		RunID: t.runID, Host: h.Name, Kind: kindOf(h), Site: orNull(h.Site), Cores: int32(h.Cores), FirstCore: int32(t.run.Platform().FirstCore(e.Host)),
		Speed: h.Speed, BusyTime: e.BusyTime, Cost: cost,
		Energy: b.energy, EnergyCompute: b.working, EnergyIdle: b.idle, EnergyCost: b.cost, Carbon: b.carbon,
	}))
}

func kindOf(h *entities.Host) string {
	switch {
	case h.VM != nil:
		return "vm"
	case h.Rental != nil:
		return "rented"
	default:
		return "physical"
	}
}

func (t *tables) store(e events.StoreUsage, traffic storeTraffic, utilization *float64, b bill) {
	s := &t.run.Platform().Stores()[e.Store]
	t.check(t.sink.Store(traces.Store{
		RunID: t.runID, Store: s.Name, Capacity: orNull(s.Capacity), PeakBytes: e.PeakBytes,
		BytesWritten: traffic.written, BytesRead: traffic.read, BusyTime: e.BusyTime, Utilization: utilization,
		Energy: b.energy, EnergyData: b.working, EnergyIdle: b.idle, EnergyCost: b.cost, Carbon: b.carbon,
	}))
}
