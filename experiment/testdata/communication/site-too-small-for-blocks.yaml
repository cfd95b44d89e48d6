# The fast site has one host for two distinct tasks, so both run at the slow one: 4 flop at 1 flop/s.
# expect makespan = 4
# with --broker pick-site:base=hungarian
# expect makespan = 4
broker: pick-site:base=gr
platform:
  hosts: [{name: fast, speed: 4, site: a}, {name: slow, count: 2, speed: 1, site: b}]
workload:
  tasks: [{id: x, job: j, work: 4, distinct: true}, {id: y, job: j, work: 4, distinct: true}]
