package brokertest

import "strconv"

// window gives some samples that are otherwise complete a warm-up, or a time at which they are stopped.
func (d drawer) window(s *sample) {
	times := []float64{0.5, 1, 2, 2, 3, 4, 5, 6, 7.5, 9, 12, 20, 31}
	until := times[d.IntN(len(times))]
	if s.workloadUse.name != "" { // generators take their time
		until *= []float64{1, 30, 1000}[d.IntN(3)]
	}
	if d.IntN(6) == 0 {
		s.top = append(s.top, setting{"until", strconv.FormatFloat(until, 'f', -1, 64)})
	}
	if d.IntN(6) == 0 {
		s.top = append(s.top, setting{"warmup", strconv.FormatFloat(min(until/2, 2), 'f', -1, 64)})
	}
}
