package program

import "github.com/gridloom/gridloom/brokers"

type turn struct {
	header
	Now   float64     `json:"now"`
	Hosts []hostState `json:"hosts,omitempty"`
	taskNews
	VMs []vmSpec `json:"vms,omitempty"`
}

type answer struct {
	header
	Hosts    []hostState `json:"hosts,omitempty"`
	Ready    []int64     `json:"ready,omitempty"`
	Declined []int64     `json:"declined,omitempty"`
	Value    any         `json:"value"`
}

type turnReply struct {
	plainReply
	Decisions []decision `json:"decisions"`
	Ask       *question  `json:"ask"`
}

// online is the broker that gives its turns to a program.
type online struct {
	*session
	hosts sentHosts
	tasks sentTasks
	vms   sentVMs
}

func newOnline(s *session, _ *brokers.Env) (brokers.Broker, error) {
	return &online{session: s, tasks: newSentTasks(), vms: sentVMs{}}, nil
}

// Decide implements [brokers.Broker].
func (b *online) Decide(view *brokers.View) error {
	if err := b.open(view); err != nil {
		return err
	}
	news := &turn{header: header{"turn"}, Now: view.Now(), Hosts: b.hosts.changes(view, view.HostsChanged()), taskNews: b.tasks.news(view)}
	if b.placesVMs {
		news.VMs = b.vms.pending(view)
	}
	b.startClock()
	defer b.alarm.Stop()
	for next := message(news); ; {
		var r turnReply
		if err := b.exchange(next, &r); err != nil {
			return err
		}
		names := &lookup{online: b, view: view}
		for i := range r.Decisions {
			if err := r.Decisions[i].apply(names); err != nil {
				return b.fail("its decision %d at time %v %v: %s", i+1, view.Now(), err, excerpt(b.line))
			}
		}
		if r.Ask == nil {
			return nil
		} else if names.placed { // which cannot go on for ever, as questions can
			b.startClock()
		}
		value, err := r.Ask.answer(names)
		if err != nil {
			return b.fail("its question at time %v %v: %s", view.Now(), err, excerpt(b.line))
		}
		next = &answer{header{"answer"}, b.hosts.changes(view, false), b.tasks.readyAmong(names.takenBack), b.tasks.takenAlong(names.declined), value}
	}
}
