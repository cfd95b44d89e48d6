package environment

import (
	"cmp"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
)

type workflowOptions struct {
	Tasks     int    `default:"16" min:"1" max:"1024" doc:"how many tasks of the graph are shown"`
	Hosts     int    `min:"0" max:"1000000" doc:"how many hosts are shown; 0 is as many as the platform has"`
	Order     string `default:"b-level" choices:"b-level,ready" doc:"which ready task is placed first: that of the highest b-level, or the first to be ready"`
	Objective string `default:"makespan" choices:"makespan,response_time" doc:"what the rewards add up to"`
}

// A workflow has the agent give each task a host, busy or not, as soon as the task is ready. A task that loses its
// place is asked for again. VMs are placed by first-fit, and those with tasks are then the hosts.
//
// # Options
//
//   - tasks, 16: the rows T of the graph.
//   - hosts, by default the number of the platform's own: the rows H of hosts.
//   - order, b-level: tasks that are ready together go by falling b-level; with ready, as they became so.
//   - objective, makespan: or response_time.
//
// # Action
//
// One of the H rows of hosts. It is legal if that host is eligible for the task at hand, and all the task's inputs
// have a route to it. A task without such a host is rejected. A task of several hosts is led by the chosen one, and
// takes those that follow it round its site.
//
// The rows are the hosts that run tasks, in the platform's order. If those are more than H, they are the H legal
// ones on which the task is expected to finish first, still in that order.
//
// # Observation
//
// A time t is shown as t/(t+u). The unit u is the mean over all tasks so far of their mean estimates, or 1 s if that is 0.
// Rows that are not needed are 0.
//
// The field hosts, H × 8, is from 0 to 1. Columns 1 to 4 are for the task at hand, and are 1 where the host is not legal.
//
//	0  1 if the host is legal
//	1  the time by which the expected finish there is later than the earliest on any host
//	2  the time from now to that finish
//	3  the expected run time
//	4  the time that the inputs take to get there
//	5  the time until a core is expected to be free
//	6  the host's speed, over the highest
//	7  its cores, over the most
//
// The expected finish has each host serve its tasks in the order in which they were placed, by their estimates. It
// counts cores, inputs, dispatch, waking and reservations. It leaves out memory, resources, time-sharing and contention on links.
//
// The field tasks, T × 9, is from 0 to 1. Means and b-levels are as HEFT has them, when the job arrives.
//
//	0  1 if the task waits for a parent or its submit time
//	1  1 if it is ready, and has no host
//	2  1 if it has a host, and has not ended
//	3  1 if it has ended
//	4  its mean estimate, as a time
//	5  its b-level, over the highest in its job
//	6  the time until it is expected to finish, if it has a host
//	7  its cores on all its hosts, n, as n/(n+1)
//	8  (the row of its host + 1)/H, or 0 if that is not shown
//
// The field edges, T × T, is from 0 to 2. Row p, column c is 0 unless task c waits for task p. It is then 1 plus the
// mean time of their data between two hosts.
//
// Row 0 is the task at hand. The rest of its graph follows breadth first, children before parents. Then come the graphs
// of the other ready tasks, in their order, and then those of the jobs in flight, by arrival. What finds no row is left out.
//
// # Reward
//
// Under makespan, a step costs the seconds by which the latest expected finish has moved, and the last step makes up
// for any error. The return is exactly minus makespan.
//
// Under response_time, each job in flight that came after the warm-up costs 1 a second. The return is minus their number
// times mean_response_time, if all are done. That column leaves out the others, which here count until they or the run end.
//
// On a bag of plain tasks that arrive together, the legal host with the least column 1 is the choice of heft, or with order=ready that of mct.
type workflow struct {
	options  workflowOptions
	graphs   taskGraphs
	forecast coreForecast

	hosts            []brokers.Host // that run tasks
	fastest, biggest float64

	ready []*taskNode // the first is at hand
	rows  []hostOffer // for it; empty until it is asked for
	rowOf []int       // by host: its row + 1, or 0
}

// A hostOffer is what the task at hand may expect of a host.
type hostOffer struct {
	hostRow
	inputs, length, finish float64
}

const workflowHostColumns, workflowTaskColumns = 8, 9

func newWorkflow(options workflowOptions, env *brokers.Env) (Environment, error) {
	options.Hosts = hostRows(options.Hosts, env.Platform())
	return &workflow{options: options, graphs: taskGraphs{nodes: map[brokers.Task]*taskNode{}}}, nil
}

// Spaces implements [Environment].
func (w *workflow) Spaces() Spaces {
	tasks, hosts := w.options.Tasks, w.options.Hosts
	return Spaces{Actions: hosts, Fields: []Field{
		{Name: "hosts", Shape: []int{hosts, workflowHostColumns}, High: 1},
		{Name: "tasks", Shape: []int{tasks, workflowTaskColumns}, High: 1},
		{Name: "edges", Shape: []int{tasks, tasks}, High: 2},
	}}
}

// Judge implements [Environment].
func (w *workflow) Judge() Judge {
	if w.options.Objective == "response_time" {
		return judgeResponseTime()
	}
	return judgeMakespan(&w.forecast.end)
}

// Look implements [Environment].
func (w *workflow) Look(view *brokers.View) {
	for task := range view.Arrived() {
		w.graphs.nodeOf(view, task)
	}
	w.ready, w.rows = w.ready[:0], w.rows[:0]
	for task := range view.Ready() {
		w.ready = append(w.ready, w.graphs.nodeOf(view, task))
	}
	if len(w.ready) == 0 {
		return
	}
	if w.options.Order == "b-level" {
		slices.SortStableFunc(w.ready, func(a, b *taskNode) int { return cmp.Compare(b.level, a.level) })
	}
	if w.hosts == nil {
		w.hosts, w.rowOf = slices.Collect(view.Hosts()), make([]int, view.NumHosts())
	}
	w.fastest, w.biggest = 0, 0 // a VM's speed changes with its host
	for _, host := range w.hosts {
		w.fastest, w.biggest = max(w.fastest, host.Speed()), max(w.biggest, float64(host.Cores()))
	}
	w.graphs.dropEnded()
	w.forecast.renew(view)
}

// Asks implements [Environment].
func (w *workflow) Asks(view *brokers.View) bool {
	for len(w.rows) == 0 && len(w.ready) > 0 {
		task := w.ready[0].task
		if task.NeedsPlace() {
			if w.gatherOffers(view, task) {
				break
			}
			declineStranded(view, task)
		}
		w.ready, w.rows = w.ready[1:], w.rows[:0]
	}
	return len(w.ready) > 0
}

// gatherOffers fills the rows, and reports whether any is legal.
func (w *workflow) gatherOffers(view *brokers.View, task brokers.Task) bool {
	dispatch := task.DispatchTime()
	for _, host := range w.hosts {
		offer := hostOffer{hostRow: hostRow{host: host}}
		if offer.inputs, offer.legal = canLead(view, task, host); offer.legal {
			b := newBooking(view, task, host, max(offer.inputs, dispatch))
			offer.length, offer.finish = b.length, w.forecast.finishOf(&b)
		}
		if offer.legal || len(w.hosts) <= w.options.Hosts {
			w.rows = append(w.rows, offer)
		}
	}
	if len(w.rows) > w.options.Hosts {
		slices.SortStableFunc(w.rows, func(a, b hostOffer) int { return cmp.Compare(brokers.Rounded(a.finish), brokers.Rounded(b.finish)) })
		w.rows = w.rows[:w.options.Hosts]
		slices.SortFunc(w.rows, func(a, b hostOffer) int { return a.host.Index() - b.host.Index() })
	}
	return slices.ContainsFunc(w.rows, hostOffer.isLegal)
}

// Observe implements [Environment].
func (w *workflow) Observe(view *brokers.View, observation []float32, mask []bool) {
	tasks := observation[w.options.Hosts*workflowHostColumns:]
	edges := tasks[w.options.Tasks*workflowTaskColumns:]
	now, unit := view.Now(), w.graphs.unit()
	w.showHosts(observation, mask, now, unit)
	for row, node := range w.graphs.around(w.ready, w.options.Tasks) {
		w.showTask(tasks[row*workflowTaskColumns:], node, now, unit)
		for _, edge := range node.children {
			if column, shown := w.graphs.rowOf(edge.child); shown {
				edges[row*w.options.Tasks+column] = 1 + saturated(edge.time, unit)
			}
		}
	}
}

func (w *workflow) showHosts(field []float32, mask []bool, now, unit float64) {
	earliest := chosenRow(w.rows, 0).finish
	for _, offer := range w.rows {
		if offer.legal {
			earliest = min(earliest, offer.finish)
		}
	}
	clear(w.rowOf)
	for i, offer := range w.rows {
		row, host := field[i*workflowHostColumns:][:workflowHostColumns], offer.host
		mask[i], w.rowOf[host.Index()] = offer.legal, i+1
		row[1], row[2], row[3], row[4] = 1, 1, 1, 1
		if offer.legal {
			row[0], row[1] = 1, saturated(brokers.Rounded(offer.finish)-brokers.Rounded(earliest), unit)
			row[2], row[3], row[4] = saturated(offer.finish-now, unit), saturated(offer.length, unit), saturated(offer.inputs, unit)
		}
		row[5] = saturated(w.forecast.freeAt(host, 1)-now, unit)
		row[6], row[7] = partOf(host.Speed(), w.fastest), partOf(float64(host.Cores()), w.biggest)
	}
}

func (w *workflow) showTask(row []float32, node *taskNode, now, unit float64) {
	host, placed := node.task.Host()
	switch state := node.task.State(); {
	case state.Ended():
		row[3] = 1
	case placed:
		row[2], row[6] = 1, saturated(node.booking.finish-now, unit)
	case state == entities.Ready:
		row[1] = 1
	default:
		row[0] = 1
	}
	row[4], row[5], row[7] = saturated(node.mean, unit), node.height, node.width
	if placed {
		row[8] = partOf(float64(w.rowOf[host.Index()]), float64(w.options.Hosts))
	}
}

// Act implements [Environment].
func (w *workflow) Act(view *brokers.View, action int) {
	node, offer := w.ready[0], chosenRow(w.rows, action)
	b := newBooking(view, node.task, offer.host, max(offer.inputs, node.task.DispatchTime()))
	node.booking = &b
	w.forecast.add(node)
	view.Assign(node.task, offer.host)
	w.ready, w.rows = w.ready[1:], w.rows[:0]
}
