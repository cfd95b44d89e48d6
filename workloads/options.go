package workloads

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/keys"
	"github.com/gridloom/gridloom/units"
	"github.com/gridloom/gridloom/workloads/internal/batsim"
	"github.com/gridloom/gridloom/workloads/internal/excerpt"
	"github.com/gridloom/gridloom/workloads/internal/gwf"
	"github.com/gridloom/gridloom/workloads/internal/swf"
	"github.com/gridloom/gridloom/workloads/internal/workflow"
)

// Options say how to read a file. The zero value is the defaults. Each is for the formats
// that its tag names, and is an error with any other.
//
// A filter lists whole numbers and ranges, such as "7", "10-20" and "64-".
type Options struct {
	ReferenceSpeed units.Speed `for:"wfformat dax stg gwf swf batsim gpu-jobs openb-pods sacct opendc azure" doc:"the speed at which recorded run times were taken; 1Gf if not given"`
	Home           string      `for:"wfformat dax" doc:"the host or store that has the workflow's inputs, and gets its results"`
	OwnCopies      bool        `for:"wfformat dax" doc:"each task stages in its own copy of an input, even if its host has one"`

	IDs    []string      `for:"gwf swf batsim sacct" key:"ids" doc:"the workflows or job numbers to keep"`
	From   units.Seconds `for:"gwf swf batsim gpu-jobs openb-pods sacct" doc:"keep what is submitted this long after the trace's first job, or later"`
	To     units.Seconds `for:"gwf swf batsim gpu-jobs openb-pods sacct" min:"1e-9" doc:"and earlier than this long after it"`
	Skip   int           `for:"gwf swf batsim gpu-jobs openb-pods sacct" min:"0" doc:"of those jobs, leave out the first so many"`
	Count  int           `for:"gwf swf batsim gpu-jobs openb-pods sacct" min:"1" doc:"and keep the next so many"`
	Load   float64       `for:"gwf swf batsim gpu-jobs openb-pods sacct" min:"1e-6" max:"1e9" doc:"divides the gaps between arrivals"`
	Rebase bool          `for:"gwf swf batsim gpu-jobs openb-pods sacct" doc:"the first job kept arrives at 0"`

	Shape     string       `for:"gwf" doc:"keep the workflows whose levels are so wide, as in 1-k-1-k-1"`
	EdgeBytes *units.Bytes `for:"gwf" doc:"what each edge carries; nothing if not given"`
	Submits   string       `for:"gwf" choices:"logged,together" doc:"each task has its own submit time, or that of its workflow"`

	Users      []string `for:"swf sacct"`
	Queues     []string `for:"swf"`
	Partitions []string `for:"swf sacct"`
	Status     []string `for:"swf" doc:"done, failed, cancelled, unknown, or the log's numbers"`
	Widths     []string `for:"swf sacct" doc:"in processors"`
	Walltime   string   `for:"swf batsim sacct" choices:"logged,exact,none" doc:"the requested time, the run time, or no limit"`
	Memory     string   `for:"swf" choices:"none,requested,used"`

	Columns []string `for:"sacct" doc:"the names of the columns, in a file without a header"`

	Hosts int `for:"etc" min:"1" doc:"of a matrix that has no header"`

	Millicores bool    `for:"openb-pods" doc:"a core is a thousandth of a CPU, on the hosts too, so that cpu_milli is not rounded up"`
	Demand     float64 `for:"openb-pods" min:"1e-6" max:"100" doc:"in place of their times, pods come at 0 in random order, until they ask for this share of the platform's GPUs"`

	RetireIdle bool `for:"planetlab" doc:"a VM ends at the second of two zero samples in a row"`

	// Open reads a file that a line of this one names, as a list of VMs does its demand
	// curves. Without it, none may be named.
	Open func(name string, line int) (path string, data []byte, err error) `key:"-" json:"-"`
}

var optionKeys = sync.OnceValue(config.MustSchema[Options])

// check refuses what does not apply to a format.
func (o Options) check(format string) error {
	value := reflect.ValueOf(o)
	for i, field := range optionKeys().Fields {
		given, formats := value.Field(i), strings.Fields(value.Type().Field(i).Tag.Get("for"))
		switch {
		case given.IsZero():
		case !slices.Contains(formats, format):
			return fmt.Errorf("%s does not apply to this file, which is %s; it is for %s", field.Key, format, strings.Join(formats, ", "))
		case field.Choices != nil && !slices.Contains(field.Choices, given.String()):
			return input.Unknown(field.Key, given.String(), field.Choices)
		}
	}
	return nil
}

func (o Options) files(notes *input.Notes) *keys.Files {
	if o.Open == nil {
		return nil
	}
	open := func(name *config.Node) (*input.File, error) {
		path, data, err := o.Open(name.Text, name.At.Line)
		if err != nil {
			return nil, err
		}
		return input.NewFile(path, data)
	}
	return &keys.Files{Open: open, Warn: func(path string, found []string) { notes.Add(0, "in "+path+", "+strings.Join(found, ", ")) }}
}

func (o Options) speed() float64 { return cmp.Or(float64(o.ReferenceSpeed), DefaultReferenceSpeed) }

func (o Options) slice() excerpt.Slice {
	return excerpt.Slice{From: float64(o.From), Until: float64(o.To), Skip: o.Skip, Count: o.Count, Load: o.Load, Rebase: o.Rebase}
}

func (o Options) forWorkflow() workflow.Options {
	return workflow.Options{ReferenceSpeed: o.speed(), Home: o.Home, OwnCopies: o.OwnCopies}
}

func (o Options) forGWF() (g gwf.Options, err error) {
	g = gwf.Options{ReferenceSpeed: o.speed(), Slice: o.slice(), EdgeBytes: (*float64)(o.EdgeBytes), Together: o.Submits == "together"}
	if g.IDs, err = excerpt.NumbersOrNames("ids", o.IDs); err == nil {
		g.Shape, err = gwf.ParseShape(o.Shape)
	}
	return g, err
}

func (o Options) forBatsim() (batsim.Options, error) {
	ids, err := excerpt.NumbersOrNames("ids", o.IDs)
	return batsim.Options{ReferenceSpeed: o.speed(), ScaleDelays: o.ReferenceSpeed != 0, Slice: o.slice(), IDs: ids, Walltime: o.Walltime}, err
}

func (o Options) forSWF() (swf.Options, error) {
	s := swf.Options{ReferenceSpeed: o.speed(), Slice: o.slice(), Walltime: o.Walltime, Memory: o.Memory}
	var errs [6]error
	s.IDs, errs[0] = excerpt.Numbers("ids", o.IDs)
	s.Widths, errs[1] = excerpt.Numbers("widths", o.Widths)
	s.Users, errs[2] = excerpt.NumbersOrNames("users", o.Users)
	s.Queues, errs[3] = excerpt.NumbersOrNames("queues", o.Queues)
	s.Partitions, errs[4] = excerpt.NumbersOrNames("partitions", o.Partitions)
	s.Statuses, errs[5] = swf.Statuses(o.Status)
	return s, cmp.Or(errs[:]...)
}
