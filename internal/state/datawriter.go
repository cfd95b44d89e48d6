package state

// A DataWriter records what the stores hold, and keeps the jobs whose data move.
type DataWriter struct{ run *Run }

// Put records that a datum takes room in a store.
func (w DataWriter) Put(store int, bytes float64) {
	s := &w.run.stores[store]
	s.data, s.used = s.data+1, s.used+bytes
}

// Remove frees that room.
func (w DataWriter) Remove(store int, bytes float64) {
	s := &w.run.stores[store]
	s.data, s.used = s.data-1, s.used-bytes
	if s.data == 0 {
		s.used = 0 // not some residue of rounding
	}
}

// CountTransfer counts those under way to or from a store.
func (w DataWriter) CountTransfer(store, change int) { w.run.stores[store].transfers += change }

// Pin keeps a job's slots, until Unpin, for a transfer that may outlast it.
func (w DataWriter) Pin(j *Job) { j.pins++ }

// Unpin undoes one Pin.
func (w DataWriter) Unpin(j *Job) { w.run.jobs.unpin(j) }
