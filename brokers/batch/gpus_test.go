package batch_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

type poolJob struct {
	submit, gpus, length int
	served, queue        int
	runs                 bool
	finish               float64
}

// plainTiresias goes second by second, with a list for each queue.
func plainTiresias(jobs []*poolJob, gpus int, thresholds []int) {
	queues := make([][]*poolJob, len(thresholds)+1)
	for now, open := 0, len(jobs); open > 0; now++ {
		for _, j := range jobs {
			if j.submit == now {
				queues[0] = append(queues[0], j)
			}
			if !j.runs {
				continue
			}
			j.served++
			done, drops := j.served == j.length, j.queue < len(thresholds) && j.served*j.gpus >= thresholds[j.queue]
			if done || drops {
				queues[j.queue] = slices.DeleteFunc(queues[j.queue], func(other *poolJob) bool { return other == j })
			}
			if done {
				j.runs, j.finish, open = false, float64(now), open-1
			} else if drops {
				j.queue++
				queues[j.queue] = append(queues[j.queue], j)
			}
		}
		free := gpus
		for i, queue := range queues {
			var running, waiting []*poolJob
			for _, j := range queue {
				if j.runs = j.gpus <= free; j.runs {
					free, running = free-j.gpus, append(running, j)
				} else {
					waiting = append(waiting, j)
				}
			}
			queues[i] = slices.Concat(running, waiting)
		}
	}
}

func TestTiresiasMatchesPlainTwin(t *testing.T) {
	proptest.Check(t, 40, func(r *rapid.T) {
		jobs, submit := make([]*poolJob, rapid.IntRange(2, 20).Draw(r, "jobs")), 0
		text := "platform: {hosts: [{name: pool, cores: 64, resources: {gpu: 6}}]}\nworkload:\n  tasks:\n"
		for i := range jobs {
			submit += rapid.IntRange(0, 4).Draw(r, "gap")
			j := &poolJob{submit: submit, gpus: rapid.IntRange(1, 4).Draw(r, "gpus"), length: rapid.IntRange(1, 30).Draw(r, "length")}
			jobs[i], text = j, text+fmt.Sprintf("  - {id: t%d, submit: %d, work: %dGf, resources: {gpu: %d}}\n", i, j.submit, j.length, j.gpus)
		}
		plainTiresias(jobs, 6, []int{12, 36})
		slots := runtest.Run(t, text, runtest.BuiltIn(t, "tiresias:thresholds=[12,36]")).Slots()
		for i, j := range jobs {
			if own := slots[fmt.Sprint("t", i)]; math.Abs(own[len(own)-1].Finish-j.finish) > 1e-9 {
				r.Fatalf("t%d runs %v, want it to end at %v\n%s", i, own, j.finish, text)
			}
		}
	})
}

// A plainNode has what is free, in cores and in tenths of each GPU.
type plainNode struct {
	cores int
	gpus  []int
}

type plainPod struct{ cores, gpus, tenths int }

// outcomes returns what the node may be once it has the pod: one for each GPU that has room for a share.
func (n plainNode) outcomes(p plainPod) (all []plainNode) {
	for first := range n.gpus {
		after, missing := plainNode{n.cores - p.cores, slices.Clone(n.gpus)}, p.gpus
		for i := first; i < len(n.gpus) && missing > 0; i++ {
			if after.gpus[i] >= p.tenths {
				after.gpus[i], missing = after.gpus[i]-p.tenths, missing-1
			}
		}
		if missing == 0 && after.cores >= 0 {
			all = append(all, after)
		}
	}
	return all
}

func (n plainNode) fragments(typical []plainPod) (tenths int) {
	for _, p := range typical {
		for _, free := range n.gpus {
			if p.gpus == 0 || n.outcomes(p) == nil || free < p.tenths {
				tenths += free
			}
		}
	}
	return tenths
}

// Hosts that tie go by chance, so the twin follows the run, and checks each choice.
func TestFGDMatchesPlainTwin(t *testing.T) {
	kinds := []plainPod{{1, 1, 3}, {2, 1, 4}, {1, 1, 7}, {3, 1, 10}, {4, 2, 10}, {2, 0, 0}}
	proptest.Check(t, 40, func(r *rapid.T) {
		nodes, text := map[string]plainNode{}, "platform:\n  hosts:\n"
		for i := range rapid.IntRange(2, 4).Draw(r, "hosts") {
			n := plainNode{rapid.IntRange(4, 12).Draw(r, "cores"), slices.Repeat([]int{10}, rapid.IntRange(2, 4).Draw(r, "gpus"))}
			nodes[fmt.Sprint("h", i)], text = n, text+fmt.Sprintf("  - {name: h%d, cores: %d, resources: {gpu: %d}}\n", i, n.cores, len(n.gpus))
		}
		pods := rapid.SliceOfN(rapid.SampledFrom(kinds), 5, 25).Draw(r, "pods")
		text += "workload:\n  tasks:\n"
		for i, p := range pods {
			text += fmt.Sprintf("  - {id: p%d, work: 1Gf, cores: %d, resources: {gpu: %v}}\n", i, p.cores, float64(p.gpus*p.tenths)/10)
		}
		text = strings.ReplaceAll(text, ", resources: {gpu: 0}", "")
		slots := runtest.Run(t, text, runtest.BuiltIn(t, "fgd:coverage=1,wait=false")).Slots()
		for i, p := range pods {
			top, scores, states := -1, map[string]int{}, map[string]plainNode{}
			for name, n := range nodes {
				outcomes := n.outcomes(p)
				score := func(after plainNode) int {
					return int(100 / (1 + math.Exp(float64(after.fragments(pods)-n.fragments(pods))/10/float64(len(pods)))))
				}
				if outcomes != nil {
					states[name] = slices.MaxFunc(outcomes, func(a, b plainNode) int { return cmp.Compare(score(a), score(b)) })
					scores[name] = score(states[name])
					top = max(top, scores[name])
				}
			}
			own := slots[fmt.Sprint("p", i)]
			if (own == nil) != (top < 0) || own != nil && (scores[own[0].Host] != top || own[0].Start != 0) {
				r.Fatalf("p%d runs %v, but the scores are %v\n%s", i, own, scores, text)
			} else if own != nil {
				nodes[own[0].Host] = states[own[0].Host]
			}
		}
	})
}
