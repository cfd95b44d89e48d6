# Fast is back at 6, and takes 10 s. Slow would take 100.
# with --broker heft
# expect tasks_done = 1
# expect makespan = 16
# with --broker min-min
# expect tasks_done = 1
# expect makespan = 16
# with --broker easy
# expect tasks_done = 1
# expect makespan = 16
# with --broker conservative
# expect tasks_done = 1
# expect makespan = 16
# with --broker two-level
# expect tasks_done = 1
# expect makespan = 16
platform: {hosts: [{name: slow, speed: 1Gf, site: a}, {name: fast, speed: 10Gf, site: b}]}
workload: {tasks: [{id: t, work: 100Gf, walltime: 50}]}
failures: [{host: fast, at: 5, repair: 1}]
