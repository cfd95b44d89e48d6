# Each task runs beside a copy of its file. The second reader of x waits 1 s for that.
# expect makespan = 2
# expect bytes_moved = 0
broker: delay-scheduling
platform: {bandwidth: 1, hosts: [{name: h, count: 3}]}
workload:
  files: [{name: x, bytes: 20, at: [h3]}, {name: y, bytes: 20, at: [h2]}]
  tasks: [{id: a, count: 2, work: 1Gf, reads: [x]}, {id: b, work: 1Gf, reads: [y]}]
