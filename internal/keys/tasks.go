package keys

import (
	"cmp"
	"strings"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/pool"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/units"
)

// A Task is one task, or several alike.
type Task struct {
	At          input.Position
	ID          string         `required:"true"`
	Job         string         `doc:"tasks with the same job are one job, with ids of their own"`
	Kind        string         `doc:"the group under which results list its job"`
	Count       int            `min:"1" max:"2e7" doc:"makes id1, id2, …"`
	Work        *units.Flop    `doc:"for each core"`
	Times       *config.Node   `doc:"in place of work: its seconds on each of the only hosts that can run it"`
	After       *config.Node   `doc:"its parents, each with the bytes it sends, or its named data; or a list of them, which send nothing"`
	Cores       int            `default:"1" min:"1"`
	Nodes       int            `min:"1" doc:"1 if not given, or as many as hosts names"`
	Spread      bool           `doc:"it takes its cores from any hosts of one site"`
	Memory      units.Bytes    `doc:"on each of its hosts"`
	Resources   *config.Node   `doc:"on each of its hosts, as in {gpu: 2}; an amount below 1 is a share of one unit"`
	Priority    float64        `doc:"for brokers that heed it: higher goes first"`
	Submit      units.Seconds  `doc:"it starts no earlier"`
	Walltime    *units.Seconds `inf:"ok" doc:"it is killed if it runs longer"`
	Overuse     bool           `doc:"its walltime is only an estimate, and does not kill it"`
	Deadline    *units.Seconds `inf:"ok" doc:"a time on the clock"`
	Needs       []string       `doc:"tags that its hosts must have"`
	Host        string         `doc:"its only or first host"`
	Hosts       []string       `doc:"hosts that must be among its nodes"`
	Site        string         `doc:"its only site"`
	User        string
	Budget      *float64 `min:"0" inf:"ok"`
	Reservation string
	Distinct    bool     `doc:"no two such tasks of a job may have the same host"`
	StageIn     []File   `doc:"files to bring before it starts"`
	StageOut    []File   `doc:"files to take away once it is done"`
	Reads       []string `doc:"the workload's files that it needs before it starts"`
	Writes      []string `doc:"the workload's files that it makes, for later jobs"`
	Polling     []string `doc:"hosts whose cores spin when they have no work, for as long as its job lasts"`
}

// A File is staged in or out.
type File struct {
	File  string      `required:"true" doc:"its name"`
	Bytes units.Bytes `required:"true"`
	Home  string      `required:"true" doc:"a host or store"`
}

func staged(listed []File) (files []entities.File) {
	for _, f := range listed {
		files = append(files, entities.File{Name: f.File, Bytes: float64(f.Bytes), Home: f.Home})
	}
	return files
}

// A Transfer is traffic that belongs to no task.
type Transfer struct {
	At    input.Position
	ID    string      `required:"true"`
	Src   string      `required:"true"`
	Dst   string      `required:"true"`
	Bytes units.Bytes `required:"true"`
	Start units.Seconds
}

// A Workload collects listed tasks and transfers. The zero value is empty.
type Workload struct {
	tasks     []entities.Task
	ids       ids
	parents   []parent
	transfers []entities.Transfer
	sent      map[string]bool // ids of transfers; nil while they are in order
	jobs      namedJobs
	kinds     []kindOfTask
}

// A span is consecutive tasks.
type span struct{ first, end int32 }

// A parent is an entry of after, to be resolved when all tasks are known.
type parent struct {
	name, job string
	datum     string // its name, if it has one
	at        input.Position
	children  span
	bytes     float64
	hasData   bool
}

// Reserve makes room for about as many tasks.
func (w *Workload) Reserve(tasks int) {
	w.tasks = make([]entities.Task, 0, tasks)
}

// AddTask adds a listed task. It does not keep the pointer.
func (w *Workload) AddTask(t *Task) error {
	if w.tasks == nil {
		w.Reserve(max(1, t.Count))
	}
	terms, err := t.terms()
	if err != nil {
		return err
	}
	if len(w.tasks)+t.Count > mostListedTasks {
		return t.At.Errorf("the list has more than %d tasks", mostListedTasks)
	}
	task := entities.Task{Submit: float64(t.Submit), Cores: t.Cores, Nodes: cmp.Or(t.Nodes, len(t.Hosts), 1), Line: t.At.Line, Terms: terms}
	if t.Work != nil {
		task.Work = float64(*t.Work)
	}
	group := span{int32(len(w.tasks)), int32(len(w.tasks) + max(1, t.Count))}
	for i := range max(1, t.Count) {
		task.Name, task.Position = numbered(t.ID, i, t.Count), len(w.tasks)
		if !w.ids.add(w.tasks, t.Job, task.Name) {
			return t.At.Errorf("another task has the id %q", task.Name)
		}
		w.jobs.add(t.Job, len(w.tasks))
		if t.Kind != "" {
			w.kinds = append(w.kinds, kindOfTask{len(w.tasks), t.Kind})
		}
		w.tasks = append(w.tasks, task)
	}
	if t.Count > 0 {
		w.ids.addGroup(w.tasks, t.Job, t.ID, group)
	}
	return w.addParents(t.Job, t.After, group)
}

func (t *Task) terms() (*entities.Terms, error) {
	if (t.Work == nil) == (t.Times == nil) {
		return nil, t.At.Errorf("task %q needs either work or times", t.ID)
	}
	if t.Times == nil && !t.Spread && t.Memory == 0 && t.Resources == nil && t.Priority == 0 &&
		t.Walltime == nil && t.Deadline == nil && t.Needs == nil && t.Host == "" &&
		t.Hosts == nil && t.Site == "" && t.User == "" && t.Budget == nil && t.Reservation == "" && !t.Distinct &&
		t.StageIn == nil && t.StageOut == nil && t.Reads == nil && t.Writes == nil && t.Polling == nil {
		return nil, nil //nolint:nilnil // nil terms are none
	}
	terms := &entities.Terms{
		Spread: t.Spread, Memory: float64(t.Memory), Needs: t.Needs, Host: t.Host, Hosts: t.Hosts, Site: t.Site, User: t.User, Priority: t.Priority,
		Reservation: t.Reservation, Distinct: t.Distinct, Overuse: t.Overuse, StageIn: staged(t.StageIn), StageOut: staged(t.StageOut),
		Reads: t.Reads, Writes: t.Writes, Polling: t.Polling,
	}
	var err error
	if terms.Resources, err = resourcesIn(t.Resources); err != nil {
		return nil, err
	}
	if terms.Budget, err = limit("budget", t.Budget, t.At); err != nil {
		return nil, err
	}
	if terms.Walltime, err = limit("walltime", t.Walltime, t.At); err != nil {
		return nil, err
	}
	if terms.Deadline, err = limit("deadline", t.Deadline, t.At); err != nil {
		return nil, err
	}
	if t.Times == nil {
		return terms, nil
	}
	for _, e := range pairs(t.Times) {
		if e.Value == nil {
			return nil, e.At.Errorf("times: %q has no time; write times like {host1: 14, host2: 16}", e.Key)
		}
		seconds, err := config.Amount[units.Seconds]("times."+e.Key, e.Value)
		if err != nil {
			return nil, err
		}
		terms.Times.Hosts, terms.Times.Seconds = append(terms.Times.Hosts, e.Key), append(terms.Times.Seconds, seconds)
	}
	if len(terms.Times.Hosts) == 0 {
		return nil, t.Times.At.Errorf("times names no host")
	}
	return terms, nil
}

func (w *Workload) addParents(job string, after *config.Node, children span) (err error) {
	if after == nil {
		return nil
	}
	for _, e := range pairs(after) {
		p := parent{name: e.Key, job: job, at: e.At, children: children, hasData: e.Value != nil}
		if p.hasData && len(e.Value.Entries) > 0 {
			if err = w.addNamedData(p, e.Value); err != nil {
				return err
			}
			continue
		}
		if p.hasData {
			if p.bytes, err = config.Amount[units.Bytes]("after."+e.Key, e.Value); err != nil {
				return err
			}
		}
		w.parents = append(w.parents, p)
	}
	return nil
}

// pairs reads names that may each have a value: a map, a list of names and maps,
// or a cell such as "a:18MB b". A name on its own has a nil value.
func pairs(n *config.Node) (entries []config.Entry) {
	for _, item := range n.Items {
		if item.Kind == config.Map {
			entries = append(entries, item.Entries...)
		} else {
			entries = append(entries, config.Entry{Key: item.Text, At: item.At})
		}
	}
	for _, word := range config.Words(strings.ReplaceAll(n.Text, ": ", ":")) {
		e := config.Entry{Key: word, At: n.At}
		if i := strings.LastIndexAny(word, ":="); i >= 0 {
			e.Key, e.Value = word[:i], config.NewScalar(word[i+1:], n.At)
		}
		entries = append(entries, e)
	}
	return append(entries, n.Entries...)
}

// AddTransfer adds a listed transfer.
func (w *Workload) AddTransfer(t *Transfer) error {
	if w.isSent(t.ID) {
		return t.At.Errorf("another transfer has the id %q", t.ID)
	}
	w.transfers = pool.Append(w.transfers, entities.Transfer{
		Name: t.ID, Src: t.Src, Dst: t.Dst, Bytes: float64(t.Bytes), Start: float64(t.Start), Line: t.At.Line,
	})
	return nil
}
