package traces

import (
	"bufio"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/gridloom/gridloom/internal/input"
)

// network is the process of the links. No host is without a name.
const network = ""

// A track is a named row of a process. It has as many threads as it has slices at once,
// since the slices of a thread may not overlap in part.
type track struct{ process, name string }

type thread struct {
	id   int
	free int64 // from this microsecond
}

type arg struct {
	name  string
	value Cell
}

func textArg(name, value string) arg           { return arg{name, Cell{Kind: Text, Text: value}} }
func numberArg(name string, value float64) arg { return arg{name, Cell{Kind: Number, Number: value}} }

// An eventWriter writes the Trace Event Format. Errors wait for close.
type eventWriter struct {
	out       *bufio.Writer
	line      []byte
	processes map[string]int
	threads   map[track][]thread // by when they are free
	lastID    int                // of processes and threads alike, or Perfetto would take one for the other
	err       error
}

func newEventWriter(out *bufio.Writer) *eventWriter {
	return &eventWriter{out: out, line: []byte(`{"displayTimeUnit":"ms","traceEvents":[` + "\n"), processes: map[string]int{}, threads: map[track][]thread{}}
}

// microseconds are whole, so that no reader's rounding makes neighbours overlap.
func (w *eventWriter) microseconds(seconds float64) int64 {
	const latest = 9e9 // Perfetto counts nanoseconds in 63 bits
	if !(seconds <= latest) && w.err == nil {
		w.err = input.Position{}.Errorf("the run reaches %g s, and Perfetto's clock ends at about %g s", seconds, latest)
	}
	return int64(math.Round(min(seconds, latest) * 1e6))
}

// event writes an event with more members, which begin with a comma.
func (w *eventWriter) event(phase, name string, pid int, more []byte, args ...arg) {
	w.line = append(append(append(w.line, `{"ph":"`...), phase...), `","name":`...)
	w.line = Cell{Kind: Text, Text: name}.appendJSON(w.line)
	w.line = append(append(strconv.AppendInt(append(w.line, `,"pid":`...), int64(pid), 10), more...), `,"args":{`...)
	for i, a := range args {
		if i > 0 {
			w.line = append(w.line, ',')
		}
		w.line = a.value.appendJSON(append(append(append(w.line, '"'), a.name...), `":`...))
	}
	_, _ = w.out.Write(append(w.line, "}}"...)) // Flush reports it
	w.line = append(w.line[:0], ",\n"...)
}

func (w *eventWriter) process(name string) int {
	if w.processes[name] == 0 {
		w.lastID++
		w.processes[name] = w.lastID
		w.event("M", "process_name", w.lastID, nil, textArg("name", cmp.Or(name, "network")))
		w.event("M", "process_sort_index", w.lastID, nil, numberArg("sort_index", float64(w.lastID)))
	}
	return w.processes[name]
}

// slice takes the thread that became free last before the start, or a new one. That is
// the fewest threads when slices come in order of ending, as rows do, and safe in any order.
func (w *eventWriter) slice(on track, name, category string, start, finish float64, args ...arg) {
	pid, from, to, threads := w.process(on.process), w.microseconds(start), w.microseconds(finish), w.threads[on]
	freeAt := func(time int64) int {
		n, _ := slices.BinarySearchFunc(threads, time+1, func(t thread, after int64) int { return cmp.Compare(t.free, after) })
		return n
	}
	var tid int
	if n := freeAt(from); n > 0 {
		tid = threads[n-1].id
		threads = slices.Delete(threads, n-1, n)
	} else {
		w.lastID++
		label := on.name
		tid = w.lastID
		if len(threads) > 0 {
			label += fmt.Sprint(" #", len(threads)+1)
		}
		w.event("M", "thread_name", pid, fmt.Appendf(nil, `,"tid":%d`, tid), textArg("name", label))
	}
	w.threads[on] = slices.Insert(threads, freeAt(to), thread{tid, to})
	w.event("X", name, pid, fmt.Appendf(nil, `,"tid":%d,"cat":"%s","ts":%d,"dur":%d`, tid, category, from, to-from), args...)
}

func (w *eventWriter) power(device string, time, watts float64) {
	w.event("C", "power", w.process(device), fmt.Appendf(nil, `,"ts":%d`, w.microseconds(time)), numberArg("watts", watts))
}

func (w *eventWriter) close() error {
	if w.lastID == 0 {
		_, _ = w.out.Write(w.line)
	}
	_, _ = w.out.WriteString("\n]}\n")
	return cmp.Or(w.err, w.out.Flush())
}
