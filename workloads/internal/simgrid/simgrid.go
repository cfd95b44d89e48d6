package simgrid

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/workloads/internal/xmlwalk"
)

// Recognize reports whether text starts like a SimGrid platform file.
func Recognize(text []byte) bool { return xmlwalk.HasRoot(text, "platform") }

// Read returns the platform. Hosts are in file order, those that run no tasks last. The site of each is the
// zone or cluster directly around it. Open, which may be nil, reads a file that a line names.
func Read(file *input.File, open func(name string, line int) (path string, data []byte, err error), notes *input.Notes) (*entities.Platform, error) {
	if err := takeCensus(file); err != nil {
		return nil, err
	}
	r := reader{file: file, notes: notes, links: newLinkSet(), points: map[string]*point{}, noted: map[string]bool{}, profiles: newProfiles(open)}
	var platform *entities.Platform
	err := xmlwalk.Walk(file, "platform", func(root *xmlwalk.Element) (err error) {
		if err := r.platform(root); err != nil {
			return err
		} else if err := r.connectTraces(); err != nil {
			return err
		} else if err := r.putComputeHostsFirst(); err != nil {
			return err
		}
		platform, err = entities.NewPlatform(r.hosts, network.Routed(r.links.list, r.endpoints).WithStates(r.links.states))
		return err
	})
	if err != nil {
		return nil, err
	}
	return platform, nil
}

type reader struct {
	file  *input.File
	notes *input.Notes
	noted map[string]bool // the notes that quote the file

	hosts     []entities.Host
	endpoints router
	points    map[string]*point
	links     *linkSet
	profiles

	isVersion3               bool
	batchHosts, fatTreeHosts int
	delays                   delays
}

func (r *reader) platform(root *xmlwalk.Element) error {
	a := attributesOf(root)
	version := a.required("version")
	if err := a.finish(); err != nil {
		return err
	}
	major, _, _ := strings.Cut(version, ".")
	r.isVersion3 = major == "3"
	if major != "3" && major != "4" {
		return fmt.Errorf("platform version %q is not supported; 3 and 4.x are, and simgrid_update_xml converts older files", version)
	}
	world := &zone{routing: unrouted{}}
	deploys := false
	err := root.Children(func(e *xmlwalk.Element) error {
		switch e.Name {
		case "config":
			return e.Children(r.setting)
		case "zone", "AS", "cluster":
			if len(world.members) > 0 {
				return fmt.Errorf("nothing can connect this <%s> to %q; put both in one <zone>", e.Name, world.members[0].name)
			}
			return r.zonePart(world, e)
		case "actor", "process":
			deploys = true
		}
		return r.other(e, "zone", "cluster", "config")
	})
	if err == nil && deploys && len(r.hosts) == 0 {
		return errors.New("this is a deployment, with actors but no hosts; give the platform that goes with it")
	}
	return err
}

// setting reads a <prop> of <config>. Only those that describe a link are applied;
// the rest choose and tune SimGrid's own models.
func (r *reader) setting(e *xmlwalk.Element) error {
	if e.Name != "prop" {
		return input.Unknown("element", e.Name, []string{"prop"})
	}
	a := attributesOf(e)
	loopback := &r.links.list[loopbackLink]
	switch id := a.required("id"); id {
	case "network/loopback-bw":
		loopback.Bandwidth = a.bandwidth("value")
	case "network/loopback-lat":
		loopback.Latency = a.latency("value")
	default:
		a.optional("value")
		r.leaveOut(e, "<config> setting", id)
	}
	return a.finishEmpty()
}

// other deals with an element that its parent has no use for, given those that it has.
func (r *reader) other(e *xmlwalk.Element, known ...string) error {
	switch e.Name {
	case "prop":
		r.leaveOut(e, "property", e.Attribute("id"))
		return refuseChildren(e)
	case "disk", "storage", "storage_type", "mount", "mstorage", "gpu", "actor", "process":
		r.notes.Add(e.Line, "<"+e.Name+"> left out")
		return nil
	case "trace":
		return r.trace(e)
	case "trace_connect":
		return r.traceConnect(e)
	case "random":
		return errors.New("<random> is not supported; remove it")
	case "peer":
		return errors.New(`<peer> must be in a zone with routing="Vivaldi"`)
	case "include":
		return fmt.Errorf("<include> is not supported; put the content of %q in its place", e.Attribute("file"))
	}
	return fmt.Errorf("misplaced or %w", input.Unknown("element", e.Name, known))
}

// extras reads the children of an element that needs none.
func (r *reader) extras(e *xmlwalk.Element) error {
	return e.Children(func(child *xmlwalk.Element) error { return r.other(child, "prop") })
}

// leaveOut notes something by name.
func (r *reader) leaveOut(e *xmlwalk.Element, kind, name string) {
	r.noteFew(e.Line, fmt.Sprintf("%s %.60q left out", kind, name), "another "+kind+" left out")
}

// noteFew adds a note that quotes the file, until there are too many for one warning.
func (r *reader) noteFew(line int, note, otherwise string) {
	const mostNames = 20
	if len(r.noted) < mostNames {
		r.noted[note] = true
	}
	if !r.noted[note] {
		note = otherwise
	}
	r.notes.Add(line, note)
}
