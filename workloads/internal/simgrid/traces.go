package simgrid

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/workloads/internal/xmlwalk"
)

var errChangingLatency = errors.New("latencies that change are not supported; remove it, and give the link one latency")

// profiles are those that a platform names.
type profiles struct {
	open        func(name string, line int) (path string, data []byte, err error)
	files       map[string]*profile
	traces      map[string]*profile
	connections []connection
}

// A connection is a <trace_connect>, which may come before what it names.
type connection struct {
	at                   input.Position
	kind, trace, element string
}

func newProfiles(open func(name string, line int) (string, []byte, error)) profiles {
	return profiles{open: open, files: map[string]*profile{}, traces: map[string]*profile{}}
}

// withFile passes on the profile in a file, if one is named.
func (r *reader) withFile(name string, line int, use func(*profile) error) error {
	if name == "" {
		return nil
	} else if known := r.files[name]; known != nil {
		return use(known)
	} else if r.open == nil {
		return fmt.Errorf("the file %q cannot be read from here; name the platform in a scenario, or set Options.Open", name)
	}
	path, data, err := r.open(name, line)
	if err != nil {
		return err
	}
	file, err := input.NewFile(path, data)
	if err != nil {
		return err
	}
	if r.files[name], err = parseEvents(string(file.Text), file.At(1), 0); err != nil {
		return err
	}
	return use(r.files[name])
}

func (r *reader) trace(e *xmlwalk.Element) (err error) {
	a := attributesOf(e)
	id, name, period := a.required("id"), a.optional("file"), 0.0
	if text := strings.TrimSpace(a.optional("periodicity")); text != "" {
		period, err = parseNumber(text)
		a.check("periodicity", err)
	}
	if err := a.finish(); err != nil {
		return err
	}
	text, err := e.Text()
	switch {
	case err != nil:
		return err
	case r.traces[id] != nil:
		return fmt.Errorf("there is already a trace %q; give each its own id", id)
	case name == "":
		r.traces[id], err = parseEvents(text, e.Position, max(0, period))
		return err
	case strings.TrimSpace(text) != "":
		return errors.New("<trace> has both a file and values of its own; keep one")
	case period > 0:
		r.notes.Add(e.Line, "periodicity of a <trace> with a file left out, as in SimGrid 3.32")
	}
	return r.withFile(name, e.Line, func(p *profile) error {
		r.traces[id] = p
		return nil
	})
}

func (r *reader) traceConnect(e *xmlwalk.Element) error {
	a := attributesOf(e)
	c := connection{e.Position, a.choice("kind", "HOST_AVAIL", "SPEED", "POWER", "LINK_AVAIL", "BANDWIDTH", "LATENCY"), a.required("trace"), a.required("element")}
	if c.kind == "LATENCY" {
		a.check("kind", errChangingLatency)
	}
	r.connections = append(r.connections, c)
	return a.finishEmpty()
}

func (r *reader) connectTraces() error {
	hosts := map[string]*entities.Host{}
	for i := 0; i < len(r.hosts) && r.connections != nil; i++ {
		hosts[r.hosts[i].Name] = &r.hosts[i]
	}
	for _, c := range r.connections {
		if err := r.connectTrace(c, hosts); err != nil {
			return c.at.Locate(err)
		}
	}
	return nil
}

func (r *reader) connectTrace(c connection, hosts map[string]*entities.Host) error {
	p := r.traces[c.trace]
	if p == nil {
		return input.Unknown("trace", c.trace, slices.Sorted(maps.Keys(r.traces)))
	}
	if c.kind == "LINK_AVAIL" || c.kind == "BANDWIDTH" {
		switch hop, found := r.links.lookUp(c.element); {
		case !found:
			return input.Unknown("link", c.element, slices.Sorted(maps.Keys(r.links.byName)))
		case r.links.list[hop.Link].Name != c.element:
			return fmt.Errorf("both directions of a link change together; name %q, or make two links of it", r.links.list[hop.Link].Name)
		case c.kind == "BANDWIDTH":
			return r.links.setBandwidth(hop.Link, p)
		default:
			return r.links.setState(hop.Link, p)
		}
	}
	switch host := hosts[c.element]; {
	case host == nil:
		return input.Unknown("host", c.element, slices.Sorted(maps.Keys(hosts)))
	case c.kind == "HOST_AVAIL":
		return setHostState(host, p)
	default:
		return r.setSpeed(host, p)
	}
}

// state takes a value above 0 for on. Old files have -1 for off.
func (p *profile) state() (*power.Series, error) {
	return p.series(reading{"state", 1}, func(value float64) (float64, error) { return max(0, value), nil })
}

func setHostState(host *entities.Host, p *profile) (err error) {
	if host.State != nil {
		return fmt.Errorf("host %q already has a profile of its state; keep one", host.Name)
	}
	host.State, err = p.state()
	return err
}

// setSpeed makes a background load of the factors on a host's speed. If one is above 1, the host is that much faster.
func (r *reader) setSpeed(host *entities.Host, p *profile) (err error) {
	if host.BackgroundLoad != nil {
		return fmt.Errorf("host %q already has a profile of its speed; keep one", host.Name)
	}
	peak := 1.0
	for _, e := range p.events {
		peak = max(peak, e.value)
	}
	if peak > 1 {
		r.notes.Add(host.Line, "speed raised to the greatest that its profile gives")
		host.Speed, host.PStates = host.Speed*peak, slices.Clone(host.PStates)
		for i := range host.PStates {
			host.PStates[i].Speed *= peak
		}
	}
	host.BackgroundLoad, err = p.series(reading{"speed", 1 - 1/peak}, func(factor float64) (float64, error) {
		if load := 1 - factor/peak; load < 1 {
			return load, nil
		}
		return 0, fmt.Errorf("a factor on the speed must be above 0, not %v; a state_file switches a host off", factor)
	})
	return err
}

type linkProfile struct {
	link int
	kind string
}

func (s *linkSet) noteProfile(link int, kind string) error {
	if s.profiled[linkProfile{link, kind}] {
		return fmt.Errorf("link %q already has a profile of its %s; keep one", s.list[link].Name, kind)
	}
	s.profiled[linkProfile{link, kind}] = true
	return nil
}

func (s *linkSet) setState(link int, p *profile) error {
	state, err := p.state()
	if err != nil {
		return err
	}
	s.states = append(s.states, network.LinkState{Link: link, State: state})
	return s.noteProfile(link, "state")
}

func (s *linkSet) setBandwidth(id int, p *profile) (err error) {
	link := &s.list[id]
	link.Series, err = p.series(reading{"bandwidth", link.Bandwidth}, func(bandwidth float64) (float64, error) {
		if bandwidth < 0 {
			return 0, fmt.Errorf("the bandwidth %v is negative", bandwidth)
		}
		return bandwidth, nil
	})
	if err != nil {
		return err
	} else if _, link.Bandwidth = link.Series.Range(); link.Bandwidth == 0 {
		return p.at.Errorf("the bandwidth is 0 at all times, so link %q could carry nothing", link.Name)
	}
	return s.noteProfile(id, "bandwidth")
}
