package batch

import (
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/resource"
)

// EagerSlurm returns a broker that backfills every second, to the second. A plain one plans for every job in every pass.
func EagerSlurm(plain bool) brokers.Broker {
	settings := entities.DefaultSlurm()
	settings.BackfillInterval, settings.Resolution = 1, 1
	s, _ := slurmWith(settings, slurmParams{}) // which has no lists to be wrong
	s.planAll = plain
	return s
}

// CheckEarliest plans for all jobs that wait, between turns, and compares each start with that of trying one time after another.
func CheckEarliest(broker brokers.Broker) (compared int, _ error) {
	s, _ := broker.(*slurm)
	s.round++
	defer s.sweep(len(s.queue))
	defer s.forgetPlan()
	for _, j := range s.queue {
		for _, site := range j.sites {
			soon := resource.EndOf(s.now, 0)
			times := []float64{soon}
			for _, n := range site.nodes {
				for _, t := range n.tenants {
					times = append(times, max(soon, t.end))
				}
				for _, window := range n.windows {
					times = append(times, max(soon, window.Finish))
				}
			}
			slices.Sort(times)
			times = append(times, never)
			want := times[slices.IndexFunc(times, func(time float64) bool {
				return time == never || s.gather(j, site.nodes, time) && !slices.ContainsFunc(j.named, func(host brokers.Host) bool {
					return !slices.ContainsFunc(s.offers, func(o slurmOffer) bool { return o.node.host == host })
				})
			})]
			if got := s.earliest(j, site, 1e12); got != want {
				return 0, fmt.Errorf("at %v, %s could start at %v, not %v", s.now, j.task.Name(), want, got)
			}
			compared++
		}
		s.reserve(j)
	}
	return compared, nil
}
