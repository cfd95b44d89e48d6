package workflow

import (
	"fmt"
	"hash/maphash"
	"math/bits"
	"strings"

	"github.com/gridloom/gridloom/internal/base/pool"
)

// CheckName limits the length of a task's name, which is repeated in messages and rows.
func CheckName(name string) error {
	const longest = 4096
	if len(name) > longest {
		return fmt.Errorf("a task's name has %d bytes; at most %d are supported", len(name), longest)
	}
	return nil
}

// names numbers distinct names from 0, in the order first met.
//
// Looking names up is the largest cost of reading a workflow. This open-addressed
// table is a third of the size of a map, and the collector need not scan it.
type names struct {
	list  []string
	block strings.Builder // many names share one allocation
	seed  maphash.Seed    // it decides the slots, never the numbers
	slots []slot          // a power of two, at most half of them taken
}

type slot struct {
	hash  uint32
	place int32 // the number + 1, or 0 in a free slot
}

func newNames(expected int) names {
	return names{list: make([]string, 0, expected), seed: maphash.MakeSeed(), slots: make([]slot, 2<<bits.Len(uint(expected/2)))}
}

func (n *names) number(name []byte) int32 {
	if 2*len(n.list) >= len(n.slots) {
		n.grow()
	}
	hash, mask := uint32(maphash.Bytes(n.seed, name)), uint32(len(n.slots)-1)
	for i := hash; ; i++ {
		s := &n.slots[i&mask]
		if s.place == 0 {
			n.list = pool.Append(n.list, n.keep(name))
			*s = slot{hash, int32(len(n.list))}
			return s.place - 1
		}
		if s.hash == hash && n.list[s.place-1] == string(name) {
			return s.place - 1
		}
	}
}

func (n *names) grow() {
	old := n.slots
	n.slots = make([]slot, 2*len(old))
	mask := uint32(len(n.slots) - 1)
	for _, s := range old {
		if s.place == 0 {
			continue
		}
		i := s.hash
		for n.slots[i&mask].place != 0 {
			i++
		}
		n.slots[i&mask] = s
	}
}

func (n *names) keep(name []byte) string {
	const blockSize = 16 << 10
	if n.block.Cap()-n.block.Len() < len(name) {
		n.block.Reset()
		n.block.Grow(max(blockSize, len(name)))
	}
	n.block.Write(name)
	return n.block.String()[n.block.Len()-len(name):]
}
