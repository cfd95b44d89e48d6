# Fast comes at 5 and finds no room. Then slow has the task for its 50 s.
# with --broker heft
# expect tasks_done = 0
# expect makespan = 55
# with --broker min-min
# expect tasks_done = 0
# expect makespan = 55
# with --broker easy
# expect tasks_done = 0
# expect makespan = 55
# with --broker conservative
# expect tasks_done = 0
# expect makespan = 55
# with --broker two-level
# expect tasks_done = 0
# expect makespan = 55
platform: {hosts: [{name: p, cores: 2, speed: 10Gf, memory: 4GB}]}
workload:
  vms: [{name: slow, speed: 1Gf, memory: 3GB}, {name: fast, speed: 10Gf, submit: 5, memory: 3GB}]
  tasks: [{id: t, work: 100Gf, walltime: 50}]
