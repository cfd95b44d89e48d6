package story

import (
	"context"
	"fmt"
	"sync"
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

func (f *future[T]) await(ctx context.Context) (none T, _ error) {
	select {
	case <-f.done:
		return f.value, f.err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}

// A memo does the work for each name once, unless that fails.
type memo[T any] struct{ futures sync.Map }

func (m *memo[T]) get(ctx context.Context, name string, work func() (T, error)) (T, error) {
	once, _ := m.futures.LoadOrStore(name, sync.OnceValue(func() *future[T] { return begin(work) }))
	value, err := once.(func() *future[T])().await(ctx)
	if err != nil && ctx.Err() == nil {
		m.futures.Delete(name)
	}
	return value, err
}
