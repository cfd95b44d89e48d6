package explain

import (
	"slices"
	"strings"
)

// A TaskName tells a task from all others of its run.
type TaskName struct {
	Job  string `json:"job"`
	Task string `json:"task"`
}

// Search returns the first tasks of a loaded run that have each word of a query in their name or their job's,
// in any case. Those of exactly that name come first.
func (r *Run) Search(query string, most int) []TaskName {
	h, words := r.history, strings.Fields(strings.ToLower(query))
	wanted := h.Names.Find(query, 0)
	var exact, others []TaskName
	for i := 0; i < len(h.tasks) && len(exact) < most && (wanted > 0 || len(others) < most); i++ {
		t := h.tasks[i]
		if t.name != wanted && len(others) == most {
			continue
		}
		found := TaskName{h.text(t.job.name), h.text(t.name)}
		job, task := "", strings.ToLower(found.Task)
		if t.job.name != t.name {
			job = strings.ToLower(found.Job)
		}
		if t.name == wanted {
			exact = append(exact, found)
		} else if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(task, word) && !strings.Contains(job, word) }) {
			others = append(others, found)
		}
	}
	all := slices.Concat(exact, others)
	return all[:min(most, len(all))]
}
