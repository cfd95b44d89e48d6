package grid

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/units"
)

// twoLevelParams are the parameters of [newTwoLevel].
type twoLevelParams struct {
	Local  string        `default:"easy" doc:"the broker of each site"`
	Sites  []string      `doc:"other brokers for some sites, each as site=broker"`
	Pick   string        `default:"earliest" choices:"earliest,least-loaded,cheapest,data,access-cost,queue-access-cost,random,round-robin" doc:"how a site is chosen"`
	Period units.Seconds `doc:"between updates of what is known of the sites; 0 is always fresh"`
}

// newTwoLevel returns a broker that hands each job, on arrival, to the local broker of
// one site. It discovers the sites that can run all of the job, by rights, tags, memory,
// cores and walltimes, and picks among those that it believes to be up. Ties go to the earlier
// site, but in finish time first to the faster, and in data and access cost to the less loaded.
//
// It knows the sites' loads and outages as they were at the last multiple of the period.
// When it learns that outages keep a waiting job from running at its site but not at another,
// it takes back all that wait there, and the site gets a new local broker. A job
// that fits no one site it places itself, each ready task on the host with least to do.
//
// It follows the grid and local schedulers of Krnáč, "Algorithms of load balancing in grid
// environment", 2013, and takes time linear in the sites and their hosts for each task.
func newTwoLevel(params twoLevelParams, env *brokers.Env) (brokers.Broker, error) {
	b := &twoLevel{twoLevelParams: params, env: env, random: env.Rand("sites"), specs: map[string]string{}, homeless: map[brokers.Task]bool{}}
	b.service = newService(float64(params.Period))
	if _, err := env.Broker(params.Local); err != nil {
		return nil, err
	}
	for _, entry := range params.Sites {
		name, spec, found := strings.Cut(entry, "=")
		if !found {
			return nil, fmt.Errorf("sites: %q is not site=broker", entry)
		} else if !runsTasksAt(env.Platform(), name) {
			return nil, fmt.Errorf("sites names %q, which is no site of the platform that runs tasks", name)
		} else if _, err := env.Broker(spec); err != nil {
			return nil, err
		}
		b.specs[name] = spec
	}
	return b, nil
}

func runsTasksAt(platform *entities.Platform, site string) bool {
	return slices.ContainsFunc(platform.Hosts(), func(h entities.Host) bool { return h.Site == site && !h.CarriesVMs })
}

type twoLevel struct {
	twoLevelParams
	*service
	env      *brokers.Env
	random   *rand.Rand
	specs    map[string]string // by site
	next     int               // for round robin
	holding  bool              // some job waits for a site to come up
	homeless map[brokers.Task]bool
}

func (b *twoLevel) Decide(view *brokers.View) error {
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
	held := map[brokers.Task]bool{}
	for task := range tasks {
		if !held[task] && !b.homeless[task] {
			b.route(task, held)
		}
	}
	if len(b.homeless) > 0 {
		b.placeHomeless(view)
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

func (b *twoLevel) open(view *brokers.View) error {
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

func (b *twoLevel) newLocal(site string) (brokers.Broker, error) {
	if spec, own := b.specs[site]; own {
		return b.env.Broker(spec)
	}
	return b.env.Broker(b.Local)
}

// recallStranded has a site give back its waiting jobs, if it is known that outages keep
// one of them from running there and not elsewhere.
func (b *twoLevel) recallStranded() error {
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

func (b *twoLevel) hasStranded(s *site) bool {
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

// route hands a task's job to a site, or notes its tasks as held or homeless.
func (b *twoLevel) route(task brokers.Task, held map[brokers.Task]bool) {
	var (
		best        bid
		least       = math.Inf(1)
		fitAnywhere bool
	)
	tooSlow := b.tooSlowFor(task)
	for _, s := range b.sites {
		if tooSlow[s] {
			continue
		}
		ever, now := s.Fits(task)
		if fitAnywhere = fitAnywhere || ever; !ever || s.isKnown() && !now && !task.Distinct() {
			continue
		}
		offer := s.bidFor(task)
		if b.Pick == "cheapest" {
			offer.price()
		}
		if score := b.score(offer); s.known.cores >= offer.widest && (best.site == nil || score < least || score == least && b.winsTie(offer, best)) {
			best, least = offer, score
		}
	}
	if best.site != nil {
		if b.book(best); b.Pick == "queue-access-cost" {
			best.site.enqueue(best.tasks)
		}
		best.site.Hand(task)
		b.next = best.site.index + 1
		return
	}
	b.holding = b.holding || fitAnywhere
	for sibling := range task.Siblings() {
		if held[sibling] = true; !fitAnywhere && sibling.NeedsPlace() {
			b.homeless[sibling] = true
		}
	}
}

// tooSlowFor returns the sites at which a task of a job would be killed, though another is believed to run it in time, now or later.
func (b *twoLevel) tooSlowFor(member brokers.Task) (tooSlow map[*site]bool) {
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

func (b *twoLevel) score(offer bid) float64 {
	known := offer.site.known
	wait := known.wait()
	switch b.Pick {
	case "data":
		return brokers.Rounded(offer.site.accessFor(offer.tasks).missing)
	case "access-cost":
		return brokers.Rounded(offer.site.accessFor(offer.tasks).seconds)
	case "queue-access-cost":
		return brokers.Rounded(offer.site.accessFor(offer.tasks).seconds + offer.site.queueAccess())
	case "least-loaded":
		return brokers.Rounded(wait)
	case "cheapest":
		return brokers.Rounded(offer.cost)
	case "random":
		return b.random.Float64()
	case "round-robin":
		if offer.site.index < b.next {
			return float64(offer.site.index)
		}
		return -1 / float64(offer.site.index+1)
	default:
		return brokers.Rounded(wait + offer.staging() + max(offer.longest, offer.work/float64(max(1, known.cores))))
	}
}

func (b *twoLevel) winsTie(offer, best bid) bool {
	switch b.Pick {
	case "earliest":
		return offer.speed > best.speed
	case "data", "access-cost", "queue-access-cost":
		return offer.site.known.wait() < best.site.known.wait()
	default:
		return false
	}
}

func (b *twoLevel) placeHomeless(view *brokers.View) {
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
