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
// table is a fraction of the size of a map, so that more of it stays in the cache.
type names struct {
	text   strings.Builder // all of them, end to end
	bounds []int           // in text: name i is from bounds[i] to bounds[i+1]
	seed   maphash.Seed    // it decides the slots, never the numbers
	slots  []uint32        // a power of two, at most three quarters of them taken
	next   int32           // the number after the one last asked for
}

func newNames(expected int) *names {
	const usualLength = 10
	n := &names{bounds: make([]int, 1, expected+1), seed: maphash.MakeSeed(), slots: make([]uint32, 1<<bits.Len(uint(expected)))}
	n.text.Grow(usualLength * expected)
	return n
}

func (n *names) count() int32 { return int32(len(n.bounds) - 1) }

func (n *names) name(number int32) string {
	return n.text.String()[n.bounds[number]:n.bounds[number+1]]
}

func (n *names) number(name []byte) int32 {
	// A file's later lists mostly have the order of its first.
	number := n.next
	if number == n.count() || n.name(number) != string(name) {
		number = n.lookUp(name)
	}
	n.next = number + 1
	return number
}

// lookUp adds a name that is new. A free slot is 0. A taken one has a number + 1 in the
// bits that index the slots, and that name's hash in the bits above.
func (n *names) lookUp(name []byte) int32 {
	if 4*len(n.bounds) > 3*len(n.slots) {
		n.grow()
	}
	hash, mask := uint32(maphash.Bytes(n.seed, name)), uint32(len(n.slots)-1)
	for i := hash; ; i++ {
		slot := &n.slots[i&mask]
		if *slot == 0 {
			n.text.Grow(len(name)) // which doubles, unlike Write
			n.text.Write(name)
			n.bounds = pool.Append(n.bounds, n.text.Len())
			*slot = hash&^mask | uint32(n.count())
			return n.count() - 1
		}
		if number := int32(*slot&mask) - 1; *slot&^mask == hash&^mask && n.name(number) == string(name) {
			return number
		}
	}
}

func (n *names) grow() {
	n.slots = make([]uint32, 2*len(n.slots))
	mask := uint32(len(n.slots) - 1)
	for number := range n.count() {
		hash := uint32(maphash.String(n.seed, n.name(number)))
		i := hash
		for n.slots[i&mask] != 0 {
			i++
		}
		n.slots[i&mask] = hash&^mask | uint32(number+1)
	}
}
