package record

import (
	"math"
	"slices"
)

// percentiles gives those of a stream of numbers that are not negative, in bounded memory and constant time for each.
//
// A number's bucket is the leading bits of its float64, so the middle of the bucket is within 2^-(fineBits+1) of it,
// which is under 0.1%. No logarithm is taken, so every processor gives the same result. A short stream is also kept whole.
type percentiles struct {
	octaves     [1 << 11]*[1 << fineBits]int64 // by exponent, and the first bits after it
	count       int64
	least, most float64
	all         []float64 // while there are at most mostExact
}

const (
	fineBits    = 9
	droppedBits = 52 - fineBits
	mostExact   = 100_000
)

func bucketOf(x float64) uint64 { return math.Float64bits(math.Abs(x)) >> droppedBits }

func (p *percentiles) add(x float64) {
	bucket := bucketOf(x)
	octave := &p.octaves[bucket>>fineBits]
	if *octave == nil {
		*octave = new([1 << fineBits]int64)
	}
	(*octave)[bucket%(1<<fineBits)]++
	if p.count == 0 || x < p.least {
		p.least = x
	}
	if p.count, p.most = p.count+1, max(p.most, x); p.count <= mostExact {
		p.all = append(p.all, x)
	} else {
		p.all = nil
	}
}

// at returns the least number that so many in a hundred do not exceed. There must be one.
func (p *percentiles) at(percent int64) float64 {
	bucket, rank := p.find((p.count*percent + 99) / 100)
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
func (p *percentiles) find(rank int64) (bucket uint64, rankThere int64) {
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
