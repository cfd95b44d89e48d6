// Package prefetch asks the processor to bring memory into its cache, and goes on without
// waiting. A large run spends most of its time on one cache miss after another; asked for
// together, they overlap. These are only hints: they read nothing, and change no result.
package prefetch

import "unsafe"

// Value fetches what the pointer points to.
func Value[T any](p *T) { lines(uintptr(unsafe.Pointer(p)), unsafe.Sizeof(*p)) } //nolint:gosec // the address is never followed

// Start fetches the first 64 bytes of what the pointer points to.
func Start[T any](p *T) { lines(uintptr(unsafe.Pointer(p)), 64) } //nolint:gosec // as above

// Ending fetches a Whole whose last field is likely to be the one pointed to.
func Ending[Whole, Last any](last *Last) {
	var whole *Whole
	lines(uintptr(unsafe.Pointer(last))+unsafe.Sizeof(*last)-unsafe.Sizeof(*whole), unsafe.Sizeof(*whole)) //nolint:gosec // as above
}
