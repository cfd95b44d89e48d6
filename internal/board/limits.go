package board

import (
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
)

// limits are a task's terms, resolved against the platform, and what has come to bind it since.
type limits struct {
	named   []int
	timed   []int     // the hosts in its times, rising; nil if it has none, or all
	seconds []float64 // parallel to timed, or by host
	homes   []int     // of its files, those staged in first
	site    int       // or entities.AllSites
	desk    *Desk     // to whose hosts it is kept, or nil
	saved   float64
	tight   *tightness // or nil

	distinct *distinctHosts // of the whole job, kept by its first task

	anyHost    bool   // nothing but its times tells one host from another
	byTerms    bool   // anyHost, were it kept to no desk
	sites      []bool // which have room for it, if it takes several hosts
	whileDown  int    // the Board.outages for which the next two hold
	fitsUp     bool
	sitesWhole []bool // sites, counting only hosts that are up
}

func (t *Task) ownLimits() *limits {
	if t.limits == nil {
		t.limits = &limits{site: entities.AllSites, anyHost: true, byTerms: true}
	}
	return t.limits
}

// Admit resolves the names in the terms of a new job's tasks.
func (b *Board) Admit(j *Job) error {
	var room []limits
	for i := range j.Tasks {
		t := &j.Tasks[i]
		if t.Spec.Terms == nil && t.Spec.Cores == 1 && t.Spec.Nodes == 1 && !b.guarded {
			continue
		}
		if len(room) == 0 {
			room = make([]limits, min(len(j.Tasks)-i, 128))
		}
		t.limits, room = &room[0], room[1:]
		if err := b.admit(t); err != nil {
			return err
		}
	}
	return nil
}

func (b *Board) admit(t *Task) error {
	spec, terms, l := t.Spec, t.Spec.TermsOrNone(), t.limits
	l.site = entities.AllSites
	err := l.resolveTimes(b, terms.Times)
	if err == nil {
		err = l.resolvePlaces(b.Platform, terms)
	}
	if err != nil {
		return input.Position{Line: spec.Line}.Errorf("task %q: %w", spec.Name, err)
	}
	l.byTerms = spec.Cores == 1 && !t.Wide() && !t.Pinned() && l.timed == nil && terms.Memory == 0 && len(terms.Needs) == 0 &&
		l.site == entities.AllSites && !b.guarded && !terms.Distinct
	l.tight = b.tightnessOf(t)
	b.confine(t, b.Top())
	b.mostMemoryPerCore = max(b.mostMemoryPerCore, terms.Memory/float64(t.leastCores()))
	return nil
}

// confine keeps a task to the hosts of a desk.
func (b *Board) confine(t *Task, d *Desk) {
	l := t.ownLimits()
	if l.desk = d; d.Hosts == nil {
		l.desk = nil
	}
	if l.anyHost, l.whileDown = l.byTerms && l.desk == nil, 0; t.Wide() {
		l.sites = b.sitesWithRoom(t, l.sites, false)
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

func (l *limits) resolveTimes(b *Board, times entities.Times) error {
	if len(times.Hosts) == 0 {
		return nil
	}
	if b.NamesAll(times.Hosts) {
		l.seconds = times.Seconds
		return nil
	}
	hosts := make([]int, len(times.Hosts))
	for i, name := range times.Hosts {
		var err error
		if hosts[i], err = b.Platform.Find(name); err != nil {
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
func (b *Board) NamesAll(names []string) bool {
	if len(names) != len(b.Hosts) {
		return false
	}
	for i := 0; i < len(names) && &names[0] != b.allNames; i++ {
		if names[i] != b.Hosts[i].Name {
			return false
		}
	}
	b.allNames = &names[0]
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
	if t.Spec.TermsOrNone().Spread {
		return 1
	}
	return t.Spec.Cores
}
