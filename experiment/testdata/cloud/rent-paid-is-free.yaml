# An hour of vm costs 1. The second job fits in the hour of the first, where own would cost 0.5.
# The third would begin another hour, so it goes to own, for 0.5.
# with --broker dbc
# expect cost = 1.5
# expect tasks[second].host = vm
# with --broker refine:objective=cost
# expect cost = 1.5
# with --broker two-level:pick=cheapest
# expect cost = 1.5
# with --broker pick-site:objective=cost
# expect cost = 1.5
platform:
  hosts:
    - {name: own, site: a, price: 3}
    - {name: vm, site: b, rental: {price: 1}}
workload:
  tasks:
    - {id: first, job: a, work: 1800Gf}
    - {id: second, job: b, work: 600Gf, submit: 2000}
    - {id: third, job: c, work: 600Gf, submit: 3300}
