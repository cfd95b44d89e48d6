package sim

import "math/rand/v2"

// A Key names a stream of random numbers. Keys are derived from a seed along a
// path such as (repeat, "noise", task), so what one part of a model draws never
// shifts what another sees.
type Key struct{ hi, lo uint64 }

// NewKey returns the root key of a seed.
func NewKey(seed int64) Key { return Key{}.absorb(uint64(seed)) }

// Named derives the key for a purpose or a named thing.
func (k Key) Named(name string) Key {
	k = k.absorb(uint64(len(name))<<1 | 1) // odd, so that no name is an index
	for len(name) > 0 {
		var word uint64
		n := min(8, len(name))
		for i := range n {
			word = word<<8 | uint64(name[i])
		}
		k, name = k.absorb(word), name[n:]
	}
	return k
}

// Indexed derives the key for the i-th of something.
func (k Key) Indexed(i int) Key { return k.absorb(uint64(i) << 1) }

// Rand returns the key's stream from its beginning. It also serves as the
// source of a gonum distribution.
func (k Key) Rand() *rand.Rand {
	both := new(struct { // one allocation in place of two
		source rand.PCG
		stream rand.Rand
	})
	k.Restart(&both.source)
	both.stream = *rand.New(&both.source)
	return &both.stream
}

// Restart sets a source at the beginning of the key's stream. A loop over many keys
// allocates less with that than with [Key.Rand].
func (k Key) Restart(source *rand.PCG) { source.Seed(k.hi, k.lo) }

// absorb is two Feistel rounds, so under one key different words always give
// different keys. Changing it would change every seeded result.
func (k Key) absorb(word uint64) Key {
	hi := k.hi ^ mix(k.lo^word)
	return Key{hi: hi, lo: k.lo ^ mix(hi)}
}

// mix is one step of SplitMix64 (Steele, Lea and Flood, 2014), a bijection.
func mix(z uint64) uint64 {
	z += 0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}
