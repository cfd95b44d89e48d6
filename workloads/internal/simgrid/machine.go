package simgrid

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/workloads/internal/xmlwalk"
)

// mostStates limits the P-states, which every host of a cluster has.
const mostStates = 1000

// A machine is what a <host>, <cluster> or <cabinet> says of its processor. Its states
// are numbered as in the file.
type machine struct {
	line, cores, initial int
	states               []power.PState // one of no speed does no work
	off                  *power.Rest
	wattStates           int // how many states the watts are given for
	sleeping             []int
	role                 string // in Batsim, if stated
	speedFile, stateFile string
}

func (a *attributes) machine() machine {
	m := machine{line: a.element.Line}
	for _, speed := range a.speeds() {
		m.states = append(m.states, power.PState{Speed: speed})
	}
	m.speedFile, m.stateFile = a.optional("speed_file"), a.optional("state_file")
	older := a.optional("availability_file")
	if m.speedFile == "" {
		m.speedFile = older
	} else if older != "" {
		a.check("availability_file", errors.New("it is the older name of speed_file; keep one"))
	}
	m.initial, m.cores = a.whole("pstate", 0, len(m.states)-1), a.whole("core", 1, entities.MaxCores)
	return m
}

// properties reads the children of a <host> or <cluster>.
func (r *reader) properties(m *machine, e *xmlwalk.Element) error {
	return e.Children(func(child *xmlwalk.Element) (err error) {
		if child.Name != "prop" {
			return r.other(child, "prop")
		}
		id, value := child.Attribute("id"), child.Attribute("value")
		switch id {
		case "wattage_per_state", "watt_per_state":
			err = r.wattage(m, value, id == "watt_per_state", child.Line)
		case "wattage_off", "watt_off":
			if m.off != nil {
				return fmt.Errorf("%s: the watts of being off are already given", id)
			}
			m.off = new(power.Rest)
			m.off.Watts, err = parseWatts(value)
		case "sleep_pstates":
			err = m.idleStates(value)
		case "role":
			if !isRole(value) {
				return r.other(child, "prop")
			}
			m.role = value
		default:
			return r.other(child, "prop")
		}
		if err != nil {
			return fmt.Errorf("%s: %w", id, err)
		}
		return refuseChildren(child)
	})
}

// idleStates reads Batsim's list of the states that only stand for sleeping, and for the
// ways in and out. They have a token speed, at which no task should run.
func (m *machine) idleStates(list string) error {
	for text := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ':' || r == ',' }) {
		state, err := parseWhole(text, 0, mostStates-1)
		if err != nil {
			return err
		}
		m.sleeping = append(m.sleeping, state)
	}
	return nil
}

// retireSleepingStates also checks that the lists of speeds and watts agree, except that
// either may lack states that only stand for sleeping, as in Batsim's own examples.
func (m *machine) retireSleepingStates() error {
	listed := max(len(m.states), m.wattStates)
	for _, state := range m.sleeping {
		if state >= listed {
			return fmt.Errorf("sleep_pstates: there is no pstate %d; they go from 0 to %d", state, listed-1)
		} else if state < len(m.states) {
			m.states[state].Speed = 0
		}
	}
	for state := min(len(m.states), m.wattStates); m.wattStates > 0 && state < listed; state++ {
		if !slices.Contains(m.sleeping, state) {
			return fmt.Errorf("it has watts for %d states, but speed has %d", m.wattStates, len(m.states))
		}
	}
	return nil
}

// hostOf returns the machine with its working states, fastest first. Equal ones keep their order.
func (r *reader) hostOf(m *machine) (entities.Host, error) {
	host := entities.Host{Cores: m.cores, Line: m.line}
	if err := m.retireSleepingStates(); err != nil {
		return host, err
	} else if m.states[m.initial].Speed == 0 {
		return host, errors.New("the speed of its initial pstate must be positive, and not one of sleep_pstates")
	}
	var order []int
	for i, state := range m.states {
		if state.Speed > 0 {
			order = append(order, i)
		} else {
			r.noteFew(m.line, fmt.Sprintf("pstate %d, which does no work, left out", i), "another pstate that does no work left out")
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(m.states[b].Speed, m.states[a].Speed) })
	if !slices.IsSorted(order) || order[len(order)-1] >= len(order) {
		r.notes.Add(m.line, "pstates renumbered, fastest first")
	}
	host.Speed, host.Power = m.states[order[0]].Speed, m.states[order[0]].Power
	if len(order) > 1 {
		host.Scaling = power.Scaling{Domain: power.PerPackage, Initial: slices.Index(order, m.initial)}
		for _, i := range order {
			host.PStates = append(host.PStates, m.states[i])
		}
	}
	if host.Power != nil {
		host.Off = m.off
	} else if m.off != nil {
		r.notes.Add(m.line, "wattage_off of a host without wattage_per_state left out")
	}
	err := cmp.Or(
		r.withFile(m.speedFile, m.line, func(p *profile) error { return r.setSpeed(&host, p) }),
		r.withFile(m.stateFile, m.line, func(p *profile) error { return setHostState(&host, p) }),
	)
	return host, err
}
