# The lease begins at 30 min. Its three hours begin at the prices 1, 3 and 7; the price of 100 holds at none of their starts.
# expect cost = 11
# Each job pays for its own hours, so only b exceeds its budget.
# expect budgets_exceeded = 1
# By the second, 30 min at 1, 40 min at 3, 10 at 100, 10 at 3, and an hour and a half at 7.
# with --set platform.hosts.vm.rental.billing=0
# expect cost = 30.1666666666667
platform: {hosts: [{name: vm, rental: {price: {0: 1, 1h: 3, 100min: 100, 110min: 3, 2h: 7}}}]}
workload:
  tasks:
    - {id: a, work: 7200Gf, submit: 30min, budget: 4}
    - {id: b, work: 3600Gf, submit: 150min, budget: 6.9}
