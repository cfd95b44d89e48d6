package entities

import "slices"

// Copy returns a job of the given name with the same graph, whose tasks are copies that change has seen.
// It does not check them again. They share their Terms with the originals until change gives them others.
func (j Job) Copy(name string, change func(*Task)) Job {
	j.name, j.tasks = name, slices.Clone(j.tasks)
	for i := range j.tasks {
		change(&j.tasks[i])
	}
	return j
}
