package brokertest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// shareFiles gives some samples that are otherwise complete shared files, places to keep them, and tasks that read and write them.
func (d drawer) shareFiles(s *sample) {
	if d.on["files"] = d.on["files"] || !d.on["foreseeable"] && d.IntN(3) == 0; !d.on["files"] {
		return
	}
	homes := slices.DeleteFunc(slices.Concat(s.hosts, s.stores), func(home item) bool { return has(home.fixed, "rental") })
	masters := map[string]int{} // their bytes
	for i := range 1 + d.IntN(6) {
		bytes, at := []int{0, 1, 2, 2, 2, 3, 4}[d.IntN(7)], []string(nil)
		for _, k := range d.Perm(len(homes)) {
			const mostInSmallStore = 3
			isSmall := has(homes[k].settings, "capacity") && valueOf(homes[k].settings, "capacity") != ample
			if name := homes[k].name; (!isSmall || masters[name]+bytes <= mostInSmallStore) && (at == nil || d.uses("files/masters", 0.4)) {
				at, masters[name] = append(at, name), masters[name]+bytes
			}
		}
		s.files = append(s.files, item{name: fmt.Sprint("x", i+1), fixed: []setting{{"bytes", strconv.Itoa(bytes)}, {"at", "[" + strings.Join(at, ", ") + "]"}}})
	}
	s.top = append(s.top, d.replication(d.caches(s, masters)))
	d.readAndWrite(s)
	s.prune()
}

// caches gives hosts caches with room for their master copies, and makes stores tapes or those of a site. It
// reports whether copies can stay anywhere but on rented hosts.
func (d drawer) caches(s *sample, masters map[string]int) (anyLasts bool) {
	for i := 0; s.platformUse.name == "" && i < len(s.hosts); i++ {
		h := &s.hosts[i]
		switch {
		case len(s.stores) > 0 && !has(h.settings, "site") && d.uses("files/site stores", 0.6):
			h.set("site", "east")
		case d.IntN(4) == 0:
		case d.IntN(6) == 0:
			h.set("cache", "inf")
		default:
			h.set("cache", strconv.Itoa(masters[h.name]+[]int{1, 2, 3, 4, 4, 6}[d.IntN(6)]))
		}
		anyLasts = anyLasts || has(h.settings, "cache") && !has(h.fixed, "rental")
	}
	for i := range s.stores {
		d.maybe(&s.stores[i].settings, "files/site stores", 0.7, "site", "east")
		d.maybe(&s.stores[i].settings, "files/tapes", 0.4, "latency", "1", "3")
	}
	return anyLasts || len(s.stores) > 0
}

func (d drawer) replication(hasRoom bool) setting {
	keys := []string{"use: " + d.oneOf("none", "lru", "lru", "lfu", "lfu, window: 3", "economic", "economic, window: 3",
		"popular, threshold: 1", "popular, threshold: 2, to: random")}
	if d.uses("files/sources", 0.8) {
		keys = append(keys, "sources: "+d.oneOf("2", "3"))
	}
	if hasRoom && d.uses("files/repairs", 0.6) {
		keys = append(keys, "min_copies: "+d.oneOf("2", "2", "3"))
	}
	return setting{"replication", "{" + strings.Join(keys, ", ") + "}"}
}

// readAndWrite lets only later jobs read what a job writes, so that none waits for itself.
func (d drawer) readAndWrite(s *sample) {
	jobs := jobsOf(s.tasks)
	reads, writes := make([][]string, len(s.tasks)), make([][]string, len(s.tasks))
	for _, file := range s.files {
		writer := -1 // its job
		if len(s.tasks) > 0 && d.uses("files/writes", 0.3) {
			i := d.IntN(len(s.tasks))
			writer, writes[i] = jobs[i], append(writes[i], file.name)
		}
		for i := range s.tasks {
			if jobs[i] > writer && d.Float64() < 1.5/float64(len(s.files)+1) {
				reads[i] = append(reads[i], file.name)
			}
		}
	}
	for i := range s.tasks {
		if reads[i] != nil {
			s.tasks[i].set("reads", "["+strings.Join(reads[i], ", ")+"]")
		}
		if writes[i] != nil {
			s.tasks[i].set("writes", "["+strings.Join(writes[i], ", ")+"]")
		}
	}
}

// jobsOf gives each task the least index of those that it is joined to.
func jobsOf(tasks []item) []int {
	jobs, indices := make([]int, len(tasks)), map[string]int{}
	for i, t := range tasks {
		jobs[i], indices[t.name] = i, i
	}
	for i, t := range tasks {
		for _, parent := range t.after {
			kept, merged := min(jobs[i], jobs[indices[parent.name]]), max(jobs[i], jobs[indices[parent.name]])
			for k := range jobs {
				if jobs[k] == merged {
					jobs[k] = kept
				}
			}
		}
	}
	return jobs
}
