package scenario

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/traces"
)

// A Sweep is every combination of a scenario's axes, each repeated. Run numbers
// count through them like digits: the first axis slowest, the repeat fastest. A broker
// runs only once for all values of a parameter that it lacks. A run is worked out
// from its number, so a sweep of any size takes no memory.
type Sweep struct {
	Document Document // with its globs expanded
	Runs     int64

	axes                 []axis
	applyOrder           []int // shorter paths first, so that broker.x lands on the swept broker
	firstRepeat, repeats int64

	chooser      int      // the axis that names the broker, or -1
	brokers      []string // the name at each of its values; without it, one that is empty
	combinations []int64  // that each of them has
}

const (
	mostRuns = 1_000_000_000
	mostAxes = 1000
)

// A Point is one run of a sweep.
type Point struct {
	Document Document
	Row      traces.Run     // as far as it is known before the run
	values   []*config.Node // by axis; nil for a parameter that the broker lacks
}

// Single returns the document's one run, leaving aside any sweep.
func (r *Resolver) Single(d Document) (Point, error) {
	s, err := r.Expand(d.withoutSweep())
	if err != nil {
		return Point{}, err
	}
	return s.Point(0)
}

func (d Document) withoutSweep() Document {
	return Document{d.root.Without("sweep", "repeats", tuneKey)}
}

// Expand reads a document's sweep; without one it is a sweep of one run.
func (r *Resolver) Expand(d Document) (*Sweep, error) {
	var k topLevel
	if err := topKeys().Decode(d.root, &k); err != nil {
		return nil, err
	}
	s := &Sweep{Document: d, Runs: k.Repeats, firstRepeat: k.Repeat, repeats: k.Repeats}
	if k.Sweep != nil {
		if err := r.readAxes(s, k.Sweep); err != nil {
			return nil, err
		}
	}
	s.nameBrokers()
	r.findLacking(s, r.recorded.lackingOf(d))
	s.countCombinations()
	return s, nil
}

func (r *Resolver) readAxes(s *Sweep, written *config.Node) error {
	if written.Kind != config.Map {
		return written.At.Errorf("sweep must map paths to values, as in broker: [heft, cpop]")
	} else if len(written.Entries) > mostAxes {
		return written.At.Errorf("the sweep has more than %d paths", mostAxes)
	}
	sweep, err := r.expandGlobs(written)
	if err != nil {
		return err
	}
	s.Document.root = s.Document.root.With("sweep", sweep)
	fixed, columns := traces.NewLayout(nil), map[string]bool{}
	for i, entry := range sweep.Entries {
		a, err := newAxis(entry, r.declaredType(s.Document, strings.Split(entry.Key, ".")))
		if err != nil {
			return err
		}
		if columns[a.Name] || fixed.Find(a.Name) >= 0 && a.Path != "broker" && a.Path != "seed" {
			return entry.At.Errorf("%s cannot be swept: the column %s is taken", a.Path, a.Name)
		}
		if a.count > mostRuns/s.Runs {
			return entry.At.Errorf("the sweep has more than %d runs", mostRuns)
		}
		columns[a.Name], s.Runs = true, s.Runs*a.count
		s.axes, s.applyOrder = append(s.axes, a), append(s.applyOrder, i)
	}
	slices.SortStableFunc(s.applyOrder, func(a, b int) int { return cmp.Compare(s.axes[a].depth(), s.axes[b].depth()) })
	return nil
}

// Axes returns the swept paths and their columns.
func (s *Sweep) Axes() []traces.Axis {
	axes := make([]traces.Axis, len(s.axes))
	for i, a := range s.axes {
		axes[i] = a.Axis
	}
	return axes
}

// Sizes returns how many values each axis has, and last the repeats.
func (s *Sweep) Sizes() (sizes []int64) {
	for _, a := range s.axes {
		sizes = append(sizes, a.count)
	}
	return append(sizes, s.repeats)
}

// InTurns returns the number of the nth run, in an order in which the brokers take turns on each instance.
func (s *Sweep) InTurns(nth int64) int64 {
	if s.chooser < 0 {
		return nth
	}
	// The runs are blocks of rows, with a row for each broker. Each block is read by its columns.
	rows, columns := s.axes[s.chooser].count, s.repeats
	for _, a := range s.axes[s.chooser+1:] {
		columns *= a.count
	}
	if slices.ContainsFunc(s.axes, func(a axis) bool { return a.lacking != nil }) { // then only the repeats are regular
		rows, columns = s.Runs/s.repeats, s.repeats
	}
	within := nth % (rows * columns)
	return nth - within + within%rows*columns + within/rows
}

// Point returns the run with the given number.
func (s *Sweep) Point(id int64) (p Point, err error) {
	if id < 0 || id >= s.Runs {
		return p, input.Position{}.Errorf("there is no run %d: the runs are 0 to %d", id, s.Runs-1)
	}
	p, err = s.pointAt(s.digits(id/s.repeats), id%s.repeats)
	p.Row.RunID = id
	return p, err
}

// pointAt returns a repeat of the combination that has an index on each axis.
func (s *Sweep) pointAt(digits []int64, repeat int64) (p Point, err error) {
	p = Point{Document: s.Document.withoutSweep(), Row: traces.Run{Swept: make([]traces.Cell, len(s.axes))}}
	p.Row.Repeat, p.Row.Broker = s.firstRepeat+repeat, p.Document.brokerLabel()
	values := make([]*config.Node, len(s.axes))
	for _, i := range s.applyOrder {
		a := &s.axes[i]
		if a.lacking != nil && slices.Contains(a.lacking, s.brokers[digits[s.chooser]]) {
			continue
		}
		values[i] = a.value(digits[i])
		var renames bool
		if p.Document, renames, err = a.apply(p.Document, values[i]); err != nil {
			return p, err
		}
		if p.Row.Swept[i], err = a.cell(values[i]); err != nil {
			return p, err
		}
		if renames {
			p.Row.Broker = p.Document.brokerLabel()
		}
	}
	if seed, err := config.TypeFor[int64]().Parse(cmp.Or(p.Document.root.Get("seed"), &config.Node{Text: "1"}).Text); err == nil {
		p.Row.Seed = seed.Int()
	}
	if s.repeats > 1 {
		p.Document.root = p.Document.root.With("repeat", config.NewScalar(strconv.FormatInt(p.Row.Repeat, 10), input.Position{}))
	}
	p.values = values
	return p, nil
}

// Flags returns the arguments that turn a sweep's scenario into one of its runs.
func (r *Resolver) Flags(s *Sweep, p Point) (args []string) {
	for _, i := range s.applyOrder {
		switch path := s.axes[i].Path; {
		case p.values[i] == nil:
			args = append(args, "--set", "sweep."+path+"=null")
		case path == setAxis:
			args = append(args, "--set", "sweep.set=null")
			for _, e := range p.values[i].Entries {
				args = append(args, "--set", e.Key+"="+r.setting(e.Key, e.Value))
			}
		default:
			args = append(args, "--set", path+"="+r.setting(path, p.values[i]))
		}
	}
	if s.repeats > 1 {
		args = append(args, "--set", "repeats=1", "--set", "repeat="+strconv.FormatInt(p.Row.Repeat, 10))
	}
	return args
}

// Check finds what is wrong with a sweep before it runs, and reads its files. It
// tries each listed value, and both ends of each range, with the other axes at
// their first, and shows each such setup to a further check. A parameter is tried
// with the first broker that has it.
func (r *Resolver) Check(s *Sweep, further func(*Setup) error) error {
	check := func(digits []int64, first bool) error {
		point, err := s.pointAt(digits, 0)
		if err != nil {
			return err
		}
		setup, err := r.resolve(point.Document, first)
		if err != nil {
			return err
		}
		if _, _, err = brokerParams(setup.broker, r.Catalog.Brokers, setup); err != nil {
			return err
		}
		if _, _, err = r.Catalog.policyParams(setup); err != nil {
			return err
		}
		return further(setup)
	}
	err := r.checkParameters(s)
	if err == nil {
		err = check(make([]int64, len(s.axes)), true)
	}
	for at, a := range s.axes {
		digits := make([]int64, len(s.axes))
		if a.lacking != nil {
			digits[s.chooser] = int64(max(0, s.firstWith(&a)))
		}
		first := int64(1)
		if a.listed == nil {
			first = max(1, a.count-1)
		}
		for digits[at] = first; digits[at] < a.count && err == nil; digits[at]++ {
			err = check(digits, false)
		}
	}
	return err
}

func (d Document) brokerLabel() string {
	if node := d.root.Get("broker"); node.Get(config.UseKey) != nil {
		return config.Contract(node)
	}
	return ""
}
