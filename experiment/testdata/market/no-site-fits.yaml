# The job needs a host of each site, and pays their list prices.
# expect cost = 4
# expect budgets_exceeded = 1
# expect warning ~ fits no one site has no auction
broker: auction
platform: {hosts: [{name: a, site: a, price: 3, tags: [x]}, {name: b, site: b, price: 1, tags: [y]}]}
workload: {tasks: [{id: t, work: 3600Gf, needs: [x], budget: 1}, {id: u, work: 3600Gf, needs: [y], after: [t]}]}
