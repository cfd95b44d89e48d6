// Package engine is the loop of one run, and the life of its tasks.
//
// Arrivals bring jobs, whose tasks the lifecycle follows to their end. In a turn the broker decides, and each
// placement becomes an attempt: a step that waits for its parents, its data and its place in a plan. The
// starter starts it once its hosts have room. Recovery takes attempts off their hosts again.
//
// Each part is given the others that it needs in [New], and uses them by their methods.
//
// The rules of the model are in docs/model. The cases below are too rare for those pages.
//
// # Eligibility and walltimes
//
// Once a job has arrived, a VM that could lead one of its tasks goes only to hosts with that task's routes. A VM that is
// already on another host, or suits no such host, is never eligible for the tasks that need those routes.
//
// A walltime is compared with the attempt's duration, and not with a reading of the clock, which would be rounded.
//
// # Attempts that are taken back
//
// A task that arrives again keeps the transfers of its inputs if the broker at once gives it the same lead. Where plans
// keep their order, a task that is planned again queues behind the earlier plans. But if a placed task already waits for
// it, it takes its old place in the order, and starts as soon as it has its data and its cores.
//
// A task that waits on a host that is down arrives again if a repair elsewhere lets it run.
//
// Only the first attempt to start after a preemption or a move pays the cost of resuming. A task that is moved again
// before it has resumed sends its memory anew, from the hosts on which it ran.
//
// A checkpoint's interval is counted on the attempt's slowest host, and none is taken at the end of the work. The next
// attempt starts from the most that any copy has saved.
//
// A task of an advance reservation is dispatched within that reservation.
//
// # Outputs that are made again
//
// A distinct task gives up its host to run again. A reader keeps its host if a plan placed it, or if it was placed before
// it was ready. Any other reader arrives again. A reader keeps its ready time, and one that was not ready yet becomes so
// only when the output is there again.
//
// # The time limit
//
// A run that ends before its limit is unchanged, and the workload is not read beyond the limit. At the limit:
//
//   - A task that is not running has no host, start or finish. It has a ready time if it was waiting to start.
//   - A job with a task left, or a file that is not home, has its cost so far and no finish.
//   - A listed transfer that waits for a repair has moved 0 bytes.
//   - A VM has its stay so far, or no host if it waits or boots.
package engine
