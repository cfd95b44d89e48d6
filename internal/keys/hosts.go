// Package keys is hosts, stores, links, tasks and transfers as users list them, in
// a scenario or a CSV file, and how those become entities.
package keys

import (
	"math"
	"strconv"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/units"
)

// A Host is one host, or several alike.
type Host struct {
	At        input.Position
	Name      string       `required:"true"`
	Count     int          `min:"1" max:"1e7" doc:"makes name1, name2, …"`
	Cores     int          `min:"1" doc:"1 if not given, or those of the cpu"`
	Speed     units.Speed  `doc:"of each core; 1Gf if not given, or that of the cpu"`
	Memory    *units.Bytes `inf:"ok" doc:"unlimited if not given"`
	Resources *config.Node `doc:"its units of each countable resource, as in {gpu: 8}"`
	Site      string
	Tags      []string
	Users     []string `doc:"who may use it; everybody if not given"`
	PStates   []PState `key:"pstates" doc:"fastest first, in place of speed"`
	Rental    *Rental  `doc:"makes it a VM that is rented when it is needed"`
	HostDefaults
}

// Append adds the listed hosts. What they lack comes from the defaults, which may be nil.
func (h *Host) Append(hosts []entities.Host, defaults *Defaults, files *Files) ([]entities.Host, error) {
	memory, err := limit("memory", h.Memory, h.At)
	if err != nil {
		return nil, err
	}
	if len(hosts)+h.Count > entities.MaxHosts {
		return nil, h.At.Errorf("the platform has more than %d hosts", entities.MaxHosts)
	}
	host := entities.Host{Site: h.Site, Cores: h.Cores, Speed: float64(h.Speed), Memory: memory, Tags: h.Tags, Users: h.Users, Line: h.At.Line}
	if host.Resources, err = resourcesIn(h.Resources); err != nil {
		return nil, err
	}
	own, err := h.Resolve(files)
	if err == nil {
		host.PStates, err = h.pstates()
	}
	if err == nil && h.Rental != nil {
		err = h.Rental.apply(&host, h.Name, files)
	}
	if err == nil {
		err = own.over(defaults).Apply(&host)
	}
	if input.IsError(err) {
		return nil, err
	} else if err != nil {
		return nil, h.At.Errorf("host %q: %w", h.Name, err)
	}
	if h.Rental != nil && (h.Power != nil || h.PowerModel != nil || h.CPU != "" || h.Off != nil || h.Sleep != nil || h.PStates != nil) {
		return nil, h.At.Errorf("host %q is rented, so it cannot have power, cpu, pstates, off or sleep", h.Name)
	}
	for i := range max(1, h.Count) {
		host.Name = numbered(h.Name, i, h.Count)
		hosts = append(hosts, host)
	}
	if h.Rental != nil {
		err = h.Rental.revoke(hosts[len(hosts)-max(1, h.Count):], files)
	}
	return hosts, err
}

// numbered names the i-th of count; a count of 0 means that none was given.
func numbered(name string, i, count int) string {
	if count == 0 {
		return name
	}
	return name + strconv.Itoa(i+1)
}

// limit converts an optional limit to the entities' form, in which 0 is none.
func limit[Q ~float64](key string, given *Q, at input.Position) (float64, error) {
	switch {
	case given == nil || math.IsInf(float64(*given), 1):
		return 0, nil
	case *given == 0:
		return 0, at.Errorf("%s must be positive; leave it out for no limit", key)
	}
	return float64(*given), nil
}
