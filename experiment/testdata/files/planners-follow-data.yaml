# fast would run the task in 5 s, but only after 20 s for the two files, which share a route. slow has them, and takes 18.
# with --broker heft
# expect tasks[t].host = slow
# with --broker mct
# expect tasks[t].host = slow
# with --broker min-min
# expect tasks[t].host = slow
# with --broker peft
# expect tasks[t].host = slow
# On the ideal network they come side by side, in 10 s.
# with --broker heft --network ideal
# expect tasks[t].host = fast
# expect makespan = 15
# expect planned_makespan = 15
platform: {bandwidth: 1GBps, hosts: [{name: fast, speed: 3.6Gf}, {name: slow}]}
workload:
  files: [{name: f, count: 2, bytes: 10GB, at: [slow]}]
  tasks: [{id: t, work: 18Gf, reads: [f1, f2]}]
