package workloads

import (
	"errors"
	"fmt"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/units"
)

// Costs says how a generated graph gets its run times and edge sizes, after
// Topcuoglu, Hariri and Wu, IEEE TPDS 13(3), 2002.
//
// A task's mean time is uniform in (0, 2·MeanTime), and its time on each host is
// uniform within (1 ± Beta/2) of that, whatever the host's speed. Edge sizes are
// uniform from 0, and then scaled together so that each graph has exactly the CCR.
// An edge's time is its mean over the routes between distinct hosts, with latency.
//
// Above 1,024 hosts, unless all routes are alike, that mean is from a fixed sample of a million pairs, or of as many
// as cross 17 million links. If latency alone exceeds the CCR, the error gives the graph's least CCR. In a later job
// of a stream that is only a warning, and its edges have 0 bytes.
//
// The key fixes the graph, its times and its relative edge sizes, whatever the network. With a Beta of 0 on hosts of
// one speed, tasks have plain work, and the limit on tasks × hosts is lifted.
type Costs struct {
	CCR      float64       `default:"1" min:"0" max:"1e9" doc:"communication to computation ratio, on the given platform"`
	CCROf    string        `key:"ccr_of" default:"means" choices:"means,totals" doc:"mean edge time over mean task time, or total over total"`
	Beta     float64       `default:"0.5" min:"0" max:"2" doc:"a task's time on each host is within (1 ± beta/2) of its mean"`
	MeanTime units.Seconds `default:"100" max:"1e15" doc:"of a task; each task's own mean is from 0 to twice this"`
}

// standInBandwidth sizes the edges where no size gives the CCR. It is 1 Gbps.
const standInBandwidth = 125e6

// keyOfType gives each type of graph its own draws. Otherwise a sweep over types
// would meet the same few graphs again and again, and its intervals be too narrow.
func (c Costs) keyOfType(key sim.Key, shape ...any) sim.Key {
	return key.Named(fmt.Sprint(append(shape, c.CCR, c.Beta)...))
}

// A family is a rule for graphs of one size.
type family interface {
	size() bulk // without times
	// draw adds the edges.
	draw(*outline, sim.Key)
}

// generate returns a stream of a family's graphs.
func (c Costs) generate(name string, stream Stream, key sim.Key, target *Target, graphs family) (*entities.Workload, error) {
	switch {
	case target == nil:
		return nil, errors.New(name + " needs a target")
	case !(c.MeanTime > 0):
		return nil, errors.New("mean_time must be above 0")
	case !(c.CCR >= 0 && c.Beta >= 0 && c.Beta <= 2):
		return nil, errors.New("ccr must be at least 0, and beta from 0 to 2")
	case c.CCROf != "" && c.CCROf != "means" && c.CCROf != "totals":
		return nil, fmt.Errorf("ccr_of must be means or totals, not %q", c.CCROf)
	}
	hosts, size := target.hosts(), graphs.size()
	if err := size.check(); err != nil {
		return nil, err
	}
	if !c.hasPlainWork(hosts) {
		size.times = size.tasks * float64(len(hosts.names))
	}
	if err := size.check(); err != nil {
		return nil, fmt.Errorf("%w; beta=0 on hosts of one speed needs only one for each task", err)
	} else if err = size.checkJobs(stream.Jobs, stream.Interval); err != nil {
		return nil, err
	}
	route := c.routeOn(target)
	return stream.of(name, key, func(job arrival) (entities.Job, error) {
		o := newOutline(size)
		graphs.draw(&o, job.key)
		o.sortByChild()
		tasks, seconds := c.drawTasks(o.tasks, job, hosts)
		data, err := c.drawData(o, seconds, job, route, target)
		if err != nil {
			return entities.Job{}, err
		}
		return entities.NewJob(job.name, tasks, data, o.edges)
	})
}

// routeOn returns the route for which edges are sized.
func (c Costs) routeOn(target *Target) entities.MeanPath {
	const instead = ", so the ccr cannot hold; edges are sized as if for 1Gbps"
	route := target.platform.MeanPath(entities.AllSites)
	switch {
	case route.SecondsPerByte > 0:
		return route
	case c.CCR == 0 && route.Latency == 0:
	case !route.Routed:
		target.warn("the platform has no two hosts with a route between them" + instead)
	default:
		target.warn("the platform's bandwidth is unlimited" + instead + "; set platform.bandwidth")
	}
	return entities.MeanPath{SecondsPerByte: 1 / standInBandwidth}
}

// hasPlainWork reports whether one figure gives a task's time on every host.
func (c Costs) hasPlainWork(hosts hostFigures) bool { return c.Beta == 0 && hosts.commonSpeed > 0 }

// drawTasks also returns the sum of the tasks' mean times over the hosts.
func (c Costs) drawTasks(count int, job arrival, hosts hostFigures) (_ []entities.Task, total float64) {
	tasks, means := numberedTasks(count, job.submit), job.key.Named("means").Rand()
	drawMean := func() float64 { return float64(2 * float64(c.MeanTime) * (1 - means.Float64())) }
	if c.hasPlainWork(hosts) {
		for i := range tasks {
			mean := drawMean()
			tasks[i].Work, total = mean*hosts.commonSpeed, total+mean
		}
		return tasks, total
	}
	width := len(hosts.names)
	terms, table, factors := make([]entities.Terms, count), make([]float64, count*width), job.key.Named("hosts").Rand()
	for i := range tasks {
		mean, row := drawMean(), table[i*width:(i+1)*width:(i+1)*width]
		for host := range row {
			row[host] = float64(mean * (1 + float64(c.Beta*(factors.Float64()-0.5))))
			total += row[host]
		}
		terms[i].Times, tasks[i].Terms = entities.Times{Hosts: hosts.names, Seconds: row}, &terms[i]
	}
	return tasks, total / float64(width)
}

func (c Costs) drawData(o outline, taskSeconds float64, job arrival, route entities.MeanPath, target *Target) ([]entities.Datum, error) {
	if len(o.edges) == 0 {
		return nil, nil
	}
	edges := float64(len(o.edges))
	edgeTimeAtCCR1 := taskSeconds / float64(o.tasks)
	if c.CCROf == "totals" {
		edgeTimeAtCCR1 = taskSeconds / edges
	}
	meanBytes := (float64(c.CCR*edgeTimeAtCCR1) - route.Latency) / route.SecondsPerByte
	if meanBytes < 0 && job.index > 0 { // it is drawn in mid-run, too late to refuse
		meanBytes = 0
		target.warn(fmt.Sprintf("in some jobs of the stream the mean latency of %v alone exceeds ccr %g; their edges have 0 bytes", units.Seconds(route.Latency), c.CCR))
	} else if meanBytes < 0 {
		return nil, fmt.Errorf("ccr %g cannot hold: the mean latency of %v alone gives this graph %.3g; raise ccr or mean_time, or lower the latency",
			c.CCR, units.Seconds(route.Latency), route.Latency/edgeTimeAtCCR1)
	}
	data, sizes, total := make([]entities.Datum, len(o.edges)), job.key.Named("sizes").Rand(), 0.0
	for i := range data {
		data[i].Bytes = 1 - sizes.Float64()
		total += data[i].Bytes
	}
	scale := meanBytes * edges / total
	for i := range data {
		data[i].Bytes *= scale
	}
	return data, nil
}
