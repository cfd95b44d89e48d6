package verify_test

import (
	"testing"

	"github.com/gridloom/gridloom/internal/verify"
)

// The tasks are served from 2 to 3 and from 3 to 4, and start at 13 and 14.
func TestForgedDispatch(t *testing.T) {
	catchAll(t, simulated(t, `
dispatch: {startup: 2, interval: 1, delay: 10}
platform: {hosts: [{name: h, count: 2, speed: 1}]}
workload: {tasks: [{id: a, work: 5}, {id: b, work: 5}]}
`), []forgery{
		{verify.Dispatch, "starts at 12, but can be dispatched only from 2", func(tr *trace) { tr.retime("a", 12, 17) }},
		{verify.Dispatch, "cannot have served it and the others in time", func(tr *trace) { tr.retime("b", 13.5, 18.5) }},
	})
}
