package story

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/gridloom/gridloom/internal/web/view"
)

// A future is work that goes on when the request that began it has left, as the next is likely to want it.
// It must be sure to end, so it runs no broker.
type future[T any] struct {
	done  chan struct{}
	value T
	err   error
}

func begin[T any](work func() (T, error)) *future[T] {
	f := &future[T]{done: make(chan struct{})}
	go func() {
		defer close(f.done)
		defer func() {
			if cause := recover(); cause != nil {
				f.err = fmt.Errorf("panic: %v", cause)
			}
		}()
		f.value, f.err = work()
	}()
	return f
}

// patience is how long a request waits. It is then told to ask again, so that no limit of time cuts a long load short.
const patience = 2 * time.Second

var errPending = view.Errorf(http.StatusAccepted, "the runs are still being read; ask again")

func (f *future[T]) await(ctx context.Context) (none T, _ error) {
	select {
	case <-f.done:
		return f.value, f.err
	case <-time.After(patience):
		return none, errPending
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}

// A memo does the work for each name once, unless that fails.
type memo[T any] struct {
	mu      sync.Mutex
	futures map[string]*future[T]
}

func (m *memo[T]) get(ctx context.Context, name string, work func() (T, error)) (T, error) {
	m.mu.Lock()
	if m.futures == nil {
		m.futures = map[string]*future[T]{}
	}
	if m.futures[name] == nil {
		m.futures[name] = begin(work)
	}
	f := m.futures[name]
	m.mu.Unlock()
	value, err := f.await(ctx)
	if hasFailed(ctx, err) {
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.futures, name)
	}
	return value, err
}

// hasFailed tells a fault of the work from a request that did not wait for it.
func hasFailed(ctx context.Context, err error) bool {
	return err != nil && ctx.Err() == nil && !errors.Is(err, errPending)
}
