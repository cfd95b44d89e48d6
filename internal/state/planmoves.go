package state

import (
	"errors"
	"fmt"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/entities"
)

// noteInputs notes that a step runs a task on a host, which brings its inputs there.
func (c *planChecker) noteInputs(t *Task, host int) error {
	c.ran[ranOn{t, host}] = true
	for _, d := range t.Inputs() {
		if d.Datum == entities.NoDatum {
			continue
		}
		input := datumAt{&t.job.tasks[d.Parent], int32(d.Datum), int32(host)}
		if set := c.segments[input]; set != nil && set.missing > 0 {
			return fmt.Errorf("task %q needs segments of the output of task %q that no earlier step brings", t.Name(), input.producer.Name())
		}
		c.moved[input] = true
		if c.run.HasStores() {
			c.moved[input.at(anyStore)] = true
		}
	}
	return nil
}

// move checks a move, and returns the producer of its datum.
func (c *planChecker) move(move *decisions.Move) (*Task, error) {
	r := c.run
	producer, err := r.find(move.Producer)
	if err != nil {
		return nil, err
	} else if !producer.job.spec.Produces(producer.Index(), move.Datum) {
		return nil, fmt.Errorf("it moves datum %d, which is no output of task %q", move.Datum, producer.Name())
	} else if endpoints := len(r.hosts) + len(r.stores); min(move.From, move.To) < 0 || max(move.From, move.To) >= endpoints {
		return nil, fmt.Errorf("it moves data from host %d to host %d, of %d", move.From, move.To, endpoints)
	}
	delivered := datumAt{producer, int32(move.Datum), int32(move.To)}
	if err := c.checkSegment(move, delivered); err != nil {
		return nil, err
	}
	source, target, writes := delivered.at(move.From), delivered, move.To >= len(r.hosts)
	there := c.ran[ranOn{producer, move.From}] || producer.placed && producer.Host() == move.From
	switch {
	case writes:
		target = delivered.at(anyStore)
	case move.From >= len(r.hosts):
		there = c.moved[source] || producer.placed && r.Endpoint(r.StoreOf(producer)) == move.From
	default:
		there = there || c.moved[source] || c.segments[source].has(move)
	}
	switch {
	case !there:
		return nil, fmt.Errorf("no earlier step puts the output of task %q on %s", producer.Name(), Describe(r.platform, move.From))
	case c.moved[target] && writes:
		return nil, fmt.Errorf("an earlier step already has the output of task %q written to a store", producer.Name())
	case c.moved[target]:
		return nil, fmt.Errorf("an earlier step already takes the output of task %q to host %q", producer.Name(), r.hosts[move.To].Name)
	}
	whole := c.addSegment(move, delivered)
	c.moved[target], c.moved[delivered] = whole, whole
	if r.HasStores() {
		c.moved[delivered.at(anyStore)] = true
	}
	if move.Alone && move.Planned != nil {
		r.bookMove(move.From, move.To, move.Planned.Finish)
	}
	return producer, nil
}

// A segmentSet is the segments of a datum that a plan has taken to one host so far.
type segmentSet struct {
	listed  []bool
	missing int
}

const mostSegments = 1 << 20

// has reports whether the set, which may be nil, has the very segment of a move.
func (s *segmentSet) has(move *decisions.Move) bool {
	return s != nil && len(s.listed) == move.Segments && s.listed[move.Segment]
}

func (c *planChecker) checkSegment(move *decisions.Move, delivered datumAt) error {
	switch {
	case move.Segments < 0 || move.Segments > mostSegments || move.Segment < 0 || move.Segment >= max(1, move.Segments):
		return fmt.Errorf("it moves segment %d of %d; they count from 0, and there are at most %d", move.Segment, move.Segments, mostSegments)
	case move.Segments > 1 && c.run.HasStores():
		return errors.New("it moves a segment, but stores take and give data whole")
	}
	if set := c.segments[delivered]; set != nil && (len(set.listed) != move.Segments || set.listed[move.Segment]) {
		return fmt.Errorf("an earlier step already takes that part of the output of task %q to host %q, or cuts it otherwise", delivered.producer.Name(), c.run.hosts[move.To].Name)
	}
	return nil
}

// addSegment notes a move, and reports whether the datum is whole at its end after it.
func (c *planChecker) addSegment(move *decisions.Move, delivered datumAt) (whole bool) {
	if move.Segments < 2 {
		return true
	}
	if c.segments == nil {
		c.segments = map[datumAt]*segmentSet{}
	}
	if c.segments[delivered] == nil {
		c.segments[delivered] = &segmentSet{make([]bool, move.Segments), move.Segments}
		c.partial++
	}
	set := c.segments[delivered]
	set.listed[move.Segment], set.missing = true, set.missing-1
	if set.missing == 0 {
		c.partial--
	}
	return set.missing == 0
}
