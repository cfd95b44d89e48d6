package brokertest

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/scenario"
)

// A mixer draws samples from the whole catalog. Unlike those of Check, some are to be refused.
type mixer struct {
	drawer
	catalog *scenario.Catalog
	refused entities.Traits // by any of the brokers so far
	folder  string          // for the files that samples name
}

// specialists are the brokers that do what sets them apart only on some generator's workloads.
func specialists(generator string) []string {
	return strings.Fields(map[string]string{
		"refinement":     "in-order node-replacement gr dcr hungarian",
		"redistribution": "tpdr sdsh",
		"broadcast":      "flat binomial pipeline fnf fef ecef lookahead labs",
		"matmul":         "equal-split adaptive-split proportional-split",
		"batch-jobs":     "fcfs sjf easy conservative fair-share pso-hc priority srpt las drf",
		"planetlab-like": "consolidate best-fit",
		"frames":         "lad",
		"data-jobs":      "delay-scheduling two-level",
		"training-jobs":  "carbon-aware",
	}[generator])
}

// habitats are the features without which a broker does nothing that sets it apart.
var habitats = map[string]string{
	"carbon-aware":     "energy,energy/carbon,deadlines,forecasts",
	"uniform-progress": "rentals,spot pool,deadlines",
	"auction":          "prices,sites,grid,grid/budgets",
	"delay-scheduling": "files",
	"edf":              "deadlines",
	"drf":              "resources,grid,grid/rights",
	"tiresias":         "resources",
	"fgd":              "resources,resources/shares",
	"pack":             "resources,resources/shares",
	"slurm":            "slurm.conf",
}

func drawMixed(catalog *scenario.Catalog, random *rand.Rand, folder string) (s sample) {
	m := &mixer{drawer: drawer{random, map[string]bool{}}, catalog: catalog, folder: folder}
	if m.IntN(5) < 2 {
		entry := catalog.Workloads[m.IntN(len(catalog.Workloads))]
		for tries := m.IntN(3); tries > 0 && len(specialists(entry.Name)) == 0; tries-- {
			entry = catalog.Workloads[m.IntN(len(catalog.Workloads))]
		}
		s.workloadUse = m.parameters(entry, 0)
	}
	switch own := specialists(s.workloadUse.name); {
	case len(own) > 0 && m.IntN(2) == 0:
		s.broker = m.broker(0, own...)
	case m.IntN(6) == 0:
		s.broker = m.broker(0, catalog.Brokers[len(catalog.Brokers)-1].Name)
	case m.IntN(3) == 0:
		s.broker = m.broker(0, "two-level", "two-level", "auction", "autoscale", "autoscale", "consolidate", "worst-fit", "pick-site", "mmf-dvfs", "refine")
	case m.IntN(4) == 0:
		s.broker = m.broker(0, append(slices.Sorted(maps.Keys(habitats)), "slurm", "carbon-aware", "uniform-progress")...)
	default:
		s.broker = m.broker(0)
	}
	m.chooseFeatures(&s)
	if m.on["slurm.conf"] || m.IntN(30) == 0 {
		m.slurmCluster(&s)
	} else if !m.on["spot pool"] && m.IntN(6) == 0 {
		m.generatePlatform(&s)
	}
	s = m.complete(s)
	if s.workloadUse.name != "" {
		s.tasks = nil // those of the reservations
	}
	if len(s.vms) > 0 { // the job would be refused only when it arrives
		s.workloadUse.settings = without(s.workloadUse.settings, "polling")
	}
	if len(s.failures) > 0 && m.IntN(6) == 0 {
		s.failures[0].fixed, s.failures[0].settings = without(s.failures[0].fixed, "repair"), nil
	}
	m.rewire(&s)
	// Edges that are sized for 1Gbps would take months on a slow disk or loopback, with rounds and failures all the while.
	isSlow := has(s.platform, "bandwidth") && len(s.hosts) > 1
	if has(s.workloadUse.fixed, "mean_time") && !isSlow && (len(s.stores) > 0 || has(s.platform, "loopback") || len(s.vms) > 0 || len(s.hosts) == 1) {
		s.workloadUse.settings, s.workloadUse.fixed = without(s.workloadUse.settings, "ccr"), append(s.workloadUse.fixed, setting{"ccr", "2e-8"})
	}
	ofHosts := len(s.failures)
	if m.changeLinks(&s); len(s.failures) > ofHosts && m.IntN(6) == 0 {
		s.failures[ofHosts].fixed = without(s.failures[ofHosts].fixed, "repair")
	}
	m.window(&s)
	if s.workloadUse.name != "data-jobs" { // which has its own
		m.shareFiles(&s)
	} else {
		const mostBytes = 5 * 6 // of all its files, which are on the first host
		s.top = append(s.top, m.replication(m.caches(&s, map[string]int{s.hosts[0].name: mostBytes})))
	}
	m.cutLink(&s)
	m.refinePlatform(&s)
	m.shapeWorkload(&s)
	if s.workloadUse.name == "nightly-jobs" && valueOf(s.workloadUse.fixed, "jobs") == "70" { // months of a failure every few seconds
		s.failures = slices.DeleteFunc(s.failures, func(failure item) bool { return has(failure.fixed, "mtbf") })
	}
	if !anyHas(s.hosts, "site", whatever) {
		s.broker.settings = without(s.broker.settings, "sites", "bidders")
	}
	return s
}

func (m *mixer) chooseFeatures(s *sample) {
	careless := m.IntN(10) == 0
	if careless {
		m.refused = 0
	}
	m.drawer = newDrawer(m.Rand, m.refused)
	if spec := s.broker.spec(); strings.Contains(spec, "autoscale") || strings.Contains(spec, "ic-pcp") {
		m.on["rentals"], m.on["vms"] = m.IntN(8) > 0, m.IntN(5) == 0
	} else if m.IntN(5) == 0 || strings.Contains(spec, "-fit") || strings.Contains(spec, "consolidate") {
		m.chooseCloud(m.refused)
	}
	if features := habitats[s.broker.name]; features != "" && m.IntN(4) > 0 {
		for feature := range strings.SplitSeq(features, ",") {
			m.on[feature] = true
		}
	}
	if s.workloadUse.name == "planetlab-like" {
		m.on["vms"] = m.on["vms"] && careless
		m.on["limits"], m.on["failures/drawn"] = false, false // their gigabytes would migrate for years
	}
	if !careless && (m.on["vms"] || s.workloadUse.name == "planetlab-like") {
		m.suitCarriers()
	}
	m.on["many hosts"], m.on["many tasks"], m.on["many VMs"] = m.IntN(10) == 0, m.IntN(12) == 0, m.IntN(10) == 0
	m.on["small jobs"] = m.IntN(4) == 0 || m.on["many tasks"] && m.IntN(2) == 0
	if s.workloadUse.name != "" {
		m.on["stores/small"] = m.on["stores"] && m.IntN(8) == 0 && s.broker.name != "erratic" // which picks stores blindly
		if m.on["many tasks"] && has(s.workloadUse.fixed, "jobs") && !m.on["many hosts"] {
			for i, set := range s.workloadUse.fixed { // of the least size
				s.workloadUse.fixed[i].value = sizes(s.workloadUse.name, set.key)[0]
			}
			s.workloadUse.fixed = append(without(s.workloadUse.fixed, "jobs"), setting{"jobs", "70"})
		}
	}
}

func without(settings []setting, keys ...string) []setting {
	return slices.DeleteFunc(settings, func(s setting) bool { return slices.Contains(keys, s.key) })
}

// broker draws one of some names, or of all that are built in.
func (m *mixer) broker(depth int, names ...string) item {
	entry := m.catalog.Brokers[m.IntN(len(m.catalog.Brokers)-1)]
	if len(names) > 0 {
		name := m.oneOf(names...)
		entry = m.catalog.Brokers[slices.IndexFunc(m.catalog.Brokers, func(e scenario.Entry) bool { return e.Name == name })]
	}
	m.refused |= entry.Definition.Refuses()
	return m.parameters(entry, depth)
}

// sizes returns the values of a key that sets how much work a run is. Its default would be too much.
func sizes(entry, key string) []string {
	values := map[string]string{
		"evaluations": "1 20 100", "simulations": "1 5", "particles": "1 2 4", "iterations": "1 2", "population": "2 3 6", "generations": "1 5",
		"horizon": "1 3 6", "segments": "1 2 5", "probe": "1 2 5",
		"jobs": "1 1 2 5", "tasks": "1 5 20", "n": "1 2 7", "size": "2 3 4", "points": "2 4", "width": "1 4", "height": "1 3", "stages": "1 2",
		"frames": "1 7", "receivers": "1 1 2", "batch": "1 3", "max_nodes": "2 3", "min_nodes": "1 2", "mean_time": "1 4",
		"files": "2 5", "reads": "1 2", "count": "1 5 20", "duration": "5min 20min", "elements": "50 100",
		"potential_bytes": "0 2", "vector_bytes": "6", "energy_bytes": "1", "density_bytes": "2", "reference_speed": "10Mf", "bytes": "1 6", "frame_bytes": "1 2",
		"element_bytes": "1", "distribution": "constant exponential", "work": "1Gf 5Gf", "class": "c_lolo s_lolo i_lolo",
	}
	if entry == "batch-jobs" {
		values["jobs"], values["mean_time"] = "1 8 20", ""
	}
	return strings.Fields(values[key])
}

// parameters draws values for some of an entry's keys, from the choices and ranges that it declares.
func (m *mixer) parameters(entry scenario.Entry, depth int) item {
	it := item{name: entry.Name}
	for _, f := range entry.Params().Fields {
		if values := sizes(entry.Name, f.Key); len(values) > 0 && (f.Type.Kind != reflect.String || f.Choices != nil) {
			it.fixed = append(it.fixed, setting{f.Key, m.oneOf(values...)})
		} else if value := m.value(f, depth); value != "" {
			it.set(f.Key, value)
		}
	}
	return it
}

// lists has values for the parameters that are lists.
var lists = map[string][]string{
	"thresholds": {"[1]", "[2, 6]"}, "bidders": {`["east=load:markup=2"]`},
	"qos": {"[high=10, normal=1]"}, "shares": {"[physics=3, physics/ann=2]", "[bo=0]"},
}

// value returns "" for a key that is left out.
func (m *mixer) value(f config.Field, depth int) string {
	inner := func(names ...string) string { return m.broker(depth+1, names...).spec() }
	planner := func() string {
		if m.IntN(4) == 0 {
			return inner()
		}
		it := m.broker(depth+1, strings.Fields("min-min mct sufferage mor ga pso heft cpop peft dls lmt ldbs hdbs hets heft-mecp cpop-mecp ecs mmf-dvfs refine gr tpdr pipeline labs")...)
		it.settings = without(it.settings, "adapt") // which is for the broker that follows the plans
		return it.spec()
	}
	switch nests := depth < 2 && m.IntN(5) > 0; {
	case nests && (f.Key == "local" || f.Key == "base" && !strings.Contains(f.Doc, "planner")):
		return strconv.Quote(inner())
	case f.Key == "bidder" && m.IntN(2) == 0:
		return m.oneOf("load", `"load:markup=5"`)
	case m.IntN(2) == 0 && lists[f.Key] != nil:
		return m.oneOf(lists[f.Key]...)
	case nests && f.Key == "base":
		return strconv.Quote(planner())
	case nests && f.Key == "starts":
		return fmt.Sprintf("[%q, %q]", planner(), planner())
	case nests && f.Key == "sites" && m.IntN(4) == 0:
		return fmt.Sprintf("[%q]", "east="+inner())
	case nests && f.Key == "type" && m.IntN(4) == 0:
		return m.oneOf("h3", "h4", "h5")
	case m.IntN(2) == 0 || slices.Contains([]string{"min_time", "max_time", "min_work", "max_work", "mean_time"}, f.Key):
		return ""
	case f.Choices != nil:
		return m.oneOf(f.Choices...)
	case f.Type.Kind == reflect.Bool:
		return m.oneOf("true", "false")
	case f.Type.Kind == reflect.Int64:
		return m.number(f.Type, 0, 1, 2, 3, 5)
	case f.Type.Kind == reflect.Float64:
		return m.number(f.Type, 0, 0.3, 0.5, 1, 2, 7, 30)
	}
	return ""
}

// number returns one of some figures that are in range, or the range's upper end if that is near.
func (m *mixer) number(t config.Type, figures ...float64) string {
	if t.Most <= 100 {
		figures = append(figures, t.Most)
	}
	figures = slices.DeleteFunc(figures, func(x float64) bool { return x < t.Least || x > t.Most || math.IsInf(x, 0) })
	if len(figures) == 0 {
		return ""
	}
	return fmt.Sprint(figures[m.IntN(len(figures))])
}
