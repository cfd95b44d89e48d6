package program

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
)

type taskNews struct {
	Tasks   []taskSpec `json:"tasks,omitempty"`
	Arrived []int64    `json:"arrived,omitempty"`
	Ready   []int64    `json:"ready,omitempty"`
	Ended   []taskEnd  `json:"ended,omitempty"`
}

type taskSpec struct {
	ID        int64              `json:"id"`
	Name      string             `json:"name"`
	Job       string             `json:"job"`
	User      string             `json:"user"`
	Submit    float64            `json:"submit"`
	Cores     int                `json:"cores"`
	Nodes     int                `json:"nodes"`
	Spread    bool               `json:"spread"`
	Memory    float64            `json:"memory"`
	Resources map[string]float64 `json:"resources"`
	Priority  float64            `json:"priority"`
	Deadline  float64            `json:"deadline"`
	Walltime  float64            `json:"walltime"`
	Parents   []parent           `json:"parents"`
}

type parent struct {
	ID    int64   `json:"id"`
	Bytes float64 `json:"bytes"`
}

type taskEnd struct {
	ID     int64    `json:"id"`
	State  string   `json:"state"`
	Host   *int     `json:"host,omitzero"`
	Start  *float64 `json:"start,omitzero"`
	Finish *float64 `json:"finish,omitzero"`
}

// A knownTask has an id.
type knownTask struct {
	task       brokers.Task
	id         int64
	hasArrived bool // and is not only somebody's parent
	isOpen     bool // the program has been told of its arrival, and not of its end
	waits      bool // it needs a place, for all that the program knows

	arrivedIn, readyIn, endedIn int // the last turns that said so
}

// sentTasks is what a program has been told of the tasks.
type sentTasks struct {
	byTask map[brokers.Task]*knownTask
	byID   map[int64]*knownTask
	nextID int64
	turn   int
	kept   int // by the last sweep
}

func newSentTasks() sentTasks {
	return sentTasks{byTask: map[brokers.Task]*knownTask{}, byID: map[int64]*knownTask{}}
}

func (p *sentTasks) know(task brokers.Task) *knownTask {
	known := p.byTask[task]
	if known == nil {
		known = &knownTask{task: task, id: p.nextID}
		p.byTask[task], p.byID[known.id] = known, known
		p.nextID++
	}
	return known
}

// sweep forgets the tasks of jobs that are over, in amortised constant time. One that has only ended may run again.
func (p *sentTasks) sweep() {
	if len(p.byID) <= 2*p.kept {
		return
	}
	for task, known := range p.byTask {
		if !task.Valid() {
			delete(p.byTask, task)
			delete(p.byID, known.id)
		}
	}
	p.kept = len(p.byID) + 64
}

// news returns what has happened since the last turn. A program hears only of tasks that it has had to place.
func (p *sentTasks) news(view *brokers.View) (news taskNews) {
	p.turn++
	p.sweep()
	var opened []*knownTask
	for task := range view.Arrived() {
		known := p.know(task)
		if !known.isOpen {
			opened = append(opened, known)
		}
		if known.arrivedIn != p.turn {
			news.Arrived = append(news.Arrived, known.id)
		}
		known.hasArrived, known.isOpen, known.waits, known.arrivedIn = true, true, true, p.turn
	}
	for _, known := range opened { // only now, so that ids rise in the order of arrival
		news.Tasks = append(news.Tasks, p.describe(known))
	}
	for task := range view.BecameReady() {
		if known := p.byTask[task]; known != nil && known.isOpen && known.readyIn != p.turn {
			known.readyIn, news.Ready = p.turn, append(news.Ready, known.id)
		}
	}
	news.Ended = p.ends(view)
	return news
}

func (p *sentTasks) ends(view *brokers.View) (ends []taskEnd) {
	for task := range view.Ended() {
		// A task whose outputs are lost at once may be running again.
		if known := p.byTask[task]; known != nil && known.isOpen && task.State().Ended() {
			end := taskEnd{ID: known.id, State: task.State().String()}
			if host, placed := task.Host(); placed && !math.IsInf(task.Start(), -1) {
				end.Host, end.Start, end.Finish = new(host.Index()), new(task.Start()), new(task.Finish())
			}
			known.isOpen, known.endedIn, ends = false, p.turn, append(ends, end)
		}
	}
	for task := range view.Interrupted() {
		if known := p.byTask[task]; known != nil && known.isOpen && known.arrivedIn != p.turn { // another broker has it now
			known.isOpen, ends = false, append(ends, taskEnd{ID: known.id, State: "withdrawn"})
		}
	}
	return ends
}

// readyAmong returns those of the tasks that a reply has taken back which are ready, by when they were last taken back.
func (p *sentTasks) readyAmong(takenBack []brokers.Task) (ids []int64) {
	seen := map[brokers.Task]bool{}
	for _, task := range slices.Backward(takenBack) {
		if !seen[task] && task.NeedsPlace() && task.State() == entities.Ready {
			seen[task], ids = true, append(ids, p.byTask[task].id)
		}
	}
	slices.Reverse(ids)
	return ids
}

// takenAlong returns the descendants of declined tasks that the program still takes to need a place, and that need none.
func (p *sentTasks) takenAlong(declined []brokers.Task) (ids []int64) {
	seen := map[brokers.Task]bool{}
	for queue := slices.Clone(declined); len(queue) > 0; queue = queue[1:] {
		for child := range queue[0].Children() {
			if seen[child] || child.NeedsPlace() {
				continue
			}
			seen[child], queue = true, append(queue, child)
			if known := p.byTask[child]; known != nil && known.isOpen && known.waits {
				known.waits, ids = false, append(ids, known.id)
			}
		}
	}
	return ids
}

func (p *sentTasks) describe(known *knownTask) taskSpec {
	t := known.task
	spec := taskSpec{
		ID: known.id, Name: t.Name(), Job: t.Job(), User: t.User(), Submit: t.Submit(), Cores: t.Cores(), Nodes: t.Nodes(), Spread: t.Spread(),
		Memory: t.Memory(), Resources: amountsOf(t.Resources()), Priority: t.Priority(), Deadline: orZero(t.Deadline()), Walltime: orZero(t.Walltime()),
	}
	bytes := map[brokers.Task]float64{}
	for datum := range t.Inputs() {
		bytes[datum.Producer()] += datum.Bytes()
	}
	for task := range t.Parents() {
		spec.Parents = append(spec.Parents, parent{p.know(task).id, bytes[task]})
	}
	return spec
}

func orZero(limit float64) float64 {
	if math.IsInf(limit, 1) {
		return 0
	}
	return limit
}
