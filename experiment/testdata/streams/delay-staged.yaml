# Each task, also the wide one, is led by the home of its file, whatever the order of the hosts.
# expect makespan = 3
# expect bytes_moved = 0
broker: delay-scheduling
platform: {bandwidth: 1, hosts: [{name: h, count: 3}]}
workload:
  tasks:
    - {id: a, work: 1Gf, stage_in: [{file: x, bytes: 20, home: h3}]}
    - {id: b, work: 1Gf, stage_in: [{file: y, bytes: 20, home: h2}]}
    - {id: c, work: 1Gf, submit: 2, nodes: 2, stage_in: [{file: z, bytes: 20, home: h3}]}
