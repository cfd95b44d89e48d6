package record

import (
	"cmp"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/base/pool"
	"github.com/gridloom/gridloom/internal/base/stats"
	"github.com/gridloom/gridloom/traces"
)

// jobSums are the sums behind the figures of the workload's jobs. They take memory for the jobs in flight, and for each user.
type jobSums struct {
	warmup float64
	books  pool.Table[jobBook] // by slot

	arrived, done, unfinished int64
	counted, countedLeft      int64 // that came after the warm-up; and of those, unfinished
	departures                int64 // done after the warm-up, whenever they came
	deadlines, deadlinesMet   int64
	firstSubmit, lastSubmit   float64

	responses        mean
	percentiles      stats.Percentiles
	slowdowns        mean
	recordedWaits    mean
	recordedMakespan *float64         // of any job
	byUser           []mean           // their slowdowns; the first is for jobs without a user
	users            map[string]int32 // into byUser
}

// A jobBook is what is kept of a job in flight.
type jobBook struct {
	submit, path, deadline float64
	user                   int32
	ofBroker               bool
	isLogged               bool // it has a recorded wait; by its end, asking its description would miss the cache
}

type mean struct {
	sum   float64
	count int64
}

func (m *mean) add(x float64) { m.sum, m.count = m.sum+x, m.count+1 }

// value returns nil if nothing has been added.
func (m mean) value() *float64 { return ratio(m.sum, float64(m.count)) }

func newJobSums(warmup float64) *jobSums {
	return &jobSums{warmup: warmup, byUser: make([]mean, 1), users: map[string]int32{}}
}

// arrive opens the book of a job whose longest path takes so long at best.
func (s *jobSums) arrive(e *events.JobArrived, path float64) {
	book := s.books.Grow(e.Slot)
	switch {
	case e.Replaces != nil:
		*book = *s.books.At(e.ReplacedSlot)
	case e.OfBroker:
		*book = jobBook{submit: e.Time, ofBroker: true}
	default:
		user, deadline := termsOf(e.Spec)
		*book = jobBook{submit: e.Spec.Submit(), path: path, deadline: deadline, user: s.numberOf(user)}
		if s.arrived++; s.arrived == 1 || book.submit < s.firstSubmit { // one that waits for a file comes late
			s.firstSubmit = book.submit
		}
		s.lastSubmit = max(s.lastSubmit, book.submit)
		if seconds, known := e.Spec.RecordedMakespan(); known {
			s.recordedMakespan = new(seconds)
		}
		_, book.isLogged = e.Spec.RecordedWait()
	}
}

// termsOf returns the first user that a job's tasks name, and the latest deadline of those that have no children.
func termsOf(job *entities.Job) (user string, deadline float64) {
	tasks := job.Tasks()
	for i := range tasks {
		if terms := tasks[i].Terms; terms != nil {
			user = cmp.Or(user, terms.User)
			if len(job.Outputs(i)) == 0 {
				deadline = max(deadline, terms.Deadline)
			}
		}
	}
	return user, deadline
}

func (s *jobSums) numberOf(user string) int32 {
	if user == "" {
		return 0
	}
	number, known := s.users[user]
	if !known {
		number = int32(len(s.byUser))
		s.users[user], s.byUser = number, append(s.byUser, mean{})
	}
	return number
}

// isWarm reports whether a job came after the warm-up.
func (s *jobSums) isWarm(job events.Job) bool {
	return s.warmup == 0 || s.books.At(job.Slot).submit >= s.warmup
}

// slowdown is that of a job that is done. One that needs no time has none. Only rounding can make it less than 1.
func (b *jobBook) slowdown(finish float64) (_ float64, applies bool) {
	x := (finish - b.submit) / b.path
	return max(1, x), isFinite(x)
}

func (b *jobBook) meetsDeadline(e *events.JobEnded) (met, known bool) {
	if b.deadline == 0 || e.State == entities.Unfinished && b.deadline > e.Time {
		return false, false
	}
	return e.State == entities.Done && !isLate(e.Time, b.deadline), true
}

func (s *jobSums) end(e events.JobEnded) {
	book := s.books.At(e.Slot)
	if book.ofBroker {
		return
	}
	switch e.State {
	case entities.Done:
		s.done++
		if e.Time > s.warmup || s.warmup <= book.submit {
			s.departures++
		}
	case entities.Unfinished:
		s.unfinished++
	}
	if book.submit >= s.warmup {
		s.addToMeans(book, &e)
	}
}

func (s *jobSums) addToMeans(book *jobBook, e *events.JobEnded) {
	s.counted++
	if met, known := book.meetsDeadline(e); known {
		s.deadlines++
		if met {
			s.deadlinesMet++
		}
	}
	if book.isLogged && (e.State == entities.Done || e.State == entities.Killed) {
		if wait, known := e.Spec.RecordedWait(); known { // the parts of a split job have none
			s.recordedWaits.add(wait)
		}
	}
	switch e.State {
	case entities.Done:
		s.responses.add(e.Time - book.submit)
		s.percentiles.Add(e.Time - book.submit)
		if slowdown, applies := book.slowdown(e.Time); applies {
			s.slowdowns.add(slowdown)
			s.byUser[book.user].add(slowdown)
		}
	case entities.Unfinished:
		s.countedLeft++
	}
}

func (s *jobSums) close(m *traces.Metrics, run events.RunEnded) {
	m.Jobs, m.JobsDone = new(s.arrived), new(s.done)
	if s.arrived > 0 {
		m.ArrivalSpan = new(s.lastSubmit - s.firstSubmit)
	}
	if s.arrived == 1 {
		m.RecordedMakespan = s.recordedMakespan
	}
	m.MeanResponseTime, m.MeanJobSlowdown = s.responses.value(), s.slowdowns.value()
	m.RecordedMeanWait = s.recordedWaits.value()
	if s.responses.count > 0 {
		m.P50ResponseTime, m.P95ResponseTime, m.P99ResponseTime = new(s.percentiles.At(50)), new(s.percentiles.At(95)), new(s.percentiles.At(99))
	}
	m.JobDeadlinesMet = ratio(float64(s.deadlinesMet), float64(s.deadlines))
	if window := run.Finish - max(run.Start, s.warmup); s.arrived > 0 && window > 0 {
		m.Throughput = ratio(float64(s.departures), window)
	}
	if len(s.users) > 0 {
		m.Fairness = jain(s.byUser)
	}
}

// jain returns the index of Jain, Chiu and Hawe (1984) over the means that there are: 1 if all are equal, and 1/n at the least.
func jain(means []mean) *float64 {
	var sum, squares, n float64
	for _, m := range means {
		if x := m.value(); x != nil {
			sum, squares, n = sum+*x, squares+float64(*x**x), n+1
		}
	}
	return ratio(min(sum*sum, n*squares), n*squares)
}

func (s *jobSums) warn(w *warnings, run events.RunEnded, until float64) {
	if run.Stopped {
		s.warnOfStop(w, run, until)
	}
	if s.arrived > 0 && s.counted == 0 {
		w.add(traces.WarningWarmup, "no job came after the warm-up of %v, so there are no means", seconds(s.warmup))
	}
}

func (s *jobSums) warnOfStop(w *warnings, run events.RunEnded, until float64) {
	switch {
	case run.Stuck != nil:
		w.add(traces.WarningUnfinished, "%d of %d jobs unfinished, as %v", s.unfinished, s.arrived, run.Stuck)
	case s.countedLeft > 0:
		w.add(traces.WarningUnfinished, "%d of %d jobs unfinished at %v; means and percentiles leave them out, and so are too low", s.unfinished, s.arrived, seconds(until))
	case s.unfinished > 0:
		w.add(traces.WarningUnfinished, "%d of %d jobs unfinished at %v, all from the warm-up", s.unfinished, s.arrived, seconds(until))
	case run.Finish == 0:
		w.add(traces.WarningUnfinished, "the run stopped at %v, before anything had arrived", seconds(until))
	}
}
