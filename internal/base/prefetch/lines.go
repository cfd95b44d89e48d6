//go:build (amd64 || arm64) && !purego

package prefetch

// lines fetches the lines of 64 bytes that hold a span of addresses, valid or not.
func lines(start, bytes uintptr)
