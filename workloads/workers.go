package workloads

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/tags"
	"github.com/gridloom/gridloom/internal/resource"
)

// workers are the hosts that run tasks. Those that no task could tell apart, except by name, are one class.
type workers struct {
	platform *entities.Platform
	classes  []class // site by site
	cores    float64
}

type class struct {
	*entities.Host
	count int
}

func workersOf(platform *entities.Platform) *workers {
	w, hosts := &workers{platform: platform}, platform.Hosts()
	for _, site := range platform.Sites() {
		index := map[string]int{}
		for _, i := range site.Hosts {
			h := &hosts[i]
			if h.CarriesVMs {
				continue
			}
			key := fmt.Sprintf("%d %v %v %q %q %t %v", h.Cores, h.Speed, h.Memory, h.Tags, h.Users, h.Users == nil, h.Resources)
			if _, known := index[key]; !known {
				index[key], w.classes = len(w.classes), append(w.classes, class{Host: h})
			}
			w.classes[index[key]].count++
			w.cores += float64(h.Cores)
		}
	}
	return w
}

// runTimes are a task's, on the cores that may run it. They are 0 if there are none.
type runTimes struct {
	least float64
	mean  float64 // harmonic, and cut off at its walltime: the mean if all those cores ran such tasks one after another
}

// timesOf takes time linear in the classes, or in the hosts for which the task has times.
func (w *workers) timesOf(task *entities.Task) runTimes {
	terms := task.TermsOrNone()
	least, cores, rate := math.Inf(1), 0.0, 0.0
	add := func(h *entities.Host, count int, seconds float64) {
		if !suits(h, task, terms) {
			return
		}
		least = min(least, seconds)
		if terms.TimeLimit() > 0 {
			seconds = min(seconds, terms.TimeLimit())
		}
		cores, rate = cores+float64(count*h.Cores), rate+float64(count*h.Cores)/seconds
	}
	switch pin := onlyHost(task, terms); {
	case len(terms.Times.Hosts) > 0:
		for i, name := range terms.Times.Hosts {
			if pin == "" || pin == name {
				add(w.find(name, i), 1, terms.Times.Seconds[i])
			}
		}
	case pin != "":
		if h := w.find(pin, 0); h != nil {
			add(h, 1, task.Work/h.Speed)
		}
	default:
		for rest := w.classes; len(rest) > 0; {
			site := rest[:1]
			for len(site) < len(rest) && rest[len(site)].Site == site[0].Site {
				site = rest[:len(site)+1]
			}
			rest = rest[len(site):]
			if holds(site, task, terms) {
				for _, c := range site {
					add(c.Host, c.count, task.Work/c.Speed)
				}
			}
		}
	}
	if cores == 0 {
		return runTimes{}
	}
	return runTimes{least, cores / rate}
}

// find returns the host of a name, or nil. A list of times mostly has it at its own index.
func (w *workers) find(name string, likely int) *entities.Host {
	hosts := w.platform.Hosts()
	if likely < len(hosts) && hosts[likely].Name == name {
		return &hosts[likely]
	} else if i, err := w.platform.Find(name); err == nil {
		return &hosts[i]
	}
	return nil // the run reports that
}

// onlyHost returns the host on which all of a task must run, or "".
func onlyHost(task *entities.Task, terms *entities.Terms) string {
	switch {
	case task.Nodes > 1 || terms.Spread || terms.Divisible != nil:
		return ""
	case len(terms.Hosts) > 0:
		return terms.Hosts[0]
	default:
		return terms.Host
	}
}

func suits(h *entities.Host, task *entities.Task, terms *entities.Terms) bool {
	return h != nil && !h.CarriesVMs && (terms.Spread || h.Cores >= task.Cores) && (terms.Site == "" || terms.Site == h.Site) &&
		resource.Within(terms.Memory, h.Memory) && h.Resources.Covers(terms.Resources) && (h.Users == nil || slices.Contains(h.Users, terms.User)) &&
		!slices.ContainsFunc(terms.Needs, func(tag string) bool { return !tags.Meet(h.Tags, tag) })
}

// holds reports whether a site has hosts enough for a task.
func holds(site []class, task *entities.Task, terms *entities.Terms) bool {
	cores := 0
	for _, c := range site {
		if suits(c.Host, task, terms) {
			cores += c.count * min(c.Cores, task.Cores)
		}
	}
	return cores >= task.Cores*task.Nodes
}

// largestSite returns the most cores that one site has.
func (w *workers) largestSite() (most int) {
	cores := map[string]int{}
	for _, c := range w.classes {
		cores[c.Site] += c.count * c.Cores
		most = max(most, cores[c.Site])
	}
	return most
}
