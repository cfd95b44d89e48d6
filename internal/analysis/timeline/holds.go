package timeline

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/traces"
)

// A hold is some cores of a host. It has a first only if the host is space-shared.
type hold struct{ host, first, cores int32 }

const shared = -1

// A block is the same hold on each of some adjacent hosts. A parallel job has many hosts and few blocks.
type block struct {
	hold
	hosts int32
}

// holds yields those of the lead host first.
func (a *Activity) holds() iter.Seq[hold] {
	return func(yield func(hold) bool) {
		for _, b := range a.blocks {
			for i := range b.hosts {
				if !yield(hold{b.host + i, b.first, b.cores}) {
					return
				}
			}
		}
	}
}

// A Share is all the cores that an attempt has on one host.
type Share struct {
	Host, Cores int32 // the host by its place in [Log.Hosts]
}

// AppendShares appends those of an attempt, the lead's first.
func (a *Activity) AppendShares(shares []Share) []Share {
	before := len(shares)
	for _, b := range a.blocks {
		host := b.host
		if last := len(shares) - 1; last >= before && shares[last].Host == host {
			shares[last].Cores += b.cores
			host++
		}
		for ; host < b.host+b.hosts; host++ {
			shares = append(shares, Share{host, b.cores})
		}
	}
	return shares
}

// Lead returns the place in [Log.Hosts] of the host that receives an attempt's inputs, or -1 if its row is damaged.
func (a *Activity) Lead() int32 {
	if len(a.blocks) == 0 {
		return -1
	}
	return a.blocks[0].host
}

// lead returns the name of that host.
func (l *Log) lead(a *Activity) Name { return HostName(a.Lead()) }

// HostName returns the name of the host at a place in [Log.Hosts]. The hosts have the first names, in order.
func HostName(place int32) Name { return Name(place + 1) }

// FindHost returns the place of a host in Hosts, or -1. It tries a guess first.
func (l *Log) FindHost(text string, guess int32) int32 {
	if place := int32(l.Names.Find(text, HostName(guess))) - 1; place >= 0 && int(place) < len(l.Hosts) {
		return place
	}
	return -1
}

// blocksOf cuts a row's ranges of cores at the ends of its hosts. A host that has none of them is time-shared.
func (l *Log) blocksOf(row *traces.Task) []block {
	var few [16][2]int
	ranges := few[:0]
	for field := range strings.FieldsSeq(null.OrZero(row.CoreIDs)) {
		from, to, _ := strings.Cut(field, "-")
		first, _ := strconv.Atoi(from) // a damaged range is drawn wrong, and `verify` reports it
		last, _ := strconv.Atoi(cmp.Or(to, from))
		ranges = append(ranges, [2]int{first, last + 1})
	}
	var some [16]block
	blocks, index, at := some[:0], int32(-1), 0
	add := func(h hold) {
		if last := len(blocks) - 1; last >= 0 && h == (hold{blocks[last].host + blocks[last].hosts, blocks[last].first, blocks[last].cores}) {
			blocks[last].hosts++
		} else {
			blocks = append(blocks, block{h, 1})
		}
	}
	for i, name := range row.Hosts[:min(len(row.Hosts), len(row.HostCores))] {
		if index = l.FindHost(name, index+1); index < 0 {
			continue
		}
		h := &l.Hosts[index]
		if at == len(ranges) || ranges[at][0] > h.first || ranges[at][1] <= h.first { // or it lies in the range of the host before
			at, _ = slices.BinarySearchFunc(ranges, h.first+1, func(r [2]int, end int) int { return cmp.Compare(r[1], end) })
		}
		next := at
		for ; next < len(ranges) && ranges[next][0] < h.first+h.Cores; next++ {
			first, end := max(ranges[next][0], h.first), min(ranges[next][1], h.first+h.Cores)
			add(hold{index, int32(first - h.first), int32(end - first)})
		}
		if next == at {
			add(hold{index, shared, row.HostCores[i]})
			h.TimeShared = h.TimeShared || *row.Start < *row.Finish
		}
	}
	return slices.Clone(blocks)
}
