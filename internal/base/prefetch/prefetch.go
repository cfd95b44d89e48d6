// Package prefetch asks the processor to bring memory into its cache, and goes on without
// waiting. A large run spends most of its time on one cache miss after another; asked for
// together, they overlap. These are only hints: they read nothing, and change no result.
// Build with the tag purego to see what they gain.
package prefetch

import "unsafe"

// Value fetches what the pointer points to.
func Value[T any](p *T) { lines(uintptr(unsafe.Pointer(p)), unsafe.Sizeof(*p)) } //nolint:gosec // the address is never followed
