package input

import (
	"errors"
	"fmt"
)

// Within says in which part of the input an error is, after its position. It returns nil for nil.
func Within(part string, err error) error {
	if err == nil {
		return nil
	}
	if located, ok := errors.AsType[*Error](err); ok {
		return located.Errorf("%s: %w", part, located.Cause)
	}
	return fmt.Errorf("%s: %w", part, err)
}
