# "reader" has had 5 of its 100 bytes. "later" waits for a file that "writer" has not written yet, and counts all the same.
# expect jobs = 3
# expect jobs[later].status = unfinished
# expect jobs[later].submit = 1
# expect transfers[f].status = unfinished
# expect transfers[f].bytes = 5
# expect hit_ratio = 0
# expect warning ~ 3 of 3 jobs unfinished
until: 5
platform: {hosts: [{name: h, speed: 1, cores: 2}, {name: home}], bandwidth: 1}
workload:
  files: [{name: f, bytes: 100, at: [home]}, {name: g, bytes: 1, at: [home]}]
  tasks:
    - {id: reader, work: 1, host: h, reads: [f]}
    - {id: writer, work: 9, host: h, writes: [g]}
    - {id: later, work: 1, host: h, reads: [g], submit: 1}
