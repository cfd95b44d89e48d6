# Fast comes at 5, and takes 10 s. Slow would take 100.
# with --broker heft
# expect tasks_done = 1
# expect makespan = 15
# with --broker min-min
# expect tasks_done = 1
# expect makespan = 15
# with --broker easy
# expect tasks_done = 1
# expect makespan = 15
# with --broker conservative
# expect tasks_done = 1
# expect makespan = 15
# with --broker two-level
# expect tasks_done = 1
# expect makespan = 15
platform: {hosts: [{name: p, cores: 2, speed: 10Gf, memory: 4GB}]}
workload:
  vms: [{name: slow, speed: 1Gf, memory: 3GB}, {name: fast, speed: 10Gf, submit: 5}]
  tasks: [{id: t, work: 100Gf, walltime: 50}]
