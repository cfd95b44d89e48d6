package keys

import "github.com/gridloom/gridloom/entities"

// ids finds tasks by id, and groups made with count by theirs.
//
// Most lists number their tasks, and have no parents to find. While each id comes after the
// one before, none can have been seen, so no index is made until that ends or one is sought.
type ids struct {
	index   map[string]span
	ordered int // so many of the first tasks are not in the index
}

// comesAfter is an order in which t9 precedes t10.
func comesAfter(id, other string) bool {
	return len(id) > len(other) || len(id) == len(other) && id > other
}

// add names the task that will follow the others, and reports whether its id was free. A
// task's own id prevails over a group's.
func (n *ids) add(tasks []entities.Task, job, id string) bool {
	if n.index == nil && job == "" && (len(tasks) == 0 || comesAfter(id, tasks[len(tasks)-1].Name)) {
		n.ordered++
		return true
	}
	old, taken := n.find(tasks, job, id)
	n.index[scoped(job, id)] = span{int32(len(tasks)), int32(len(tasks) + 1)}
	return !taken || tasks[old.first].Name != id
}

func (n *ids) addGroup(tasks []entities.Task, job, id string, group span) {
	if _, taken := n.find(tasks, job, id); !taken {
		n.index[scoped(job, id)] = group
	}
}

func (n *ids) find(tasks []entities.Task, job, id string) (span, bool) {
	if n.index == nil {
		n.index = make(map[string]span, cap(tasks))
		for i := range int32(n.ordered) {
			n.index[tasks[i].Name] = span{i, i + 1}
		}
	}
	found, known := n.index[scoped(job, id)]
	return found, known
}

// isSent reports whether a transfer has the id, and notes it for the one that will follow. As with
// tasks, there is no index while each id comes after the one before.
func (w *Workload) isSent(id string) bool {
	if w.sent == nil {
		if last := len(w.transfers) - 1; last < 0 || comesAfter(id, w.transfers[last].Name) {
			return false
		}
		w.sent = map[string]bool{}
		for i := range w.transfers {
			w.sent[w.transfers[i].Name] = true
		}
	}
	taken := w.sent[id]
	w.sent[id] = true
	return taken
}
