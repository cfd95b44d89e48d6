package search

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/traces"
)

// A recordKind is what workflows, or logs, are judged by and fitted with.
type recordKind struct {
	metric       string
	figures      func(*traces.Metrics) (simulated, recorded *float64)
	needsAllDone bool
	usualKeys    []string
	ranges       map[string]string // of the keys that can be named without one
}

const submitBandwidth = "platform.submit_bandwidth"

func workflows() recordKind {
	return recordKind{
		metric: "makespan", figures: func(m *traces.Metrics) (_, _ *float64) { return &m.Makespan, m.RecordedMakespan }, needsAllDone: true,
		usualKeys: []string{"dispatch.startup", "dispatch.interval", "dispatch.delay", submitBandwidth},
		ranges: map[string]string{
			"dispatch.startup": "{from: 0, to: 20min}", "dispatch.interval": "{from: 10ms, to: 30, scale: log}", "dispatch.delay": "{from: 0, to: 5min}",
			submitBandwidth: "{from: 1MBps, to: 100GBps, scale: log}", "platform.bandwidth": "{from: 1MBps, to: 100GBps, scale: log}",
		},
	}
}

func logs() recordKind {
	return recordKind{
		metric: "mean_wait", figures: func(m *traces.Metrics) (_, _ *float64) { return m.MeanWait, m.RecordedMeanWait },
		usualKeys: []string{"dispatch.delay"},
		ranges: map[string]string{
			"dispatch.startup": "{from: 100ms, to: 1d, scale: log}", "dispatch.interval": "{from: 1ms, to: 1min, scale: log}", "dispatch.delay": "{from: 100ms, to: 3h, scale: log}",
		},
	}
}

// records are the recorded runs of a calibration: files, or the parts of one log.
type records struct {
	kind     recordKind
	plain    scenario.Document // that runs the first file
	document scenario.Document // that sweeps all records, and has the keys to fit

	path   string // of the axis
	values []*config.Node
	names  []string
}

// only returns the document that sweeps some of the records.
func (r *records) only(some []int) scenario.Document {
	axis := &config.Node{Kind: config.List}
	for _, i := range some {
		axis.Items = append(axis.Items, r.values[i])
	}
	d, _ := r.document.With([]string{"sweep", r.path}, axis) // sweep is a map
	return d
}

func readRecords(resolver *scenario.Resolver, d scenario.Document, files, keys []string) (*records, error) {
	r := &records{path: "workload.use", names: files}
	for i, file := range files {
		if slices.Contains(files[:i], file) {
			return nil, input.Position{File: file}.Errorf("it is given twice, so it could not be held out")
		}
		r.values = append(r.values, config.NewScalar(file, input.Position{}))
	}
	var err error
	if r.plain, err = d.With([]string{"workload", config.UseKey}, r.values[0]); err != nil {
		return nil, err
	}
	jobs, err := r.findKind(resolver)
	if err != nil {
		return nil, err
	}
	if r.document, err = r.withKeys(r.plain, keys); err != nil {
		return nil, err
	} else if len(files) == 1 && r.kind.metric == logs().metric {
		if err = r.cut(jobs); err != nil {
			return nil, err
		}
	}
	r.document, err = r.document.With([]string{"sweep", r.path}, &config.Node{Kind: config.List, Items: r.values})
	return r, err
}

// refuseTwins finds a record that has been read under two names.
func refuseTwins(resolver *scenario.Resolver, files []string) error {
	named := map[string]string{}
	for _, file := range files {
		hash := resolver.SHA256(file)
		if twin, is := named[hash]; is {
			return input.Position{File: file}.Errorf("it is the same record as %s, so it could not be held out", twin)
		}
		named[hash] = file
	}
	return nil
}

// findKind reads the first file, and returns how many jobs it has. It gives the scenario the platform and the broker that suit it, unless it has its own.
func (r *records) findKind(resolver *scenario.Resolver) (jobs int, _ error) {
	isWorkflow, isLog := false, false
	workload, err := resolver.Workload(r.plain)
	if err != nil {
		return 0, err
	}
	for job, err := range workload.Jobs {
		if err != nil {
			return 0, err
		}
		_, hasMakespan := job.RecordedMakespan()
		_, hasWait := job.RecordedWait()
		jobs, isWorkflow, isLog = jobs+1, isWorkflow || hasMakespan, isLog || hasWait
	}
	hasBroker := r.plain.Get("broker").Get(config.UseKey).At != input.Position{}
	switch {
	case isLog && !hasBroker:
		return 0, input.Position{}.Errorf("a log is fitted under the policy of its machine; name that with --broker, such as easy or slurm")
	case isLog:
		r.kind = logs()
		return jobs, nil
	case !isWorkflow:
		return 0, input.Position{File: r.names[0]}.Errorf("it records neither a makespan nor waits; give WfFormat files of real runs, or logs from SWF or sacct")
	}
	r.kind = workflows()
	usual := noSetting()
	if platform := r.plain.Get("platform"); platform.Get(config.UseKey) == nil && platform.Get("hosts") == nil {
		usual = usual.With("platform.use", config.NewScalar("recorded", input.Position{}))
	}
	if !hasBroker { // a workflow system gives a task any free core once it is ready
		usual = usual.With("broker.use", config.NewScalar("olb", input.Position{}))
	}
	r.plain, err = r.plain.WithSetting(usual)
	return jobs, err
}

// withKeys adds the keys to fit to the document's tune. Of the usual keys it takes those that the document does not set itself.
func (r *records) withKeys(d scenario.Document, keys []string) (_ scenario.Document, err error) {
	if keys == nil && d.Get("tune") == nil {
		use := d.Get("platform").Get(config.UseKey)
		keys = slices.DeleteFunc(slices.Clone(r.kind.usualKeys), func(path string) bool {
			top, key, _ := strings.Cut(path, ".")
			return d.Get(top).Get(key) != nil || path == submitBandwidth && (use == nil || use.Text != "recorded" || d.Get(top).Get("stores") != nil)
		})
		if len(keys) == 0 {
			return d, input.Position{}.Errorf("the scenario sets all the usual keys itself; name those to fit with --fit")
		}
	}
	for _, key := range keys {
		path, values, hasValues := strings.Cut(key, "=")
		at := input.Position{File: "--fit " + path}
		if !hasValues {
			if values = r.kind.ranges[path]; values == "" {
				return d, at.Errorf("give it a range, as in '%s={from: 1, to: 10}'; these have their own: %s", path, strings.Join(slices.Sorted(maps.Keys(r.kind.ranges)), ", "))
			}
		}
		node, err := config.ParseValue(values, at)
		if err != nil {
			return d, err
		} else if d, err = d.With([]string{"tune", path}, node); err != nil {
			return d, err
		}
	}
	return d, nil
}

// cut makes records of the consecutive parts of one log. Each begins on an empty machine, so a short log stays whole.
func (r *records) cut(jobs int) (err error) {
	const parts, leastJobs = 2 * folds, 2000
	size, workload := jobs/parts, r.document.Get("workload")
	if size < leastJobs || workload.Get("skip") != nil || workload.Get("count") != nil {
		return nil
	}
	file := r.names[0]
	r.path, r.values, r.names = "workload.skip", nil, nil
	for i := range parts {
		r.values = append(r.values, config.NewScalar(strconv.Itoa(i*size), input.Position{}))
		r.names = append(r.names, fmt.Sprintf("%s:skip=%d,count=%d", file, i*size, size))
	}
	r.document, err = r.document.With([]string{"workload", "count"}, config.NewScalar(strconv.Itoa(size), input.Position{}))
	return err
}
