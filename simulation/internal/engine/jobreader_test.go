package engine

import (
	"errors"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

func TestJobReaderKeepsTheOrderOfJobsAndOfHowTheyEnd(t *testing.T) {
	damaged, broken := errors.New("damaged"), errors.New("the iterator panics")
	proptest.Check(t, 200, func(t *rapid.T) {
		count := rapid.IntRange(0, 3*tasksAhead).Draw(t, "jobs") + tasksAside*rapid.IntRange(0, 4).Draw(t, "batches")
		ending := rapid.SampledFrom([]error{nil, damaged, broken}).Draw(t, "ending")
		aside, stop := rapid.IntRange(0, 2*tasksAhead).Draw(t, "aside"), rapid.SampledFrom([]int{-1, -1, count / 2}).Draw(t, "stop")
		var reader jobReader
		reader.open(func(yield func(entities.Job, error) bool) {
			for i := range count {
				if !yield(entities.NewJob(strconv.Itoa(i), []entities.Task{{Name: "t", Cores: 1, Nodes: 1}}, nil, nil)) {
					return
				}
			}
			if errors.Is(ending, broken) {
				panic(broken)
			} else if ending != nil {
				yield(entities.Job{}, ending)
			}
		})
		defer reader.close()
		read := func() (next entities.Job, found bool, err error) {
			defer func() {
				if cause, panicked := recover().(error); panicked {
					err = cause
				}
			}()
			job, err := reader.read()
			if job == nil {
				return entities.Job{}, false, err
			}
			return *job, true, err
		}
		for i := 0; i != stop; i++ {
			if i == aside {
				reader.readAside()
			}
			next, found, err := read()
			if !found && errors.Is(err, ending) && (i == count || errors.Is(err, broken)) { // a panic loses its batch
				return
			} else if !found || next.Name() != strconv.Itoa(i) {
				t.Fatalf("job %d of %d is %v, with the error %v", i, count, next, err)
			}
		}
	})
}
