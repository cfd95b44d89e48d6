package planetlab

import (
	"archive/tar"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
)

// Read returns the traces of an archive in name order, and notes on them. The paths in it
// are only names: nothing is opened or written by them.
func Read(file *input.File) (traces []Trace, notes []string, err error) {
	archive, folder, links := tar.NewReader(bytes.NewReader(file.Text)), "", 0
	const mostRatio = 20 // for files that are each gzipped
	room, titles, withMemory := mostRatio*len(file.Text), 0, 0
	for {
		header, data, err := next(archive, len(file.Text))
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, nil, fmt.Errorf("the archive is truncated or damaged: %w", err)
		}
		dir, name := path.Split(path.Clean(header.Name))
		switch {
		case header.Typeflag == tar.TypeDir || header.Typeflag == tar.TypeXGlobalHeader || strings.HasPrefix(name, "."):
			continue
		case header.Typeflag != tar.TypeReg:
			links++
			continue
		case traces != nil && dir != folder:
			return nil, nil, fmt.Errorf("it has files in both %q and %q; give the traces of one day, in one folder", path.Clean(folder), path.Clean(dir))
		}
		var read samples
		trace, err := input.NewFile(name, data)
		if err == nil {
			if room -= len(trace.Text); room < 0 {
				return nil, nil, fmt.Errorf("its files unzip to more than %d times its size, which is the limit", mostRatio)
			}
			read, err = readSamples(trace)
		}
		if err != nil {
			return nil, nil, file.At(0).Errorf("as PlanetLab traces: %w", err)
		}
		if read.title != nil {
			titles++
		}
		if read.withMemory {
			withMemory++
		}
		folder, traces = dir, append(traces, Trace{name, read.shares})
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

func next(archive *tar.Reader, most int) (*tar.Header, []byte, error) {
	header, err := archive.Next()
	if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
		return nil, nil, err
	} else if header.Size > int64(most) { // a sparse file could unfold without limit
		return nil, nil, io.ErrUnexpectedEOF
	}
	data, err := io.ReadAll(archive)
	return header, data, err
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
