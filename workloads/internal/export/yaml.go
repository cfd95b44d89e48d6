package export

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/entities"
)

// YAML writes the keys of a scenario's workload. They hold everything but divisible tasks, in the
// order that gives the same run.
func YAML(out io.Writer, w *entities.Workload) error {
	s, err := takeSurvey(w)
	if err != nil {
		return err
	}
	p := yamlPrinter{newPrinter(out, w)}
	if len(w.Files) > 0 {
		p.print("files:\n")
	}
	for _, f := range w.Files {
		p.print("  - {name: ", yamlText(f.Name), ", bytes: ", number(f.Bytes))
		p.texts("at", f.At)
		p.print("}\n")
	}
	if s.jobCount > 0 {
		p.print("tasks:\n")
	}
	var together []listedTask // those of the jobs of one instant
	instant := 0.0
	for _, job := range p.jobs {
		if submit := job.Submit(); submit != instant {
			p.tasks(together)
			together, instant = together[:0], submit
		}
		for task := range job.Tasks() {
			together = append(together, listedTask{&job, task})
		}
	}
	p.tasks(together)
	if len(w.Transfers) > 0 {
		p.print("transfers:\n")
	}
	for _, t := range w.Transfers {
		p.print("  - {id: ", yamlText(t.Name), ", src: ", yamlText(t.Src), ", dst: ", yamlText(t.Dst), ", bytes: ", number(t.Bytes))
		p.figure("start", t.Start, 0)
		p.print("}\n")
	}
	return p.finish()
}

type yamlPrinter struct{ *printer }

type listedTask struct {
	job   *entities.Job
	index int
}

func (l listedTask) task() *entities.Task { return &l.job.Tasks()[l.index] }

func (p yamlPrinter) tasks(together []listedTask) {
	slices.SortStableFunc(together, func(a, b listedTask) int { return cmp.Compare(a.task().Position, b.task().Position) })
	for _, l := range together {
		t := l.task()
		p.print("  - {id: ", yamlText(t.Name))
		if len(l.job.Tasks()) > 1 || l.job.Name() != t.Name {
			p.print(", job: ", yamlText(l.job.Name()))
		}
		p.text("kind", l.job.Kind())
		p.figure("submit", t.Submit, 0)
		p.figure("cores", float64(t.Cores), 1)
		p.figure("nodes", float64(t.Nodes), 1)
		p.terms(t.TermsOrNone())
		inputs := l.job.Inputs(l.index)
		p.items("after", "[", "]", len(inputs), func(i int) { p.input(l.job, inputs[i]) })
		times := t.TermsOrNone().Times
		p.items("times", "{", "}", len(times.Hosts), func(i int) { p.print(yamlText(times.Hosts[i]), ": ", number(times.Seconds[i])) })
		if len(times.Hosts) == 0 {
			p.print(", work: ", number(t.Work))
		}
		p.print("}\n")
	}
}

func (p yamlPrinter) terms(terms *entities.Terms) {
	p.figure("memory", terms.Memory, 0)
	p.items("resources", "{", "}", len(terms.Resources), func(i int) { p.print(yamlText(terms.Resources[i].Name), ": ", number(terms.Resources[i].Amount)) })
	p.figure("priority", terms.Priority, 0)
	p.figure("walltime", terms.Walltime, 0)
	if terms.Overuse {
		p.print(", overuse: true")
	}
	p.figure("deadline", terms.Deadline, 0)
	p.figure("budget", terms.Budget, 0)
	p.texts("needs", terms.Needs)
	if terms.Spread {
		p.print(", spread: true")
	}
	if terms.Distinct {
		p.print(", distinct: true")
	}
	p.text("host", terms.Host)
	p.texts("hosts", terms.Hosts)
	p.text("site", terms.Site)
	p.text("user", terms.User)
	p.text("reservation", terms.Reservation)
	p.files("stage_in", terms.StageIn)
	p.files("stage_out", terms.StageOut)
	p.texts("reads", terms.Reads)
	p.texts("writes", terms.Writes)
	p.texts("polling", terms.Polling)
}

func (p yamlPrinter) text(key, value string) {
	if value != "" {
		p.print(", ", key, ": ", yamlText(value))
	}
}

func (p yamlPrinter) texts(key string, values []string) {
	p.items(key, "[", "]", len(values), func(i int) { p.print(yamlText(values[i])) })
}

func (p yamlPrinter) files(key string, files []entities.File) {
	p.items(key, "[", "]", len(files), func(i int) {
		p.print("{file: ", yamlText(files[i].Name), ", bytes: ", number(files[i].Bytes), ", home: ", yamlText(files[i].Home), "}")
	})
}

func (p yamlPrinter) input(job *entities.Job, d entities.Dependency) {
	parent := yamlText(job.Tasks()[d.Parent].Name)
	if d.Datum == entities.NoDatum {
		p.print(parent)
	} else if datum := job.Data()[d.Datum]; datum.Name == "" {
		p.print("{", parent, ": ", number(datum.Bytes), "}")
	} else {
		p.print("{", parent, ": {", yamlText(datum.Name), ": ", number(datum.Bytes), "}}")
	}
}

func (p yamlPrinter) figure(key string, value, byDefault float64) {
	if value != byDefault {
		p.print(", ", key, ": ", number(value))
	}
}

func (p yamlPrinter) items(key, opening, closing string, count int, item func(i int)) {
	if count == 0 {
		return
	}
	p.print(", ", key, ": ", opening)
	for i := range count {
		if i > 0 {
			p.print(", ")
		}
		item(i)
	}
	p.print(closing)
}

// yamlText quotes whatever a reader of any version of YAML might not take as text.
func yamlText(text string) string {
	letter := func(r rune) bool { return r|0x20 >= 'a' && r|0x20 <= 'z' }
	special := func(r rune) bool { return !letter(r) && !strings.ContainsRune("0123456789._-/", r) }
	switch strings.ToLower(text) {
	case "", "null", "true", "false", "y", "n", "yes", "no", "on", "off":
	default:
		if letter(rune(text[0])) && !strings.ContainsFunc(text, special) {
			return text
		}
	}
	return strconv.Quote(text)
}
