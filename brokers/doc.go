// Package brokers is what a scheduling policy sees and returns. There are two
// ways to write one, and either sees estimates, never true run times.
//
// An online [Broker] is called whenever something has changed. Through a [View]
// it reads the tasks and hosts, and assigns tasks. Start from the example of [Func].
//
// A [Planner] gets a [Problem], all the tasks that arrived together, and returns
// a [Plan]. Most planners rank the tasks and book them on a [Schedule], which
// writes the plan for them. Start from the example of [Schedule], which is all of HEFT.
//
// # Naming a broker
//
// [Define] gives a broker the name and parameters by which scenarios ask for it, and
// [DefinePlanner] does so for a planner. [Planning] makes a broker of a planner.
// [Definition.Refusing] turns away workloads that it cannot serve. Its constructor gets an
// [Env], with random numbers and every other broker by name.
//
// # Deciding online
//
//   - What has happened: [View.Arrived], [View.Ready], [View.Ended], [View.Interrupted],
//     [View.HostsChanged] and [LoadWatch]. [View.WakeAt] asks for another turn.
//   - Where a task can run, and for how long: [View.Eligible], [Task.Estimate] and [View.TransferTime].
//   - Placing it: [View.Assign], or [View.AssignShares] for one of several hosts. [View.Decline] gives it up.
//   - Taking that back, for a task of [View.Assigned] or [View.Running]: [View.Unassign], [View.Preempt] and [View.Move].
//   - Placing each task as it comes, and no more: [OnArrival].
//   - Planning some of the tasks: [View.ProblemOf] and [View.Follow].
//   - Making tasks: [View.Submit] and [View.Split].
//   - Leaving a site to another broker: [View.Delegate] and [Local].
//   - Power: [View.SetPState] and [View.Switch].
//   - Virtual machines, after [Env.ClaimVMs]: [View.PendingVMs], [View.PlaceVM], [View.Migrate] and [View.Suspend].
//
// # Planning
//
//   - Estimates: [Problem.Eligible], [Problem.Time] and [Problem.EdgeTime].
//   - An order: [Problem.BottomLevels], [Problem.TopLevels], [Problem.CriticalPath] and [Problem.ByPriority].
//   - One task at a time: [Schedule.Earliest] or [Schedule.On], and then [Schedule.Book].
//     A [Trial] tries several on a host without booking them.
//   - From places and an order that a search has chosen: [Problem.Sequence].
//   - Judging a plan: [Plan.Finish] by estimate, and [Problem.Rehearse] on the run's network model.
//   - Broadcasts: [Broadcaster].
//
// # Keeping, closing and cancelling
//
// A [Task], [Job] or [Datum] may be kept until the turn that tells of its job's end; see [Task.Valid]. [Env.OnEnd] closes what
// a broker has opened. A long loop calls [View.StopIfCancelled], as the planning helpers do.
//
// Compare times through [Rounded], so that rounding errors break no tie. Package brokertest
// tests any broker on drawn scenarios.
package brokers
