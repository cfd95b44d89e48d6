# The first job is planned for its walltime, at 3, and costs 1. That leaves 3 of 4: enough for two hours, and then not for two more.
# with --broker dbc:budget=4
# expect tasks[second].status = done
# expect tasks[third].status = rejected
# expect cost = 3
platform: {hosts: [{name: vm, rental: {price: 1}}]}
workload:
  tasks:
    - {id: first, job: a, work: 100Gf, walltime: 3h}
    - {id: second, job: b, work: 7000Gf, submit: 5h}
    - {id: third, job: c, work: 7000Gf, submit: 10h}
