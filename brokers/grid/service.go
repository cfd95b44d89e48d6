package grid

import (
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/base/tick"
)

// A report is what a site tells of itself.
type report struct {
	work  float64 // estimated core-seconds of its tasks that have not ended
	cores int     // on hosts that are up
}

func (r report) wait() float64 { return r.work / float64(max(1, r.cores)) }

type site struct {
	*brokers.Local
	index         int
	actual, known report
	tasks, wanted int                      // those that have not ended, and the cores that they ask for
	handed        map[brokers.Host]float64 // by rented host: the core-seconds of this turn's bids, which no load shows yet

	queue        []brokers.Task // if their access costs count; some may have started or left
	queueSeconds *float64       // the sum of those, or nil if it is not known in this turn
}

// isKnown reports whether the news of the site's outages is up to date.
func (s *site) isKnown() bool { return s.known.cores == s.actual.cores }

// A service is the information service: it publishes the sites' reports at each multiple
// of its period. Reports change only when the broker is called, so it needs no timer for that.
type service struct {
	period    float64
	sites     []*site
	published float64 // the number of the last update
	booked    map[brokers.Task]booking
	divisible map[string]brokers.Task // those that are booked, by job; no news tells that one was split, but its parts arrive
}

type booking struct {
	site  *site
	work  float64
	cores int
}

func newService(period float64) *service {
	return &service{period: period, published: -1, booked: map[brokers.Task]booking{}, divisible: map[string]brokers.Task{}}
}

// update takes in the news, and reports whether what is known of outages may have changed.
func (s *service) update(view *brokers.View) (outagesChanged bool) {
	number, next, due := 0.0, 0.0, true
	if s.period > 0 {
		number, next = tick.Around(view.Now(), s.period)
		due = number > s.published
	}
	missed := due && s.period > 0 && s.published >= 0 && number*s.period < view.Now()
	if missed { // that update saw the sites as the last call left them
		outagesChanged = s.publish()
	}
	for task := range view.Ended() {
		s.release(task)
		delete(s.divisible, task.Job())
	}
	for task := range view.Arrived() {
		s.release(task)
		if whole, split := s.divisible[task.Job()]; split {
			delete(s.divisible, task.Job())
			s.release(whole)
		}
	}
	for _, at := range s.sites {
		at.actual.cores, at.handed, at.queueSeconds = at.UpCores(), nil, nil
	}
	if due && !missed {
		outagesChanged = s.publish() || outagesChanged
	}
	s.published = number
	for _, at := range s.sites {
		if !at.isKnown() { // jobs may be waiting for that news
			view.WakeAt(next)
			break
		}
	}
	return outagesChanged || view.HostsChanged()
}

func (s *service) publish() (outagesChanged bool) {
	for _, at := range s.sites {
		outagesChanged = outagesChanged || !at.isKnown()
		at.known = at.actual
	}
	return outagesChanged
}

func (s *service) book(offer bid) {
	at := offer.site
	at.handed = offer.rented
	for i, task := range offer.tasks {
		cores := task.Cores() * task.Nodes()
		s.booked[task], at.wanted = booking{at, offer.works[i], cores}, at.wanted+cores
		if _, divisible := task.Divisible(); divisible {
			s.divisible[task.Job()] = task
		}
	}
	at.actual.work, at.tasks = at.actual.work+offer.work, at.tasks+len(offer.tasks)
	if s.period == 0 {
		at.known = at.actual
	}
}

func (s *service) release(task brokers.Task) {
	b, booked := s.booked[task]
	if !booked {
		return
	}
	delete(s.booked, task)
	if i := slices.Index(b.site.queue, task); i >= 0 { // it may be handed there again
		b.site.queue = slices.Delete(b.site.queue, i, i+1)
	}
	b.site.actual.work, b.site.wanted = b.site.actual.work-b.work, b.site.wanted-b.cores
	if b.site.tasks--; b.site.tasks == 0 {
		b.site.actual.work = 0 // not some residue of rounding
	}
}
