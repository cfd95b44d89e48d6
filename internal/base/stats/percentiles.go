package stats

import (
	"math"
	"slices"
)

// Percentiles gives those of a stream of numbers that are not negative, in bounded memory and constant time for each.
// The zero value is empty.
//
// A number's bucket is the leading bits of its float64, so the middle of the bucket is within 2^-(fineBits+1) of it,
// which is under 0.1%. No logarithm is taken, so every processor gives the same result. A short stream is also kept whole,
// and a very short one has no buckets.
type Percentiles struct {
	octaves     []*[1 << fineBits]int64 // by exponent, and the first bits after it
	count       int64
	least, most float64
	all         []float64 // while there are at most mostKept
}

const (
	fineBits       = 9
	droppedBits    = 52 - fineBits
	mostUnbucketed = 2048
	mostKept       = 100_000
)

func bucketOf(x float64) uint64 { return math.Float64bits(math.Abs(x)) >> droppedBits }

// Count returns how many numbers have been added.
func (p *Percentiles) Count() int64 { return p.count }

// Add adds a number.
func (p *Percentiles) Add(x float64) {
	p.grow(1, x, x)
	if p.octaves != nil {
		p.fill(bucketOf(x), 1)
	}
	if p.count <= mostKept {
		if len(p.all) == cap(p.all) { // append would grow it by less, and leave five times its size behind
			p.all = slices.Grow(p.all, len(p.all))
		}
		p.all = append(p.all, x)
	}
}

// Merge adds the numbers of another.
func (p *Percentiles) Merge(other *Percentiles) {
	if other.count <= mostKept {
		for _, x := range other.all {
			p.Add(x)
		}
		return
	}
	p.grow(other.count, other.least, other.most)
	for exponent, octave := range other.octaves {
		for i := 0; octave != nil && i < len(octave); i++ {
			p.fill(uint64(exponent<<fineBits|i), octave[i])
		}
	}
}

// grow makes ready for so many more numbers, in a range.
func (p *Percentiles) grow(count int64, least, most float64) {
	if p.count == 0 || least < p.least {
		p.least = least
	}
	p.count, p.most = p.count+count, max(p.most, most)
	if p.count > mostUnbucketed && p.octaves == nil {
		p.octaves = make([]*[1 << fineBits]int64, 1<<11)
		for _, x := range p.all {
			p.fill(bucketOf(x), 1)
		}
	}
	if p.count > mostKept {
		p.all = nil
	}
}

func (p *Percentiles) fill(bucket uint64, count int64) {
	octave := &p.octaves[bucket>>fineBits]
	if *octave == nil {
		*octave = new([1 << fineBits]int64)
	}
	(*octave)[bucket%(1<<fineBits)] += count
}

// At returns the least number that so many in a hundred do not exceed. There must be one.
func (p *Percentiles) At(percent int64) float64 { return p.Nth((p.count*percent + 99) / 100) }

// Nth returns the number that has a rank, from 1 for the least.
func (p *Percentiles) Nth(rank int64) float64 {
	if p.octaves == nil {
		slices.Sort(p.all)
		return p.all[rank-1]
	}
	bucket, rank := p.find(rank)
	if p.all == nil {
		return max(p.least, min(p.most, middleOf(bucket)))
	}
	var near []float64
	for _, x := range p.all {
		if bucketOf(x) == bucket {
			near = append(near, x)
		}
	}
	slices.Sort(near)
	return near[rank-1]
}

// find returns the bucket of the number that has a rank, from 1, and its rank there.
func (p *Percentiles) find(rank int64) (bucket uint64, rankThere int64) {
	for bucket = bucketOf(p.least); ; bucket++ {
		if octave := p.octaves[bucket>>fineBits]; octave == nil {
			bucket |= 1<<fineBits - 1
		} else if count := octave[bucket%(1<<fineBits)]; rank > count {
			rank -= count
		} else {
			return bucket, rank
		}
	}
}

func middleOf(bucket uint64) float64 {
	if bucket == 0 {
		return 0
	}
	return math.Float64frombits(bucket<<droppedBits | 1<<(droppedBits-1))
}
