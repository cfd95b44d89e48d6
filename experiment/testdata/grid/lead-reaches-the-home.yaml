# Only the lead of a wide task needs a route for its files. They take 1 s each way, and the task 4 s.
# expect tasks[w].host = head
# expect makespan = 6
# with --broker round-robin
# expect makespan = 6
# with --broker easy
# expect makespan = 6
# with --broker conservative
# expect makespan = 6
# with --broker pso-hc
# expect makespan = 6
broker: heft
platform:
  hosts: [{name: n, count: 2, speed: 1}, {name: head, speed: 1}]
  stores: [{name: s, bandwidth_to: {head: 2}}]
workload:
  tasks:
    - {id: w, work: 4, nodes: 3, stage_in: [{file: in, bytes: 2, home: s}], stage_out: [{file: out, bytes: 2, home: s}]}
