package runtest

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"
)

// A Problem is a small workflow in plain numbers, for a planner's plain twin.
// Parents come before their children, and any two hosts have a link of 1 B/s.
type Problem struct {
	Cores []int       // by host
	Times [][]float64 // by task and host
	Edges []Edge

	work []float64 // if the times are work over the speeds 1, 2, 1, 2, …
}

// An Edge takes Bytes seconds between two hosts.
type Edge struct {
	Parent, Child int
	Bytes         float64
}

// DrawProblem draws small whole numbers, so that ties and zeros occur.
func DrawProblem(t *rapid.T) Problem {
	p := Problem{Cores: rapid.SliceOfN(rapid.IntRange(1, 2), 1, 4).Draw(t, "cores")}
	number := func(label string) float64 { return float64(rapid.IntRange(0, 7).Draw(t, label)) }
	byWork, density := rapid.Bool().Draw(t, "by work"), rapid.IntRange(0, 3).Draw(t, "density")
	for task := range rapid.IntRange(1, 14).Draw(t, "tasks") {
		p.Times = append(p.Times, nil)
		if byWork {
			p.work = append(p.work, number("work"))
		}
		for host := range p.Cores {
			if byWork {
				p.Times[task] = append(p.Times[task], p.work[task]/float64(1+host%2))
			} else {
				p.Times[task] = append(p.Times[task], number("time"))
			}
		}
		for parent := range task {
			if rapid.IntRange(0, 9).Draw(t, "edge") >= 10-density {
				p.Edges = append(p.Edges, Edge{parent, task, number("bytes")})
			}
		}
	}
	return p
}

// Scenario writes the problem out. Task i is "ti" and host j is "hj".
func (p Problem) Scenario() string {
	var text strings.Builder
	text.WriteString("network: ideal\nplatform:\n  topology: complete\n  bandwidth: 1\n  hosts:\n")
	for host, cores := range p.Cores {
		fmt.Fprintf(&text, "  - {name: h%d, cores: %d, speed: %d}\n", host, cores, 1+host%2)
	}
	text.WriteString("workload:\n  tasks:\n")
	for task, times := range p.Times {
		var cells, after []string
		for host, time := range times {
			cells = append(cells, fmt.Sprintf("h%d: %v", host, time))
		}
		size := "times: {" + strings.Join(cells, ", ") + "}"
		if p.work != nil {
			size = fmt.Sprint("work: ", p.work[task])
		}
		for _, e := range p.Edges {
			if e.Child == task {
				after = append(after, fmt.Sprintf("t%d: %v", e.Parent, e.Bytes))
			}
		}
		fmt.Fprintf(&text, "  - {id: t%d, %s, after: {%s}}\n", task, size, strings.Join(after, ", "))
	}
	return text.String()
}

// Ready returns when a task's inputs would be on a host, given the slots so far,
// and whether all its parents have one.
func (p Problem) Ready(slots map[string][]Slot, task, host int) (ready float64, known bool) {
	for _, e := range p.Edges {
		if e.Child != task {
			continue
		}
		parent := slots[fmt.Sprint("t", e.Parent)]
		if parent == nil {
			return 0, false
		} else if parent[0].Host == fmt.Sprint("h", host) {
			e.Bytes = 0
		}
		ready = max(ready, parent[0].Finish+e.Bytes)
	}
	return ready, true
}
