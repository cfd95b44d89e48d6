package simgrid

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/workloads/internal/xmlwalk"
)

func (r *reader) host(z *zone, e *xmlwalk.Element) error {
	a := attributesOf(e)
	name, m, place := a.required("id"), a.machine(), a.coordinates()
	a.refuseOff()
	if text := a.optional("availability"); text != "" {
		if share, err := strconv.ParseFloat(text, 64); err != nil || share != 1 {
			a.check("availability", errors.New("only 1 is supported; scale the speed instead"))
		}
	}
	if err := a.finish(); err != nil {
		return err
	}
	if err := r.properties(&m, e); err != nil {
		return err
	}
	return r.addMachine(z, name, &m, place)
}

func (r *reader) addMachine(z *zone, name string, m *machine, place *coordinates) error {
	host, err := r.hostOf(m)
	if err != nil {
		return err
	}
	return r.addHost(z, name, host, m.role, place)
}

func (r *reader) addHost(z *zone, name string, host entities.Host, role string, place *coordinates) error {
	p, err := r.addPoint(z, name, host.Line)
	if err != nil {
		return err
	}
	p.isHost, p.place, host.Name, host.Site = true, place, name, z.name
	r.assignRole(&host, role)
	z.terminals = append(z.terminals, p)
	r.hosts, r.endpoints = append(r.hosts, host), append(r.endpoints, p)
	return nil
}

// A batch is the identical hosts of a <cluster> or <cabinet>.
type batch struct {
	id, prefix, suffix string
	radical
	machine machine
}

func (r *reader) batch(a *attributes) batch {
	b := batch{id: a.required("id"), prefix: a.optional("prefix"), suffix: a.optional("suffix"), machine: a.machine()}
	var err error
	b.radical, err = parseRadical(a.required("radical"), entities.MaxHosts-r.batchHosts)
	a.check("radical", err)
	r.batchHosts += b.count
	// Names are copied for every host, so long ones could exhaust the memory.
	const longestName = 256
	if len(b.id) > longestName || len(b.prefix)+len(b.suffix) > longestName {
		a.check("names", fmt.Errorf("the id, and the prefix and suffix together, must be at most %d bytes long", longestName))
	}
	return b
}

func (b *batch) name(i int) string { return b.prefix + strconv.Itoa(b.number(i)) + b.suffix }

func (r *reader) addBatch(z *zone, b *batch) error {
	r.hosts, r.endpoints = slices.Grow(r.hosts, b.count), slices.Grow(r.endpoints, b.count)
	host, err := r.hostOf(&b.machine)
	for i := 0; i < b.count && err == nil; i++ {
		err = r.addHost(z, b.name(i), host, b.machine.role, nil)
	}
	return err
}
