# first has no deadline of its own, but its job has one.
# expect tasks[first].finish = 2
# expect tasks[last].finish = 3
# expect tasks[lone].finish = 12
broker: edf
platform: {hosts: [{name: h}]}
workload:
  tasks:
    - {id: lone, job: l, work: 10Gf, deadline: 50}
    - {id: first, job: w, work: 1Gf, submit: 1}
    - {id: last, job: w, work: 1Gf, submit: 1, after: [first], deadline: 5}
