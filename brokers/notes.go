package brokers

import (
	"fmt"
	"math"

	"github.com/gridloom/gridloom/units"
)

// Noting reports whether anybody keeps notes. Ask before you spend time on the text of one.
func (v *View) Noting() bool { return v.run().Noting() }

// Note attaches a reason to the broker's next decision in this turn, for the decisions table. It changes no result.
func (v *View) Note(text string) { v.queue().Note(text) }

// Noting is [View.Noting] for a planner.
func (p *Problem) Noting() bool { return p.run.Noting() }

// Note attaches a reason to the next slot that is booked. It becomes that run's [Run.Note].
func (s *Schedule) Note(text string) {
	if !s.problem.Noting() {
		return
	} else if s.notes == nil {
		s.notes = map[int]string{}
	}
	s.notes[len(s.bookings)] = text
}

// Describe returns a note on a slot that is not booked yet: when it would finish, and when the task would on the best other host.
// It leaves the second out on more than 256 hosts, as it tries each.
func (s *Schedule) Describe(slot Slot) string {
	const mostTried = 256
	p := s.problem
	note := fmt.Sprint("expected to finish at ", units.Seconds(slot.Finish))
	if p.NumHosts() > mostTried {
		return note
	}
	best := nowhere(slot.Task, slot.Host)
	for host := range p.NumHosts() {
		if host != slot.Host && p.CanRun(slot.Task, host) {
			s.improve(&best, host, p.Time(slot.Task, host))
		}
	}
	if math.IsInf(best.Finish, 1) {
		return note + "; no other host can run it"
	}
	return fmt.Sprintf("%s; next best is %s, at %v", note, p.Host(best.Host).Name(), units.Seconds(best.Finish))
}
