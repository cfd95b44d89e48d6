package batch

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/resource"
)

// plan is the scratch of [slurm.backfill].
type plan struct {
	tested  []*slurmJob
	ofGroup []*slurmJob
	booked  []*slurmNode
	perUser map[string]int
	planAll bool // for tests: without the short cut
}

// backfill goes through the first jobs of the queue in order. One that fits now starts. Any other reserves the nodes on
// which it could start first, if that is within the window. As in Slurm a reservation is of whole nodes, is
// rounded outwards to the resolution, and lasts only for this pass: the main loop knows nothing of it.
//
// Groups of partitions have no nodes in common, so each is planned by itself.
func (s *slurm) backfill() {
	s.round++
	looked := s.pickTested()
	for _, p := range s.partitions {
		s.ofGroup = s.ofGroup[:0]
		if p.group != p {
			continue
		}
		for _, j := range s.tested {
			if j.partition.group == p {
				s.ofGroup = append(s.ofGroup, j)
			}
		}
		s.planFor(s.ofGroup)
	}
	s.forgetPlan()
	waiting := len(s.queue)
	s.sweep(looked)
	if len(s.queue) < waiting && len(s.tested) < waiting {
		s.backfilling.set(s.now) // others have moved up
	}
}

// planFor ends when no job further back fits now, as reservations and starts only take room away.
func (s *slurm) planFor(jobs []*slurmJob) {
	for i, last := 0, len(jobs)-1; i <= last; i++ {
		for last >= i && !s.planAll && !s.mayFitNow(jobs[last]) {
			last--
		}
		if last >= i && !s.tryToStart(jobs[i]) {
			s.reserve(jobs[i])
		}
	}
}

func (s *slurm) forgetPlan() {
	for _, n := range s.booked {
		n.windows, n.isBooked = append(n.windows[:0], n.reserved...), false
	}
	s.booked = s.booked[:0]
}

// pickTested lists the jobs that a pass tests, and returns how far into the queue they reach.
func (s *slurm) pickTested() (looked int) {
	if s.settings.MaxJobUser == 0 {
		s.tested = append(s.tested[:0], s.queue[:min(len(s.queue), s.settings.MaxJobTest)]...)
		return len(s.tested)
	}
	s.tested, s.perUser = s.tested[:0], map[string]int{}
	for ; looked < len(s.queue) && len(s.tested) < s.settings.MaxJobTest; looked++ {
		j := s.queue[looked]
		if s.perUser[j.task.User()]++; s.perUser[j.task.User()] <= s.settings.MaxJobUser {
			s.tested = append(s.tested, j)
		}
	}
	return looked
}

func (s *slurm) mayFitNow(j *slurmJob) bool {
	for _, site := range j.sites {
		missing := j.cores
		for _, n := range site.withRoom(s.round) {
			if cores := n.offer(j); cores > 0 && n.clearFrom(s.now, j.limit) == s.now {
				if missing -= cores; missing <= 0 {
					return true
				}
			}
		}
	}
	return false
}

func (s *slurm) reserve(j *slurmJob) {
	start := never
	for _, site := range j.sites {
		start = min(start, s.earliest(j, site, min(start, s.now+s.settings.Window)))
	}
	if start == never {
		return
	}
	shares := s.selectNodes(j, start)
	if shares == nil && !j.sifted {
		j.sift()
		s.reserve(j)
	}
	grid := s.settings.Resolution
	window := brokers.Span{Start: math.Floor(start/grid) * grid, Finish: math.Ceil(resource.EndOf(start, j.limit)/grid) * grid}
	for _, share := range shares {
		if n := share.node; !n.isBooked {
			n.isBooked, s.booked = true, append(s.booked, n)
		}
		share.node.addWindow(window)
	}
}

// addWindow joins a window with those that it touches.
func (n *slurmNode) addWindow(window brokers.Span) {
	from := 0
	for from < len(n.windows) && n.windows[from].Finish < window.Start {
		from++
	}
	to := from
	for ; to < len(n.windows) && n.windows[to].Start <= window.Finish; to++ {
		window = brokers.Span{Start: min(window.Start, n.windows[to].Start), Finish: max(window.Finish, n.windows[to].Finish)}
	}
	n.windows = slices.Replace(n.windows, from, to, window)
}

// sift leaves the job, until the end of the pass, only the nodes that suit it, and the sites that can lead it.
func (j *slurmJob) sift() {
	j.sites, j.sifted = nil, true
	for _, site := range j.partition.sites {
		nodes := slices.DeleteFunc(slices.Clone(site.nodes), func(n *slurmNode) bool { return !j.joins(n) })
		if slices.ContainsFunc(nodes, func(n *slurmNode) bool { return j.task.CanRun(n.host) }) {
			j.sites = append(j.sites, &slurmSite{nodes: nodes})
		}
	}
}
