// Package etc reads matrices of expected times to compute, as Braun et al. made them: a time
// on each line, those of the first task on every machine first. A line for each task does too.
//
// A third number in the header is ignored. Without a header or a number of hosts, only 8,192 times are taken, as 512
// × 16, with a note. A line for each task needs the header or that number, since a column of ids would look the same.
// Text above the matrix is left out with a note, and # starts a comment.
package etc

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
)

// Braun's own files have no header, and all have this size.
const braunTasks, braunMachines = 512, 16

const planetLabSamples = 288 // in a day

// Read returns a job for each task, t1, t2, …, and implies the hosts m1, m2, … of one core.
// If machines is not 0, it is how many there are.
func Read(file *input.File, machines int, notes *input.Notes) (*entities.Workload, error) {
	m, err := readMatrix(file, notes)
	if err != nil {
		return nil, err
	}
	if machines, err = m.columns(machines, notes); err != nil {
		return nil, file.At(cmp.Or(m.headerLine, 1)).Locate(err)
	}
	names, hosts := make([]string, machines), make([]entities.Host, machines)
	for i := range hosts {
		names[i] = "m" + strconv.Itoa(i+1)
		hosts[i] = entities.Host{Name: names[i], Cores: 1, Speed: 1e9}
	}
	jobs := make([]entities.Job, len(m.times)/machines)
	for i := range jobs {
		first, end := i*machines, (i+1)*machines
		task := entities.Task{
			Name: "t" + strconv.Itoa(i+1), Cores: 1, Nodes: 1, Position: i, Line: int(m.lines[first]),
			Terms: &entities.Terms{Times: entities.Times{Hosts: names, Seconds: m.times[first:end:end]}},
		}
		if jobs[i], err = entities.NewJob(task.Name, []entities.Task{task}, nil, nil); err != nil {
			return nil, err
		}
	}
	w := entities.NewWorkload(jobs, nil)
	w.Hosts = hosts
	return w, nil
}

// columns returns the number of machines, given that which the user has asked for, or 0.
func (m *matrix) columns(asked int, notes *input.Notes) (int, error) {
	times := len(m.times)
	switch {
	case m.headerLine != 0 && asked != 0 && asked != m.machines:
		return 0, fmt.Errorf("hosts is %d, but the header says %d", asked, m.machines)
	case m.headerLine != 0 && (times%m.machines != 0 || times/m.machines != m.tasks):
		return 0, fmt.Errorf("the header says %d tasks on %d machines, but %d times follow; is the file truncated?", m.tasks, m.machines, times)
	case m.headerLine != 0:
		return m.machines, nil
	case m.width > 1 && asked != m.width:
		return 0, fmt.Errorf("this looks like an ETC matrix with a line for each task, but no header says so; if it has only times, add :hosts=%d to the file's name", m.width)
	case asked > 0 && times%asked == 0:
		return asked, nil
	case asked != 0:
		return 0, fmt.Errorf("%d times are no whole number of tasks on %d machines; is the file truncated?", times, asked)
	case times == braunTasks*braunMachines:
		notes.Add(1, "matrix without a header taken as 512 tasks on 16 machines")
		return braunMachines, nil
	case times == planetLabSamples:
		return 0, fmt.Errorf("these %d figures may be one VM's PlanetLab trace, for which give its folder; for an ETC matrix, add :hosts=N to the file's name", times)
	}
	return 0, fmt.Errorf("this looks like an ETC matrix of %d times, but no header gives its size; add :hosts=N to the file's name", times)
}
