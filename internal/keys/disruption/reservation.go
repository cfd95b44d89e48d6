package disruption

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/units"
)

// ReservationKeys are an advance reservation as a scenario lists it.
type ReservationKeys struct {
	At       input.Position
	ID       string        `required:"true" doc:"by which tasks name it"`
	Start    units.Seconds `required:"true"`
	Duration units.Seconds `required:"true"`
	Hosts    []string
	Site     string `doc:"in place of hosts: those of this site"`
	Nodes    int    `min:"1" doc:"in place of hosts: the first so many, of the site if one is given, that no reservation above has then"`
}

// resolveReservations returns them in order of start.
func resolveReservations(listed []ReservationKeys, platform *entities.Platform) (all []entities.Reservation, err error) {
	names, byHost := map[string]bool{}, map[int][]entities.Reservation{}
	for _, k := range listed {
		r := entities.Reservation{Name: k.ID, Start: float64(k.Start), Finish: float64(k.Start + k.Duration)}
		holder := func(host int) string {
			if i := slices.IndexFunc(byHost[host], func(o entities.Reservation) bool { return o.Start < r.Finish && r.Start < o.Finish }); i >= 0 {
				return byHost[host][i].Name
			}
			return ""
		}
		r.Hosts, err = k.pickHosts(platform, holder)
		if names[k.ID] {
			err = errors.New("another has that id")
		} else if !(r.Finish > r.Start) {
			err = errors.New("its duration must be positive")
		}
		if err != nil {
			return nil, k.At.Errorf("reservation %q: %w", k.ID, err)
		}
		for _, host := range r.Hosts {
			byHost[host] = append(byHost[host], r)
		}
		names[k.ID], all = true, append(all, r)
	}
	slices.SortStableFunc(all, func(a, b entities.Reservation) int { return cmp.Compare(a.Start, b.Start) })
	return all, nil
}

func (k *ReservationKeys) pickHosts(platform *entities.Platform, holder func(host int) string) ([]int, error) {
	hosts, err := k.candidates(platform)
	if err != nil {
		return nil, err
	}
	if k.Nodes > 0 {
		if hosts = slices.DeleteFunc(hosts, func(host int) bool { return holder(host) != "" }); len(hosts) < k.Nodes {
			return nil, fmt.Errorf("it asks for %d nodes, but %d are free then", k.Nodes, len(hosts))
		}
		return hosts[:k.Nodes], nil
	}
	for _, host := range hosts {
		if other := holder(host); other != "" {
			return nil, fmt.Errorf("reservation %q has host %q then", other, platform.Hosts()[host].Name)
		}
	}
	return hosts, nil
}

func (k *ReservationKeys) candidates(platform *entities.Platform) (hosts []int, err error) {
	switch {
	case (len(k.Hosts) > 0) == (k.Site != "" || k.Nodes > 0):
		return nil, errors.New("it needs either hosts, or a site or a number of nodes")
	case k.Site != "":
		site, err := platform.FindSite(k.Site)
		return slices.Clone(platform.Sites()[site].Hosts), err
	case k.Nodes > 0:
		for host := range platform.Hosts() {
			hosts = append(hosts, host)
		}
		return hosts, nil
	}
	for _, name := range k.Hosts {
		host, err := platform.Find(name)
		if err != nil {
			return nil, err
		}
		hosts = append(hosts, host)
	}
	slices.Sort(hosts)
	return slices.Compact(hosts), nil
}
