package results

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/analysis/figure"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/web/view"
	"github.com/gridloom/gridloom/traces"
)

// A snapshot is a result as it was at one time. Reading 100,000 runs takes seconds, and comparing them does not.
type snapshot struct {
	dir, version string
	result       *traces.Result
	palette      figure.Palette

	turn  turn           // to use the sweep, which keeps what it reads of users and kinds
	sweep *compare.Sweep // nil until a run has finished
}

// A shelf keeps the latest snapshots of a few folders.
type shelf struct {
	mu    sync.Mutex
	slots []*slot // the last used first
}

type slot struct {
	dir     string
	reading turn
	latest  atomic.Pointer[snapshot]
}

const mostSlots = 3

func (s *shelf) slot(dir string) *slot {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := &slot{dir: dir, reading: newTurn()}
	if i := slices.IndexFunc(s.slots, func(other *slot) bool { return other.dir == dir }); i >= 0 {
		found = s.slots[i]
		s.slots = slices.Delete(s.slots, i, i+1)
	}
	s.slots = append([]*slot{found}, s.slots[:min(len(s.slots), mostSlots-1)]...)
	return found
}

// get returns the snapshot of a version, or else a present one. So a sweep that is still growing is
// read again only when the page looks for news, and not for each click.
func (s *shelf) get(ctx context.Context, dir, version string) (*snapshot, error) {
	slot := s.slot(dir)
	if latest := slot.latest.Load(); latest != nil && latest.version == version {
		return latest, nil
	}
	return inTurn(ctx, slot.reading, func() (*snapshot, error) {
		present, _ := view.Version(dir)
		if latest := slot.latest.Load(); latest != nil && latest.version == present {
			return latest, nil
		}
		taken, err := take(dir, present)
		if err == nil {
			slot.latest.Store(taken)
		}
		return taken, err
	})
}

func take(dir, version string) (s *snapshot, err error) {
	s = &snapshot{dir: dir, version: version, turn: newTurn()}
	if s.result, err = traces.Open(dir); err != nil {
		return nil, err
	} else if s.palette, err = figure.PaletteOf(dir); err != nil {
		return nil, err
	}
	if s.sweep, err = compare.Open(s.result); errors.Is(err, compare.ErrNoRuns) {
		s.sweep, err = nil, nil
	}
	return s, err
}

// where returns the runs that meet some conditions.
func (s *snapshot) where(conditions []string) (*compare.Sweep, error) {
	if s.sweep == nil {
		return nil, input.Position{}.Errorf("%w", compare.ErrNoRuns)
	}
	return s.sweep.Where(conditions)
}

// colorOf returns a broker's number among the styles of figures.
func (s *snapshot) colorOf(sweep *compare.Sweep, brokerIndex int, name string) int {
	return s.palette.Index(name, sweep.Place(brokerIndex))
}
