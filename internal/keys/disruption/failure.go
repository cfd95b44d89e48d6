package disruption

import (
	"cmp"
	"errors"
	"math"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/units"
)

// FailureKeys are one listed failure, or a rule by which failures are drawn.
type FailureKeys struct {
	Where input.Position
	Host  string
	Site  string `doc:"in place of host; with neither, all hosts"`
	Each  string `choices:"host,site" doc:"what fails as one; site if one is named, and otherwise host"`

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
	case k.At != nil && k.Host == "" && k.Site == "" && k.Each == "":
		return nil, errors.New("a listed failure needs a host or a site; for all hosts, add each: host")
	}
	add := func(name string, hosts ...int) {
		failures = append(failures, entities.Failure{
			Hosts: hosts, At: float64(*cmp.Or(k.At, new(units.Seconds))), MTBF: float64(*cmp.Or(k.MTBF, new(units.Seconds))),
			Repair: float64(*cmp.Or(k.Repair, new(units.Seconds(math.Inf(1))))),
			Shape:  *cmp.Or(k.Shape, new(1.0)), RepairShape: *cmp.Or(k.RepairShape, new(1.0)), Key: key.Named(name),
		})
	}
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
