package explain

import (
	"slices"

	"github.com/gridloom/gridloom/internal/base/null"
)

// An Input is a datum or a file that an attempt needed, and how it came.
type Input struct {
	Name     string   `json:"name"`
	Producer string   `json:"producer,omitempty"` // the parent that wrote it
	Bytes    float64  `json:"bytes"`              // as moved; otherwise as declared, without noise
	From     []string `json:"from"`               // the hosts and stores that it passed, the first source first; none if nothing moved
	Arrived  *float64 `json:"arrived,omitempty"`  // if it moved

	hops []*transfer // with those that were cancelled
}

// inputs returns those of an attempt, as they came to its lead.
func (h *history) inputs(a *attempt) (inputs []Input) {
	t, lead := a.task, a.shares[0].host.name
	for _, n := range h.needs(t) {
		if n.datum == "" {
			continue
		}
		in := Input{Name: n.datum, Bytes: n.bytes}
		if n.parent != nil {
			in.Producer = n.parent.name
		}
		in.trace(t.job, datumKey{in.Producer, n.datum, lead}, a.start)
		inputs = append(inputs, in)
	}
	if key := memoryKey(t.name, lead); t.job.transfers[key] != nil {
		in := Input{Name: "its memory"}
		if in.trace(t.job, key, a.start); in.Arrived != nil {
			inputs = append(inputs, in)
		}
	}
	for _, read := range t.reads {
		if read.Arrived == nil || *read.Arrived > a.start || read.Released != a.finish {
			continue
		}
		in := Input{Name: read.File, Bytes: h.fileBytes[read.File], From: []string{}}
		if arrived := null.OrZero(read.Arrived); arrived > read.Asked || !read.Hit {
			in.Arrived, in.hops = &arrived, []*transfer{{start: read.Asked, finish: arrived}}
			if fetch := h.fetches[fetchKey{read.File, read.Host, arrived}]; fetch != nil {
				in.From = []string{fetch.from}
			}
		}
		inputs = append(inputs, in)
	}
	return inputs
}

// trace follows a datum back from where it was needed by some time, through stores and relays.
func (in *Input) trace(j *job, key datumKey, by float64) {
	in.From = []string{}
	for reader := key.to; ; {
		var last *transfer
		for _, hop := range j.transfers[key] {
			if hop.finish <= by {
				if in.hops = append(in.hops, hop); hop.done {
					last = hop
				}
			}
		}
		if last == nil || slices.Contains(in.From, last.from) {
			break
		} else if in.Arrived == nil {
			in.Arrived, in.Bytes = new(last.finish), last.bytes
		}
		if in.From, key.to, by = append(in.From, last.from), last.from, last.start; key.to == reader {
			break // it went to a store, and came back
		}
	}
	slices.Reverse(in.From)
}
