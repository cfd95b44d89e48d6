package state

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridloom/gridloom/events"
)

// OfBroker reports whether a broker has submitted the job, or made it by a split.
func (j *Job) OfBroker() bool { return j.run.submitted[j.spec.Name()] }

func (q *Queue) sell(j *Job, site int, price float64) error {
	r, name := q.run, j.spec.Name()
	switch sites := r.platform.Sites(); {
	case site < 0 || site >= len(sites):
		return fmt.Errorf("it had site %d sell job %q, of %d sites", site, name, len(sites))
	case !slices.ContainsFunc(sites[site].Hosts, q.has):
		return fmt.Errorf("it had site %q sell job %q, but has no host there; take sites from Hosts", sites[site].Name, name)
	case !(price >= 0) || math.IsInf(price, 1):
		return fmt.Errorf("it sold job %q for %v; a price is finite, and 0 or more", name, price)
	case j.OfBroker():
		return fmt.Errorf("it sold job %q, which a broker has submitted or split; ask Job.OfBroker first", name)
	}
	r.effects.Sales = append(r.effects.Sales, events.Sale{Job: j.Event(), Time: r.Now(), Site: site, Price: price})
	return nil
}
