package story

import (
	"context"
	"net/http"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/gridloom/gridloom/internal/analysis/explain"
	"github.com/gridloom/gridloom/internal/analysis/timeline"
	"github.com/gridloom/gridloom/internal/web/view"
	"github.com/gridloom/gridloom/traces"
)

// The cache keeps the subject in hand, however large, and as many of those before it as stay within these.
const (
	mostSubjects = 8
	mostRows     = 2_500_000 // tasks, of about 600 bytes each
)

// A cache keeps the runs that were last asked about.
type cache struct {
	env      *view.Env
	mostRows int64

	mu       sync.Mutex
	subjects []*subject // the last used first
}

// A subject is one run, or two of one instance, and what has been worked out of them.
type subject struct {
	keys    []runKey
	opening chan struct{} // is held while its runs are opened
	sides   []*side       // written under that and the cache's lock

	loaded      memo[[]*timeline.Log]
	comparisons memo[*explain.Comparison] // by metric
	pictures    memo[*picture]            // by colouring
}

// A side is a run, which subjects may share.
type side struct {
	key   runKey
	rows  int64
	run   *explain.Run // nil if its scenario cannot be rebuilt, which only a timeline does without
	why   error        // it is nil
	log   func() (*timeline.Log, error)
	chart func() *timeline.Chart // once it is loaded
}

// subjectOf returns what a request names, loaded.
func (c *cache) subjectOf(r *http.Request, decisions bool) (*subject, []*timeline.Log, error) {
	sources, err := sourcesOf(r, decisions)
	if err != nil {
		return nil, nil, err
	}
	s := c.touch(sources)
	var logs []*timeline.Log
	if err = c.open(r.Context(), s, sources); err == nil {
		logs, err = s.loaded.get(r.Context(), "", s.load)
	}
	if hasFailed(r.Context(), err) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.subjects = slices.DeleteFunc(c.subjects, func(other *subject) bool { return other == s })
	}
	return s, logs, err
}

// touch moves a subject to the front, and adds it if need be.
func (c *cache) touch(sources []source) *subject {
	s := &subject{opening: make(chan struct{}, 1)}
	for _, source := range sources {
		s.keys = append(s.keys, source.key)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if at := slices.IndexFunc(c.subjects, func(known *subject) bool { return slices.Equal(known.keys, s.keys) }); at >= 0 {
		s = c.subjects[at]
		c.subjects = slices.Delete(c.subjects, at, at+1)
	}
	c.subjects = slices.Insert(c.subjects, 0, s)
	return s
}

// open finds a subject's runs in the cache or in their folders, or makes them again.
func (c *cache) open(ctx context.Context, s *subject, sources []source) (err error) {
	select {
	case s.opening <- struct{}{}:
		defer func() { <-s.opening }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if s.sides != nil {
		return nil
	}
	rows, sides := make([]traces.Run, len(sources)), make([]*side, len(sources))
	for i, source := range sources {
		if rows[i], err = explain.Find(source.result, source.key.id); err != nil {
			return err
		}
		sides[i] = c.find(source.key)
	}
	c.makeRoom(s, rows)
	for i := 0; i < len(sides) && err == nil; i++ {
		if sides[i] == nil {
			sides[i], err = openSide(ctx, c.env, sources[i], rows[i])
		}
	}
	if err == nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		s.sides = sides
	}
	return err
}

func (c *cache) find(key runKey) *side {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, s := range c.subjects {
		if at := slices.IndexFunc(s.sides, func(known *side) bool { return known.key == key }); at >= 0 {
			return s.sides[at]
		}
	}
	return nil
}

// makeRoom drops the subjects that were used longest ago, before the runs of a new one take their memory.
func (c *cache) makeRoom(next *subject, rows []traces.Run) {
	counted, total, dropped, kept := map[runKey]bool{}, int64(0), int64(0), 1
	for i, key := range next.keys {
		counted[key], total = true, total+rows[i].Tasks
	}
	c.mu.Lock()
	c.subjects = slices.DeleteFunc(c.subjects, func(s *subject) bool {
		if s == next {
			return false
		}
		more := int64(0)
		for _, side := range s.sides {
			if !counted[side.key] {
				more += side.rows
			}
		}
		if kept == mostSubjects || more > 0 && total+more > c.mostRows {
			dropped += more
			return true
		}
		for _, side := range s.sides {
			counted[side.key] = true
		}
		kept, total = kept+1, total+more
		return false
	})
	c.mu.Unlock()
	if dropped > mostRows/10 {
		debug.FreeOSMemory()
	}
}

// runs fails if one has no scenario.
func (s *subject) runs() (runs []*explain.Run, _ error) {
	for _, side := range s.sides {
		if side.run == nil {
			return nil, side.why
		}
		runs = append(runs, side.run)
	}
	return runs, nil
}

func (s *subject) load() (logs []*timeline.Log, _ error) {
	if len(s.sides) > 1 { // side by side, and only if they are of one instance
		runs, err := s.runs()
		if err != nil {
			return nil, err
		} else if err := explain.Load(runs...); err != nil {
			return nil, err
		}
	}
	for _, side := range s.sides {
		log, err := side.log()
		if err != nil {
			return nil, err
		}
		logs = append(logs, log)
	}
	return logs, nil
}
