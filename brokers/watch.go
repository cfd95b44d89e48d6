package brokers

// A LoadWatch spares a broker a look at every host in every turn. The zero value is ready for use.
type LoadWatch struct {
	mark    int
	changed []int
}

// Changed returns the indexes of the hosts whose [Host.Load], [Host.Mode] or [Host.Up] may have changed since the
// last call, whoever caused that. They may repeat, and are valid until the next call. The first time, and after very
// many changes, it reports that it does not know.
func (w *LoadWatch) Changed(view *View) (hosts []int, known bool) {
	w.changed, w.mark, known = view.run().LoadsSince(w.mark, w.changed[:0])
	return w.changed, known
}
