package brokertest

import (
	"fmt"
	"slices"
	"strings"
)

// failure draws one that is repaired, so that the run can end.
func (d drawer) failure(hosts []item) (f item) {
	f.fixed = []setting{[]setting{{"host", d.nameOf(hosts)}, {"host", d.nameOf(hosts)}, {"site", "east"}, {"each", "host"}, {"each", "site"}}[d.IntN(5)]}
	if d.uses("failures/drawn", 0.6) {
		f.fixed = append(f.fixed, setting{"mtbf", d.oneOf("8", "20")}, setting{"repair", d.oneOf("0", "1", "2")})
		d.maybe(&f.settings, "failures/shapes", 0.7, "shape", "inf", "2")
		d.maybe(&f.settings, "failures/shapes", 0.7, "repair_shape", "inf")
	} else {
		f.fixed = append(f.fixed, setting{"at", d.oneOf("0", "1", "2", "3", "4", "6", "9")}, setting{"repair", d.oneOf("0", "1", "2", "5")})
	}
	return f
}

func (d drawer) recovery() setting {
	keys := []string{"retries: " + d.oneOf("0", "1", "2", "6")}
	if d.IntN(2) == 0 {
		keys = append(keys, d.oneOf("checkpoint: 1", "checkpoint: 2", "checkpoint: 1, checkpoint_time: 0.5", "checkpoint: 2, checkpoint_time: 1"))
	}
	if d.IntN(3) == 0 {
		keys = append(keys, "replan_on_repair: true")
	}
	if d.IntN(2) == 0 {
		keys = append(keys, "data: "+d.oneOf("lost", "lost", "kept"))
	}
	return setting{"recovery", "{" + strings.Join(keys, ", ") + "}"}
}

// reserve adds reservations, one after another, and jobs that name them.
func (d drawer) reserve(s *sample) {
	finish := 0
	for i := range 1 + d.IntN(2) {
		start, duration := finish+d.IntN(5), 1+d.IntN(6)
		r := item{name: fmt.Sprint("r", i+1), fixed: []setting{
			{"hosts", d.someOf(s.hosts, 1+d.IntN(len(s.hosts)))}, {"start", fmt.Sprint(start)}, {"duration", fmt.Sprint(duration)},
		}}
		s.reservations, finish = append(s.reservations, r), start+duration
		for first := len(s.tasks); d.uses("reservations/named", 0.65); {
			t := d.plainTask(len(s.tasks) + 1) // which fits any host
			t.fixed = []setting{{"reservation", r.name}, {"user", welcome}}
			d.maybe(&t.settings, "arrivals", 0.5, "submit", "1", "2", "5")
			d.link(&t, s.tasks[first:])
			d.stage(&t, s)
			s.tasks = append(s.tasks, t)
		}
	}
}

// welcome is the user who may use every host.
const welcome = "ann"

// stage gives a task files. One name always means the same input.
func (d drawer) stage(t *item, s *sample) {
	homes := slices.Concat(s.hosts, s.stores)
	var in, out []string
	for i := range 3 {
		if d.uses("staging/in", 0.25) {
			in = append(in, fmt.Sprintf("{file: in%d, bytes: %d, home: %s}", i, 2*i, homes[(len(homes)-1)*i/2].name))
		}
		if d.uses("staging/out", 0.15) {
			out = append(out, fmt.Sprintf("{file: out%d, bytes: %d, home: %s}", i, 3*i, d.nameOf(homes)))
		}
	}
	if in != nil {
		t.set("stage_in", "["+strings.Join(in, ", ")+"]")
	}
	if out != nil {
		t.set("stage_out", "["+strings.Join(out, ", ")+"]")
	}
}
