package brokertest

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/gridloom/gridloom/entities"
)

// shapeWorkload makes streams and mixes of some samples that are otherwise complete, and gives their jobs terms.
func (m *mixer) shapeWorkload(s *sample) {
	if s.workloadUse.name == "planetlab-like" {
		return
	}
	isListed := s.workloadUse.name == "" && !anyHas(s.tasks, "reservation", whatever)
	canRepeat := isListed && !anyHas(s.tasks, "writes", whatever) && len(s.tasks) < 10 && !has(s.workload, "transfers")
	if isListed && m.IntN(4) == 0 {
		m.nameJobs(s)
	} else if canRepeat && m.IntN(4) == 0 {
		for i := range s.tasks { // only one job can be repeated
			s.tasks[i].fixed = append(s.tasks[i].fixed, setting{"job", "j"})
		}
		s.workload = append(s.workload, m.arrivals()...)
	}
	for i := range s.tasks {
		if t := &s.tasks[i]; has(t.settings, "walltime") {
			m.maybe(&t.settings, "overuse", 0.6, "overuse", "true")
		}
	}
	if m.IntN(6) == 0 {
		for i := range 1 + m.IntN(2) {
			s.mix = append(s.mix, m.stream(fmt.Sprint("e", i+1)))
		}
	}
	if isStream := len(s.mix) > 0 || has(s.workload, "interval") || filepath.IsAbs(s.workloadUse.name); isStream && (len(s.vms) == 0 || m.IntN(3) == 0) {
		m.maybe(&s.terms, "offered load", 0.8, "offered_load", "0.3", "0.9", "4")
	}
	if !anyHas(s.tasks, "reservation", whatever) && (m.IntN(4) == 0 || m.on["deadlines"] && m.IntN(3) == 0) {
		m.giveTerms(&s.terms)
	}
}

// nameJobs joins jobs that share no edge, and gives them kinds.
func (m *mixer) nameJobs(s *sample) {
	jobs, most := jobsOf(s.tasks), 1+m.IntN(4)
	if anyHas(s.tasks, "writes", whatever) { // no job may wait for its own file
		most = len(s.tasks)
	}
	for i := range s.tasks {
		t, job := &s.tasks[i], jobs[i]%most
		t.fixed = append(t.fixed, setting{"job", fmt.Sprint("j", job)}, setting{"kind", []string{"short", "long"}[job%2]})
		if m.refused&entities.DistinctHosts == 0 && m.uses("distinct", 0.3) {
			t.times, t.settings = nil, without(t.settings, "cores", "nodes", "spread", "host", "hosts", "site", "memory", "needs", "resources")
			t.set("distinct", "true")
		}
	}
}

func (m *mixer) arrivals() []setting {
	keys := []setting{{"jobs", m.oneOf("2", "3", "5")}, {"interval", m.oneOf("1", "2", "7")}}
	m.maybe(&keys, "arrivals", 0.8, "arrivals", "regular", "regular", "bursty")
	return keys
}

// stream draws an entry of a mix. Its bytes and seconds are as few as those of listed tasks.
func (m *mixer) stream(name string) item {
	kinds := [][]setting{
		{{"tasks", "[{id: a, work: " + m.oneOf("0", "1Gf", "4Gf") + "}]"}},
		{{"tasks", "[{id: a, work: 2Gf, memory: 2, resources: {gpu: 0.5}}]"}},
	}
	if m.refused&entities.Dependencies == 0 {
		kinds = append(kinds, []setting{{"tasks", "[{id: a, work: 1Gf}, {id: b, work: 2Gf, after: {a: 2}}, {id: c, work: 1Gf, submit: 2, after: {a: 1}}]"}},
			[]setting{{"use", "fork-join"}, {"width", "2"}, {"stages", "1"}, {"mean_time", "2"}, {"ccr", "0"}})
	}
	if m.refused&(entities.MultiCore|entities.MultiHost) == 0 {
		kinds = append(kinds, []setting{{"tasks", "[{id: a, work: 2Gf, cores: 3, spread: true}]"}})
	}
	if m.on["files"] {
		kinds = append(kinds, []setting{{"use", "data-jobs"}, {"prefix", name + "f"}, {"files", "3"}, {"reads", "2"}, {"bytes", "0"}, {"work", "1Gf"}})
	}
	entry := item{name: name, fixed: slices.Concat(kinds[m.IntN(len(kinds))], m.arrivals())}
	if m.IntN(2) == 0 {
		m.giveTerms(&entry.settings)
	}
	return entry
}

func (m *mixer) giveTerms(keys *[]setting) {
	for _, choices := range [][]setting{
		{{"deadline", "3"}, {"deadline", "20"}, {"deadline_factor", "1"}, {"deadline_factor", "3"}},
		{{"user", welcome}, {"user", "bo"}}, {{"priority", "1"}, {"priority", "-2"}}, {{"budget", "2"}, {"budget", "50"}},
	} {
		if m.IntN(2) == 0 {
			*keys = append(*keys, choices[m.IntN(len(choices))])
		}
	}
}
