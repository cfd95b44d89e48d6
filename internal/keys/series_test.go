package keys

import (
	"slices"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
)

func TestAFirstRowIsNotTakenForATitle(t *testing.T) {
	read := func(text string) (*samples, error) {
		return readSamples("price", config.NewScalar("p.csv", input.Position{}), &Files{
			Open: func(*config.Node) (*input.File, error) { return input.NewFile("p.csv", []byte(text)) },
			Warn: func(string, []string) {},
		})
	}
	for _, text := range []string{"every,2h\n0,1\n1h,3", "Every hour\n---\ntime;price\nEvery;2h\n0;1\n1h;3", ".0,1\n1h,3\nevery,2h",
		"time,price,remarks\n0,1,\n1h,3,dear\nevery,2h"} {
		if s, err := read(text); err != nil || s.period != 7200 || !slices.Equal(s.times, []float64{0, 3600}) || !slices.Equal(s.values, []float64{1, 3}) {
			t.Errorf("%q gives %v, %v", text, s, err)
		}
	}
	for text, want := range map[string]string{"-1h,7\n0,1": "p.csv:1:", "0,1\n1,NaN": "p.csv:2:", "every,2h\ntime,price\n0,1": "p.csv:2:"} {
		if _, err := read(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %v", text, err)
		}
	}
}
