package state

// A loadLog is a ring of the hosts whose placed cores, mode or availability changed last. It keeps nothing until it is read.
type loadLog struct {
	hosts   []int32
	changes int
}

const loadLogLength = 1 << 10

func (l *loadLog) note(host int) {
	if l.hosts != nil {
		l.hosts[l.changes%loadLogLength] = int32(host)
		l.changes++
	}
}

// LoadsSince appends the hosts that the log has noted since a mark, and returns a new mark. It reports false if
// it does not reach so far back, as for the mark 0.
func (r *Run) LoadsSince(mark int, hosts []int) (changed []int, next int, complete bool) {
	l := &r.loads
	if l.hosts == nil {
		l.hosts, l.changes = make([]int32, loadLogLength), loadLogLength+1
	}
	if l.changes-mark > loadLogLength {
		return hosts, l.changes, false
	}
	for ; mark < l.changes; mark++ {
		hosts = append(hosts, int(l.hosts[mark%loadLogLength]))
	}
	return hosts, l.changes, true
}
