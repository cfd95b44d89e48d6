package planetlab

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/workloads/internal/archive"
)

// Read returns the traces of an archive in name order, and notes on them.
func Read(file *input.File) (traces []Trace, notes []string, err error) {
	links, titles, withMemory := 0, 0, 0
	for trace, err := range archive.Files(file.Text, &links) {
		var read samples
		if err == nil {
			read, err = readSamples(trace)
		}
		if input.IsError(err) {
			return nil, nil, file.At(0).Errorf("as PlanetLab traces: %w", err)
		} else if err != nil {
			return nil, nil, err
		}
		if read.title != nil {
			titles++
		}
		if read.withMemory {
			withMemory++
		}
		traces = append(traces, Trace{trace.Path, read.shares})
	}
	if links > 0 {
		notes = append(notes, fmt.Sprintf("links and special files left out (%d)", links))
	}
	if titles > 0 {
		notes = append(notes, fmt.Sprintf("titles above the samples left out (%d)", titles))
	}
	if withMemory > 0 {
		notes = append(notes, fmt.Sprintf("second columns taken as the use of memory, and left out (%d)", withMemory))
	}
	if lookLikeShares(traces) {
		notes = append(notes, "no sample is above 1, yet each is taken as a percentage, not as a share")
	}
	slices.SortFunc(traces, func(a, b Trace) int { return cmp.Compare(a.Name, b.Name) })
	uneven, err := compare(traces)
	return traces, append(notes, uneven...), err
}

// lookLikeShares reports whether all samples are from 0 to 1, and not all whole.
func lookLikeShares(traces []Trace) (fractions bool) {
	const onePercent = 0.01
	for _, trace := range traces {
		for _, share := range trace.Shares {
			if share > onePercent {
				return false
			}
			fractions = fractions || share > 0 && share < onePercent
		}
	}
	return fractions
}

// compare checks sorted traces against each other.
func compare(traces []Trace) (notes []string, err error) {
	if traces == nil {
		return nil, errors.New("the archive holds no traces")
	}
	for i, trace := range traces[1:] {
		if trace.Name == traces[i].Name {
			return nil, fmt.Errorf("the archive has %q twice", trace.Name)
		} else if first := traces[0]; len(trace.Shares) != len(first.Shares) && notes == nil {
			notes = []string{fmt.Sprintf("the traces differ in length, and so their VMs in lifetime (%q has %d samples, %q has %d)",
				first.Name, len(first.Shares), trace.Name, len(trace.Shares))}
		}
	}
	return notes, nil
}
