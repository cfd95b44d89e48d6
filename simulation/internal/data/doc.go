// Package data is where a run's data are and how they move: the outputs of tasks, staged files, and stores.
//
// Each move is a step, for which the attempts that read it wait. Every transfer, those of VMs too, goes to the
// network through [Transfers].
//
// The rules of the model are in docs/model. The cases below are too rare for those pages.
//
//   - A datum that is written to a store again comes from its producer's host, and its store is chosen anew.
//   - A broker's own job is refused on arrival if it has a datum too large for every store. Only the run can find a
//     datum that is too large for just those stores that its producer's host reaches.
//   - A listed transfer is given up if a host at its end is down for good.
//   - A transfer that stands still on a failed link is cancelled as any other is: when nobody wants it, or a host at
//     its end fails.
package data
