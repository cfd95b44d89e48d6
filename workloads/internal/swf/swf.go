package swf

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/tabular"
	"github.com/gridloom/gridloom/workloads/internal/excerpt"
)

// Options say which jobs to take, and how.
type Options struct {
	ReferenceSpeed                                   float64
	Slice                                            excerpt.Slice
	IDs, Users, Queues, Partitions, Statuses, Widths excerpt.Set
	Walltime                                         string // "exact", "none", or else as logged
	Memory                                           string // "requested", "used", or else none
}

// Statuses reads the items of that filter, which may be names.
func Statuses(items []string) (excerpt.Set, error) {
	numbers := map[string]string{"done": "1", "failed": "0", "cancelled": "5", "unknown": "-1"}
	items = slices.Clone(items)
	for i, item := range items {
		if items[i] = cmp.Or(numbers[item], item); strings.IndexAny(items[i], "-0123456789") != 0 {
			return excerpt.Set{}, input.Unknown("status", item, slices.Sorted(maps.Keys(numbers)))
		}
	}
	return excerpt.Numbers("status", items)
}

func (o *Options) keeps(r *record) bool {
	return o.IDs.HasNumber(r.number) && o.Widths.HasNumber(int64(r.cores)) && o.Statuses.Has(r.fields[statusField]) &&
		o.Users.Has(r.fields[userField]) && o.Queues.Has(r.fields[queueField]) && o.Partitions.Has(r.fields[partitionField])
}

func (o *Options) memoryField() int {
	switch o.Memory {
	case "requested":
		return requestedMemoryField
	case "used":
		return usedMemoryField
	default:
		return 0
	}
}

// Recognize reports whether a job is among the first lines of text that are no comments, or
// there is only a header.
func Recognize(text []byte) bool {
	if _, found := findSeparator(text); found {
		return true
	}
	var h header
	for line := range bytes.Lines(text) {
		if trimmed, isComment := content(line); isComment && trimmed[0] == ';' {
			h.read(trimmed, 1, new(input.Notes))
		} else if !isComment && len(trimmed) > 0 {
			break
		}
	}
	return h != (header{}) && bytes.HasPrefix(bytes.TrimSpace(text), []byte(";"))
}

// findSeparator looks for a job. It must have a -1, as no list or matrix does, unless only
// comments are above it. It returns 0 for white space.
func findSeparator(text []byte) (separator byte, found bool) {
	isHeaded, firstLine := bytes.HasPrefix(bytes.TrimLeft(text, " \t\n\""), []byte(";")), 0
	t, err := tabular.FindRow(text, tabular.Dialect{Separators: ";, ", Comments: ";#"}, func(row *tabular.Row) bool {
		firstLine = cmp.Or(firstLine, row.Line)
		if row.Separator == 0 || len(row.Cells) < fields || slices.Contains(row.Cells[:fields], "") {
			return false
		}
		figure := func(field int) float64 { return new(input.Figures).Read([]byte(row.Cells[field]), row.Line) }
		return !math.IsNaN(figure(numberField)+figure(submitField)+figure(runTimeField)) &&
			(isHeaded && row.Line == firstLine || slices.ContainsFunc(row.Cells[:fields], func(cell string) bool { return strings.HasPrefix(cell, "-1") }))
	})
	if err != nil || t.First.Separator == tabular.Spaces {
		return 0, err == nil
	}
	return t.First.Separator, true
}

// Read returns the log's jobs, and how many lines were of no use.
func Read(file *input.File, o Options, notes *input.Notes) (log *Log, skipped int, err error) {
	if err := file.CheckText(func(line []byte) bool { _, isComment := content(line); return isComment }); err != nil {
		return nil, 0, err
	}
	x := newIndex(file.Text, &o, notes)
	if err := x.record.figures.Check(); err != nil {
		return nil, 0, err
	} else if x.skipped > 0 && math.IsInf(x.origin, 1) {
		return nil, 0, fmt.Errorf("the log has no usable job: %v", notes)
	} else if math.IsInf(x.origin, 1) {
		return nil, 0, errors.New("no jobs follow the header")
	}
	entries, clock, err := excerpt.Cut(o.Slice, x.entries, x.origin, func(e entry) float64 { return e.submit })
	if err != nil {
		return nil, 0, err
	}
	return &Log{
		Hosts: x.header.hosts(o.ReferenceSpeed, notes), file: file, options: o, entries: entries, clock: clock,
		separator: x.record.separator, continuations: x.continuations, mostMemory: x.mostMemory, allowsOveruse: x.header.allowsOveruse,
		wide: slices.ContainsFunc(entries, func(e entry) bool { return e.wide }),
	}, x.skipped, nil
}
