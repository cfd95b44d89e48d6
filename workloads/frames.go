package workloads

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/units"
)

// Frames generates the MPI program of Hsu and Chen, "Power Consumption Optimization of MPI
// Programs on Multi-Core Clusters", 2009. The platform's first host sends batches of frames
// to the hosts after it.
//
// A batch is two tasks: one of no work on the sender, whose output is the frames, and one that
// handles them on any receiver. The broker chooses which, so a receiver may get more than
// its share. Sending blocks: it waits until the batch that is Window earlier has been handled.
type Frames struct {
	Receivers  int           `default:"7" min:"1" doc:"the hosts after the first, which sends"`
	Frames     int           `default:"100000" min:"1" max:"1e9" doc:"for each receiver"`
	Batch      int           `default:"1000" min:"1" doc:"frames that are sent and handled together"`
	FrameBytes units.Bytes   `default:"1460" doc:"of each frame"`
	Gap        units.Seconds `doc:"the least time between two frames of a receiver"`
	LocalTime  units.Seconds `default:"2.5us" doc:"to handle a frame at the sender's site, at top speed"`
	RemoteTime units.Seconds `default:"50us" doc:"likewise, at another site"`
	Window     int           `default:"1" min:"1" doc:"batches under way at once"`
	Polling    string        `default:"none" choices:"none,sender,all" doc:"the ranks whose cores spin while they wait"`
}

// Generate returns the one job. It draws nothing.
func (f Frames) Generate(_ sim.Key, target *Target) (*entities.Workload, error) {
	pollers, known := map[string]int{"": 0, "none": 0, "sender": 1, "all": 1 + f.Receivers}[f.Polling]
	switch {
	case !known:
		return nil, fmt.Errorf("polling must be none, sender or all, not %q", f.Polling)
	case target == nil:
		return nil, errors.New("frames needs a target")
	case min(f.Receivers, f.Frames, f.Batch, f.Window) < 1:
		return nil, errors.New("frames needs receivers, frames, batch and window of at least 1")
	case f.Receivers >= len(target.platform.Hosts()):
		return nil, fmt.Errorf("a sender and %d receivers need more hosts than the platform's %d", f.Receivers, len(target.platform.Hosts()))
	}
	rounds := (f.Frames-1)/f.Batch + 1
	if rounds > mostGeneratedTasks/2/f.Receivers {
		return nil, fmt.Errorf("frames would make more than %d tasks; raise batch", mostGeneratedTasks)
	}
	// The sends are listed first, so that a broker that goes round the hosts deals out the rest evenly.
	batches := rounds * f.Receivers
	tasks, data := make([]entities.Task, 2*batches), make([]entities.Datum, batches)
	var dependencies []entities.Dependency
	sending, handling := &entities.Terms{Host: target.hosts().names[0]}, f.handling(target, f.Batch)
	for i := range batches {
		sent := i / f.Receivers * f.Batch
		frames, number, submit := min(f.Batch, f.Frames-sent), strconv.Itoa(i+1), float64(sent)*float64(f.Gap)
		if frames < f.Batch && i%f.Receivers == 0 {
			handling = f.handling(target, frames)
		}
		tasks[i] = entities.Task{Name: "send" + number, Submit: submit, Cores: 1, Nodes: 1, Position: i, Terms: sending}
		tasks[batches+i] = entities.Task{Name: "handle" + number, Submit: submit, Cores: 1, Nodes: 1, Position: batches + i, Terms: handling}
		data[i] = entities.Datum{Name: "batch" + number, Bytes: float64(frames) * float64(f.FrameBytes)}
		dependencies = append(dependencies, entities.Dependency{Parent: i, Child: batches + i, Datum: i})
		if i >= f.Window {
			dependencies = append(dependencies, entities.Dependency{Parent: batches + i - f.Window, Child: i, Datum: entities.NoDatum})
		}
	}
	first := *sending
	first.Polling = target.hosts().names[:pollers]
	tasks[0].Terms = &first
	job, err := entities.NewJob("frames", tasks, data, dependencies)
	if err != nil {
		return nil, err
	}
	return entities.NewWorkload([]entities.Job{job}, nil), nil
}

func (f Frames) handling(target *Target, frames int) *entities.Terms {
	times := entities.Times{Hosts: target.hosts().names[1 : 1+f.Receivers]}
	for host := 1; host <= f.Receivers; host++ {
		each := f.RemoteTime
		if target.platform.SiteOf(host) == target.platform.SiteOf(0) {
			each = f.LocalTime
		}
		times.Seconds = append(times.Seconds, float64(frames)*float64(each))
	}
	return &entities.Terms{Times: times}
}
