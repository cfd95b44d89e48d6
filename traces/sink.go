package traces

import "cmp"

// A Sink takes the rows of the detail tables as a run produces them.
type Sink struct {
	Task      func(Task) error
	Transfer  func(Transfer) error
	Power     func(Power) error
	PState    func(PState) error
	Outage    func(Outage) error
	Host      func(Host) error
	Store     func(Store) error
	Submitted func(Submitted) error
	VM        func(VM) error
	Job       func(Job) error
	Replica   func(Replica) error
	Read      func(Read) error
	Sale      func(Sale) error
	Site      func(Site) error

	// Decision may be nil. Otherwise the brokers are asked for their notes.
	Decision func(Decision) error
}

// Sink returns one that appends to the tables.
func (d *Detail) Sink() *Sink {
	return &Sink{
		appendTo(&d.Tasks), appendTo(&d.Transfers), appendTo(&d.Power), appendTo(&d.PStates),
		appendTo(&d.Outages), appendTo(&d.Hosts), appendTo(&d.Stores), appendTo(&d.Submitted), appendTo(&d.VMs), appendTo(&d.Jobs),
		appendTo(&d.Replicas), appendTo(&d.Reads), appendTo(&d.Sales), appendTo(&d.Sites), nil,
	}
}

// SinkWithDecisions is [Detail.Sink] with the decisions table too.
func (d *Detail) SinkWithDecisions() *Sink {
	sink := d.Sink()
	sink.Decision = appendTo(&d.Decisions)
	return sink
}

func appendTo[Row any](rows *[]Row) func(Row) error {
	return func(row Row) error {
		*rows = append(*rows, row)
		return nil
	}
}

// CopyTo writes all rows to a sink.
func (d *Detail) CopyTo(to *Sink) error {
	return cmp.Or(each(d.Tasks, to.Task), each(d.Transfers, to.Transfer), each(d.Power, to.Power), each(d.PStates, to.PState),
		each(d.Outages, to.Outage), each(d.Hosts, to.Host), each(d.Stores, to.Store), each(d.Submitted, to.Submitted), each(d.VMs, to.VM),
		each(d.Jobs, to.Job), each(d.Replicas, to.Replica), each(d.Reads, to.Read), each(d.Sales, to.Sale), each(d.Sites, to.Site), each(d.Decisions, to.Decision))
}

func each[Row any](rows []Row, write func(Row) error) error {
	for _, row := range rows {
		if err := write(row); err != nil {
			return err
		}
	}
	return nil
}
