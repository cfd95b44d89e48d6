# The site asks 1 when it is idle, and 3 with one job. z bids most and trades at once, at 2.5.
# y and x rest, and trade as the site empties, at 1.5 and 1.25. w can never trade.
# with --broker auction:kind=double,bidder=load:markup=2
# expect jobs[z].cost = 2.5
# expect jobs[y].cost = 1.5
# expect jobs[y].start = 3600
# expect jobs[x].cost = 1.25
# expect jobs[x].start = 7200
# expect jobs[w].status = rejected
# expect jobs[w].finish = 0
# A sealed auction takes the jobs as they come, and holds none.
# with --broker auction:kind=first-price,bidder=load:markup=2
# expect jobs[x].cost = 1
# expect jobs[y].status = rejected
# expect jobs[z].cost = 3
platform: {hosts: [{name: h, price: 1}]}
workload:
  tasks:
    - {id: w, work: 3600Gf, budget: 0.5}
    - {id: x, work: 3600Gf, budget: 1.5}
    - {id: y, work: 3600Gf, budget: 2}
    - {id: z, work: 3600Gf, budget: 4}
