package traces

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/base/null"
)

// ExportPerfetto writes one run in the Trace Event Format, the JSON that Perfetto opens.
// A host is a process, with a thread for each core and a counter of its power; the
// links are threads of one more. It streams, and keeps only the tracks in memory.
func (r *Result) ExportPerfetto(w io.Writer, runID int64) error {
	var hosts []Host
	err := ofRun(r.Hosts(), runID, func(h *Host) int64 { return h.RunID }, func(h *Host) { hosts = append(hosts, *h) })
	if err != nil {
		return err
	}
	p := perfetto{eventWriter: newEventWriter(bufio.NewWriterSize(w, 1<<16)), hosts: map[string]*Host{}}
	for i := range hosts {
		p.hosts[hosts[i].Host] = &hosts[i]
		p.process(hosts[i].Host)
	}
	err = errors.Join(
		ofRun(r.Tasks(), runID, func(t *Task) int64 { return t.RunID }, p.task),
		ofRun(r.Transfers(), runID, func(t *Transfer) int64 { return t.RunID }, p.transfer),
		ofRun(r.Outages(), runID, func(o *Outage) int64 { return o.RunID }, p.outage),
		ofRun(r.VMs(), runID, func(v *VM) int64 { return v.RunID }, p.stay),
		p.counters(r.Power(), runID),
	)
	if err != nil {
		return err
	}
	return p.close()
}

// ofRun visits the rows of one run, and reads no further.
func ofRun[Row any](rows iter.Seq2[Row, error], runID int64, runOf func(*Row) int64, visit func(*Row)) (err error) {
	var row Row
	for row, err = range rows {
		if err != nil || runOf(&row) > runID {
			break
		} else if runOf(&row) == runID {
			visit(&row)
		}
	}
	return err
}

type perfetto struct {
	*eventWriter
	hosts map[string]*Host
}

// task puts an attempt on each core that it held, and on a track of their own on
// hosts where it held none.
func (p perfetto) task(t *Task) {
	if t.Start == nil || t.Finish == nil {
		return
	}
	name := t.Task
	if t.Status != "done" {
		name += " (" + t.Status + ")"
	}
	args := []arg{textArg("job", t.Job), textArg("status", t.Status), numberArg("attempt", float64(t.Attempt)), numberArg("cores", float64(t.Cores))}
	if t.Cause != nil {
		args = append(args, textArg("cause", *t.Cause))
	}
	if t.Ready != nil {
		args = append(args, numberArg("wait", between(*t.Ready, *t.Start)))
	}
	cores := coreNumbers(null.OrZero(t.CoreIDs))
	for _, on := range t.Hosts {
		var own []int
		if host := p.hosts[on]; host != nil {
			first, _ := slices.BinarySearch(cores, int(host.FirstCore))
			end, _ := slices.BinarySearch(cores, int(host.FirstCore+host.Cores))
			own = cores[first:end]
			for _, core := range own {
				digits := len(strconv.Itoa(int(host.Cores - 1))) // so that the names sort
				p.slice(track{on, fmt.Sprintf("core %0*d", digits, core-int(host.FirstCore))}, name, "task", *t.Start, *t.Finish, args...)
			}
		}
		if len(own) == 0 {
			p.slice(track{on, "tasks"}, name, "task", *t.Start, *t.Finish, args...)
		}
	}
}

// coreNumbers reads "0-3 8".
func coreNumbers(ranges string) (cores []int) {
	for span := range strings.FieldsSeq(ranges) {
		from, to, _ := strings.Cut(span, "-")
		first, _ := strconv.Atoi(from)
		last, _ := strconv.Atoi(cmp.Or(to, from))
		for core := first; core <= last; core++ {
			cores = append(cores, core)
		}
	}
	slices.Sort(cores)
	return cores
}

func (p perfetto) transfer(t *Transfer) {
	args := []arg{textArg("src", t.Src), textArg("dst", t.Dst), numberArg("bytes", t.Bytes)}
	for _, link := range t.Links {
		p.slice(track{network, link}, t.Transfer, "transfer", t.Start, t.Finish, args...)
	}
	if len(t.Links) == 0 {
		p.slice(track{t.Dst, "transfers in"}, t.Transfer, "transfer", t.Start, t.Finish, args...)
	}
}

func (p perfetto) outage(o *Outage) {
	on := track{o.Host, "outages"}
	if o.Link != nil {
		on = track{network, *o.Link + " outages"}
	}
	p.slice(on, "down", "outage", o.Start, o.Finish)
}

func (p perfetto) stay(v *VM) {
	if v.Start != nil && v.Finish != nil {
		p.slice(track{cmp.Or(null.OrZero(v.Host), v.VM), "VMs"}, v.VM, "vm", *v.Start, *v.Finish, textArg("status", v.Status))
	}
}

// counters ends each with a 0, as a counter keeps its value until the next.
func (p perfetto) counters(spans iter.Seq2[Power, error], runID int64) error {
	ends := map[string]float64{}
	err := ofRun(spans, runID, func(span *Power) int64 { return span.RunID }, func(span *Power) {
		ends[span.Device] = max(ends[span.Device], span.Finish)
		p.power(span.Device, span.Start, span.Watts)
	})
	for _, device := range slices.Sorted(maps.Keys(ends)) {
		p.power(device, ends[device], 0)
	}
	return err
}
