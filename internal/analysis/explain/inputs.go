package explain

import (
	"cmp"
	"slices"
	"sort"

	"github.com/gridloom/gridloom/internal/analysis/timeline"
	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/traces"
)

// An Input is a datum or a file that an attempt needed, and how it came.
type Input struct {
	Name     string   `json:"name"`
	Producer string   `json:"producer,omitempty"` // the parent that wrote it
	Bytes    float64  `json:"bytes"`              // as moved; otherwise as declared, without noise
	From     []string `json:"from"`               // the hosts and stores that it passed, the first source first; none if nothing moved
	Arrived  *float64 `json:"arrived,omitempty"`  // if it moved

	hops []Span // with those that were cancelled
}

type transfer struct {
	key           datumKey
	from          name
	done          bool
	bytes         float64 // with its other segments
	start, finish float64
}

// A datumKey says where a datum goes. That of a file that is staged in has no producer,
// and that of the memory of a task that a broker moves has only that task as its producer.
type datumKey struct{ job, producer, name, to name }

func (k datumKey) compare(other datumKey) int {
	return cmp.Or(cmp.Compare(k.job, other.job), cmp.Compare(k.producer, other.producer), cmp.Compare(k.name, other.name), cmp.Compare(k.to, other.to))
}

type fetchKey struct {
	file, to string
	finish   float64
}

func (h reader) Transfer(l *timeline.Log, row *traces.Transfer) {
	if row.File != nil {
		h.fetches[fetchKey{*row.File, row.Dst, row.Finish}] = l.Names.Of(row.Src)
		return
	}
	key := datumKey{l.Names.OfOptional(row.Job), l.Names.OfOptional(row.Producer), l.Names.Of(row.Transfer), l.Names.Of(row.Dst)}
	if row.Task != nil {
		key.producer, key.name = l.Names.Of(*row.Task), 0
	}
	if h.job(key.job) != nil {
		isDone := row.Status == nil || *row.Status == traces.TransferDone
		h.transfers = append(h.transfers, transfer{key, l.Names.Of(row.Src), isDone, row.Bytes * float64(max(1, null.OrZero(row.Segments))), row.Start, row.Finish})
	}
}

func (h *history) addReads(r *Run) error {
	for _, file := range r.setup.Workload.Files {
		h.fileBytes[file.Name] = file.Bytes
	}
	if len(h.fileBytes) == 0 {
		return nil
	}
	return timeline.Each(r.result.Reads(), r.row.RunID, func(row *traces.Read) int64 { return row.RunID }, func(row *traces.Read) {
		if t := h.named(row.Job, row.Task); t != nil {
			h.reads[t] = append(h.reads[t], *row)
		}
	})
}

// moves returns the transfers whose keys compare as equal.
func (h *history) moves(compare func(datumKey) int) []transfer {
	first := sort.Search(len(h.transfers), func(i int) bool { return compare(h.transfers[i].key) >= 0 })
	end := first
	for end < len(h.transfers) && compare(h.transfers[end].key) == 0 {
		end++
	}
	return h.transfers[first:end]
}

// inputs returns those of an attempt, as they came to its lead.
func (h *history) inputs(a *attempt) (inputs []Input) {
	t, lead := a.task, timeline.HostName(a.Lead())
	for _, n := range h.needs(t) {
		if n.datum == "" {
			continue
		}
		in, key := Input{Name: n.datum, Bytes: n.bytes}, datumKey{job: t.job.name, name: h.Names.Find(n.datum, 0), to: lead}
		if n.parent != nil {
			in.Producer, key.producer = h.text(n.parent.name), n.parent.name
		}
		h.trace(&in, key, a.Start)
		inputs = append(inputs, in)
	}
	memory := Input{Name: "its memory"}
	if h.trace(&memory, datumKey{job: t.job.name, producer: t.name, to: lead}, a.Start); memory.Arrived != nil {
		inputs = append(inputs, memory)
	}
	for _, read := range h.reads[t] {
		if read.Arrived == nil || *read.Arrived > a.Start || read.Released != a.Finish {
			continue
		}
		in := Input{Name: read.File, Bytes: h.fileBytes[read.File], From: []string{}}
		if arrived := null.OrZero(read.Arrived); arrived > read.Asked || !read.Hit {
			in.Arrived, in.hops = &arrived, []Span{{Transfers, read.Asked, arrived}}
			if from, has := h.fetches[fetchKey{read.File, read.Host, arrived}]; has {
				in.From = []string{h.text(from)}
			}
		}
		inputs = append(inputs, in)
	}
	return inputs
}

// trace follows a datum back from where it was needed by some time, through stores and relays.
func (h *history) trace(in *Input, key datumKey, by float64) {
	in.From = []string{}
	for reader := key.to; ; {
		var last *transfer
		hops := h.moves(func(other datumKey) int { return other.compare(key) })
		for i, hop := range hops {
			if hop.finish <= by {
				if in.hops = append(in.hops, Span{Transfers, hop.start, hop.finish}); hop.done {
					last = &hops[i]
				}
			}
		}
		if last == nil || slices.Contains(in.From, h.text(last.from)) {
			break
		} else if in.Arrived == nil {
			in.Arrived, in.Bytes = new(last.finish), last.bytes
		}
		if in.From, key.to, by = append(in.From, h.text(last.from)), last.from, last.start; key.to == reader {
			break // it went to a store, and came back
		}
	}
	slices.Reverse(in.From)
}
