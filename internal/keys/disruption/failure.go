package disruption

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/units"
)

// FailureKeys are one listed failure, or a rule by which failures are drawn.
type FailureKeys struct {
	Where input.Position
	Host  string
	Site  string `doc:"in place of host; with neither, all hosts"`
	Link  string `doc:"in place of host: the name of a link, whose transfers stand still meanwhile"`
	Each  string `choices:"host,site,link" doc:"what fails as one; site or link if one is named, and otherwise host"`

	At     *units.Seconds `doc:"when it fails"`
	MTBF   *units.Seconds `key:"mtbf" min:"1e-6" doc:"in place of at: the mean time from a repair to the next failure"`
	Repair *units.Seconds `inf:"ok" doc:"how long it is down, or with mtbf the mean of that; for good if not given"`

	Shape       *float64 `min:"0.1" inf:"ok" doc:"of the Weibull distribution of times to failure: 1 (exponential) if not given, inf for all equal"`
	RepairShape *float64 `min:"0.1" inf:"ok" doc:"the same for repair times"`
}

func (k *FailureKeys) appendTo(failures []entities.Failure, platform *entities.Platform, key sim.Key) ([]entities.Failure, error) {
	switch {
	case (k.At == nil) == (k.MTBF == nil):
		return nil, errors.New("a failure needs either at, to be listed, or mtbf, to be drawn")
	case k.At != nil && (k.Shape != nil || k.RepairShape != nil):
		return nil, errors.New("shape and repair_shape are for drawn failures, which have mtbf in place of at")
	case k.Host != "" && (k.Site != "" || k.Each == "site"):
		return nil, errors.New("a failure is of a host or of a site, not both")
	case k.Link != "" || k.Each == "link":
		return k.appendLinks(failures, platform.Topology(), key)
	case k.At != nil && k.Host == "" && k.Site == "" && k.Each == "":
		return nil, errors.New("a listed failure needs a host, a site or a link; for all hosts, add each: host")
	}
	add := func(name string, hosts ...int) { failures = append(failures, k.failure(key.Named(name), hosts, nil)) }
	if k.Host != "" {
		host, err := platform.Find(k.Host)
		add(k.Host, host)
		return failures, err
	}
	sites := platform.Sites()
	if k.Site != "" {
		site, err := platform.FindSite(k.Site)
		if err != nil {
			return nil, err
		}
		sites = sites[site : site+1]
	}
	for _, site := range sites {
		if k.Each == "site" || k.Each == "" && k.Site != "" {
			add(site.Name, site.Hosts...)
			continue
		}
		for _, host := range site.Hosts {
			add(platform.Hosts()[host].Name, host)
		}
	}
	return failures, nil
}

// mostFailingLinks keeps each: link from exhausting the machine on a complete graph.
const mostFailingLinks = 1_000_000

func (k *FailureKeys) appendLinks(failures []entities.Failure, topology *network.Topology, key sim.Key) ([]entities.Failure, error) {
	if k.Host != "" || k.Site != "" || k.Each != "" && k.Each != "link" {
		return nil, errors.New("a failure is of links, or of hosts or sites, not both")
	} else if k.Link != "" {
		id, err := topology.FindLink(k.Link)
		return append(failures, k.failure(key.Named(k.Link), nil, []int{id})), err
	}
	before := len(failures)
	for id, link := range topology.Links() {
		if failures = append(failures, k.failure(key.Named(link.Name), nil, []int{id})); len(failures)-before > mostFailingLinks {
			return nil, fmt.Errorf("each: link is for at most %d links, and the platform has more; name those that fail", mostFailingLinks)
		}
	}
	return failures, nil
}

func (k *FailureKeys) failure(key sim.Key, hosts, links []int) entities.Failure {
	return entities.Failure{
		Hosts: hosts, Links: links, At: float64(*cmp.Or(k.At, new(units.Seconds))), MTBF: float64(*cmp.Or(k.MTBF, new(units.Seconds))),
		Repair: float64(*cmp.Or(k.Repair, new(units.Seconds(math.Inf(1))))),
		Shape:  *cmp.Or(k.Shape, new(1.0)), RepairShape: *cmp.Or(k.RepairShape, new(1.0)), Key: key,
	}
}
