// Package null reads the values that may be absent, which are pointers.
package null

// OrZero returns what a pointer points to, or for nil the zero value.
func OrZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}
