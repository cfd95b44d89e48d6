# The only copy goes after the last finish, and the task that comes later fails for it.
# expect files_lost = 1
# expect tasks_done = 1
# expect makespan = 1
platform: {bandwidth: 1, hosts: [{name: home}, {name: w}]}
workload:
  files: [{name: f, bytes: 4, at: [home]}]
  tasks: [{id: first, work: 1Gf, host: w}, {id: late, work: 1Gf, host: w, submit: 10, reads: [f]}]
failures: [{host: home, at: 5}]
