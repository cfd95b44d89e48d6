package grid

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
)

// An access is what the shared files of some tasks take at a site, each on the host that would have it first.
type access struct {
	seconds float64 // summed over the files, as OptorSim's access cost is
	missing float64 // the bytes that are on none of its hosts
}

func (s *site) accessFor(tasks []brokers.Task) (a access) {
	hosts, seen := slices.Collect(s.Hosts()), map[brokers.File]bool{}
	for _, task := range tasks {
		for file := range task.Reads() {
			if seen[file] {
				continue
			}
			if len(tasks) > 1 {
				seen[file] = true
			}
			a.seconds += soonestOn(hosts, file)
			if !slices.ContainsFunc(hosts, file.IsAt) {
				a.missing += file.Bytes()
			}
		}
	}
	return a
}

func soonestOn(hosts []brokers.Host, file brokers.File) float64 {
	least := math.Inf(1)
	for _, host := range hosts {
		least = min(least, file.AccessTime(host))
	}
	return least
}

// queueAccess returns the access costs of the tasks that wait at a site. It works them out once in a turn.
func (s *site) queueAccess() float64 {
	if s.queueSeconds == nil {
		s.queue = slices.DeleteFunc(s.queue, func(task brokers.Task) bool {
			return !task.Valid() || task.State() != entities.Waiting && task.State() != entities.Ready
		})
		s.queueSeconds = new(float64)
		s.countAccess(s.queue)
	}
	return *s.queueSeconds
}

// enqueue comes after queueAccess.
func (s *site) enqueue(tasks []brokers.Task) {
	s.queue = append(s.queue, tasks...)
	s.countAccess(tasks)
}

func (s *site) countAccess(tasks []brokers.Task) {
	hosts := slices.Collect(s.Hosts())
	for _, task := range tasks {
		for file := range task.Reads() {
			*s.queueSeconds += soonestOn(hosts, file)
		}
	}
}
