# The task waits from 5, for a repair that is undone at 10. Then slow has it for its 50 s.
# with --broker heft
# expect tasks_done = 0
# expect makespan = 60
# with --broker min-min
# expect tasks_done = 0
# expect makespan = 60
# with --broker easy
# expect tasks_done = 0
# expect makespan = 60
# with --broker conservative
# expect tasks_done = 0
# expect makespan = 60
# with --broker two-level
# expect tasks_done = 0
# expect makespan = 60
platform: {hosts: [{name: slow, speed: 1Gf, site: a}, {name: fast, speed: 10Gf, site: b}]}
workload: {tasks: [{id: t, work: 100Gf, walltime: 50}]}
failures: [{host: fast, at: 5, repair: 5}, {host: fast, at: 10}]
