package state

import (
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
)

// limits are a task's terms, resolved against the platform, and what has come to bind it since.
type limits struct {
	terms   *entities.Terms
	store   int // chosen for its outputs, or NoStore
	named   []int
	timed   []int      // the hosts in its times, rising; nil if it has none, or all
	seconds []float64  // parallel to timed, or by host
	homes   []int      // of its files, those staged in first
	files   *taskFiles // or nil
	gaps    []*gap     // in the routes that its lead needs
	site    int        // or entities.AllSites
	queue   *Queue     // to whose hosts it is kept, or nil
	progress
	move                 *taskMove    // until it resumes; or nil
	stopsWithoutProgress int          // preemptions in a row that have left it no further
	tight                *walltimeFit // or nil
	declined             *Lack        // why, if its broker has said so

	anyHost    bool   // nothing but its times tells one host from another
	byTerms    bool   // anyHost, were it kept to no queue
	sites      []bool // which have room for it, if it takes several hosts
	whileDown  int    // the Run.outages for which the next two hold
	fitsUp     bool
	sitesWhole []bool // sites, counting only hosts that are up
}

// progress is what earlier attempts have left of a task.
type progress struct {
	saved      float64 // the share of its work
	used       float64 // of its walltime
	resumeCost float64
}

// unlimited are the limits of a task that has none.
var unlimited = limits{terms: &noTerms, store: NoStore, site: entities.AllSites, anyHost: true, byTerms: true}

func (t *Task) ownLimits() *limits {
	if t.limits == nil {
		t.limits = t.job.run.jobs.limitPool.Take()
		*t.limits = unlimited
	}
	return t.limits
}

// resolve looks up the names in a new task's terms.
func (r *Run) resolve(t *Task) error {
	if t.spec.Terms == nil && t.spec.Cores == 1 && t.spec.Nodes == 1 && !r.guarded && r.gaps.read == nil && r.gaps.write == nil {
		return nil
	}
	spec, terms, l := t.spec, t.Terms(), t.ownLimits()
	err := l.resolveTimes(r, terms.Times)
	if err == nil {
		err = l.resolvePlaces(r.platform, terms)
	}
	if err == nil {
		err = l.resolveFiles(r, terms)
	}
	if err == nil {
		err = r.resolvePolling(t)
	}
	if err != nil {
		return input.Position{Line: spec.Line}.Errorf("task %q: %w", spec.Name, err)
	}
	l.byTerms = spec.Cores == 1 && !t.Wide() && !t.Pinned() && l.timed == nil && terms.Memory == 0 && len(terms.Needs)+len(terms.Resources) == 0 &&
		l.site == entities.AllSites && !r.guarded && !terms.Distinct
	if l.gaps = r.gapsOf(t); l.gaps != nil {
		l.byTerms = false
	}
	t.job.hasData = t.job.hasData || l.homes != nil
	l.tight = r.walltimeFitOf(t)
	r.confine(t, r.Top())
	r.settleRoutes(t)
	r.mostMemoryPerCore = max(r.mostMemoryPerCore, terms.Memory/float64(t.leastCores()))
	return nil
}

// confine keeps a task to the hosts of a queue.
func (r *Run) confine(t *Task, q *Queue) {
	l := t.ownLimits()
	l.queue = q
	if q.hosts == nil {
		l.queue = nil
	}
	l.anyHost, l.whileDown = l.byTerms && l.queue == nil, 0
	if t.Wide() {
		l.sites = r.sitesWithRoom(t, l.sites, false)
	}
}

func (l *limits) resolvePlaces(platform *entities.Platform, terms *entities.Terms) (err error) {
	names := terms.Hosts
	if terms.Host != "" {
		names = []string{terms.Host}
	}
	for _, name := range names {
		host, err := platform.Find(name)
		if err != nil {
			return err
		} else if slices.Contains(l.named, host) {
			return fmt.Errorf("hosts names %q twice", name)
		}
		l.named = append(l.named, host)
	}
	for _, files := range [...][]entities.File{terms.StageIn, terms.StageOut} {
		for _, file := range files {
			home, err := platform.FindEndpoint(file.Home)
			if err != nil {
				return fmt.Errorf("the home of %q: %w", file.Name, err)
			}
			l.homes = append(l.homes, home)
		}
	}
	if terms.Site != "" {
		l.site, err = platform.FindSite(terms.Site)
	}
	return err
}

func (l *limits) resolveTimes(r *Run, times entities.Times) error {
	if len(times.Hosts) == 0 {
		return nil
	}
	if r.NamesAll(times.Hosts) {
		l.seconds = times.Seconds
		return nil
	}
	hosts := make([]int, len(times.Hosts))
	for i, name := range times.Hosts {
		var err error
		if hosts[i], err = r.platform.Find(name); err != nil {
			return err
		}
	}
	l.timed, l.seconds = slices.Sorted(slices.Values(hosts)), make([]float64, len(hosts))
	for i, host := range hosts {
		at, _ := slices.BinarySearch(l.timed, host)
		if at+1 < len(hosts) && l.timed[at+1] == host {
			return fmt.Errorf("times names host %q twice", times.Hosts[i])
		}
		l.seconds[at] = times.Seconds[i]
	}
	return nil
}

// NamesAll reports whether the names, of which there are some, are those of all hosts in order. Tasks
// mostly share one list, which is then compared only once.
func (r *Run) NamesAll(names []string) bool {
	if len(names) != len(r.hosts) {
		return false
	}
	for i := 0; i < len(names) && &names[0] != r.allNames; i++ {
		if names[i] != r.hosts[i].Name {
			return false
		}
	}
	r.allNames = &names[0]
	return true
}

// TimesEverywhere returns the task's time on each host, if it has times and any host can run it.
func (t *Task) TimesEverywhere() []float64 {
	if t.limits == nil || !t.limits.anyHost {
		return nil
	}
	return t.limits.seconds
}

func (l *limits) secondsOn(host int) float64 {
	if l.timed != nil {
		host, _ = slices.BinarySearch(l.timed, host)
	}
	return l.seconds[host]
}

// leastCores returns the fewest cores that the task takes on any of its hosts.
func (t *Task) leastCores() int {
	if t.Terms().Spread {
		return 1
	}
	return t.spec.Cores
}
