//go:build (!amd64 && !arm64) || purego

package prefetch

func lines(_, _ uintptr) {}
