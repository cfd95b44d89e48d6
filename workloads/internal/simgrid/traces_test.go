package simgrid

import (
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/power"
)

// readProfiled reads a host h of 100 flop/s and a link l of 1000 bytes/s, with further attributes and elements. The only file is f.txt.
func readProfiled(ofHost, ofLink, elements, file string) (*entities.Platform, error) {
	text := `<platform version="4.1"><zone id="z" routing="Full">
<host id="h" speed="100f" ` + ofHost + `/>
<link id="l" bandwidth="1000Bps" sharing_policy="SPLITDUPLEX" ` + ofLink + `/>
` + elements + `</zone></platform>`
	return Read(&input.File{Path: "p.xml", Text: []byte(text)}, func(name string, _ int) (string, []byte, error) {
		if name != "f.txt" {
			return "", nil, os.ErrNotExist
		}
		return name, []byte(file), nil
	}, new(input.Notes))
}

func eachSecond(seconds int, at func(time float64) float64) (values []float64) {
	for time := range seconds {
		values = append(values, at(float64(time)))
	}
	return values
}

// The figures are those that SimGrid 3.32 shows for profiles of these shapes.
func TestSpeedProfiles(t *testing.T) {
	const inline = `<trace_connect kind="SPEED" trace="t" element="h"/><trace id="t" periodicity="5">1 0.5` + "\n3 0.25</trace>"
	for _, c := range []struct {
		attribute, elements, file string
		want                      []float64
	}{
		{`speed_file="f.txt"`, "", "1 0.5\n3 0.25\n", []float64{100, 50, 50, 25, 25, 25, 25, 25, 25}},
		{`speed_file="f.txt"`, "", "1 0.5\r\n3 0.25\r\nLOOPAFTER 4", []float64{100, 50, 50, 25, 25, 25, 25, 25, 50, 50, 25}},
		{`availability_file="f.txt"`, "", "PERIODICITY 3\n1 0.5\n3 0.25\n", []float64{100, 50, 50, 25, 50, 50, 25, 50}},
		{`speed_file="f.txt"`, "", "# a\n% b\n0 2\n3 1\n3 0.5\n5 1\n", []float64{200, 200, 200, 50, 50, 100}},
		{"", inline, "", []float64{100, 50, 50, 25, 25, 25, 50, 50, 25}},
	} {
		platform, err := readProfiled(c.attribute, "", c.elements, c.file)
		if err != nil {
			t.Fatal(err)
		}
		h, area := &platform.Hosts()[0], 0.0
		if got := eachSecond(len(c.want), func(time float64) float64 { return h.Speed / h.Slowdown(time) }); !slices.Equal(got, c.want) {
			t.Errorf("%q: the speeds are %v, want %v", c.file, got, c.want)
		}
		for _, speed := range c.want {
			area += 1 - speed/h.Speed
		}
		if got := h.BackgroundLoad.Integral(0, float64(len(c.want))); got != area {
			t.Errorf("%q: the load adds up to %v, want %v", c.file, got, area)
		}
	}
}

func TestBandwidthAndStateProfiles(t *testing.T) {
	platform, err := readProfiled("", `bandwidth_file="f.txt"`, `<trace id="t" periodicity="4">1 0`+"\n"+`2 1</trace>
<trace_connect trace="t" element="h"/><trace_connect kind="LINK_AVAIL" trace="t" element="l"/>`, "2 500\n4 20\nLOOPAFTER 3\n")
	if err != nil {
		t.Fatal(err)
	}
	id, _ := platform.Topology().FindLink("l")
	if got := eachSecond(12, platform.Topology().Link(id).BandwidthAt); !slices.Equal(got, []float64{1000, 1000, 500, 500, 20, 20, 20, 20, 20, 500, 500, 20}) {
		t.Errorf("the bandwidths are %v", got)
	}
	failures := platform.Failures()
	if len(failures) != 2 || !slices.Equal(failures[0].Hosts, []int{0}) || !slices.Equal(failures[1].Links, []int{id}) {
		t.Fatalf("the failures are %v", failures)
	}
	for _, state := range []*power.Series{failures[0].State, failures[1].State} {
		if got := eachSecond(7, state.At); !slices.Equal(got, []float64{1, 0, 1, 1, 1, 0, 1}) {
			t.Errorf("the states are %v", got)
		}
	}
}

func TestRefusesProfiles(t *testing.T) {
	const speed, trace = `speed_file="f.txt"`, `<trace id="t">0 1</trace>`
	for _, c := range []struct{ ofHost, ofLink, elements, file, want string }{
		{speed, "", "", "0 1\n\n5 0\n", "f.txt:3: a factor on the speed must be above 0"},
		{speed, "", "", "5 1\n4 1\n", "f.txt:2: the times must not fall"},
		{speed, "", "", "0 1 2\n", "f.txt:1: expected a time and a value"},
		{speed, "", "", "# nothing\n", "f.txt:1: the profile has no line"},
		{speed, "", "", "0 1\n9 1\nPERIODICITY 2\n", "f.txt:3: the periodicity, 2, is before the last time, 9"},
		{speed, "", "", "PERIODICITY 9\nLOOPAFTER 2\n0 1\n", "f.txt:2: the profile already says when"},
		{speed, "", "", "STOCHASTIC LOOP\n", "f.txt:1: stochastic"},
		{`state_file="g.txt"`, "", "", "", "p.xml:2: file does not exist"},
		{"", `bandwidth_file="f.txt"`, "", "0 5MBps\n", `f.txt:1: "5MBps" is not a finite number`},
		{"", `bandwidth_file="f.txt"`, "", "0 0\n", "f.txt:1: the bandwidth is 0 at all times"},
		{"", `latency_file="f.txt"`, "", "", "p.xml:3: latency_file of <link>: latencies that change are not supported"},
		{"", "", "<trace id=\"t\">\n0 1\nx 1</trace>", "", `p.xml:6: "x" is not`},
		{"", "", trace + `<trace_connect trace="u" element="h"/>`, "", `p.xml:4: unknown trace "u"`},
		{"", "", trace + `<trace_connect kind="BANDWIDTH" trace="t" element="l_UP"/>`, "", "p.xml:4: both directions"},
		{speed, "", trace + `<trace_connect kind="SPEED" trace="t" element="h"/>`, "0 1", `p.xml:4: host "h" already has a profile`},
	} {
		if _, err := readProfiled(c.ofHost, c.ofLink, c.elements, c.file); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

// FuzzProfile reads one file as each kind of profile.
func FuzzProfile(f *testing.F) {
	for _, seed := range []string{"1 0.5\r\n3 0.25\r\nLOOPAFTER 4", "# a\nPERIODICITY 3\n1 0\n3 1\n", "0 2\n3 1\n3 0.5\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, file string) {
		for _, of := range [][2]string{{`speed_file="f.txt"`}, {`state_file="f.txt"`}, {1: `bandwidth_file="f.txt"`}, {1: `state_file="f.txt"`}} {
			platform, err := readProfiled(of[0], of[1], "", file)
			if err != nil {
				if !located(err) {
					t.Fatalf("%v: the error has no place: %v", of, err)
				}
				continue
			}
			id, _ := platform.Topology().FindLink("l")
			for time := range 9 {
				slowdown, bandwidth := platform.Hosts()[0].Slowdown(float64(time)), platform.Topology().Link(id).BandwidthAt(float64(time))
				if !(slowdown > 0 && slowdown <= math.MaxFloat64 && bandwidth >= 0 && bandwidth <= math.MaxFloat64) {
					t.Fatalf("%v: at %v the slowdown is %v, and the bandwidth %v", of, time, slowdown, bandwidth)
				}
			}
		}
	})
}
