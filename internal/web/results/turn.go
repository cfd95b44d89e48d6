package results

import (
	"context"
	"fmt"
)

// A turn is a lock for which one can stop waiting.
type turn chan struct{}

func newTurn() turn { return make(turn, 1) }

// inTurn does some work alone. If the context ends it returns at once, and work that has begun goes on: the next
// question is likely to need what that reads, and a handler that lingered would cost the process its life.
func inTurn[T any](ctx context.Context, t turn, work func() (T, error)) (none T, _ error) {
	select {
	case t <- struct{}{}:
	case <-ctx.Done():
		return none, ctx.Err()
	}
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v", cause)
			}
			<-t
			done <- err
		}()
		value, err = work()
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
