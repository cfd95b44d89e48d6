package dax

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridloom/gridloom/workloads/internal/workflow"
	"github.com/gridloom/gridloom/workloads/internal/xmlwalk"
)

const negativeTimeNote = "negative run time taken as 0"

func unstated() workflow.Cost {
	return workflow.Cost{Seconds: workflow.Unstated, Cores: workflow.Unstated, Memory: workflow.Unstated}
}

// profile reads a job's run time, cores or memory. Of two with one key, the later counts.
func (r *reader) profile(e *xmlwalk.Element) error {
	key := e.Attribute("key")
	if e.Attribute("namespace") != "pegasus" || key != "runtime" && key != "cores" && key != "memory" {
		r.noteUnread(e)
		return nil
	}
	text, err := e.Text()
	if err != nil {
		return err
	}
	switch key {
	case "runtime":
		r.profiled.Seconds, err = r.number(e.Line, key, text, negativeTimeNote)
	case "cores":
		r.profiled.Cores, err = r.number(e.Line, key, text, "")
	default:
		const mebibyte = 1 << 20 // Pegasus passes the figure on as HTCondor's request_memory
		if r.profiled.Memory, err = r.number(e.Line, key, text, ""); r.profiled.Memory > 0 {
			r.profiled.Memory *= mebibyte
		}
		if math.IsInf(r.profiled.Memory, 0) {
			return fmt.Errorf("memory of %s MiB is too large", text)
		}
	}
	return err
}

// noteUnread names a profile or metadata that says what a job needs.
func (r *reader) noteUnread(e *xmlwalk.Element) {
	if key := e.Attribute("key"); slices.Contains([]string{
		"runtime", "time", "cores", "nodes", "memory", "count", "hostcount", "request_cpus", "request_memory", "gpus", "request_gpus",
	}, key) {
		r.notes.Add(e.Line, fmt.Sprintf("<%s key=%q> left out", e.Name, key))
	}
}

// withProfiles fills in what a job's attributes leave open. Those are measured, and a profile is only expected.
func (r *reader) withProfiles(cost workflow.Cost, line int) workflow.Cost {
	choose := func(key string, attribute, profile float64) float64 {
		if attribute == workflow.Unstated {
			return profile
		} else if profile != workflow.Unstated && profile != attribute {
			r.notes.Add(line, fmt.Sprintf("<profile key=%q> left out, as the job's attribute differs", key))
		}
		return attribute
	}
	return workflow.Cost{
		Seconds: choose("runtime", cost.Seconds, r.profiled.Seconds), Cores: choose("cores", cost.Cores, r.profiled.Cores), Memory: r.profiled.Memory,
	}
}
