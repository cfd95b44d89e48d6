# On slow, 40 s of work and 3 checkpoints of 5 s pass the walltime. Fast is worth the wait, and needs none.
# with --broker heft
# expect tasks_done = 2
# expect makespan = 20
# with --broker min-min
# expect tasks_done = 2
# expect makespan = 20
# with --broker easy
# expect tasks_done = 2
# expect makespan = 20
# with --broker conservative
# expect tasks_done = 2
# expect makespan = 20
# with --broker two-level
# expect tasks_done = 2
# expect makespan = 20
platform: {hosts: [{name: slow, speed: 2.5Gf}, {name: fast, speed: 10Gf}]}
workload: {tasks: [{id: t, count: 2, work: 100Gf, walltime: 50}]}
recovery: {checkpoint: 10, checkpoint_time: 5}
