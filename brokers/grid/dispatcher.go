package grid

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
)

// A dispatcher is all of a broker of sites but its choice. It keeps the local brokers, finds the sites that
// could run a job, holds jobs through outages, and takes back those that are stranded.
type dispatcher struct {
	*service
	env      *brokers.Env
	locals   bySite
	holding  bool                  // some job waits for a site to come up
	held     map[brokers.Task]bool // in this turn
	homeless map[brokers.Task]bool
	offers   []bid // scratch
}

func newDispatcher(env *brokers.Env, local string, sites []string, period float64) (*dispatcher, error) {
	locals, err := newBySite(env.Platform(), "sites", "broker", local, sites, env.Broker)
	return &dispatcher{service: newService(period), env: env, locals: locals, homeless: map[brokers.Task]bool{}}, err
}

// bySite names a policy for each site.
type bySite struct {
	usual string
	own   map[string]string
}

// newBySite reads the entries of a parameter, each site=policy, and checks that all can be built.
func newBySite[Policy any](platform *entities.Platform, key, kind, usual string, entries []string, build func(spec string) (Policy, error)) (bySite, error) {
	specs := bySite{usual, map[string]string{}}
	if _, err := build(usual); err != nil {
		return specs, err
	}
	for _, entry := range entries {
		name, spec, found := strings.Cut(entry, "=")
		if !found {
			return specs, fmt.Errorf("%s: %q is not site=%s", key, entry, kind)
		} else if !runsTasksAt(platform, name) {
			return specs, fmt.Errorf("%s names %q, which is no site of the platform that runs tasks", key, name)
		} else if _, err := build(spec); err != nil {
			return specs, err
		}
		specs.own[name] = spec
	}
	return specs, nil
}

func (s bySite) at(site string) string { return cmp.Or(s.own[site], s.usual) }

func runsTasksAt(platform *entities.Platform, site string) bool {
	return slices.ContainsFunc(platform.Hosts(), func(h entities.Host) bool { return h.Site == site && !h.CarriesVMs })
}

// dispatch takes in the news, and calls route with a task of each job that needs a site. That must hand, decline or hold the job.
func (b *dispatcher) dispatch(view *brokers.View, route func(brokers.Task)) error {
	if b.sites == nil {
		if err := b.open(view); err != nil {
			return err
		}
	}
	tasks := view.Arrived()
	outagesChanged := b.update(view)
	if outagesChanged {
		if err := b.recallStranded(); err != nil {
			return err
		}
	}
	if b.holding && (outagesChanged || anyRejected(view)) {
		tasks, b.holding = view.Unplaced(), false
	}
	b.held = nil
	for task := range tasks {
		if !b.held[task] && !b.homeless[task] {
			route(task)
		}
	}
	return nil
}

// anyRejected reports news that may free a held job: it may have waited for a VM that will never come.
func anyRejected(view *brokers.View) bool {
	for task := range view.Ended() {
		if task.State() == entities.Rejected {
			return true
		}
	}
	return false
}

func (b *dispatcher) open(view *brokers.View) error {
	b.sites = make([]*site, view.NumSites())
	for host := range view.Hosts() {
		if i := host.SiteIndex(); b.sites[i] == nil {
			local, err := b.newLocal(host.Site())
			if err != nil {
				return err
			}
			b.sites[i] = &site{Local: view.Delegate(i, local), index: i}
		}
	}
	b.sites = slices.DeleteFunc(b.sites, func(s *site) bool { return s == nil })
	return nil
}

func (b *dispatcher) newLocal(site string) (brokers.Broker, error) {
	return b.env.Broker(b.locals.at(site))
}

// recallStranded has a site give back its waiting jobs, if it is known that outages keep
// one of them from running there and not elsewhere.
func (b *dispatcher) recallStranded() error {
	for _, s := range b.sites {
		if s.isKnown() && b.hasStranded(s) {
			local, err := b.newLocal(s.Site())
			if err != nil {
				return err
			}
			s.Replace(local)
		}
	}
	return nil
}

func (b *dispatcher) hasStranded(s *site) bool {
	for task := range s.Unplaced() {
		if task.RunsOnHostsUp() {
			continue
		}
		_, inTime := s.InTime(task)
		runs := s.Runs(task)
		if (!runs || !inTime) && slices.ContainsFunc(b.sites, func(other *site) bool {
			_, inTime := other.InTime(task)
			return other.known.cores > 0 && other.Runs(task) && (inTime || !runs)
		}) {
			return true
		}
	}
	return false
}

// offersFor returns a bid of each site that is believed to be able to run a task's job, until it is called again.
// It also reports whether any site could, if all its hosts were up.
func (b *dispatcher) offersFor(task brokers.Task) (offers []bid, fitAnywhere bool) {
	b.offers = b.offers[:0]
	tooSlow := b.tooSlowFor(task)
	for _, s := range b.sites {
		if tooSlow[s] {
			continue
		}
		ever, now := s.Fits(task)
		fitAnywhere = fitAnywhere || ever
		if ever && (!s.isKnown() || now || task.Distinct()) {
			b.offers = append(b.offers, s.bidFor(task))
		}
	}
	return b.offers, fitAnywhere
}

// hold keeps a task's job until a site comes up, or notes it as homeless if it fits none.
func (b *dispatcher) hold(task brokers.Task, fitAnywhere bool) {
	b.holding = b.holding || fitAnywhere
	if b.held == nil {
		b.held = map[brokers.Task]bool{}
	}
	for sibling := range task.Siblings() {
		b.held[sibling] = true
		if !fitAnywhere && sibling.NeedsPlace() {
			b.homeless[sibling] = true
		}
	}
}

// tooSlowFor returns the sites at which a task of a job would be killed, though another is believed to run it in time, now or later.
func (b *dispatcher) tooSlowFor(member brokers.Task) (tooSlow map[*site]bool) {
	for task := range b.sites[0].Job(member) {
		if math.IsInf(task.Walltime(), 1) {
			continue
		}
		var slow, never []*site
		for _, s := range b.sites {
			ever, now := s.InTime(task)
			if !ever || s.isKnown() && !now || s.known.cores == 0 && !now {
				slow = append(slow, s)
			}
			if !ever {
				never = append(never, s)
			}
		}
		if len(slow) == len(b.sites) { // it waits for fast hosts to come up
			slow = never
		}
		if len(slow) == len(b.sites) {
			continue
		}
		for _, s := range slow {
			if tooSlow == nil {
				tooSlow = map[*site]bool{}
			}
			tooSlow[s] = true
		}
	}
	return tooSlow
}

// placeHomeless puts each ready task of a job that fits no one site on the host with least to do.
func (b *dispatcher) placeHomeless(view *brokers.View) {
	if len(b.homeless) == 0 {
		return
	}
	for task := range view.Ended() {
		delete(b.homeless, task)
	}
	for task := range view.Ready() {
		if b.homeless[task] {
			finish := func(h brokers.Host) float64 {
				return h.Backlog()/float64(h.Cores()) + task.Estimate(h) + stageOut(task, h)
			}
			view.Assign(task, slices.MinFunc(slices.Collect(view.Eligible(task)), func(a, b brokers.Host) int { return cmp.Compare(finish(a), finish(b)) }))
		}
	}
}
