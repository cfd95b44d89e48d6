package timeline_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/analysis/timeline"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/traces"
)

// byUser gives the users u0, u1 and u2 the shades 7, 8 and 9.
var byUser = timeline.Shading{By: timeline.ByUser, Of: func(_ timeline.Kind, user string) uint8 { return 7 + user[1] - '0' }}

func paint(result *traces.Result) (*timeline.Log, *timeline.Painting) {
	for row, err := range result.Runs() {
		l := must(timeline.Load(result, must(row, err), nil))
		l.Trace(func() *timeline.Graph { return nil })
		return l, timeline.NewChart(l).Paint(byUser, l.Begin, l.End)
	}
	panic("it has no run")
}

// A lease is one core's part in a row of the tasks table. On a small platform, a core's number is its lane.
type lease struct {
	task          string
	lane          int
	start, finish float64
	shade         uint8
}

func leasesOf(result *traces.Result) (leases []lease) {
	for row, err := range result.Tasks() {
		for field := range strings.FieldsSeq(*must(row, err).CoreIDs) {
			var first, last int
			if n, _ := fmt.Sscanf(field, "%d-%d", &first, &last); n == 1 {
				last = first
			}
			for lane := first; lane <= last; lane++ {
				leases = append(leases, lease{row.Task, lane, *row.Start, *row.Finish, byUser.Of(timeline.Task, *row.User)})
			}
		}
	}
	return leases
}

func TestWindowsAgreeWithTheTable(t *testing.T) {
	proptest.Check(t, 8, func(rt *rapid.T) {
		number := func(least, most int) int { return rapid.IntRange(least, most).Draw(rt, "number") }
		hosts, cores := 3, []int{2, 67}[number(0, 1)] // 201 lanes make rows of two, and a last one of one
		var tasks []string
		for i := range 150 { // several chunks
			tasks = append(tasks, fmt.Sprintf("{id: t%d, work: %d, submit: %d, cores: %d, nodes: %d, user: u%d}", i, number(1, 9), i/4, number(1, cores), number(1, 2), number(0, 2)))
		}
		result := simulate(t, experiment.Scenario{Broker: "easy", Text: fmt.Sprintf(
			"platform: {hosts: [{name: h, count: %d, cores: %d, speed: 1}]}\nworkload: {tasks: [%s]}", hosts, cores, strings.Join(tasks, ", "))})
		l, painting := paint(result)
		leases := leasesOf(result)
		whole := timeline.Area{To: l.End, Bottom: hosts * cores}
		checkBars(rt, painting.Schedule(0, l.End, byUser).Panels[0].Bars, leases, whole)
		for i := range 4 {
			from, top := number(0, 99), number(0, hosts*cores-1)
			to, bottom := number(from+1, 100), number(top+1, hosts*cores)
			if i == 0 {
				top, bottom = 0, hosts*cores
			}
			cut := painting.Cut(l.End*float64(from)/100, l.End*float64(to)/100, number(1, 500))
			if cut.From > l.End*float64(from)/100+1e-9 || cut.To < l.End*float64(to)/100-1e-9 {
				rt.Fatalf("%v does not hold %d%% to %d%% of %v", cut, from, to, l.End)
			}
			checkBars(rt, painting.Window(0, cut, top, bottom, math.MaxInt).Bars, leases, timeline.Area{From: cut.From, To: cut.To, Top: top, Bottom: bottom})
			if heat := painting.Window(0, cut, top, bottom, 0).Heat; heat != nil {
				checkHeat(rt, heat, leases, timeline.Area{From: cut.From, To: cut.To, Top: top, Bottom: bottom})
			}
		}
	})
}

func checkBars(t *rapid.T, bars []timeline.Bar, leases []lease, area timeline.Area) {
	left := map[lease]int{}
	for _, l := range leases {
		if l.lane >= area.Top && l.lane < area.Bottom && l.finish >= area.From && l.start <= area.To {
			left[l]++
		}
	}
	for _, bar := range bars {
		for lane := max(area.Top, int(bar.Top)); lane < min(area.Bottom, int(bar.Top+bar.Height)); lane++ {
			left[lease{bar.Name, lane, bar.Start, bar.Finish, byUser.Of(bar.Kind, bar.Owners[timeline.ByUser])}]--
		}
	}
	for l, count := range left {
		if count != 0 {
			t.Fatalf("in %v, the table has %v %d times more than the bars", area, l, count)
		}
	}
}

func checkHeat(t *rapid.T, h *timeline.Heat, leases []lease, area timeline.Area) {
	width, shares := (area.To-area.From)/float64(h.Columns), make([][3]float64, h.Rows*h.Columns)
	for _, l := range leases {
		if l.lane < area.Top || l.lane >= area.Bottom {
			continue
		}
		row := (l.lane - area.Top) / h.LanesPerRow
		lanes := min(h.LanesPerRow, area.Bottom-area.Top-row*h.LanesPerRow)
		for column := range h.Columns {
			start := area.From + width*float64(column)
			shares[row*h.Columns+column][l.shade-7] += max(0, min(l.finish, start+width)-max(l.start, start)) / width / float64(lanes)
		}
	}
	for cell, of := range shares {
		most := max(of[0], of[1], of[2])
		if math.Abs(255*(of[0]+of[1]+of[2])-float64(h.Busy[cell])) > 0.501 || most > 1e-6 && of[h.Shades[cell]-7] < most-1e-6 {
			t.Fatalf("cell %d of %v has %d of shade %d, but its users have %v", cell, area, h.Busy[cell], h.Shades[cell], of)
		}
	}
}

// Two tasks share one core until 2, and b has it until 3. The host is then down from 4 to 6, and c runs from 7 to 8.
func TestAnAggregateOfSharedCoresAndOutages(t *testing.T) {
	l, painting := paint(simulate(t, experiment.Scenario{Text: `
platform: {hosts: [{name: h, speed: 1, sharing: time}]}
workload: {tasks: [{id: a, work: 1, user: u0}, {id: b, work: 2, user: u1}, {id: c, work: 1, submit: 7, user: u2}]}
failures: [{host: h, at: 4, repair: 2}]`}))
	heat := painting.Window(0, painting.Cut(l.Begin, l.End, 256), 0, 1, 0).Heat
	var got [][3]byte
	for _, second := range []int{1, 2, 3, 4, 7} {
		got = append(got, [3]byte{heat.Busy[32*second], heat.Shades[32*second], heat.Down[32*second]})
	}
	same(t, [][3]byte{{255, 7, 0}, {255, 8, 0}, {0, 0, 0}, {0, 0, 255}, {255, 9, 0}}, got)
}
