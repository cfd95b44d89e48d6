package batch

import (
	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/internal/resource"
)

// counted is what a job asks for of countable resources, and the slots that it last booked on each host.
type counted struct {
	resources resource.Counts
	slots     decisions.Slots
}

// books reports whether a job's countable resources go in the pool's calendar. Only a pool of one host has
// that. On any other, a job that has such resources takes whole hosts, and so cannot run out of them.
func (p *pool) books(j *job) bool { return j.counted != nil && p.units != nil }

// holdUnits books a job's resources. One that has been placed keeps its slots, and another does if it can.
func (p *pool) holdUnits(j *job) {
	host := p.nodes[0].host.Index()
	if j.stage != placed || j.counted.slots[host] == nil {
		j.counted.slots[host] = p.calendar().Choose(j.start, j.end, j.counted.resources, j.counted.slots[host])
	}
	p.calendar().Add(j.start, j.end, j.counted.resources, j.counted.slots[host], +1)
}

func (p *pool) releaseUnits(j *job) {
	p.calendar().Add(j.start, j.end, j.counted.resources, j.counted.slots[p.nodes[0].host.Index()], -1)
}

// addForeign books a node's foreign load, or with the sign -1 takes it back.
func (p *pool) addForeign(now float64, f foreignLoad, sign int) {
	p.add(now, f.end, f.Amounts, sign)
	if len(f.units) > 0 {
		p.calendar().Add(now, f.end, f.units, nil, sign)
	}
}

// wantedSlots returns those that a job has booked on its hosts, or nil.
func (j *job) wantedSlots() (slots decisions.Slots) {
	for i := 0; j.counted != nil && i < len(j.shares); i++ {
		if host := j.shares[i].node.host.Index(); j.counted.slots[host] != nil {
			if slots == nil {
				slots = decisions.Slots{}
			}
			slots[host] = j.counted.slots[host]
		}
	}
	return slots
}

func calendarOf(nodes []*node) *resource.Calendar {
	if has := nodes[0].host.Resources(); len(nodes) == 1 && len(has) > 0 {
		return resource.NewCalendar(has)
	}
	return nil
}
