package batsim

import (
	"testing"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/workloads/internal/workflow/workflowtest"
)

func FuzzRead(f *testing.F) {
	workflowtest.FuzzTrace(f, func(file *input.File, notes *input.Notes) (*entities.Workload, error) {
		Recognize(file.Text)
		trace, _, err := Read(file, Options{ReferenceSpeed: 1e9}, notes)
		if err != nil {
			return nil, err
		}
		return trace.On(trace.Hosts())
	}, `{"nb_res": 2, "jobs": [{"id": "a", "subtime": 9, "walltime": 3, "res": 2, "profile": "s"},
{"id": 1, "subtime": 1.5, "res": 1, "profile": "d", "user": {}}, {"id": 2, "subtime": 0, "res": 1, "profile": "p"}], "profiles": {
"d": {"type": "delay", "delay": 2, "ret": 0}, "s": {"type": "composed", "repeat": 2, "seq": ["d", "d"]}, "p": {"type": "parallel", "cpu": [1]}}}`)
}
