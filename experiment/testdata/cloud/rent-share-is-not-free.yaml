# The poor job would add nothing to the bill on vm, but would pay half of its hour: 5, with a budget of 1.
# with --broker dbc
# expect tasks[poor].host = own
# expect budgets_exceeded = 0
# expect cost = 10.5
platform:
  hosts:
    - {name: own, price: 3}
    - {name: vm, rental: {price: 10}}
workload:
  tasks:
    - {id: rich, job: a, work: 600Gf, host: vm, budget: 20}
    - {id: poor, job: b, work: 600Gf, budget: 1}
