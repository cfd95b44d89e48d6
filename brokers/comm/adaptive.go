package comm

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
)

// adaptiveParams are the parameters of [newAdaptiveSplit].
type adaptiveParams struct {
	Probe     int     `default:"50" min:"1" max:"1e5" doc:"rows and columns of the matrices that each host is timed on"`
	FastHosts float64 `default:"0.7" min:"0" max:"1" doc:"the share of the hosts that count as fast"`
	FastWork  float64 `default:"0.7" min:"0" max:"1" doc:"the share of the work that those get"`
	Within    string  `default:"even" choices:"even,speed" doc:"how each group shares its work: evenly, or by measured speed"`
}

const adaptiveSplitDetails = `The probes and their transfers take simulated time. Source: Cho and Kim (see
equal-split), who do not give the probe's size.`

// newAdaptiveSplit returns a broker whose probe is a small matrix product. The master sends both matrices and gets the
// result, and only the product itself is timed. The number of fast hosts is rounded to the nearest, and ties go to the
// earlier host.
func newAdaptiveSplit(params adaptiveParams, _ *brokers.Env) (brokers.Broker, error) {
	return &adaptive{adaptiveParams: params, probes: map[string]*probe{}}, nil
}

type adaptive struct {
	adaptiveParams
	probes map[string]*probe // by their jobs' names
}

// A probe is a job of these tasks: "ask"; for each host "HOST/begin" and "HOST/probe"; and "report".
type probe struct {
	task  brokers.Task
	hosts []brokers.Host
	open  int // tasks
}

func (a *adaptive) Decide(view *brokers.View) error {
	for task := range view.Ended() {
		if p := a.probes[task.Job()]; p != nil {
			if p.open--; p.open == 0 {
				delete(a.probes, task.Job())
				if p.task.NeedsPlace() { // or it has been rejected meanwhile
					a.split(view, p, slices.Collect(task.Siblings()))
				}
			}
		}
	}
	return divide(view, func(task brokers.Task) error {
		a.submitProbe(view, task)
		return nil
	})
}

func (a *adaptive) submitProbe(view *brokers.View, task brokers.Task) {
	const elementBytes = 8
	n, master, hosts := float64(a.Probe), masterOf(task), helpers(view, task)
	tasks, report := []brokers.NewTask{{Name: "ask", Host: master}}, brokers.NewTask{Name: "report", Host: master}
	for _, host := range hosts {
		tasks = append(tasks,
			brokers.NewTask{Name: host.Name() + "/begin", Host: host, After: []brokers.NewInput{{Bytes: 2 * n * n * elementBytes}}},
			brokers.NewTask{Name: host.Name() + "/probe", Host: host, Work: 2 * n * n * n, After: []brokers.NewInput{{Task: len(tasks)}}})
		report.After = append(report.After, brokers.NewInput{Task: len(tasks) - 1, Bytes: n * n * elementBytes})
	}
	name := "probe/" + task.Job()
	a.probes["broker/"+name] = &probe{task, hosts, len(tasks) + 1}
	view.Submit(name, append(tasks, report))
}

type measurement struct {
	host    brokers.Host
	seconds float64
}

// split leaves out the hosts whose probes were lost.
func (a *adaptive) split(view *brokers.View, p *probe, tasks []brokers.Task) {
	var measured []measurement
	for i, host := range p.hosts {
		if begin, end := tasks[1+2*i], tasks[2+2*i]; end.State() == entities.Done {
			measured = append(measured, measurement{host, readable(end.Finish() - begin.Finish())})
		}
	}
	if measured == nil {
		measured = []measurement{{masterOf(p.task), 1}}
	}
	slices.SortStableFunc(measured, func(x, y measurement) int { return cmp.Compare(x.seconds, y.seconds) })
	fast, work := int(math.Round(brokers.Rounded(a.FastHosts*float64(len(measured))))), a.FastWork
	if fast == 0 || fast == len(measured) {
		fast, work = len(measured), 1
	}
	hosts := make([]brokers.Host, len(measured))
	for i, m := range measured {
		hosts[i] = m.host
	}
	splitBy(view, p.task, hosts, append(a.shares(measured[:fast], work), a.shares(measured[fast:], 1-work)...))
}

// readable returns a time to the nanosecond, and at least one, so that the rounding of
// the clock does not tell equal hosts apart.
func readable(seconds float64) float64 { return max(1, math.Round(seconds*1e9)) / 1e9 }

func (a *adaptive) shares(group []measurement, work float64) []float64 {
	shares := make([]float64, len(group))
	for i, m := range group {
		shares[i] = 1
		if a.Within == "speed" {
			shares[i] = 1 / m.seconds
		}
	}
	total := sum(shares)
	for i := range shares {
		shares[i] *= work / total
	}
	return shares
}
