package keys

import (
	"math"
	"testing"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
)

// FuzzDatedSeries wants an error that blames the input, or finite samples at rising times.
func FuzzDatedSeries(f *testing.F) {
	f.Add("time,a\n2023-01-01 00:00,1\n2023-01-01 01:00,\n2023-01-01 02:00,3\n", "step", "2h")
	f.Add("Datetime (UTC),Zone,Carbon intensity (LCA)\n2023-01-02T00:00:00Z,DE,4\n2023-01-01T00:00:00Z,DE,5\n", "start", "2023-01-01 12:00")
	f.Add("a title\ndate;x;y\n01/02/2023;1,5;2\n01/03/2023;2,5;3\n", "column", "y")
	f.Add("01/02/23,1\n01/03/23,2\n", "dates", "day-first")
	f.Fuzz(func(t *testing.T, text, key, value string) {
		n := (&config.Node{Kind: config.Map}).With(key, config.NewScalar(value, input.Position{})).With("use", config.NewScalar("c.csv", input.Position{}))
		s, err := readSamples(carbonKey, n, datedFiles(&text, new([]string)))
		if err != nil {
			if !input.IsError(err) {
				t.Fatalf("the error does not blame the input: %v", err)
			}
			return
		} else if len(s.times) == 0 && s.end > 0 || len(s.times) != len(s.values) { // callers refuse an empty series without dates
			t.Fatalf("the times are %v, and the values %v", s.times, s.values)
		}
		for i, time := range s.times {
			if isDated := s.end > 0; isDated && (math.IsNaN(s.values[i]) || math.IsInf(time, 0) || i == 0 && time != 0 || i > 0 && time <= s.times[i-1]) {
				t.Fatalf("the times are %v, until %v, and the values %v", s.times, s.end, s.values)
			}
		}
	})
}
