//go:build unix && !linux

package program

// tieToUs can do nothing here. If we are killed, the child sees its input end.
func tieToUs(int) (untie func()) { return func() {} }
